#include "output/still.hpp"

#include "render/pool.hpp"

namespace oriel {
namespace {

class StillSink final : public Sink {
 public:
  StillSink(StagedFile file, WriteStill write, const Monitor& monitor)
      : file_(std::move(file)), write_(std::move(write)), monitor_(&monitor) {}

  Result<> write(const RenderTarget& frame, double /*time_s*/) override {
    Pool memory;
    ORIEL_TRY(frame_, on_host(frame, memory));
    return {};
  }

  Result<> finish() override {
    ORIEL_CHECK(write_(file_, *frame_));
    if (monitor_->cancelled())
      return fail(Errc::cancelled, "{}: stopped before it was written", utf8(file_.destination()));
    return file_.commit();
  }

 private:
  StagedFile file_;
  WriteStill write_;
  const Monitor* monitor_;
  std::optional<RenderTarget> frame_;
};

}  // namespace

Result<std::unique_ptr<Sink>> open_still_sink(const Path& file, WriteStill write, const Monitor& monitor) {
  ORIEL_TRY(StagedFile staged, StagedFile::create(file));
  return std::make_unique<StillSink>(std::move(staged), std::move(write), monitor);
}

}  // namespace oriel
