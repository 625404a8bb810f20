#include "pipeline/clip.hpp"

#include <array>
#include <future>
#include <utility>

namespace oriel {

Result<> write_timed_clip(VideoWriter writer, double duration_s, const DrawTimedFrame& draw,
                          const Monitor& monitor) {
  constexpr std::string_view task = "Rendering";
  const auto check_cancelled = [&]() -> Result<> {
    if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(writer.path()));
    return {};
  };

  // One frame is drawn while the one before it is converted; the encoder queues further frames for its own
  // threads. Converting waits on those threads, so it has a thread of its own and takes none from `draw`.
  std::array frames{Image<Rgba8>(writer.size()), Image<Rgba8>(writer.size())};
  std::future<Result<>> writing;  // After `frames`: on an early return, it waits before they are freed.
  const auto await_writing = [&] { return writing.valid() ? writing.get() : Result<>{}; };

  for (std::size_t index = 0;; ++index) {
    ORIEL_CHECK(check_cancelled());
    const ImageView<Rgba8> frame = frames[index % frames.size()];
    ORIEL_TRY(const std::optional<double> time_s, draw(frame));
    if (!time_s) break;
    if (*time_s >= 0 && *time_s < duration_s) monitor.progress(task, *time_s / duration_s);
    ORIEL_CHECK(await_writing());
    // Where no thread can be started, the frame is written when it is awaited.
    writing = std::async([&writer, frame, time_s] { return writer.write(frame, time_s); });
  }
  ORIEL_CHECK(await_writing());
  ORIEL_CHECK(check_cancelled());
  ORIEL_CHECK(writer.finish());
  monitor.progress(task, 1);
  return {};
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
