#include "oriel/files.hpp"

#include <cmath>

#include "infer/depth_model.hpp"
#include "io/image/still.hpp"
#include "photo/arguments.hpp"
#include "photo/resample.hpp"
#include "photo/scene.hpp"
#include "pipeline/clip.hpp"
#include "pipeline/job_files.hpp"
#include "pipeline/panorama_input.hpp"
#include "pipeline/photo_layers.hpp"

namespace oriel {
namespace {

Result<> check_is_flat(const Path& file) {
  if (!is_panorama(file, {})) return {};
  return fail(Errc::bad_file, "{}: is a panorama, which only render_file takes", utf8(file));
}

}  // namespace

Result<Photo> load(const Path& file, const LoadOptions& options, const Monitor& monitor) {
  ORIEL_CHECK(check_depth_options(options.depth_range, options.depth_kind, options.fov_deg));
  ORIEL_CHECK(check_is_flat(file));
  const SourceOptions wanted{options};
  ORIEL_TRY(Source source, open_source(file, wanted, monitor));
  // The caller may change its folder before the colour is read.
  source.picture.file = std::filesystem::absolute(source.picture.file);
  return take_photo(source, wanted.models);
}

Result<Photo> load(const Path& file, ImageView<const float> depth, const PhotoOptions& options) {
  ORIEL_CHECK(check_is_flat(file));
  const SourceOptions wanted{LoadOptions{.fov_deg = options.fov_deg}};
  Source source;
  ORIEL_TRY(source.picture, open_picture(file));
  ORIEL_TRY(source.inverse_depth, inverse_depth_of(depth, options));
  source.picture.file = std::filesystem::absolute(file);
  source.size = source.picture.whole;
  source.fov_deg = field_of_view_deg(source.picture, wanted);
  return take_photo(source, wanted.models);
}

Result<Image<float>> estimate_depth(ImageView<const Rgba8> picture, const std::optional<std::string>& model,
                                    const Monitor& monitor) {
  ORIEL_CHECK(check_pixels("picture", picture));
  ORIEL_TRY(const Model found, find_model(model.value_or(std::string(default_depth_model))));
  if (found.kind == ModelKind::lama)
    return fail(Errc::bad_option, "{}: is not a depth model; `oriel models` lists them", found.name);
  ORIEL_TRY(const Path file, ModelStore::from_environment().fetch(found, monitor));
  ORIEL_TRY(const DepthModel network, DepthModel::open(file, found.kind));
  const Size size = network.input_size(picture.size());
  return network.estimate(resampled_colour(picture, size, {.width = size.width, .height = size.height}));
}

Result<> save(ImageView<const Rgba8> picture, const Path& file) {
  ORIEL_CHECK(check_pixels("picture", picture));
  if (!is_still_name(file))
    return fail(Errc::bad_option, "{}: end the name in .png, .jpg, .webp, .avif, .jxl or .tif", utf8(file));
  ORIEL_CHECK(check_still_size(file, picture.size()));
  ORIEL_TRY(StagedFile staged, StagedFile::create(file));
  ORIEL_CHECK(write_still(staged, picture));
  return staged.commit();
}

Result<> encode(Scene& scene, const Path& file, const VideoOptions& options, const Monitor& monitor) {
  ORIEL_CHECK(check_between("fps", options.fps, 0.1, 1000));
  JobFiles files{.reads = scene.impl().files, .writes = {file}};
  if (options.sound) files.reads.push_back(options.sound->file);
  ORIEL_CHECK(check_spares_inputs(files));
  VideoOptions used = options;
  used.size = scene.size();
  used.frame_count = std::max(1, static_cast<int>(std::lround(scene.duration_s() * used.fps)));
  ORIEL_TRY(VideoWriter writer, VideoWriter::open(file, used));
  const auto draw = [&](int index, ImageView<Rgba8> frame) {
    return scene.impl().draw(static_cast<double>(index) / used.frame_count, used.fps, {}, frame);
  };
  return write_clip(std::move(writer), used.frame_count, draw, monitor);
}

}  // namespace oriel
