#include "quilt_bench.hpp"

#include <benchmark/benchmark.h>

#include <memory>

#include "prepare/prepare.hpp"
#include "render/compose.hpp"
#include "render/image_renderer.hpp"

namespace oriel::bench {
namespace {

/// A quilt stands still, and a single view goes through the default clip.
Result<> time_layout(benchmark::State& state, const Subject& subject, const LayoutOptions& options, Size view,
                     Backend backend) {
  ORIEL_TRY(const Layout layout, plan_layout(options, view, view, /*video=*/false));
  const Image<Rgba8> colour = covering(subject.colour, view);
  const PhotoCamera photo{.size = colour.size(),
                          .lens = centred_lens(colour.size(), focal_length_px(colour.width(), 60))};
  ShotOptions wanted;
  wanted.frame = view;
  wanted.rig = rig_for_photo(options);
  if (layout.tiles.size() == 1) wanted.motion = MotionOptions{};
  ORIEL_TRY(const Shot shot, plan_shot(photo, subject.inverse_depth, wanted));
  const Coverage seen = coverage_of(sample_views(shot), view, photo, summarise(subject.inverse_depth).all);
  ORIEL_TRY(const LayeredImage scene,
            prepare(covered_photo(colour.view().crop(seen.crop), subject.inverse_depth, seen),
                    {.shift_px_m = seen.shift_px_m, .margins = seen.margins}));
  ORIEL_TRY(const RenderContext context, RenderContext::open(backend));
  ImageRenderer renderer(context);
  ORIEL_CHECK(renderer.load(scene));

  Image<Rgba8> frame(layout.frame);
  double phase = 0;
  const auto draw = [&](float side, float /*frames*/, const RenderTarget& target) {
    return renderer.draw(shot.view(phase, side), target);
  };
  ORIEL_CHECK(compose(context, layout, {}, draw, frame));
  for (; state.KeepRunning(); phase += 1.0 / static_cast<double>(state.max_iterations))
    ORIEL_CHECK(compose(context, layout, {}, draw, frame));
  state.counters["pixel"] = {static_cast<double>(layout.frame.area()),
                             benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  return {};
}

}  // namespace

void register_quilt_benchmarks(const Subject& subject) {
  const auto shared = std::make_shared<const Subject>(subject.colour.clone(), subject.inverse_depth.clone());
  const Quilt& portrait = quilt_presets().front();
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    const auto add = [&](const std::string& name, const LayoutOptions& options, Size view, int iterations) {
      const auto run = [=](benchmark::State& state) {
        if (const Result<> done = time_layout(state, *shared, options, view, backend); !done)
          state.SkipWithError(done.error().message);
      };
      auto* added =
          benchmark::RegisterBenchmark((backend == Backend::cpu ? "quilt/cpu/" : "quilt/gpu/") + name, run);
      added->Iterations(iterations)->MeasureProcessCPUTime();
      if (backend == Backend::gpu) added->UseRealTime();
    };
    add("48-views", {.arrangement = Arrangement::quilt, .quilt = portrait}, *portrait.tile, 8);
    add("single/420x560", {}, *portrait.tile, 384);
    add("single/1080x1440", {}, {1080, 1440}, 58);
  }
}

}  // namespace oriel::bench
