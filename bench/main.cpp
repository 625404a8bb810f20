#include <benchmark/benchmark.h>

#include <iostream>

#include "core/memory.hpp"
#include "gaussian_bench.hpp"
#include "photo_bench.hpp"
#include "quilt_bench.hpp"
#include "raster_bench.hpp"
#include "sphere_bench.hpp"
#include "splat_bench.hpp"
#include "stereo_bench.hpp"
#include "transition_bench.hpp"

int main(int argc, char** argv) {
  oriel::keep_freed_memory();  // As `oriel render` does.
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  if (argc != 1 && argc != 3) {
    std::cerr << "Usage: oriel-bench [PHOTO.ppm DEPTH.pgm] [--benchmark_filter=REGEX ...]\n";
    return 2;
  }
  if (argc == 3) {
    oriel::Result<oriel::bench::Subject> subject = oriel::bench::read_subject(argv[1], argv[2]);
    if (!subject) {
      std::cerr << subject.error().message << '\n';
      return 1;
    }
    oriel::bench::register_quilt_benchmarks(*subject);
    oriel::bench::register_photo_benchmarks(*std::move(subject));
  }
  oriel::bench::register_gaussian_benchmarks();
  oriel::bench::register_raster_benchmarks();
  oriel::bench::register_sphere_benchmarks();
  oriel::bench::register_splat_benchmarks();
  oriel::bench::register_stereo_benchmarks();
  oriel::bench::register_transition_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
