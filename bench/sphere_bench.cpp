#include "sphere_bench.hpp"

#include <benchmark/benchmark.h>

#include "prepare/sphere_layers.hpp"
#include "render/gpu/device.hpp"
#include "render/raster/sphere_renderer.hpp"
#include "support/rooms.hpp"

namespace oriel::bench {
namespace {

constexpr Size whole_size{.width = 4096, .height = 2048};
constexpr float lean_m = 0.25f;

/// With a grain, since a plain wall ends the search for patches early.
Panorama grainy_room() {
  static const test::RoomPicture room = [] {
    test::RoomPicture traced = test::traced_room({.projection = Projection::equirect}, whole_size);
    std::uint32_t state = 1;
    for (Rgba8& pixel : traced.colour.pixels()) {
      state = state * 1'664'525 + 1'013'904'223;
      pixel.g = static_cast<std::uint8_t>(pixel.g + (state >> 27));
    }
    return traced;
  }();
  return room.panorama();
}

Result<> time_sphere_layers(benchmark::State& state) {
  const Panorama room = grainy_room();
  while (state.KeepRunning()) {
    ORIEL_TRY(const SphereScene scene, prepare_sphere(room, {.reach_m = lean_m}));
    std::size_t triangles = 0;
    for (const Chart& chart : scene.charts) triangles += chart.mesh.indices.size() / 3;
    state.counters["triangles"] = static_cast<double>(triangles);
  }
  return {};
}

/// Whole frames into host memory, each from another side.
template <Projection As>
Result<> time_sphere_frames(benchmark::State& state) {
  ORIEL_TRY(const SphereScene scene, prepare_sphere(grainy_room(), {.reach_m = lean_m}));
  ORIEL_TRY(const std::shared_ptr<gpu::Device> device, gpu::Device::open(/*accept_software=*/true));
  state.SetLabel(device->adapter().name);
  ORIEL_TRY(const DrawSphere draw, make_sphere_renderer(device, scene));
  Image<Rgba8> frame(As == Projection::equirect ? whole_size : Size{.width = 1920, .height = 1080});
  const auto draw_from = [&](float turn) {
    return draw(
        {.eye_m = lean_m * direction_of({turn + 1.5f, 0.3f}), .look = {57 * turn, -15}, .projection = As},
        frame);
  };
  ORIEL_CHECK(draw_from(0));
  for (int index = 0; state.KeepRunning(); ++index) ORIEL_CHECK(draw_from(static_cast<float>(index)));
  return {};
}

}  // namespace

void register_sphere_benchmarks() {
  const auto add = [](const char* name, Result<> (*time)(benchmark::State&), int count) {
    const auto run = [time](benchmark::State& state) {
      if (const Result<> done = time(state); !done) state.SkipWithError(done.error().message);
    };
    benchmark::RegisterBenchmark(name, run)->Iterations(count)->MeasureProcessCPUTime()->UseRealTime();
  };
  add("sphere/layers/prepare/4096x2048", time_sphere_layers, 2);
  add("sphere/layers/gpu/1080p", time_sphere_frames<Projection::perspective>, 12);
  add("sphere/layers/gpu/4096x2048", time_sphere_frames<Projection::equirect>, 3);
}

}  // namespace oriel::bench
