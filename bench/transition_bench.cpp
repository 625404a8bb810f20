#include "transition_bench.hpp"

#include <benchmark/benchmark.h>

#include "gpu_clock.hpp"
#include "render/context.hpp"
#include "render/transition/transition.hpp"

namespace oriel::bench {
namespace {

Result<> time_transition(benchmark::State& state, Backend backend) {
  constexpr Size size{1920, 1080};
  ORIEL_TRY(const RenderContext context, RenderContext::open(backend));
  Image<Rgba8> colour(size, {90, 120, 150, 255});
  Image<float> inverse_depth(size, 0.5f);
  const RenderTarget source = context.make_target(size, {.depth = true});
  const RenderTarget frame = context.make_target(size, {.depth = true});
  for (const RenderTarget& target : {source, frame})
    ORIEL_CHECK(copy(RenderTarget(colour.view(), inverse_depth.view()), target));

  const auto mix = [&] { return mix_into(source, mix_by_depth(0.5f, {.farthest = 0, .nearest = 1}), frame); };
  ORIEL_CHECK(mix());
  while (state.KeepRunning()) {
    if (context.device) {
      ORIEL_TRY(const double seconds, seconds_on_gpu(*context.device, mix));
      state.SetIterationTime(seconds);
    } else {
      ORIEL_CHECK(mix());
    }
  }
  return {};
}

}  // namespace

void register_transition_benchmarks() {
  const auto add = [](const char* name, Backend backend) {
    return benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
      if (const Result<> done = time_transition(state, backend); !done)
        state.SkipWithError(done.error().message);
    });
  };
  add("transition/cpu/1080p", Backend::cpu)->UseRealTime();
  add("transition/kernel/1080p", Backend::gpu)->UseManualTime()->Iterations(100);
}

}  // namespace oriel::bench
