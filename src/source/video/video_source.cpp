#include "source/video/video_source.hpp"

#include <algorithm>

#include "core/formatted.hpp"
#include "core/parallel.hpp"
#include "engine/movement.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/panorama/panorama.hpp"
#include "source/video/video_layers.hpp"
#include "track/bilinear.hpp"

namespace oriel {
namespace {

/// A camera takes a video for a photo or a panorama whose layers change as it is played.
class VideoSource final : public Source::Impl {
 public:
  VideoSource(SourceInfo described, std::shared_ptr<const RgbdVideo> video)
      : Impl(std::move(described)), video_(std::move(video)) {}

  Result<> plan(ScenePlan& plan, const Context& context, const Monitor& monitor) const override {
    if (const double length_s = video_->survey.duration_s; plan.options.time_s >= length_s)
      return fail(Errc::bad_option, "{}: is {:.2f} s long; give an earlier --time", info.name, length_s);
    return picture(nullptr, 0)->plan(plan, context, monitor);
  }

  [[nodiscard]] Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& plan, const Context& context,
                                                          const Monitor& monitor) const override {
    ORIEL_TRY(
        std::unique_ptr<VideoPlayer> player,
        VideoPlayer::open(video_, is_deep(plan.pixels) ? std::optional(plan.pixels.space) : std::nullopt));
    ORIEL_CHECK(player->seek(plan.options.time_s.value_or(0), monitor));
    // A window counts depth from the farthest point.
    const float zero = plan.in_window ? video_->span.farthest : 0;
    ORIEL_TRY(std::unique_ptr<Drawable> drawable,
              picture(player.get(), zero)->prepare(plan, context, monitor));
    drawable->playhead = std::move(player);
    drawable->animated = true;
    return drawable;
  }

  [[nodiscard]] ImageView<const float> inverse_depth() const override { return video_->first_depth; }

  [[nodiscard]] Result<PixelFormat> own_pixels() const override {
    ORIEL_TRY(const std::unique_ptr<VideoPlayer> player, VideoPlayer::open(video_));
    return player->own_pixels();
  }

 private:
  /// It can be prepared only if it has a player.
  [[nodiscard]] std::unique_ptr<Impl> picture(VideoPlayer* player, float zero) const {
    const Picture& frame = video_->choice.picture;
    if (frame.is_equirect) {
      const auto load_eye = [=](const RgbdPicture&, int eye, const SphereDemand& demand,
                                const LayerOptions& options, const NetworkStore&, const Context& context,
                                const Monitor&) {
        return load_video_sphere(*player, frame, eye, demand.px_per_rad, options, context);
      };
      return std::make_unique<PanoramaSource>(
          info, PanoramaData{.rgbd = {info.size, info.fov_deg, video_->first_depth.clone(), frame},
                             .depth = video_->span,
                             .load_eye = load_eye});
    }
    PhotoData photo{.size = info.size,
                    .fov_deg = info.fov_deg,
                    .inverse_depth = video_->first_depth.clone(),
                    .changing_depth = video_->span,
                    .with_bars = frame.with_bars};
    photo.make_layers = [=](const ColourSource&, ImageView<const float>, const Coverage& coverage,
                            const LayerOptions& options, const Context& context, const Monitor&) {
      return make_video_layers(*player, zero, coverage, options, context);
    };
    return std::make_unique<PhotoSource>(info, std::move(photo));
  }

  std::shared_ptr<const RgbdVideo> video_;
};

/// The map over the whole frame, with its edges carried on through any bars.
struct DepthMapDrawable final : Drawable {
  Result<> draw(const FrameState& /*state*/, const RenderTarget& target) override {
    const ImageView<const float> map = player->inverse_depth();
    const Size size = target.size();
    const Rect area = video->inside ? same_part(*video->inside, *video->choice.picture.with_bars, size)
                                    : Rect{.width = size.width, .height = size.height};
    const vec2 cells_per_px = extent_of(map.size()) / extent_of(area.size());
    return draw_on_host(target, [&](HostPixels frame) {
      parallel_for(size.height, [&](int y) {
        for (int x = 0; x < size.width; ++x) {
          const float depth =
              bilinear_of(map, (vec2(x - area.x, y - area.y) + 0.5f) * cells_per_px - 0.5f, std::identity());
          const float nearness = std::clamp((depth - video->span.farthest) / video->span.span(), 0.0f, 1.0f);
          const auto level = static_cast<std::uint8_t>(std::lround(255 * nearness));
          frame.colour(x, y) =
              false_colour ? preview_scale().colour_at(nearness) : Rgba8{level, level, level, 255};
        }
      });
    });
  }
  [[nodiscard]] DepthScale depth_scale(const FrameState& /*state*/) const override { return {}; }

