#include "raster_bench.hpp"

#include <benchmark/benchmark.h>

#include <cmath>
#include <string>

#include "render/raster/mesh_renderer.hpp"
#include "scene/builtin/builtin.hpp"

namespace oriel::bench {
namespace {

enum class Showing : std::uint8_t {
  empty,  ///< Clearing and reading back, which every frame pays.
  room,
  box,
  box_relit,  ///< The light moves, so shadows are drawn for each frame, as they are for an animation.
  deep_field,
};

Result<> time_raster(benchmark::State& state, Showing showing, Size size, bool antialias) {
  constexpr vec2 glass_m{0.53f, 0.3f};
  ORIEL_TRY(const RenderContext context, RenderContext::open(Backend::gpu));
  ORIEL_TRY(const std::unique_ptr<MeshRenderer> raster,
            make_mesh_renderer(context, {.antialias = antialias}));
  state.SetLabel(raster->device_name());

  std::vector<PlacedModel> scene;
  const auto place = [&](Model3d model, const mat4& world_from_model) -> Result<> {
    Posture posture = rest_posture(model);
    ORIEL_TRY(RasterModel loaded, raster->load(std::make_shared<const Model3d>(std::move(model))));
    scene.push_back({std::move(loaded), std::move(posture), world_from_model});
    return {};
  };
  const Room room = builtin::flower_room(glass_m);
  Lighting lighting = showing == Showing::deep_field ? builtin::deep_field_lighting() : Lighting{};
  if (showing == Showing::deep_field) {
    ORIEL_CHECK(place(builtin::deep_field(), builtin::deep_field_placement(glass_m)));
  } else if (showing != Showing::empty) {
    ORIEL_CHECK(place(room_model(room, default_room_colour), mat4(1)));
    if (showing != Showing::room) ORIEL_CHECK(place(builtin::flower(), builtin::flower_placement(room)));
  }

  Image<Rgba8> frame(size);
  const auto draw = [&](int index) {
    const float swing = std::sin(static_cast<float>(index));
    if (showing == Showing::box_relit) lighting.key.towards.x = -0.4f + 0.1f * swing;
    return raster->draw(scene, window_camera({glass_m, {0.15f * swing, 0, 0.55f}}), lighting, frame);
  };
  ORIEL_CHECK(draw(0));
  for (int index = 1; state.KeepRunning(); ++index) ORIEL_CHECK(draw(index));
  return {};
}

}  // namespace

void register_raster_benchmarks() {
  using std::pair;
  for (const auto& [scene, showing] :
       {pair("empty", Showing::empty), pair("room", Showing::room), pair("box", Showing::box),
        pair("box-relit", Showing::box_relit), pair("void", Showing::deep_field)}) {
    for (const auto& [frame, size] :
         {pair("720p", Size{1280, 720}), pair("1080p", Size{1920, 1080}), pair("4K", Size{3840, 2160})}) {
      for (const bool antialias : {true, false}) {
        const auto run = [=](benchmark::State& state) {
          if (const Result<> done = time_raster(state, showing, size, antialias); !done)
            state.SkipWithError(done.error().message);
        };
        benchmark::RegisterBenchmark(
            std::string("raster/") + scene + "/" + frame + (antialias ? "/4x" : "/1x"), run)
            ->Iterations(20)
            ->MeasureProcessCPUTime()
            ->UseRealTime();
      }
    }
  }
}

}  // namespace oriel::bench
