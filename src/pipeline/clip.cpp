#include "pipeline/clip.hpp"

#include <array>
#include <future>
#include <utility>

namespace oriel {

Result<> write_clip(VideoWriter writer, int frame_count, const DrawFrame& draw, const Monitor& monitor) {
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

  for (int index = 0; index < frame_count; ++index) {
    monitor.progress(task, static_cast<double>(index) / frame_count);
    ORIEL_CHECK(check_cancelled());
    const ImageView<Rgba8> frame = frames[index % frames.size()];
    ORIEL_CHECK(draw(index, frame));
    ORIEL_CHECK(await_writing());
    // Where no thread can be started, the frame is written when it is awaited.
    writing = std::async([&writer, frame] { return writer.write(frame); });
  }
  ORIEL_CHECK(await_writing());
  ORIEL_CHECK(check_cancelled());
  ORIEL_CHECK(writer.finish());
  monitor.progress(task, 1);
  return {};
}

}  // namespace oriel
