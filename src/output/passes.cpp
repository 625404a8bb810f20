#include "output/passes.hpp"

#include "core/formatted.hpp"
#include "core/parallel.hpp"
#include "io/image/exr_writer.hpp"
#include "io/video/numbered_frames.hpp"
#include "render/pool.hpp"
#include "scene/pixels.hpp"

namespace oriel {
namespace {

/// What renderers put in Z where there is nothing.
constexpr float sky_m = 1e10f;

bool holds_passes(const Path& file) { return extension_of(file) == ".exr"; }

template <class Value>
Image<float> values_of(const RenderTarget& pass, const Value& value_of_grey) {
  const ImageView<const Rgba16> greys = pass.colour<Rgba16>();
  Image<float> values(greys.size());
  parallel_for(values.height(), [&](int y) {
    for (int x = 0; x < values.width(); ++x) values(x, y) = value_of_grey(levels_of(greys(x, y)).g);
  });
  return values;
}

class ExrSink final : public Sink {
 public:
  ExrSink(const ScenePlan& plan, const Path& file, const Monitor& monitor)
      : files(file),
        name_(file),
        format_(plan.pixels),
        duration_s_(plan.path.duration_s),
        monitor_(&monitor) {}

  Result<> write_passes(const PassFrames& passes, double /*time_s*/) override {
    channels_.clear();
    const auto distance_m = [range = passes.range](float grey) {
      return 1 / std::max(range.farthest + grey * range.span(), 1 / sky_m);
    };
    if (passes.depth) channels_.emplace_back("Z", values_of(*passes.depth, distance_m));
    if (passes.matte) channels_.emplace_back("matte.Y", values_of(*passes.matte, std::identity()));
    return {};
  }

  Result<> write(const RenderTarget& frame, double time_s) override {
    if (monitor_->cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(name_));
    if (is_frame_pattern(name_) && time_s < duration_s_)
      monitor_->progress("Rendering", time_s / duration_s_);
    const RenderTarget deep(memory_, frame.size(),
                            {.precision = Precision::unorm16, .colour_space = format_.space});
    ORIEL_CHECK(copy(frame, deep));
    ORIEL_TRY(StagedFile* const file, files.next());
    return write_exr(*file, deep.colour<Rgba16>(), format_, channels_);
  }

  Result<> finish() override {
    if (is_frame_pattern(name_)) monitor_->progress("Rendering", 1);
    return files.commit();
  }

  FrameFiles files;

 private:
  Path name_;
  PixelFormat format_;
  double duration_s_;
  const Monitor* monitor_;
  Pool memory_;
  std::vector<ExrChannel> channels_;
};

struct SinkWithPasses final : Sink {
  Result<> write_passes(const PassFrames& frames, double time_s) override {
    // Each shot of a sequence has a range of its own.
    std::string range = formatted("white is --near {:.4g} and black is --far {:.4g}",
                                  1 / frames.range.nearest, 1 / frames.range.farthest);
    if (frames.depth && range != told_range) {
      monitor->note(told_range.empty() ? "in the depth pass, " + range
                                       : formatted("in the depth pass from {:.2f} s, {}", time_s, range));
      told_range = std::move(range);
    }
    if (frames.depth) ORIEL_CHECK(passes.front()->write(*frames.depth, time_s));
    return frames.matte ? passes.back()->write(*frames.matte, time_s) : Result<>();
  }

  Result<> write(const RenderTarget& frame, double time_s) override { return colour->write(frame, time_s); }

  /// The colour comes last, since it is what a batch takes to mean that all is done.
  Result<> finish() override {
    for (const std::unique_ptr<Sink>& pass : passes) ORIEL_CHECK(pass->finish());
    return colour->finish();
  }

  std::unique_ptr<Sink> colour;
  std::vector<std::unique_ptr<Sink>> passes;  ///< As `pass_files` lists them.
  const Monitor* monitor = nullptr;
  std::string told_range;
};

}  // namespace

std::vector<Path> pass_files(const Path& file, const Passes& passes) {
  std::vector<Path> files;
  for (const auto& [wanted, ending] : {std::pair{passes.depth, "_depth"}, {passes.matte, "_matte"}})
    if (wanted && !holds_passes(file))
      files.push_back(Path(file).replace_extension().concat(ending).concat(file.extension().native()));
  return files;
}

Result<std::unique_ptr<Sink>> open_with_passes(const ScenePlan& plan, const Path& file, const OpenSink& open,
                                               const Monitor& monitor) {
  const Passes& passes = plan.options.passes;
  if (!passes.depth && !passes.matte) return open(file, false);
  if (is_standard_output(file))
    return fail(Errc::bad_option,
                "the standard output takes only one clip; name a file, or leave out --passes");
  if (holds_passes(file)) {
    auto exr = std::make_unique<ExrSink>(plan, file, monitor);
    ORIEL_CHECK(exr->files.check());
    return exr;
  }
  auto sink = std::make_unique<SinkWithPasses>();
  sink->monitor = &monitor;
  ORIEL_TRY(sink->colour, open(file, false));
  for (const Path& pass : pass_files(file, passes)) {
    ORIEL_TRY(sink->passes.emplace_back(), open(pass, true));
  }
  return sink;
}

}  // namespace oriel
