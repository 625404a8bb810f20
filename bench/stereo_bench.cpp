#include "stereo_bench.hpp"

#include <benchmark/benchmark.h>

#include "support/stereo_pairs.hpp"

namespace oriel::bench {
namespace {

void time_matching(benchmark::State& state, const test::RoomPair& pair) {
  while (state.KeepRunning()) {
    const auto survey = survey_pair(pair.eyes(), pair.rig);
    if (!survey) return state.SkipWithError("the two eyes were not taken for a pair");
    state.counters["map_width"] =
        measure_depth(pair.eyes(), survey->alignment, pair.rig)[0].inverse_depth.width();
  }
}

}  // namespace

void register_stereo_benchmarks() {
  const auto add = [](const char* name, test::RoomPair (*make)(Size, float), Size eye) {
    benchmark::RegisterBenchmark(name,
                                 [=](benchmark::State& state) { time_matching(state, make(eye, 0.063f)); })
        ->Iterations(2)
        ->MeasureProcessCPUTime()
        ->UseRealTime();
  };
  add("stereo/pair/1920x1080", test::flat_room_pair, {.width = 1920, .height = 1080});
  add("stereo/sphere/4096x4096", test::sphere_room_pair, {.width = 4096, .height = 2048});
}

}  // namespace oriel::bench
