#include "splat_bench.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <string>

#include "gpu_clock.hpp"
#include "render/image_renderer.hpp"
#include "support/rooms.hpp"

namespace oriel::bench {
namespace {

constexpr Size sphere_size{.width = 4096, .height = 2048};

Panorama furnished_room() {
  static const test::RoomPicture room = test::traced_room({.projection = Projection::equirect}, sphere_size);
  return room.panorama();
}

/// 25 cm from the centre and turned about every axis, differently for each frame.
Camera leaning(int index, Projection projection, float eye_offset_m = 0) {
  const auto turn = static_cast<float>(index);
  return {.eye_m = 0.25f * direction_of({turn, 0.3f}),
          .look = {.yaw_deg = 57 * turn, .pitch_deg = -15, .roll_deg = 5},
          .projection = projection,
          .eye_offset_m = eye_offset_m};
}

/// Whole frames into host memory, with or without a new picture for each.
template <Backend On, Projection As, bool Reloading>
Result<> time_warps(benchmark::State& state, Method method) {
  ORIEL_TRY(const RenderContext context, RenderContext::open(On));
  if (context.device) state.SetLabel(context.device->adapter().name);
  ImageRenderer renderer(context, {.method = method});
  Image<Rgba8> frame(As == Projection::equirect ? sphere_size : Size{.width = 1920, .height = 1080});
  ORIEL_CHECK(renderer.load(furnished_room()));
  ORIEL_CHECK(renderer.draw(leaning(0, As), frame));
  for (int index = 0; state.KeepRunning(); ++index) {
    if (Reloading) ORIEL_CHECK(renderer.load(furnished_room()));
    ORIEL_CHECK(renderer.draw(leaning(index, As), frame));
  }
  return {};
}

/// All the GPU's kernels for both eyes, each from a picture of its own.
Result<> time_stereo_kernels(benchmark::State& state, Method method) {
  ORIEL_TRY(const RenderContext context, RenderContext::open(Backend::gpu));
  state.SetLabel(context.device->adapter().name);
  std::array eyes{ImageRenderer(context, {.method = method}), ImageRenderer(context, {.method = method})};
  for (ImageRenderer& eye : eyes) ORIEL_CHECK(eye.load(furnished_room()));
  const std::array frames{context.make_target(sphere_size), context.make_target(sphere_size)};
  const int repeats = context.device->adapter().software ? 1 : 20;
  const auto time_pairs = [&](int index) {
    return seconds_on_gpu(*context.device, [&]() -> Result<> {
      for (int i = 0; i < 2 * repeats; ++i)
        ORIEL_CHECK(eyes[i % 2].draw(leaning(index, Projection::equirect, i % 2 == 0 ? -0.032f : 0.032f),
                                     frames[i % 2]));
      return {};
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
