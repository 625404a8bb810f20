#include "io/depth/depth_output.hpp"
#include "io/gaussians/gaussian_file.hpp"
#include "io/image/still.hpp"
#include "io/video/video_format.hpp"
#include "job/options.hpp"
#include "output/job_files.hpp"
#include "source/model/placement.hpp"
#include "source/registry.hpp"
#include "source/video/video_source.hpp"

namespace oriel {
namespace {

Result<> save_depth_of_still(const Job& job, const Monitor& monitor) {
  if (job.depth_preview ? !is_still_name(job.output) : !is_depth_name(job.output))
    return fail(Errc::bad_option, "{}: end the name in .png, .tif or .npy, or with --preview in .png or .jpg",
                utf8(job.output));
  ORIEL_TRY(StagedFile file, StagedFile::create(job.output));
  ORIEL_TRY(const RgbdPicture rgbd, read_stored_rgbd(job.inputs.front(), job.load, {}, monitor));
  ORIEL_CHECK(job.depth_preview ? write_still(file, depth_preview(rgbd.inverse_depth))
                                : write_depth(file, rgbd.inverse_depth));
  if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
  return file.commit();
}

Result<> save_depth_of_video(const Job& job, const Monitor& monitor) {
  constexpr double faithful_crf =
      6;  // Compression that is fine for a picture would ripple an outline's depth.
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
