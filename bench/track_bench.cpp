// What tracking costs on one core, beside the two models alone. It is a program of its own because it needs
// the inference and video libraries, which the renderer's benchmark travels without.

#include <benchmark/benchmark.h>

#include "source/faces/face_models.hpp"
#include "support/drawn_faces.hpp"
#include "track/tracker.hpp"

namespace oriel::bench {
namespace {

using test::Drawn;

void model(benchmark::State& state, Network FaceNetworks::* network, int side) {
  const FaceNetworks networks = load_face_networks().value();
  const std::vector<float> planes(3 * side * side, 0.5f);
  for (auto _ : state) benchmark::DoNotOptimize((networks.*network)(planes).value());
}

/// At 30 frames a second, on a picture `scale` times 640x480.
void frame(benchmark::State& state, Drawn still, int scale) {
  const ImageView<const Rgba8> small = test::drawn(still);
  Image<Rgba8> picture({.width = scale * small.width(), .height = scale * small.height()});
  for (int y = 0; y < picture.height(); ++y)
    for (int x = 0; x < picture.width(); ++x) picture(x, y) = small(x / scale, y / scale);

  Tracker tracker(load_face_networks().value());
  double time_s = 0;
  bool right = true;
  for (auto _ : state)
    right &= tracker.next(picture, time_s += 1.0 / 30, {}).value().pose.found == (still != Drawn::nobody);
  if (!right) state.SkipWithError("the tracker is wrong about whether there is a face");
}

/// The worst frame: the face is looked for, fitted twice, and its neighbours noted.
void first_frame(benchmark::State& state) {
  const FaceNetworks networks = load_face_networks().value();
  for (auto _ : state)
    benchmark::DoNotOptimize(Tracker(networks).next(test::drawn(Drawn::ahead), 0, {}).value());
}

BENCHMARK_CAPTURE(model, detector, &FaceNetworks::detector, 128)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(model, mesh, &FaceNetworks::mesh, 192)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(frame, following_640x480, Drawn::ahead, 1)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(frame, following_1920x1440, Drawn::ahead, 3)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(frame, searching_640x480, Drawn::nobody, 1)->Unit(benchmark::kMillisecond);
BENCHMARK(first_frame)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace oriel::bench

BENCHMARK_MAIN();
