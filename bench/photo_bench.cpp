#include "photo_bench.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <memory>
#include <string>

#include "gpu_clock.hpp"
#include "prepare/prepare.hpp"
#include "render/gpu/frame_pass.hpp"
#include "render/march/march.hpp"
#include "render/renderer.hpp"

namespace oriel::bench {
namespace {

/// The default clip of a photo that covers the frame.
struct Clip {
  Image<Rgba8> colour;
  const Image<float>* inverse_depth;
  Shot shot;
  Effects effects;

  [[nodiscard]] Result<LayeredImage> prepared(Method method) const {
    const Coverage& coverage = shot.coverage;
    return prepare(covered_photo(colour.view().crop(coverage.crop), *inverse_depth, coverage),
                   {.shift_px_m = coverage.shift_px_m,
                    .margins = coverage.margins,
                    .layer_limit = method == Method::layers ? max_layers : 1});
  }

  /// The two ends of the motion in turn, which are its dearest frames.
  [[nodiscard]] View end(benchmark::IterationCount index) const {
    return shot.view(index % 2 == 0 ? 0.25f : 0.75f);
  }
};

/// At each end of the motion, near has moved against far by `parallax_percent` of the width.
Result<Clip> clip_of(const Subject& subject, Size frame, int parallax_percent, Motion motion) {
  Clip clip{.colour = covering(subject.colour, frame), .inverse_depth = &subject.inverse_depth};
  const Size size = clip.colour.size();
  const float intensity = static_cast<float>(parallax_percent) / 100 / (default_parallax / 2);
  ORIEL_TRY(clip.shot, plan_shot({.size = size, .lens = centred_lens(size, focal_length_px(size.width, 60))},
                                 subject.inverse_depth,
                                 {.frame = frame, .motion = {{.motion = motion, .intensity = intensity}}}));
  return clip;
}

Result<> time_prepare(benchmark::State& state, const Clip& clip, Method method) {
  while (state.KeepRunning()) ORIEL_CHECK(clip.prepared(method));
  return {};
}

Result<> time_reference(benchmark::State& state, const Clip& clip, Method method) {
  ORIEL_TRY(const LayeredImage scene, clip.prepared(method));
  Image<Rgba8> frame(clip.shot.frame, {});
  while (state.KeepRunning()) march_reference(scene, scene_view(scene, clip.end(state.iterations())), frame);
  return {};
}

/// Whole frames, into host memory.
template <Backend On>
Result<> time_frames(benchmark::State& state, const Clip& clip, Method method) {
  ORIEL_TRY(const LayeredImage scene, clip.prepared(method));
  ORIEL_TRY(const Processor processor, open_processor(On));
  ORIEL_TRY(const std::unique_ptr<Renderer> renderer, make_renderer(processor, scene, {.method = method}));
  if (processor.device) state.SetLabel(processor.device->adapter().name);
  Image<Rgba8> frame(clip.shot.frame);
  const auto draw = [&](int index) {
    return renderer->render(Exposure{.views = {clip.end(index)}, .effects = clip.effects}, frame);
  };
  ORIEL_CHECK(draw(0));
  for (int index = 0; state.KeepRunning(); ++index) ORIEL_CHECK(draw(index));
  return {};
}

/// Frames of video, each copied into the host's own memory as an encoder would.
Result<> time_yuv(benchmark::State& state, const Clip& clip, Method method) {
  constexpr int warm_up = 10;
  ORIEL_TRY(const LayeredImage scene, clip.prepared(method));
  ORIEL_TRY(const Processor processor, open_processor(Backend::gpu));
  ORIEL_TRY(const std::unique_ptr<Renderer> renderer, make_renderer(processor, scene, {.method = method}));
  state.SetLabel(processor.device->adapter().name);
  const Size size = clip.shot.frame;
  const Size half{.width = size.width / 2, .height = size.height / 2};
  std::array planes{Image<std::uint8_t>(size), Image<std::uint8_t>(half), Image<std::uint8_t>(half)};
  const auto keep = [&](int index, const Yuv420Frame& frame) -> Result<> {
    copy_planes(frame, {.y = planes[0], .cb = planes[1], .cr = planes[2]});
    if (index >= warm_up) state.KeepRunning();
    return {};
  };
  return renderer->stream_yuv(
      size, warm_up + static_cast<int>(state.max_iterations) + 1, [&](int index) { return clip.end(index); },
      keep);
}

/// The GPU's kernels alone.
Result<> time_kernels(benchmark::State& state, const Clip& clip, Method method) {
  ORIEL_TRY(const LayeredImage scene, clip.prepared(method));
  ORIEL_TRY(const std::shared_ptr<gpu::Device> device, gpu::Device::open(/*accept_software=*/true));
  ORIEL_TRY(gpu::FramePass pass, gpu::FramePass::create(*device, scene, {.method = method}));
  state.SetLabel(device->adapter().name);
  const int repeats = device->adapter().software ? 1 : 100;
  const auto seconds_a_frame = [&](int index) {
    const Size frame = clip.shot.frame;
    pass.aim(scene_view(scene, clip.end(index)), {.width = frame.width, .height = frame.height});
    const auto encode = [&](WGPUComputePassEncoder encoder) {
      for (int i = 0; i < repeats; ++i) pass.encode(encoder);
    };
    return seconds_on_gpu(*device, encode).transform([&](double seconds) { return seconds / repeats; });
  };
  ORIEL_CHECK(seconds_a_frame(0));
  for (int index = 0; state.KeepRunning(); ++index) {
    ORIEL_TRY(const double seconds, seconds_a_frame(index));
    state.SetIterationTime(seconds);
  }
  return {};
}

template <class Value>
using Named = std::pair<std::string, Value>;
using Timer = Result<> (*)(benchmark::State&, const Clip&, Method);

}  // namespace

void register_photo_benchmarks(Subject subject) {
  const auto shared = std::make_shared<const Subject>(std::move(subject));
  const auto add = [&](const std::string& name, Timer time, Method method, const Named<Size>& frame,
                       const Named<Motion>& motion, const Effects& effects = {}) {
    const auto run = [=, size = frame.second, preset = motion.second](benchmark::State& state) {
      const Result<> done =
          clip_of(*shared, size, static_cast<int>(state.range(0)), preset).and_then([&](Clip clip) {
            clip.effects = effects;
            return time(state, clip, method);
          });
      if (!done) state.SkipWithError(done.error().message);
    };
    return benchmark::RegisterBenchmark(name + "/" + frame.first + "/" + motion.first, run)->Arg(2)->Arg(4);
  };
  const Named<Size> full_hd{"1080p", {1920, 1080}};
  const Named<Size> ultra_hd{"4K", {3840, 2160}};
  const Named<Motion> sway{"sway", Motion::sway};

  // A fixed number of iterations, because the library would otherwise prepare the scene again for each try.
  for (const Named<Size>& frame : {full_hd, ultra_hd, Named<Size>{"20MP", {5964, 3354}}})
    add("prepare", time_prepare, Method::layers, frame, sway)->Iterations(3)->UseRealTime();
  for (const Named<Size>& frame : {full_hd, ultra_hd})
    add("layers/yuv", time_yuv, Method::layers, frame, sway)->Iterations(300)->UseRealTime();
  add("layers/reference", time_reference, Method::layers, full_hd, sway)->Iterations(4)->UseRealTime();
  for (const auto& [name, method] : std::array<Named<Method>, 3>{
           {{"shift", Method::shift}, {"search", Method::search}, {"layers", Method::layers}}}) {
    for (const Named<Size>& frame : {full_hd, ultra_hd}) {
      for (const Named<Motion>& motion : {sway, Named<Motion>{"vertical", Motion::vertical}}) {
        add(name + "/cpu", time_frames<Backend::cpu>, method, frame, motion)->Iterations(60)->UseRealTime();
        add(name + "/gpu", time_frames<Backend::gpu>, method, frame, motion)->Iterations(20)->UseRealTime();
        add(name + "/kernel", time_kernels, method, frame, motion)->Iterations(20)->UseManualTime();
      }
    }
  }
  for (const auto& [name, effects] :
       std::array<Named<Effects>, 4>{{{"grade", {.fog = 0.5f, .vignette = 0.3f, .contrast = 1.2f}},
                                      {"lens", {.distortion = 0.2f, .fringes = 0.5f}},
                                      {"defocus", {.defocus = 1}},
                                      {"supersample", {.supersample = 2}}}}) {
    add(name + "/cpu", time_frames<Backend::cpu>, Method::layers, full_hd, sway, effects)
        ->Iterations(20)
        ->UseRealTime();
    add(name + "/gpu", time_frames<Backend::gpu>, Method::layers, full_hd, sway, effects)
        ->Iterations(20)
        ->UseRealTime();
  }
}

}  // namespace oriel::bench
