#include "source/photo/photo_file.hpp"

#include "infer/inpainter.hpp"
#include "io/depth/embedded_depth.hpp"
#include "io/image/deep_colour.hpp"
#include "source/faces/face_models.hpp"
#include "source/photo/pair.hpp"
#include "source/photo/portrait.hpp"

namespace oriel {
namespace {

ColourSource colours_of(const RgbdPicture& source, const NetworkStore& models) {
  return {.read = [picture = source.picture](Size scaled,
                                             Rect crop) { return read_colour(picture, scaled, crop); },
          .open_inpaint = std::bind_front(open_inpaint, Fill::learned, models),
          .read_people = std::bind_front(read_people_matte, source.picture),
          .read_deep = std::bind_front(read_deep_colour, source.picture),
          .own_pixels = std::bind_front(pixel_format_of, source.picture)};
}

/// None in a build without the face models.
Result<std::vector<FacePlace>> faces_in(ImageView<const Rgba8> picture, const Context& context) {
  if (!check_face_models()) return {};
  ORIEL_TRY(const auto networks,
            cached<FaceNetworks>(context, "face networks", load_face_networks_on_demand));
  return locate_faces(*networks, picture);
}

Result<DrawEyes> eyes_in(const PhotoData& photo, ImageView<const float> relief, const LayeredImage& layers,
                         const GazeOptions& gaze, const Monitor& monitor) {
  ORIEL_TRY(Portrait found, Portrait::find(photo, relief, layers, gaze, monitor));
  if (!found.has_eyes()) return DrawEyes();
  return [portrait = std::make_shared<Portrait>(std::move(found)), gaze](
             const PhotoInWindow& placed, const FrameState& state, const View& view,
             const RenderTarget& target) {
    return portrait->draw(placed, state, gaze_target_m(gaze, state.viewer), view, target);
  };
}

}  // namespace

Result<Inpaint> open_inpaint(Fill fill, const NetworkStore& models, const Context& context,
                             const Monitor& monitor) {
  static_assert(Inpainter::size == Size{inpaint_px, inpaint_px});
  if (fill != Fill::learned) return Inpaint();
  ORIEL_TRY(const auto model, cached<Inpainter>(context, "inpainter",
                                                [&] { return Inpainter::open("lama", models, monitor); }));
  return [model, &monitor](ImageView<const Rgba8> picture,
                           ImageView<const std::uint8_t> hole) -> Result<Image<Rgba8>> {
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the photo was being prepared");
    return model->inpaint(picture, hole);
  };
}

PhotoData with_faces(PhotoData photo) {
  photo.find_faces = faces_in;
  photo.find_eyes = eyes_in;
  return photo;
}

Source photo_source(RgbdPicture rgbd, const NetworkStore& models, std::vector<Path> files) {
  PhotoData photo{.size = rgbd.size,
                  .fov_deg = rgbd.fov_deg,
                  .inverse_depth = std::move(rgbd.inverse_depth),
                  .with_bars = rgbd.picture.with_bars,
                  .colours = colours_of(rgbd, models),
                  .cutouts = std::move(rgbd.cutouts)};
  if (rgbd.right_eye) add_right_eye(photo, rgbd.right_eye);
  return photo_source(with_faces(std::move(photo)), std::move(files));
}

}  // namespace oriel
