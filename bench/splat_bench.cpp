#include "splat_bench.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <string>

#include "gpu_clock.hpp"
#include "render/gpu/splat_pass.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/warper.hpp"
#include "support/rooms.hpp"

namespace oriel::bench {
namespace {

constexpr Size sphere_size{.width = 4096, .height = 2048};

Panorama furnished_room() {
  static const test::RoomPicture room = test::traced_room({.projection = Projection::equirect}, sphere_size);
  return room.panorama();
}

/// 25 cm from the centre and turned about every axis, differently for each frame.
SphereView leaning(int index, Projection projection, float eye_offset_m = 0) {
  const auto turn = static_cast<float>(index);
  return {.eye_m = 0.25f * direction_of({turn, 0.3f}),
          .look = {.yaw_deg = 57 * turn, .pitch_deg = -15, .roll_deg = 5},
          .projection = projection,
          .eye_offset_m = eye_offset_m};
}

/// Whole frames into host memory, with or without a new picture for each.
template <Backend On, Projection As, bool Reloading>
Result<> time_warps(benchmark::State& state, Method method) {
  ORIEL_TRY(const Processor processor, open_processor(On));
  if (processor.device) state.SetLabel(processor.device->adapter().name);
  Warper warper(processor, {.method = method});
  Image<Rgba8> frame(As == Projection::equirect ? sphere_size : Size{.width = 1920, .height = 1080});
  ORIEL_CHECK(warper.load(furnished_room()));
  ORIEL_CHECK(warper.render(leaning(0, As), frame));
  for (int index = 0; state.KeepRunning(); ++index) {
    if (Reloading) ORIEL_CHECK(warper.load(furnished_room()));
    ORIEL_CHECK(warper.render(leaning(index, As), frame));
  }
  return {};
}

/// All the GPU's kernels for both eyes, each from a picture of its own.
Result<> time_stereo_kernels(benchmark::State& state, Method method) {
  ORIEL_TRY(const std::shared_ptr<gpu::Device> device, gpu::Device::open(/*accept_software=*/true));
  state.SetLabel(device->adapter().name);
  LayeredImage scene;
  ORIEL_CHECK(flatten(furnished_room(), scene));
  std::array eyes{gpu::SplatPass(*device, {.method = method}), gpu::SplatPass(*device, {.method = method})};
  for (gpu::SplatPass& eye : eyes) ORIEL_CHECK(eye.load(scene, /*wraps=*/true));
  const int repeats = device->adapter().software ? 1 : 50;
  const auto time_pairs = [&](int index) {
    for (const int side : {0, 1})
      eyes[side].aim(splat_view(scene, {}, leaning(index, Projection::equirect, side == 0 ? -0.032f : 0.032f),
                                sphere_size),
                     {.width = sphere_size.width, .height = sphere_size.height});
    return seconds_on_gpu(*device, [&](WGPUComputePassEncoder pass) {
      for (int i = 0; i < 2 * repeats; ++i) eyes[i % 2].encode(pass);
    });
  };
  ORIEL_CHECK(time_pairs(0));
  for (int index = 0; state.KeepRunning(); ++index) {
    ORIEL_TRY(const double seconds, time_pairs(index));
    state.SetIterationTime(seconds / repeats);
  }
  return {};
}

}  // namespace

void register_splat_benchmarks() {
  using enum Projection;
  for (const auto& [name, method] : std::array<std::pair<std::string, Method>, 3>{
           {{"shift", Method::shift}, {"search", Method::search}, {"splat", Method::splat}}}) {
    const auto add = [&](const char* where, Result<> (*time)(benchmark::State&, Method)) {
      const auto run = [time, by = method](benchmark::State& state) {
        if (const Result<> done = time(state, by); !done) state.SkipWithError(done.error().message);
      };
      return benchmark::RegisterBenchmark("sphere/" + name + where, run)->Iterations(6);
    };
    for (auto* const frames : {add("/cpu/4096x2048", time_warps<Backend::cpu, equirect, false>),
                               add("/cpu/4096x2048/reloading", time_warps<Backend::cpu, equirect, true>),
                               add("/cpu/1080p", time_warps<Backend::cpu, perspective, false>),
                               add("/gpu/4096x2048", time_warps<Backend::gpu, equirect, false>)})
      frames->MeasureProcessCPUTime()->UseRealTime();
    add("/kernel/4096x4096", time_stereo_kernels)->UseManualTime();
  }
}

}  // namespace oriel::bench
