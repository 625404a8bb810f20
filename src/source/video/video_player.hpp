#pragma once

#include <functional>

#include "engine/drawable.hpp"
#include "io/video/rescaler.hpp"
#include "io/video/video_reader.hpp"
#include "scene/pixels.hpp"
#include "source/depth/margins.hpp"
#include "source/video/depth_filter.hpp"
#include "source/video/video.hpp"

namespace oriel {

/// A video and its depth, one frame at a time.
class VideoPlayer final : public Playhead {
 public:
  /// At the first frame, whose depth is not found until `seek`. With a space, it also has deep colour.
  [[nodiscard]] static Result<std::unique_ptr<VideoPlayer>> open(std::shared_ptr<const RgbdVideo> video,
                                                                 std::optional<ColourSpace> space = {});

  /// Going back reads the video again from its start.
  Result<> seek(double time_s, const Monitor& monitor) override;
  [[nodiscard]] std::optional<double> next_frame_s() const override;
  /// One frame on, without finding its depth.
  [[nodiscard]] Result<> advance(const Monitor& monitor);
  /// Calls `show` now, and whenever `seek` comes to another frame.
  [[nodiscard]] Result<> follow(std::function<Result<>()> show) {
    return followers_.emplace_back(std::move(show))();
  }

  // Of the current frame.
  [[nodiscard]] ImageView<const Rgba8> colour() const;
  /// With any bars, and both eyes of a flat pair.
  [[nodiscard]] ImageView<const Rgba8> whole_colour() const;
  [[nodiscard]] DeepView deep_colour() const;
  [[nodiscard]] PixelFormat own_pixels() const { return colour_->now.own_pixels; }
  [[nodiscard]] ImageView<const float> inverse_depth() const;
  [[nodiscard]] Orientation orientation() const { return colour_->now.orientation; }
  /// As a depth video or the packed half holds it.
  [[nodiscard]] DepthMap stored_map() const;
  /// Takes a map that was made for the whole frame, or for what is between the bars.
  [[nodiscard]] Image<float> fitted_to_picture(Image<float> map) const;

 private:
  /// Reads one frame ahead, since only the next frame's stamp tells for sure when a frame ends.
  struct Stream {
    [[nodiscard]] static Result<Stream> open(const Path& file, const Decoding& decoding);
    [[nodiscard]] Result<> advance(const Monitor& monitor);

    Path file;
    VideoReader reader;
    VideoFrame now;
    std::optional<VideoFrame> ahead;
    bool has_warned = false;
  };

  [[nodiscard]] Result<> rewind();
  [[nodiscard]] Result<> find_depth();
  [[nodiscard]] PackedHalves halves() const;
  [[nodiscard]] Rect colour_area() const;

  std::shared_ptr<const RgbdVideo> video_;
  std::optional<ColourSpace> space_;
  std::optional<Stream> colour_;
  std::optional<Stream> depth_;
  bool has_depth_ = false;
  Image<float> inverse_depth_;  ///< Empty if one map serves every frame.
  TemporalDepthFilter filter_;
  Rescaler to_network_;
  std::vector<std::function<Result<>()>> followers_;
};

}  // namespace oriel
