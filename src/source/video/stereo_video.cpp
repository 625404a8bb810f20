#include "source/video/stereo_video.hpp"

#include "source/depth/depth_meaning.hpp"
#include "source/depth/measured_depth.hpp"
#include "source/depth/sphere_placement.hpp"

namespace oriel {
namespace {

/// Every frame is matched, so at a smaller size than a photo is.
std::array<Image<Rgba8>, 2> small_eyes(const RgbdVideo& video, ImageView<const Rgba8> both) {
  const double most_px = video.choice.picture.is_equirect ? 1'200'000 : 520'000;
  const auto eye = [&](int index) {
    const ImageView<const Rgba8> half = both.crop(eye_area(both.size(), video.both_eyes, index));
    return filtered_down(half, with_area_at_most(half.size(), most_px));
  };
  return {eye(0), eye(1)};
}

StereoRig rig_of(const RgbdVideo& video) {
  return rig_of(video.choice.pair->eyes[0], video.choice.pair->baseline_m, video.options);
}

}  // namespace

Result<> survey_eyes(const std::shared_ptr<RgbdVideo>& video, const Monitor& monitor) {
  // A video may fade in, or open with a flat title.
  constexpr int most_looks = 20;
  constexpr double step_s = 0.5;
  ORIEL_TRY(const std::unique_ptr<VideoPlayer> player, VideoPlayer::open(video));
  std::expected<PairSurvey, PairFault> survey;
  for (int look = 1; look <= most_looks; ++look) {
    const auto [left, right] = small_eyes(*video, player->whole_colour());
    survey = survey_pair({left, right}, rig_of(*video));
    if (survey || !player->next_frame_s()) break;
    do {
      ORIEL_CHECK(player->advance(monitor));
    } while (player->next_frame_s().value_or(INFINITY) < look * step_s);
  }
  if (!survey) {
    give_up_pair(video->choice, survey.error(), monitor);
    return {};
  }
  if (survey->swapped) warn_of_swapped_eyes(video->choice.picture, monitor);
  video->both_eyes.right_eye_first = video->choice.picture.right_eye_first = survey->swapped;
  video->alignment = survey->alignment;
  video->first_depth = measure_frame(*video, player->whole_colour());
  describe_depth({}, video->choice, video->options, monitor);
  if (video->options.depth_model)
    monitor.warn("--depth-model has no effect on a video whose depth is measured from two eyes");
  return {};
}

Image<float> measure_frame(const RgbdVideo& video, ImageView<const Rgba8> both) {
  const auto [left, right] = small_eyes(video, both);
  return map_for(video.choice.picture, measure_depth({left, right}, video.alignment, rig_of(video)));
}

}  // namespace oriel
