#include "io/video/video_survey.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "io/video/multiview.hpp"

namespace oriel {
namespace {

template <class Tag>
const Tag* tag_of(const AVStream& stream, AVPacketSideDataType type) {
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return side != nullptr && side->size >= sizeof(Tag) ? reinterpret_cast<const Tag*>(side->data) : nullptr;
}

std::optional<SpherePart> sphere_of(const AVStream& stream) {
  const auto* tag = tag_of<AVSphericalMapping>(stream, AV_PKT_DATA_SPHERICAL);
  if (tag == nullptr) return std::nullopt;
  if (tag->projection == AV_SPHERICAL_HALF_EQUIRECTANGULAR) return front_hemisphere;
  if (tag->projection == AV_SPHERICAL_EQUIRECTANGULAR) return SpherePart{};
  if (tag->projection != AV_SPHERICAL_EQUIRECTANGULAR_TILE) return std::nullopt;
  // Each bound is the share that is cut from that side, in 0.32 fixed point.
  const auto share = [](std::uint32_t bound) { return std::ldexp(static_cast<float>(bound), -32); };
  const SpherePart part{.west_deg = 360 * share(tag->bound_left) - 180,
                        .north_deg = 90 - 180 * share(tag->bound_top),
                        .width_deg = 360 * (1 - share(tag->bound_left) - share(tag->bound_right)),
                        .height_deg = 180 * (1 - share(tag->bound_top) - share(tag->bound_bottom))};
  return std::min(part.width_deg, part.height_deg) >= 1 ? std::optional(part) : std::nullopt;
}

Look pose_of(const AVStream& stream) {
  const auto* tag = tag_of<AVSphericalMapping>(stream, AV_PKT_DATA_SPHERICAL);
  const auto degrees = [](std::int32_t fixed) { return std::ldexp(static_cast<float>(fixed), -16); };
  return tag == nullptr ? Look{}
                        : Look{.yaw_deg = degrees(tag->yaw),
                               .pitch_deg = degrees(tag->pitch),
                               .roll_deg = degrees(tag->roll)};
}

void read_eyes(const AVStream& stream, VideoSurvey& survey) {
  constexpr double widest_lens_deg = 170;
  survey.has_two_views = has_two_views(stream);
  const auto* tag = tag_of<AVStereo3D>(stream, AV_PKT_DATA_STEREO3D);
  if (tag == nullptr) return;
  if (tag->type == AV_STEREO3D_TOPBOTTOM) survey.eyes = EyeLayout::over_under;
  if (tag->type == AV_STEREO3D_SIDEBYSIDE) survey.eyes = EyeLayout::side_by_side;
  if (tag->baseline > 0) survey.baseline_m = 1e-6f * static_cast<float>(tag->baseline);
  if (const double fov_deg = av_q2d(tag->horizontal_field_of_view);
      fov_deg >= 1 && fov_deg <= widest_lens_deg)
    survey.fov_deg = static_cast<float>(fov_deg);
}

bool index_runs_past_the_end(const AVFormatContext& file, AVStream& stream) {
  const AVIndexEntry* last = avformat_index_get_entry(&stream, avformat_index_get_entries_count(&stream) - 1);
  const std::int64_t bytes = file.pb != nullptr ? avio_size(file.pb) : -1;
  return last != nullptr && bytes > 0 && last->pos > bytes - last->size;
}

/// `times_s` is sorted.
bool keeps_to(const std::vector<double>& times_s, double fps) {
  constexpr double rounding_s = 0.002;  // QuickTime counts in 600ths of a second.
  for (std::size_t i = 0; i < times_s.size(); ++i)
    if (std::abs(times_s[i] - times_s[0] - static_cast<double>(i) / fps) > rounding_s) return false;
  return true;
}

/// The rate of the middle half of the intervals. Their median would show how the stamps were rounded.
double usual_fps(const std::vector<double>& times_s) {
  std::vector<double> steps_s;
  for (std::size_t i = 1; i < times_s.size(); ++i) steps_s.push_back(times_s[i] - times_s[i - 1]);
  std::ranges::sort(steps_s);
  const std::span middle = std::span(steps_s).subspan(steps_s.size() / 4, (steps_s.size() + 1) / 2);
  return static_cast<double>(middle.size()) / std::ranges::fold_left(middle, 1e-9, std::plus());
}

}  // namespace

VideoSurvey survey_stream(AVFormatContext& file, AVStream& stream, const Monitor& monitor) {
  VideoSurvey survey{.sphere = sphere_of(stream), .pose = pose_of(stream)};
  read_eyes(stream, survey);
  const AVCodecParameters& codec = *stream.codecpar;
  survey.is_untagged_hdr = libav::is_untagged_hdr(codec.color_space, codec.color_trc, codec.format);
  const libav::Packet packet(av_packet_alloc());
  if (!packet) throw std::bad_alloc();
  std::vector<double> times_s;
  double pictures_end_s = -INFINITY;
  double file_end_s = 0;
  for (; !monitor.cancelled() && av_read_frame(&file, packet.get()) >= 0; av_packet_unref(packet.get())) {
    const bool is_shown = packet->stream_index == stream.index && (packet->flags & AV_PKT_FLAG_DISCARD) == 0;
    survey.frame_count += is_shown ? 1 : 0;
    const std::int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (stamp == AV_NOPTS_VALUE) continue;
    const double tick_s = av_q2d(file.streams[packet->stream_index]->time_base);
    const double time_s = static_cast<double>(stamp) * tick_s;
    const double end_s = time_s + static_cast<double>(packet->duration) * tick_s;
    file_end_s = std::max(file_end_s, end_s);
    if (!is_shown) continue;
    times_s.push_back(time_s);
    pictures_end_s = std::max(pictures_end_s, end_s);
  }

  std::ranges::sort(times_s);
  if (const double stated = av_q2d(av_guess_frame_rate(&file, &stream, nullptr)); stated > 0)
    survey.fps = stated;
  survey.steady = std::ssize(times_s) < survey.frame_count || keeps_to(times_s, survey.fps);
  if (!survey.steady) survey.fps = usual_fps(times_s);
  survey.fps = std::clamp(survey.fps, 0.1, 1000.0);
  survey.duration_s = survey.steady ? static_cast<double>(survey.frame_count) / survey.fps
                                    : std::max(pictures_end_s - times_s.front(), 1 / survey.fps);

  // Not every format gives its last packets a length.
  const double slack_s = 0.5 + 1 / survey.fps;
  const double stated_s = static_cast<double>(file.duration) / AV_TIME_BASE;
  if (index_runs_past_the_end(file, stream) ||
      (file.duration_estimation_method == AVFMT_DURATION_FROM_STREAM && file_end_s < stated_s - slack_s))
    survey.promised_s = std::max(stated_s, survey.duration_s);
  return survey;
}

}  // namespace oriel
