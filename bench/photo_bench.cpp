#include "photo_bench.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "core/memory.hpp"
#include "core/yuv420.hpp"
#include "gpu_clock.hpp"
#include "prepare/deepen.hpp"
#include "render/compose.hpp"
#include "render/image_renderer.hpp"
#include "render/march/march.hpp"
#include "render/yuv_readback.hpp"

namespace oriel::bench {
namespace {

/// The default clip of a photo that covers the frame.
struct Clip {
  Image<Rgba8> colour;
  const Image<float>* inverse_depth;
  Shot shot;
  Coverage coverage;
  Effects effects;
  PixelFormat pixels;

  [[nodiscard]] Result<LayeredImage> prepared(Method method) const {
    const PhotoPart photo = covered_photo(colour.view().crop(coverage.crop), *inverse_depth, coverage);
    ORIEL_TRY(LayeredImage scene, prepare(photo, {.shift_px_m = coverage.shift_px_m,
                                                  .margins = coverage.margins,
                                                  .layer_limit = method == Method::layers ? max_layers : 1}));
    if (is_deep(pixels)) deepen(scene, photo, {widened(photo.colour), pixels.space});
    return scene;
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
  const PhotoCamera photo{.size = size, .lens = centred_lens(size, focal_length_px(size.width, 60))};
  ORIEL_TRY(clip.shot, plan_shot(photo, subject.inverse_depth,
                                 {.frame = frame, .motion = {{.motion = motion, .intensity = intensity}}}));
  clip.coverage = coverage_of(sample_views(clip.shot), frame, photo, summarise(subject.inverse_depth).all);
  return clip;
}

Result<> time_prepare(benchmark::State& state, const Clip& clip, Method method) {
  while (state.KeepRunning()) {
    // A user's photo does not find the memory of an earlier one waiting.
    state.PauseTiming();
    return_freed_memory();
    state.ResumeTiming();
    ORIEL_CHECK(clip.prepared(method));
  }
  return {};
}

Result<> time_reference(benchmark::State& state, const Clip& clip, Method method) {
  ORIEL_TRY(const LayeredImage scene, clip.prepared(method));
  Image<Rgba8> frame(clip.shot.frame, {});
  while (state.KeepRunning())
    march_reference(scene, scene_view(scene, clip.end(state.iterations())), {.colour = frame});
  return {};
}

/// A clip that is ready to draw.
struct LoadedClip {
  RenderContext context;
  LayeredImage scene;
  std::optional<ImageRenderer> renderer;

  Result<> load(benchmark::State& state, const Clip& clip, Method method, Backend backend) {
    ORIEL_TRY(scene, clip.prepared(method));
    ORIEL_TRY(context, RenderContext::open(backend));
    if (context.device) state.SetLabel(context.device->adapter().name);
    return renderer.emplace(context, RenderOptions{.method = method}).load(scene);
  }

