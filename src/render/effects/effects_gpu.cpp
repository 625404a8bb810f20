#include <array>
#include <string>

#include "core/formatted.hpp"
#include "render/effects/effects.hpp"
#include "render/gpu/kernel.hpp"
#include "render/sample/sample.hpp"

namespace oriel {
namespace {

/// `Step` of effects.wgsl.
struct alignas(16) EffectStep {
  BlurPass pass{};
  int first = 0;
};
static_assert(sizeof(EffectUniforms) == 96);

std::string effects_source() {
  return gpu::wgsl_constants({{"cubic_sharpening", cubic_sharpening},
                              {"dither_levels", dither_levels},
                              {"middle_grey", middle_grey},
                              {"slope_margin", slope_margin},
                              {"veil_margin", veil_margin}},
                             {{"coverage_plane", std::to_underlying(EffectPlane::coverage)},
                              {"covered_plane", std::to_underlying(EffectPlane::covered)}}) +
         formatted(
             "const blur_reach = {}i;\nconst dither_steps = vec2f({}, {});\n"
             "const luminance_weights = vec3f({}, {}, {});\n",
             blur_reach, dither_steps.x, dither_steps.y, luminance_weights.r, luminance_weights.g,
             luminance_weights.b) +
#include "effects_shaders.inc"
      ;
}

}  // namespace

Result<> effects_gpu(const EffectPass& pass) {
  const Size size = pass.output.size();
  std::array<gpu::SharedBuffer, 2> lights;
  for (gpu::SharedBuffer& light : lights)
    light = pass.output.device()->spare_buffer(size.area() * gpu_light_bytes);
  // Each kernel reads the light that the one before it wrote.
  const auto run = [&](std::string_view entry, const EffectStep& step) {
    // A group of the blur takes pixels that lie one spacing apart, so as many groups share each block.
    const auto whole_blocks = [&](int px, int group_px) {
      const int block_px = group_px * std::max(step.pass.spacing_px, 1);
      return (px + block_px - 1) / block_px * block_px;
    };
    const Size threads{whole_blocks(size.width, gpu::pixel_group.width),
                       whole_blocks(size.height, gpu::pixel_group.height)};
    std::swap(lights[0], lights[1]);
    return gpu::run({"effects", effects_source},
                    {.output = pass.output,
                     .source = &pass.sample,
                     .more = {gpu::uniforms(pass.uniforms), gpu::uniforms(step), gpu::reads(lights[0].get()),
                              gpu::writes(lights[1].get())}},
                    {{entry, threads}});
  };
  for (int index = 0; index < pass.sample_count; ++index) {
    ORIEL_CHECK(pass.draw_sample(index));
    ORIEL_CHECK(run("accumulate", {.first = index == 0 ? 1 : 0}));
  }
  const std::vector blurs = blur_passes(pass.uniforms);
  if (!blurs.empty()) ORIEL_CHECK(run("measure", {}));
  for (const BlurPass& blur : blurs) ORIEL_CHECK(run("defocus", {.pass = blur}));
  return run("resolve", {});
}

}  // namespace oriel
