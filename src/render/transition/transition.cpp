#include "render/transition/transition.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "render/gpu/kernel.hpp"

namespace oriel {

MixRamp even_mix(float progress) { return {.offset = progress}; }

MixRamp mix_by_depth(float progress, InverseDepthRange depth) {
  // The part of the range that is changing at any moment. A narrow one would draw the depth's contours.
  constexpr float softness = 0.8f;
  if (depth.span() <= 1e-4f * std::abs(depth.nearest)) return even_mix(progress);
  const float gain = -1 / (softness * depth.span());
  return {.offset = progress * (1 + softness) / softness - gain * depth.farthest,
          .gain = gain,
          .least = depth.farthest,
          .most = depth.nearest};
}

void mix_reference(const RenderTarget& source, MixRamp ramp, const RenderTarget& frame) {
  frame.visit_colour([&]<class Pixel>(ImageView<Pixel> pixels) {
    using Level = decltype(Pixel::r);
    const ImageView<Pixel> over = source.colour<Pixel>();
    const auto levels = [](Pixel p) { return glm::vec4(p.r, p.g, p.b, p.a); };
    for (int y = 0; y < pixels.height(); ++y) {
      for (int x = 0; x < pixels.width(); ++x) {
        const float depth = ramp.gain == 0 ? 0 : frame.inverse_depth()(x, y);
        const float share =
            glm::smoothstep(0.0f, 1.0f, ramp.offset + ramp.gain * std::clamp(depth, ramp.least, ramp.most));
        const glm::vec4 from = levels(pixels(x, y));
        const glm::vec4 to = levels(over(x % over.width(), y % over.height()));
        // Alpha is straight, so each colour counts for as much as it covers.
        const float alpha = glm::mix(from.a, to.a, share);
        const vec3 colour = glm::mix(vec3(from), vec3(to), alpha > 0 ? share * to.a / alpha : share);
        const glm::vec<4, Level> whole(glm::vec4(colour, alpha) + 0.5f);
        pixels(x, y) = {whole.r, whole.g, whole.b, whole.a};
      }
    }
  });
}

Result<> mix_into(const RenderTarget& source, MixRamp ramp, const RenderTarget& frame) {
  assert(source.device() == frame.device() && source.format().precision == frame.format().precision);
  assert(ramp.gain == 0 || frame.format().depth);
  if (!frame.on_gpu()) {
    mix_simd(source, ramp, frame);
    return {};
  }
  const auto text = []() -> std::string {
    return
#include "transition_shaders.inc"
        ;
  };
  return gpu::run({"transition", text}, {.output = frame, .source = &source, .more = {gpu::uniforms(ramp)}},
                  {{"mix_into", frame.size()}});
}

}  // namespace oriel
