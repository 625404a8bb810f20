#include "gaussian_bench.hpp"

#include <benchmark/benchmark.h>

#include <cmath>
#include <random>

#include "core/formatted.hpp"
#include "gpu_clock.hpp"
#include "render/gaussians/gaussian_renderer.hpp"
#include "render/gaussians/kernels.hpp"

namespace oriel::bench {
namespace {

constexpr Size gaussian_frame{1920, 1080};
constexpr float gaussian_focal_px = 1660;

enum class GaussianPath : std::uint8_t { reference, cpu, gpu, gpu_to_host };

/// Each sheet is a square grid over the frame, whose Gaussians are 0.7 of a cell in deviation.
Gaussians two_sheets(int count) {
  const auto side = static_cast<int>(std::ceil(std::sqrt(count / 2)));
  const vec2 cell = extent_of(gaussian_frame) / gaussian_focal_px / static_cast<float>(side);
  std::mt19937 random(1);
  const auto any = [&] { return std::uniform_real_distribution<float>(0, 1)(random); };
  Gaussians scene;
  for (int i = 0; i < count; ++i) {
    const int sheet = i % 2;
    const int row = i / 2 / side;
    const vec2 tangent = cell * (vec2(i / 2 % side, row) + 0.5f - 0.5f * static_cast<float>(side));
    const float distance_m = 3 + std::sin(9 * tangent.x) * std::cos(7 * tangent.y) +
                             0.3f * static_cast<float>(sheet) + 0.02f * any();
    const vec2 sigma = 0.7f * cell * distance_m;
    scene.items.push_back({.centre = distance_m * vec3(tangent, -1),
                           .opacity = 0.6f + 0.39f * any(),
                           .axes = {sigma.x, 0, 0, 0, sigma.y, 0, 0, 0, 0.3f * sigma.y},
                           .colour = {any(), any(), any()}});
  }
  return scene;
}

GaussianView swaying_view(int index) {
  const View view{.eye_m = {0.05f * std::sin(static_cast<float>(index)), 0, 0},
                  .inverse_focus = 1.0f / 3,
                  .lens = centred_lens(gaussian_frame, gaussian_focal_px)};
  return gaussian_view(view, 0, 0.1f, mat3(1));
}

Result<> time_gaussians(benchmark::State& state, int count, GaussianPath path) {
  const bool on_gpu = path == GaussianPath::gpu || path == GaussianPath::gpu_to_host;
  ORIEL_TRY(const RenderContext context, RenderContext::open(on_gpu ? Backend::gpu : Backend::cpu));
  const auto scene = std::make_shared<const Gaussians>(sorted_along(two_sheets(count), {0, 0, -1}));
  GaussianRenderer renderer(context, scene);
  if (on_gpu && !renderer.on_gpu()) return fail(Errc::too_large, "the GPU cannot hold them");
  if (on_gpu) state.SetLabel(context.device->adapter().name);
  const RenderTarget target = path == GaussianPath::gpu ? context.make_target(gaussian_frame, {.depth = true})
                                                        : context.make_host_target(gaussian_frame);
  // A GPU takes some frames to raise its clock and to let go of what was uploaded.
  const RenderTarget on_host = context.make_host_target(gaussian_frame);
  for (int index = 0; index < (on_gpu ? 50 : 1); ++index)
    ORIEL_CHECK(renderer.draw(swaying_view(index), on_host));

  for (int index = 1; state.KeepRunning(); ++index) {
    const auto draw = [&] { return renderer.draw(swaying_view(index), target); };
    if (path == GaussianPath::reference) {
      gaussians::draw_reference(*scene, swaying_view(index), {.colour = target.colour()});
    } else if (path == GaussianPath::gpu) {
      ORIEL_TRY(const double seconds, seconds_on_gpu(*context.device, draw));
      state.SetIterationTime(seconds);
      state.counters["worst_ms"] = std::max(state.counters["worst_ms"].value, 1000 * seconds);
    } else {
      ORIEL_CHECK(draw());
    }
  }
  // No test is this large, so the GPU's picture is held against the CPU's here.
  if (path == GaussianPath::gpu_to_host) {
    Image<Rgba8> found(gaussian_frame);
    Image<Rgba8> wanted(gaussian_frame);
    ORIEL_CHECK(renderer.draw(swaying_view(1), found));
    ORIEL_CHECK(GaussianRenderer({}, scene).draw(swaying_view(1), wanted));
    int most = 0;
    for (int i = 0; i < gaussian_frame.area(); ++i) most = std::max(most, std::abs(found[i].g - wanted[i].g));
    state.counters["levels_off"] = most;
  }
  return {};
}

}  // namespace

void register_gaussian_benchmarks() {
  using std::pair;
  for (const int millions : {1, 10}) {
    for (const auto& [name, path] :
         {pair("reference", GaussianPath::reference), pair("cpu", GaussianPath::cpu),
          pair("gpu", GaussianPath::gpu), pair("gpu-to-host", GaussianPath::gpu_to_host)}) {
      const auto run = [=](benchmark::State& state) {
        if (const Result<> done = time_gaussians(state, millions * 1'000'000, path); !done)
          state.SkipWithError(done.error().message);
      };
      auto* const entry = benchmark::RegisterBenchmark(formatted("gaussians/{}M/{}", millions, name), run);
      entry->Iterations(path == GaussianPath::reference ? 1
                        : path == GaussianPath::cpu     ? 10
                                                        : 100)
          ->MeasureProcessCPUTime();
      path == GaussianPath::gpu ? entry->UseManualTime() : entry->UseRealTime();
    }
  }
}

}  // namespace oriel::bench
