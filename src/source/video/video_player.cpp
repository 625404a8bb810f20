#include "source/video/video_player.hpp"

#include <algorithm>
#include <cmath>

#include "source/depth/depth_meaning.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/video/frame_depth.hpp"
#include "source/video/stereo_video.hpp"

namespace oriel {
namespace {

/// Time stamps may be off by this much. QuickTime counts in 600ths of a second.
constexpr double stamp_rounding_s = 0.002;

}  // namespace

Result<VideoPlayer::Stream> VideoPlayer::Stream::open(const Path& file, const Decoding& decoding) {
  ORIEL_TRY(VideoReader reader, VideoReader::open_file(file, decoding));
  Stream stream{.file = file, .reader = std::move(reader)};
  ORIEL_TRY(stream.ahead, stream.reader.next());
  ORIEL_CHECK(stream.advance({}));
  stream.has_warned = false;
  return stream;
}

Result<> VideoPlayer::Stream::advance(const Monitor& monitor) {
  if (!ahead) return {};
  now = *std::move(ahead);
  ORIEL_TRY(ahead, reader.next());
  if (reader.damaged() && !std::exchange(has_warned, true))
    monitor.warn(utf8(file) + ": is damaged in places, so some frames may be missing or spoilt");
  return {};
}

Result<std::unique_ptr<VideoPlayer>> VideoPlayer::open(std::shared_ptr<const RgbdVideo> video,
                                                       std::optional<ColourSpace> space) {
  auto player = std::make_unique<VideoPlayer>();
  player->video_ = std::move(video);
  player->space_ = space;
  ORIEL_CHECK(player->rewind());
  return player;
}

Result<> VideoPlayer::rewind() {
  const RgbdVideo& video = *video_;
  has_depth_ = false;
  filter_ = {};
  ORIEL_TRY(colour_, Stream::open(video.choice.picture.file, {.levels = video.options.packing.has_value(),
                                                              .both_views = video.joins_views,
                                                              .deep = space_}));
  if (!video.depth_survey) return {};
  const bool is_painted = video.painted.has_value();
  ORIEL_TRY(depth_, Stream::open(*video.choice.file, {.colour = is_painted, .levels = !is_painted}));
  return {};
}

Result<> VideoPlayer::advance(const Monitor& monitor) {
  if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(colour_->file));
  has_depth_ = false;
  ORIEL_CHECK(colour_->advance(monitor));
  if (depth_ && !video_->pairs_by_time()) return depth_->advance(monitor);
  while (depth_ && depth_->ahead && depth_->ahead->time_s <= colour_->now.time_s + stamp_rounding_s)
    ORIEL_CHECK(depth_->advance(monitor));
  return {};
}

Result<> VideoPlayer::seek(double time_s, const Monitor& monitor) {
  // At a varying rate a frame is asked for by its own stamp, and the next may follow very soon.
  time_s +=
      video_->survey.steady ? std::min(stamp_rounding_s, 0.25 / video_->survey.fps) : stamp_rounding_s / 10;
  if (time_s < colour_->now.time_s) ORIEL_CHECK(rewind());
  while (colour_->ahead && colour_->ahead->time_s <= time_s) ORIEL_CHECK(advance(monitor));
  if (has_depth_) return {};
  ORIEL_CHECK(find_depth());
  for (const auto& show : followers_) ORIEL_CHECK(show());
  has_depth_ = true;
  return {};
}

std::optional<double> VideoPlayer::next_frame_s() const {
  return colour_->ahead.transform([](const VideoFrame& frame) { return frame.time_s; });
}

/// A stream may change its size on the way.
PackedHalves VideoPlayer::halves() const {
  const Size whole = colour_->now.pixels.size();
  const Rect all{.width = whole.width, .height = whole.height};
  return packed_halves(whole, video_->options.packing, video_->gutter_px)
      .value_or(PackedHalves{.colour = all, .depth = all});
}

ImageView<const Rgba8> VideoPlayer::whole_colour() const {
  return colour_->now.pixels.view().crop(halves().colour);
}

Rect VideoPlayer::colour_area() const {
  Rect area = halves().colour;
  const auto narrow_to = [&](Rect part) {
    area = {area.x + part.x, area.y + part.y, part.width, part.height};
  };
  if (!video_->both_eyes.is_equirect) narrow_to(eye_area(area.size(), video_->both_eyes, 0));
  if (video_->inside) narrow_to(same_part(*video_->inside, *video_->choice.picture.with_bars, area.size()));
  return area;
}

ImageView<const Rgba8> VideoPlayer::colour() const { return colour_->now.pixels.view().crop(colour_area()); }

DeepView VideoPlayer::deep_colour() const {
  return space_ ? DeepView{colour_->now.deep.view().crop(colour_area()), *space_} : DeepView();
}

ImageView<const float> VideoPlayer::inverse_depth() const {
  return inverse_depth_.empty() ? video_->first_depth : inverse_depth_;
}

DepthMap VideoPlayer::stored_map() const {
  const VideoFrame& frame = depth_ ? depth_->now : colour_->now;
  const Size size = video_->painted ? frame.pixels.size() : frame.levels.size();
  DepthMap map = stored_depth(
      frame, depth_ ? Rect{.width = size.width, .height = size.height} : halves().depth, video_->painted);
  apply_depth_kind(map, video_->options);
  return map;
}

Image<float> VideoPlayer::fitted_to_picture(Image<float> map) const {
  // Many tools ignore a video's rotation. Their depth has the shape that it was stored in.
  const Picture& picture = video_->choice.picture;
  const Size size = picture.with_bars.value_or(picture.region.size());
  if (!same_shape(map.size(), size) && same_shape(orientation().turn(map.size()), size))
    map = upright(std::move(map), orientation());
  if (const std::optional<Rect>& inside = video_->inside;
      inside && misfit(map.size(), size) <= misfit(map.size(), inside->size()))
    map = Image<float>(map.view().crop(same_part(*inside, size, map.size())));
  return map;
}

Result<> VideoPlayer::find_depth() {
  const DepthRange& range = video_->options.depth_range;
  if (const std::shared_ptr<const DepthNetwork>& network = video_->network) {
    ORIEL_TRY(const ImageView<const Rgba8> small,
              to_network_(colour(), network->input_size(video_->choice.picture.region.size())));
    ORIEL_TRY(Image<float> estimate, network->estimate(small));
    const Image<float>& shares = filter_.filter(std::move(estimate), small, colour_->now.time_s);
    inverse_depth_ = with_fixed_range({.values = shares.clone()}, range);
  } else if (video_->choice.pair) {
    inverse_depth_ = measure_frame(*video_, whole_colour());
  } else if (video_->stores_depth()) {
    inverse_depth_ = fitted_to_picture(with_fixed_range(stored_map(), range));
  }
  return {};
}

}  // namespace oriel
