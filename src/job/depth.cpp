#include "io/depth/depth_output.hpp"
#include "io/depth/embedded_depth.hpp"
#include "io/gaussians/gaussian_file.hpp"
#include "io/image/still.hpp"
#include "io/video/video_format.hpp"
#include "job/options.hpp"
#include "output/job_files.hpp"
#include "prepare/cut_out.hpp"
#include "source/model/placement.hpp"
#include "source/registry.hpp"
#include "source/video/video_source.hpp"

namespace oriel {
namespace {

Result<Image<float>> refined_over_file(const RgbdPicture& rgbd) {
  Picture picture = rgbd.picture;
  if (picture.is_equirect)
    return fail(Errc::bad_option, "{}: is a panorama, and --refine takes a flat photo; leave it out",
                utf8(picture.file));
  if (picture.with_bars) picture.region = {.width = picture.whole.width, .height = picture.whole.height};
  const Size size = picture.region.size();
  if (!check_preparable(size, {.layer_limit = 1}))
    return fail(Errc::too_large,
                "{}: {}x{} is too large for --refine here; reduce the photo, or leave it out",
                utf8(picture.file), size.width, size.height);
  const Rect whole{.width = size.width, .height = size.height};
  ORIEL_TRY(const Image<Rgba8> colour, read_colour(picture, size, whole));
  const Image<std::uint8_t> people =
      rgbd.cutouts.matte && !picture.with_bars ? rgbd.cutouts.matte->clone() : read_people_matte(picture);
  return refined_depth(
      {.colour = colour, .inverse_depth = rgbd.inverse_depth, .depth_area = whole, .people = people});
}

Result<> save_depth_of_still(const Job& job, const Monitor& monitor) {
  if (job.depth_preview ? !is_still_name(job.output) : !is_depth_name(job.output))
    return fail(Errc::bad_option, "{}: end the name in .png, .tif or .npy, or with --preview in .png or .jpg",
                utf8(job.output));
  ORIEL_TRY(StagedFile file, StagedFile::create(job.output));
  ORIEL_TRY(RgbdPicture rgbd, read_stored_rgbd(job.inputs.front(), job.load, {}, monitor));
  if (job.refine_depth) {
    ORIEL_TRY(rgbd.inverse_depth, refined_over_file(rgbd));
  }
  ORIEL_CHECK(job.depth_preview ? write_still(file, depth_preview(rgbd.inverse_depth))
                                : write_depth(file, rgbd.inverse_depth));
  if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
  return file.commit();
}

Result<> save_depth_of_video(const Job& job, const Monitor& monitor) {
  constexpr double faithful_crf =
      6;  // Compression that is fine for a picture would ripple an outline's depth.
  if (job.refine_depth)
    return fail(Errc::bad_option, "{}: is a video, and --refine takes a flat photo; leave it out",
                utf8(job.inputs.front()));
  if (!job.load.repairs.empty() || !job.load.matte.empty())
    monitor.warn("--repair and --matte have no effect on a video");
  if (!is_video_path(job.output))
    return fail(Errc::bad_option, "{}: a video's depth is a video; end the name in .mp4 or .mkv",
                utf8(job.output));
  ORIEL_TRY(const Source depth,
            open_depth_of_video(job.inputs.front(), job.load, job.depth_preview, {}, monitor));
  ORIEL_TRY(Scene scene, prepare(depth, {.backend = Backend::cpu}, monitor));
  const VideoFormat* const format = video_format_of(job.output);
  const bool has_quality =
      !job.depth_preview && format != nullptr && video_codec(format->codecs.front()).max_crf > 0;
  return encode(scene, job.output, {.crf = has_quality ? std::optional(faithful_crf) : std::nullopt},
                monitor);
}

}  // namespace

Result<> save_depth(const Job& job, const Monitor& monitor) {
  if (job.inputs.size() != 1) return fail(Errc::bad_option, "depth is saved for one input at a time");
  const Path& input = job.inputs.front();
  ORIEL_CHECK(check_options(job, command::depth));
  if (is_model_name(input) || is_gaussian_file(input))
    return fail(Errc::bad_option,
                "{}: is a 3D scene, which has no depth map; `oriel render --rgbd` draws a view's",
                utf8(input));
  ORIEL_CHECK(check_spares_inputs({.reads = files_read_for(input, job.load, {}), .writes = {job.output}}));
  return is_video_name(input) ? save_depth_of_video(job, monitor) : save_depth_of_still(job, monitor);
}

}  // namespace oriel
