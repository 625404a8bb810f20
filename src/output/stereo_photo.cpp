#include "output/stereo_photo.hpp"

#include <fstream>
#include <glm/geometric.hpp>

#include "io/stereo/stereo_file.hpp"
#include "scene/pixels.hpp"

namespace oriel {

bool is_stereo_photo_name(const Path& file) {
  return extension_of(file) == ".heic" || extension_of(file) == ".mpo";
}

Result<> check_stereo_photo_name(const Path& file, Arrangement arrangement) {
  if (is_stereo_photo_name(file) == (arrangement == Arrangement::spatial)) return {};
  if (is_stereo_photo_name(file))
    return fail(Errc::bad_option, "{}: this format is written only as a stereo photo; pass --stereo spatial",
                utf8(file));
  return fail(Errc::bad_option,
              "{}: --stereo spatial writes a photo; end the name in .heic or .mpo, or for a clip pass "
              "--stereo side-by-side",
              utf8(file));
}

WriteStill stereo_photo_writer(const ScenePlan& plan, double time_s) {
  const Tile left = plan.layout.tiles.front();
  const Tile right = plan.layout.tiles.back();
  const Camera first = plan.path.at(time_s, left.side).camera;
  const Camera second = plan.path.at(time_s, right.side).camera;
  const float baseline_m =
      glm::distance(first.eye_m, second.eye_m) + second.eye_offset_m - first.eye_offset_m;
  return [=](StagedFile& file, const RenderTarget& drawn) -> Result<> {
    const bool is_pass = drawn.format().precision == Precision::unorm16;
    const Image<Rgba8> greys = is_pass ? narrowed(drawn.colour<Rgba16>()) : Image<Rgba8>();
    const ImageView<const Rgba8> frame = is_pass ? greys.view() : ImageView<const Rgba8>(drawn.colour());
    const StereoPhoto photo{.left = frame.crop(left.area),
                            .right = frame.crop(right.area),
                            // The eyes of a stereo panorama are apart already.
                            .baseline_m = baseline_m > 0 ? baseline_m : usual_baseline_m,
                            .fov_deg = first.fov_deg};
    ORIEL_TRY(const std::string bytes,
              extension_of(file.destination()) == ".mpo" ? encode_mpo(photo) : encode_spatial_heic(photo));
    if (std::ofstream(file.path(), std::ios::binary).write(bytes.data(), std::ssize(bytes)).flush())
      return {};
    return fail(Errc::io_failed, "{}: cannot be written; free some space or choose another folder",
                utf8(file.destination()));
  };
}

}  // namespace oriel