  std::shared_ptr<const RgbdVideo> video;
  const VideoPlayer* player = nullptr;
  bool false_colour = false;
};

class DepthMapSource final : public Source::Impl {
 public:
  DepthMapSource(SourceInfo described, std::shared_ptr<const RgbdVideo> video, bool false_colour)
      : Impl(std::move(described)), video_(std::move(video)), false_colour_(false_colour) {}

  Result<> plan(ScenePlan& plan, const Context& /*context*/, const Monitor& /*monitor*/) const override {
    ORIEL_TRY(plan.layout, layout_of(plan, video_->choice.picture.with_bars.value_or(info.size)));
    plan.path = movement_of(plan).path([](double time_s, float) { return FrameState{.time_s = time_s}; }, {});
    return {};
  }

  [[nodiscard]] Result<std::unique_ptr<Drawable>> prepare(const ScenePlan& /*plan*/,
                                                          const Context& /*context*/,
                                                          const Monitor& /*monitor*/) const override {
    ORIEL_TRY(std::unique_ptr<VideoPlayer> player, VideoPlayer::open(video_));
    auto drawable = std::make_unique<DepthMapDrawable>();
    drawable->video = video_;
    drawable->player = player.get();
    drawable->false_colour = false_colour_;
    drawable->playhead = std::move(player);
    drawable->animated = true;
    return drawable;
  }

 private:
  std::shared_ptr<const RgbdVideo> video_;
  bool false_colour_;
};

Result<std::shared_ptr<RgbdVideo>> read_video(const Path& file, const LoadOptions& options,
                                              const Context& context, const Monitor& monitor) {
  ORIEL_TRY(RgbdVideo surveyed, survey_video(file, options, context, monitor));
  auto video = std::make_shared<RgbdVideo>(std::move(surveyed));
  ORIEL_CHECK(measure_video(video, context, monitor));
  return video;
}

SourceInfo info_of(const RgbdVideo& video) {
  const Picture& picture = video.choice.picture;
  const VideoSurvey& survey = video.survey;
  return {.name = utf8(picture.file),
          .kind = "video",
          .traits = {.depth_map = true, .flat = !picture.is_equirect, .sphere = picture.is_equirect},
          .size = picture.region.size(),
          .fov_deg = field_of_view_deg(picture, video.options),
          .first_look = picture.is_equirect ? first_look(picture) : Look(),
          .timeline = Timeline{.duration_s = survey.duration_s, .fps = survey.fps, .steady = survey.steady}};
}

}  // namespace

Result<Source> open_video(const Path& file, const LoadOptions& options, const Context& context,
                          const Monitor& monitor) {
  ORIEL_TRY(const std::shared_ptr<RgbdVideo> video, read_video(file, options, context, monitor));
  SourceInfo info = info_of(*video);
  info.files = files_with_depth(file, options, context);
  info.timeline->sound = file;
  return Source(std::make_shared<VideoSource>(info, video));
}

Result<Source> open_depth_of_video(const Path& file, const LoadOptions& options, bool false_colour,
                                   const Context& context, const Monitor& monitor) {
  ORIEL_TRY(const std::shared_ptr<RgbdVideo> video, read_video(file, options, context, monitor));
  if (!false_colour)
    monitor.note(formatted("white is --near {:.4g} and black is --far {:.4g}", 1 / video->span.nearest,
                           1 / video->span.farthest));
  return Source(std::make_shared<DepthMapSource>(info_of(*video), video, false_colour));
}

}  // namespace oriel
