#include "output/clip.hpp"

#include <deque>
#include <future>

#include "core/formatted.hpp"
#include "io/video/numbered_frames.hpp"
#include "io/video/yuv.hpp"
#include "render/pool.hpp"
#include "render/yuv_readback.hpp"

namespace oriel {
namespace {

constexpr std::string_view clip_task = "Rendering";
/// With this many frames on their way from the GPU, it never waits for the host.
constexpr std::size_t readbacks_under_way = 2;

struct KeptPlanes {
  KeptPlanes(Pool& pool, Size size) : memory(pool.take(size.area() * 3 / 2)) {
    auto* const first = static_cast<std::uint8_t*>(memory.get());
    const Size half{.width = size.width / 2, .height = size.height / 2};
    planes = {.y = {first, size},
              .cb = {first + size.area(), half},
              .cr = {first + size.area() + half.area(), half}};
  }

  [[nodiscard]] Yuv420Frame frame() const { return {.y = planes.y, .cb = planes.cb, .cr = planes.cr}; }

  std::shared_ptr<void> memory;
  Yuv420View planes;
};

class ClipSink final : public Sink {
 public:
  ClipSink(VideoWriter writer, bool variable_rate, double duration_s, const Monitor& monitor)
      : writer_(std::move(writer)),
        takes_yuv_(writer_.takes_yuv() && !variable_rate),
        duration_s_(duration_s),
        monitor_(&monitor) {}

  Result<> write(const RenderTarget& frame, double time_s) override {
    ORIEL_CHECK(begin_frame(time_s));
    if (takes_yuv_ && YuvReadback::suits(frame)) {
      ORIEL_TRY(readbacks_.emplace_back(), YuvReadback::start(frame));
      return flush(readbacks_under_way);
    }
    ORIEL_TRY(const RenderTarget pixels, on_host(frame, host_memory_));
    ORIEL_CHECK(flush(0));
    // Converting waits on the encoder's threads, so it has a thread of its own and takes none from drawing.
    // Where none can be started, the frame is written when it is awaited.
    writing_ = std::async([this, pixels, time_s] {
      Result<> written;
      pixels.visit_colour([&](auto colour) { written = writer_.write(colour, time_s); });
      return written;
    });
    return {};
  }

  /// As planes of video, which take less than half the room and need no converting the second time.
  Result<Rewrite> write_and_keep(const RenderTarget& frame, double time_s) override {
    if (!takes_yuv_ || frame.on_gpu() || frame.format().precision != Precision::unorm8)
      return Sink::write_and_keep(frame, time_s);
    ORIEL_CHECK(begin_frame(time_s));
    ORIEL_CHECK(flush(0));
    const KeptPlanes kept(host_memory_, frame.size());
    writing_ = std::async([this, frame, kept] {
      to_yuv420(frame.colour(), kept.planes);
      return writer_.write(kept.frame());
    });
    return [this, kept](double later_s) -> Result<> {
      ORIEL_CHECK(begin_frame(later_s));
      ORIEL_CHECK(flush(0));
      return writer_.write(kept.frame());
    };
  }

  Result<> finish() override {
    ORIEL_CHECK(flush(0));
    ORIEL_CHECK(check_wanted());
    ORIEL_CHECK(writer_.finish());
    monitor_->progress(clip_task, 1);
    if (!is_frame_pattern(writer_.path())) return {};
    const Path next = numbered_frame(writer_.path(), frame_count_ + 1);
    if (std::error_code absent; std::filesystem::exists(next, absent))
      monitor_->warn(
          formatted("{} is not from this clip, but would play as its next frame; an empty folder avoids that",
                    utf8(next)));
    return {};
  }

 private:
  [[nodiscard]] Result<> check_wanted() const {
    if (monitor_->cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(writer_.path()));
    return {};
  }

  [[nodiscard]] Result<> begin_frame(double time_s) {
    ORIEL_CHECK(check_wanted());
    if (time_s < duration_s_) monitor_->progress(clip_task, time_s / duration_s_);
    ++frame_count_;
    return {};
  }

  /// Hands the writer all that is waiting, but for the newest `kept` frames from the GPU.
  Result<> flush(std::size_t kept) {
    if (writing_.valid()) ORIEL_CHECK(writing_.get());
    for (; readbacks_.size() > kept; readbacks_.pop_front())
      ORIEL_CHECK(
          readbacks_.front().finish([&](const Yuv420Frame& planes) { return writer_.write(planes); }));
    return {};
  }

  VideoWriter writer_;
  bool takes_yuv_;
  double duration_s_;
  const Monitor* monitor_;
  int frame_count_ = 0;
  Pool host_memory_;
  std::deque<YuvReadback> readbacks_;
  std::future<Result<>> writing_;  // Last, so that it ends before the writer does.
};

}  // namespace

Result<std::unique_ptr<Sink>> open_clip(const Path& file, const VideoOptions& options, double duration_s,
                                        const Monitor& monitor) {
  ORIEL_TRY(VideoWriter writer, VideoWriter::open(file, options));
  return std::make_unique<ClipSink>(std::move(writer), options.variable_rate, duration_s, monitor);
}

}  // namespace oriel