  Result<> draw(const Clip& clip, int index, const RenderTarget& frame) {
    const View view = clip.end(index);
    const auto draw_view = [&](float /*side*/, float /*frames*/, const RenderTarget& target) {
      View sized = view;
      sized.lens = resized(view.lens, frame.size(), target.size());
      return renderer->draw(sized, target);
    };
    return compose(context, pair_layout(Arrangement::single, frame.size()),
                   {.effects = clip.effects, .depth = scene.depth, .inverse_focus = view.inverse_focus},
                   draw_view, frame);
  }
};

/// Whole frames, into host memory.
template <Backend On>
Result<> time_frames(benchmark::State& state, const Clip& clip, Method method) {
  LoadedClip loaded;
  ORIEL_CHECK(loaded.load(state, clip, method, On));
  const RenderTarget frame = loaded.context.make_host_target(clip.shot.frame, target_format(clip.pixels));
  ORIEL_CHECK(loaded.draw(clip, 0, frame));
  for (int index = 0; state.KeepRunning(); ++index) ORIEL_CHECK(loaded.draw(clip, index, frame));
  return {};
}

/// Frames of video, each copied into the host's own memory as an encoder would.
Result<> time_yuv(benchmark::State& state, const Clip& clip, Method method) {
  constexpr int warm_up = 10;
  constexpr std::size_t frames_in_flight = 3;
  LoadedClip loaded;
  ORIEL_CHECK(loaded.load(state, clip, method, Backend::gpu));
  const Size size = clip.shot.frame;
  const Size half{.width = size.width / 2, .height = size.height / 2};
  std::array planes{Image<std::uint8_t>(size), Image<std::uint8_t>(half), Image<std::uint8_t>(half)};
  const auto keep = [&](const Yuv420Frame& frame) -> Result<> {
    copy_planes(frame, {.y = planes[0], .cb = planes[1], .cr = planes[2]});
    return {};
  };
  std::deque<YuvReadback> in_flight;
  for (int index = 0; index < warm_up || state.KeepRunning(); ++index) {
    const RenderTarget frame = loaded.context.make_target(size);
    ORIEL_CHECK(loaded.draw(clip, index, frame));
    ORIEL_TRY(in_flight.emplace_back(), YuvReadback::start(frame));
    if (in_flight.size() < frames_in_flight) continue;
    ORIEL_CHECK(in_flight.front().finish(keep));
    in_flight.pop_front();
  }
  return {};
}

/// The GPU's kernels alone.
Result<> time_kernels(benchmark::State& state, const Clip& clip, Method method) {
  LoadedClip loaded;
  ORIEL_CHECK(loaded.load(state, clip, method, Backend::gpu));
  gpu::Device& device = *loaded.context.device;
  const RenderTarget frame = loaded.context.make_target(clip.shot.frame, target_format(clip.pixels));
  // Few enough for one submission, so that the GPU never waits for the host.
  const int repeats = device.adapter().software ? 1 : 20;
  const auto time_repeats = [&](int index) {
    return seconds_on_gpu(device, [&]() -> Result<> {
      for (int i = 0; i < repeats; ++i) ORIEL_CHECK(loaded.draw(clip, index, frame));
      return {};
    });
  };
  ORIEL_CHECK(time_repeats(0));
  for (int index = 0; state.KeepRunning(); ++index) {
    ORIEL_TRY(const double seconds, time_repeats(index));
    state.SetIterationTime(seconds / repeats);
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
                       const Named<Motion>& motion, const Effects& effects = {},
                       const PixelFormat& pixels = {}) {
    const auto run = [=, size = frame.second, preset = motion.second](benchmark::State& state) {
      const Result<> done =
          clip_of(*shared, size, static_cast<int>(state.range(0)), preset).and_then([&](Clip clip) {
            clip.effects = effects;
            clip.pixels = pixels;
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
  const PixelFormat hdr{.space = ColourSpace::pq, .bits = 16};
  const auto add_deep = [&](const std::string& name, Method method, const Effects& effects = {}) {
    add("deep/" + name + "/cpu", time_frames<Backend::cpu>, method, full_hd, sway, effects, hdr)
        ->Iterations(20)
        ->UseRealTime();
    add("deep/" + name + "/gpu", time_frames<Backend::gpu>, method, full_hd, sway, effects, hdr)
        ->Iterations(100)
        ->UseRealTime();
    add("deep/" + name + "/kernel", time_kernels, method, full_hd, sway, effects, hdr)
        ->Iterations(20)
        ->UseManualTime();
  };
  add("deep/prepare", time_prepare, Method::layers, full_hd, sway, {}, hdr)->Iterations(3)->UseRealTime();
  add("layers/reference", time_reference, Method::layers, full_hd, sway)->Iterations(4)->UseRealTime();
  for (const auto& [name, method] : std::array<Named<Method>, 3>{
           {{"shift", Method::shift}, {"search", Method::search}, {"layers", Method::layers}}}) {
    add_deep(name, method);
    for (const Named<Size>& frame : {full_hd, ultra_hd}) {
      for (const Named<Motion>& motion : {sway, Named<Motion>{"vertical", Motion::vertical}}) {
        add(name + "/cpu", time_frames<Backend::cpu>, method, frame, motion)->Iterations(60)->UseRealTime();
        add(name + "/gpu", time_frames<Backend::gpu>, method, frame, motion)->Iterations(100)->UseRealTime();
        add(name + "/kernel", time_kernels, method, frame, motion)->Iterations(20)->UseManualTime();
      }
    }
  }
  for (const auto& [name, effects] :
       std::array<Named<Effects>, 4>{{{"grade", {.fog = 0.5f, .vignette = 0.3f, .contrast = 1.2f}},
                                      {"lens", {.distortion = 0.2f, .fringes = 0.5f}},
                                      {"defocus", {.defocus = 1}},
                                      {"supersample", {.supersample = 2}}}}) {
    add_deep(name, Method::layers, effects);
    add(name + "/cpu", time_frames<Backend::cpu>, Method::layers, full_hd, sway, effects)
        ->Iterations(20)
        ->UseRealTime();
    add(name + "/gpu", time_frames<Backend::gpu>, Method::layers, full_hd, sway, effects)
        ->Iterations(100)
        ->UseRealTime();
    add(name + "/yuv", time_yuv, Method::layers, full_hd, sway, effects)->Iterations(300)->UseRealTime();
    add(name + "/kernel", time_kernels, Method::layers, full_hd, sway, effects)
        ->Iterations(20)
        ->UseManualTime();
  }
}

}  // namespace oriel::bench
