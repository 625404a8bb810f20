#include "logic/frame_pipe.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "logic/desk.hpp"
#include "oriel/video_writer.hpp"
#include "source/photo/resample.hpp"

namespace oriel::viewer {
namespace {

/// Whole, on black. A side that is only odd loses a pixel instead.
Image<Rgba8> fitted_picture(const Image<Rgba8>& picture, Size frame) {
  const Rect all{.width = frame.width, .height = frame.height};
  if (picture.width() / 2 * 2 == frame.width && picture.height() / 2 * 2 == frame.height)
    return Image<Rgba8>(picture.view().crop(all));
  const Rect area =
      differ_in_shape(extent_of(picture.size()), extent_of(frame)) ? fitted(picture.size(), frame) : all;
  const Image<Rgba8> scaled = resampled_colour(picture, area.size(), {0, 0, area.width, area.height});
  Image<Rgba8> whole(frame, {0, 0, 0, 255});
  for (int y = 0; y < area.height; ++y)
    std::copy_n(scaled.row(y), area.width, whole.row(area.y + y) + area.x);
  return whole;
}

}  // namespace

struct FramePipe::Shared {
  Result<> write_frames(Size size, double fps) {
    using Clock = std::chrono::steady_clock;
    const auto step = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / fps));
    ORIEL_TRY(VideoWriter writer, VideoWriter::open("-", {.size = size, .fps = fps}));
    Image<Rgba8> frame;
    for (Clock::time_point due = Clock::now();; due = std::max(due + step, Clock::now() - step)) {
      std::unique_lock lock(mutex);
      if (stop.wait_until(lock, due, [&] { return stopping; })) break;
      const Image<Rgba8> picture = std::exchange(newest, {});
      lock.unlock();
      if (!picture.empty()) frame = fitted_picture(picture, size);
      if (!frame.empty()) ORIEL_CHECK(writer.write(std::as_const(frame).view()));
    }
    return frame.empty() ? Result<>() : writer.finish();
  }

  std::mutex mutex;
  std::condition_variable stop;
  bool stopping = false;
  Image<Rgba8> newest;
};

FramePipe::FramePipe(Size size, double fps) : shared_(std::make_shared<Shared>()) {
  const Size even{.width = std::max(2, size.width / 2 * 2), .height = std::max(2, size.height / 2 * 2)};
  std::packaged_task<Result<>()> task(
      [shared = shared_, even, fps] { return shared->write_frames(even, fps); });
  outcome_ = task.get_future();
  thread_ = std::thread(std::move(task));
}

FramePipe::~FramePipe() {
  {
    const std::scoped_lock lock(shared_->mutex);
    shared_->stopping = true;
  }
  shared_->stop.notify_one();
  // A write to a reader that has hung never returns, and must not keep the program from ending.
  constexpr std::chrono::seconds patience(5);
  if (outcome_.valid() && outcome_.wait_for(patience) != std::future_status::ready)
    thread_.detach();
  else
    thread_.join();
}

void FramePipe::offer(ImageView<const Rgba8> picture) {
  if (!outcome_.valid()) return;
  Image<Rgba8> copy(picture);
  const std::scoped_lock lock(shared_->mutex);
  std::swap(shared_->newest, copy);
}

void FramePipe::report(Notices& notices) {
  if (!outcome_.valid() || outcome_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  if (const Result<> written = outcome_.get(); !written)
    notices.warn("no more frames are sent: " + written.error().message);
}

}  // namespace oriel::viewer
