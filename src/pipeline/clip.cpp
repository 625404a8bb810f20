#include "pipeline/clip.hpp"

#include <array>
#include <future>
#include <utility>

namespace oriel {
namespace {

constexpr std::string_view clip_task = "Rendering";

Result<> check_wanted(const VideoWriter& writer, const Monitor& monitor) {
  if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(writer.path()));
  return {};
}

Result<> finish_clip(VideoWriter& writer, const Monitor& monitor) {
  ORIEL_CHECK(check_wanted(writer, monitor));
  ORIEL_CHECK(writer.finish());
  monitor.progress(clip_task, 1);
  return {};
}

}  // namespace

Result<> write_timed_clip(VideoWriter writer, double duration_s, const DrawTimedFrame& draw,
                          const Monitor& monitor) {
  // One frame is drawn while the one before it is converted; the encoder queues further frames for its own
  // threads. Converting waits on those threads, so it has a thread of its own and takes none from `draw`.
  std::array frames{Image<Rgba8>(writer.size()), Image<Rgba8>(writer.size())};
  std::future<Result<>> writing;  // After `frames`: on an early return, it waits before they are freed.
  const auto await_writing = [&] { return writing.valid() ? writing.get() : Result<>{}; };

  for (std::size_t index = 0;; ++index) {
    ORIEL_CHECK(check_wanted(writer, monitor));
    const ImageView<Rgba8> frame = frames[index % frames.size()];
    ORIEL_TRY(const std::optional<double> time_s, draw(frame));
    if (!time_s) break;
    if (*time_s >= 0 && *time_s < duration_s) monitor.progress(clip_task, *time_s / duration_s);
    ORIEL_CHECK(await_writing());
    // Where no thread can be started, the frame is written when it is awaited.
    writing = std::async([&writer, frame, time_s] { return writer.write(frame, time_s); });
  }
  ORIEL_CHECK(await_writing());
  return finish_clip(writer, monitor);
}

Result<> stream_clip(VideoWriter writer, int frame_count, Renderer& renderer,
                     const std::function<View(int index)>& view_at, const Monitor& monitor) {
  ORIEL_CHECK(
      renderer.stream_yuv(writer.size(), frame_count, view_at, [&](int index, const Yuv420Frame& frame) {
        monitor.progress(clip_task, static_cast<double>(index) / frame_count);
        return check_wanted(writer, monitor).and_then([&] { return writer.write(frame); });
      }));
  return finish_clip(writer, monitor);
}

Result<> write_clip(VideoWriter writer, int frame_count, const DrawFrame& draw, const Monitor& monitor) {
  const double fps = writer.fps();
  int index = 0;
  const auto draw_next = [&](ImageView<Rgba8> frame) -> Result<std::optional<double>> {
    if (index >= frame_count) return std::nullopt;
    ORIEL_CHECK(draw(index, frame));
    return index++ / fps;
  };
  return write_timed_clip(std::move(writer), frame_count / fps, draw_next, monitor);
}

}  // namespace oriel
