#include "oriel/files.hpp"

#include <cmath>

#include "core/arguments.hpp"
#include "io/image/cylinder.hpp"
#include "io/image/still.hpp"
#include "job/options.hpp"
#include "job/scenes.hpp"
#include "output/job_files.hpp"
#include "output/output.hpp"
#include "output/passes.hpp"
#include "source/depth/depth_estimate.hpp"
#include "source/depth/picture_repairs.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/photo/photo_file.hpp"
#include "source/photo/resample.hpp"
#include "source/registry.hpp"

namespace oriel {

namespace {

/// A source reads its files again later, when the caller may have changed its folder.
Path anchored_path(const Path& file) {
  std::error_code absent;
  return std::filesystem::exists(file, absent) ? std::filesystem::absolute(file) : file;
}

template <class Pixel>
Result<StagedFile> open_still_for(ImageView<const Pixel> picture, const Path& file,
                                  const PixelFormat& format) {
  ORIEL_CHECK(check_pixels("picture", picture));
  ORIEL_CHECK(check_pixel_format(format));
  if (!is_still_name(file))
    return fail(Errc::bad_option, "{}: end the name in .png, .jpg, .webp, .avif, .jxl, .tif or .exr",
                utf8(file));
  ORIEL_CHECK(check_still(file, picture.size(), format));
  return StagedFile::create(file);
}

}  // namespace

Result<Source> load(const Path& file, const LoadOptions& options, const Monitor& monitor,
                    const Context& context) {
  ORIEL_CHECK(check_options({.load = options}, command::load));
  LoadOptions anchored = options;
  anchored.depth = options.depth.transform(anchored_path);
  ORIEL_TRY(Source source, open_source(anchored_path(file), anchored, context, monitor));
  ORIEL_CHECK(check_use({.load = options}, command::load, source.impl().info, monitor));
  return source;
}

Result<Photo> load(const Path& file, ImageView<const float> depth, const PhotoOptions& options) {
  const LoadOptions wanted{.fov_deg = options.fov_deg, .matte = options.matte, .repairs = options.repairs};
  RgbdPicture rgbd;
  ORIEL_TRY(const Picture picture, open_picture(anchored_path(file)));
  ORIEL_TRY(rgbd.picture, placed_on_sphere(picture, wanted, {}));
  ORIEL_TRY(rgbd.inverse_depth, inverse_depth_of(depth, options));
  rgbd.size = rgbd.picture.region.size();
  ORIEL_CHECK(repair_picture(rgbd, wanted, {}));
  if (picture.is_cylinder)
    rgbd.inverse_depth = equirect_from_cylinder(rgbd.inverse_depth.view(), *picture.part);
  rgbd.fov_deg = field_of_view_deg(rgbd.picture, wanted);
  std::vector<Path> files{picture.file};
  files.append_range(mask_files(wanted));
  return with_media(still_source(std::move(rgbd), wanted, std::move(files)));
}

Result<Photo> load(ImageView<const Rgba8> colour, ImageView<const float> depth, const PhotoOptions& options) {
  PhotoOptions whole = options;
  ORIEL_CHECK(read_masks(whole.repairs, whole.matte));
  ORIEL_TRY(PhotoData photo, photo_data_of(colour, depth, whole));
  return with_media(photo_source(with_faces(std::move(photo))));
}

Result<Image<float>> estimate_depth(ImageView<const Rgba8> picture, const std::optional<std::string>& model,
                                    const Monitor& monitor) {
  ORIEL_CHECK(check_pixels("picture", picture));
  ORIEL_TRY(const NetworkSpec found, depth_network_of({.depth_model = model}));
  ORIEL_TRY(const Path file, NetworkStore::from_environment().fetch(found, monitor));
  ORIEL_TRY(const DepthNetwork network, DepthNetwork::open(file, found.kind));
  const Size size = network.input_size(picture.size());
  return network.estimate(resampled_colour(picture, size, {.width = size.width, .height = size.height}));
}

Result<> save(ImageView<const Rgba8> picture, const Path& file) {
  ORIEL_TRY(StagedFile staged, open_still_for(picture, file, {}));
  ORIEL_CHECK(write_still(staged, picture));
  return staged.commit();
}

Result<> save(ImageView<const Rgba16> picture, const Path& file, const PixelFormat& format) {
  ORIEL_TRY(StagedFile staged, open_still_for(picture, file, format));
  ORIEL_CHECK(write_still(staged, picture, format));
  return staged.commit();
}

Result<> encode(Scene& scene, const Path& file, const VideoOptions& options, const Monitor& monitor) {
  const ScenePlan& plan = scene.impl().plan;
  ORIEL_CHECK(check_options({.video = options}, command::encode));
  JobFiles files{.reads = plan.source.files, .writes = {file}};
  files.writes.append_range(pass_files(file, plan.options.passes));
  if (options.sound) files.reads.push_back(options.sound->file);
  ORIEL_CHECK(check_spares_inputs(files));
  ORIEL_TRY(const Output output, open_clip_output(plan, file, options, monitor));
  ORIEL_CHECK(play(scene, output.times, *output.sink, monitor));
  return output.sink->finish();
}

}  // namespace oriel
