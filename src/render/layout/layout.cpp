#include "render/layout/layout.hpp"

#include <algorithm>
#include <glm/mat3x4.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "render/gpu/kernel.hpp"
#include "render/transfer.hpp"

namespace oriel {
namespace {

using glm::vec4;

// "Conversion of a Stereo Pair to Anaglyph with the Least-Squares Projection Method", 2009. Row by row.
constexpr mat3 from_left(0.437f, 0.449f, 0.164f, -0.062f, -0.062f, -0.024f, -0.048f, -0.050f, -0.017f);
constexpr mat3 from_right(-0.011f, -0.032f, -0.007f, 0.377f, 0.761f, 0.009f, -0.026f, -0.093f, 1.234f);

/// A blurred ground is a spline through this many cells along the long side, at this share of their light.
constexpr float ground_cells = 16;
constexpr float ground_gain = 0.5f;

/// `Step` of layout.wgsl.
struct alignas(16) LayoutUniforms {
  glm::mat3x4 left{1};
  glm::mat3x4 right{1};
  Rect picture;
  float gain = 1;
  float farthest = 0;
  int premultiplied = 0;
};

Result<> run_layout(std::string_view entry, const RenderTarget& from, const RenderTarget& to,
                    const LayoutUniforms& step = {}) {
  const auto source = []() -> std::string {
    return
#include "layout_shaders.inc"
        ;
  };
  return gpu::run({"layout", source}, {.output = to, .source = &from, .more = {gpu::uniforms(step)}},
                  {{entry, to.size()}});
}

/// Calls `shade(y, light)` for each row of `to`, and stores the light. Nothing is stored within `spared`.
void shade_rows(const RenderTarget& to, Rect spared, const std::function<void(int, std::span<vec4>)>& shade) {
  const Transfer& transfer = Transfer::of(to.format().colour_space);
  parallel_for(to.size().height, [&](int y) {
    std::vector<vec4> light(to.size().width, vec4(0));
    shade(y, light);
    to.visit_colour([&](auto pixels) {
      for (int x = 0; x < pixels.width(); ++x)
        if (!spared.contains(x, y)) transfer.store(light[x], pixels(x, y));
    });
  });
}

/// Calls `use(x, light)` along a row.
template <class Use>
void read_row(const RenderTarget& from, int y, const Use& use) {
  const Transfer& transfer = Transfer::of(from.format().colour_space);
  from.visit_colour([&](auto pixels) {
    for (int x = 0; x < pixels.width(); ++x) use(x, transfer.light(pixels(x, y)));
  });
}

/// Depth is never averaged, which would invent surfaces: each pixel takes that under its centre.
void pick_depth(const RenderTarget& from, const RenderTarget& to) {
  if (!from.format().depth || !to.format().depth) return;
  const ImageView<const float> in = from.inverse_depth();
  const ImageView<float> out = to.inverse_depth();
  parallel_for(out.height(), [&](int y) {
    const float* const row = in.row((2 * y + 1) * in.height() / (2 * out.height()));
    for (int x = 0; x < out.width(); ++x) out(x, y) = row[(2 * x + 1) * in.width() / (2 * out.width())];
  });
}

/// Calls `add(source, weight)` for each of `from` pixels that pixel `index` of `to` lies on.
template <class Add>
void under_pixel(int index, int from, int to, const Add& add) {
  const int start = index * from;
  const int end = start + from;
  for (int i = start / to; i * to < end; ++i)
    add(i,
        static_cast<float>(std::min(end, (i + 1) * to) - std::max(start, i * to)) / static_cast<float>(from));
}

/// The cells, and their weights in a cubic B-spline, for pixel `index` of `pixels`.
std::pair<glm::ivec4, vec4> spline_taps(int index, int pixels, int cells) {
  const float at =
      (static_cast<float>(index) + 0.5f) * static_cast<float>(cells) / static_cast<float>(pixels) - 0.5f;
  const float f = glm::fract(at);
  const vec4 outer = glm::max(vec4(1 - f, 2 - f, 1 + f, f), 0.0f);
  const vec4 inner = glm::max(outer - 1.0f, 0.0f);
  return {glm::clamp(static_cast<int>(std::floor(at)) + glm::ivec4(-1, 0, 1, 2), 0, cells - 1),
          (outer * outer * outer - 4.0f * inner * inner * inner) / 6.0f};
}

Result<> enlarge_round(const RenderTarget& cells, float gain, const RenderTarget& canvas, Rect picture) {
  if (canvas.on_gpu()) return run_layout("enlarge_round", cells, canvas, {.picture = picture, .gain = gain});
  const Size size = canvas.size();
  std::vector<std::pair<glm::ivec4, vec4>> across(size.width);
  for (int x = 0; x < size.width; ++x) across[x] = spline_taps(x, size.width, cells.size().width);
  shade_rows(canvas, picture, [&](int y, std::span<vec4> light) {
    const std::pair down = spline_taps(y, size.height, cells.size().height);
    std::vector<vec4> row(cells.size().width, vec4(0));
    for (int j = 0; j < 4; ++j)
      read_row(cells, down.first[j],
               [&](int x, vec4 cell) { row[x] += down.second[j] * vec4(vec3(gain), 1) * cell; });
    for (int x = 0; x < size.width; ++x) {
      if (picture.contains(x, y)) continue;
      for (int i = 0; i < 4; ++i) light[x] += across[x].second[i] * row[across[x].first[i]];
      if (canvas.format().depth) canvas.inverse_depth()(x, y) = 0;
    }
  });
  return {};
}

Result<> mix_eyes(const RenderTarget& eyes, const mat3& of_left, const mat3& of_right,
                  const RenderTarget& to) {
  if (to.on_gpu()) return run_layout("mix_eyes", eyes, to, {.left = of_left, .right = of_right});
  const Size size = to.size();
  shade_rows(to, {}, [&](int y, std::span<vec4> light) {
    read_row(eyes, y, [&](int x, vec4 left) { light[x] = vec4(vec3(left) * of_left, left.a / 2); });
    read_row(eyes, y + size.height,
             [&](int x, vec4 right) { light[x] += vec4(vec3(right) * of_right, right.a / 2); });
  });
  pick_depth(eyes.crop({.width = size.width, .height = size.height}), to);
  return {};
}

}  // namespace

Result<> convert_srgb(const RenderTarget& from, const RenderTarget& to) {
  const ColourSpace space = to.format().colour_space;
  const mat3 primaries = change_of_primaries(ColourSpace::srgb, space);
  const bool premultiplied = from.format().premultiplied;
  if (to.on_gpu())
    return run_layout("convert_srgb", from, to,
                      {.left = glm::mat3x4(primaries),
                       .right = glm::mat3x4(mat3(rec2020_luminance, vec3(0), vec3(0))),
                       .gain = space == ColourSpace::hlg ? 1 / hlg_system_gamma - 1 : 0,
                       .premultiplied = premultiplied ? 1 : 0});
  shade_rows(to, {}, [&](int y, std::span<vec4> light) {
    read_row(from, y, [&](int x, vec4 pixel) {
      // A glow that is added to what lies behind it has light but no alpha.
      const float alpha = premultiplied ? std::max({pixel.r, pixel.g, pixel.b, pixel.a}) : pixel.a;
      const vec3 own = vec3(pixel) / (premultiplied ? std::max(alpha, Transfer::least_alpha) : 1);
      light[x] = vec4(from_displayed(space, primaries * own), 1) * alpha;
    });
  });
  pick_depth(from, to);
  return {};
}

Result<> resample(const RenderTarget& from, const RenderTarget& to) {
  if (to.on_gpu()) return run_layout("resample", from, to);
  shade_rows(to, {}, [&](int y, std::span<vec4> light) {
    std::vector<vec4> row(from.size().width, vec4(0));
    under_pixel(y, from.size().height, to.size().height, [&](int source, float weight) {
      read_row(from, source, [&](int x, vec4 pixel) { row[x] += weight * pixel; });
    });
    for (int x = 0; x < to.size().width; ++x)
      under_pixel(x, from.size().width, to.size().width,
                  [&](int source, float weight) { light[x] += weight * row[source]; });
  });
  pick_depth(from, to);
  return {};
}

Result<> mix_anaglyph(const RenderTarget& eyes, const RenderTarget& to) {
  return mix_eyes(eyes, from_left, from_right, to);
}

Result<> cross_fade(const RenderTarget& eyes, float right_share, const RenderTarget& to) {
  return mix_eyes(eyes, mat3(1 - right_share), mat3(right_share), to);
}

Result<> show_depth(const RenderTarget& from, InverseDepthRange range, const RenderTarget& to) {
  const float gain = range.span() > 0 ? 1 / range.span() : 0;
  if (to.on_gpu()) return run_layout("show_depth", from, to, {.gain = gain, .farthest = range.farthest});
  const ImageView<const float> depth = from.inverse_depth();
  to.visit_colour([&](auto pixels) {
    parallel_for(pixels.height(), [&](int y) {
      for (int x = 0; x < pixels.width(); ++x)
        Transfer::store_levels(vec4(vec3((depth(x, y) - range.farthest) * gain), 1), pixels(x, y));
    });
  });
  pick_depth(from, to);
  return {};
}

Result<> fill_ground(const RenderContext& context, const RenderTarget& canvas, Rect picture,
                     std::optional<Rgba8> colour) {
  if (colour) {
    const RenderTarget cell = context.make_target({1, 1}, canvas.format().with_depth(false));
    ORIEL_CHECK(copy(ImageView(&*colour, {1, 1}), cell));
    return enlarge_round(cell, 1, canvas, picture);
  }
  const auto size_of = [](vec2 extent) {
    return Size{std::max(1, static_cast<int>(extent.x)), std::max(1, static_cast<int>(extent.y))};
  };
  const vec2 shape =
      extent_of(canvas.size()) / static_cast<float>(std::max(canvas.size().width, canvas.size().height));
  const vec2 room = extent_of(picture.size()) / shape;
  const Size middle = size_of(shape * std::min(room.x, room.y));
  RenderTarget cells =
      canvas.crop({picture.x + (picture.width - middle.width) / 2,
                   picture.y + (picture.height - middle.height) / 2, middle.width, middle.height});
  // In two steps, since a GPU has only one thread for each cell.
  for (const float count : {8 * ground_cells, ground_cells}) {
    const RenderTarget fewer =
        context.make_target(size_of(count * shape),
                            {.precision = Precision::unorm16, .colour_space = canvas.format().colour_space});
    ORIEL_CHECK(resample(std::exchange(cells, fewer), fewer));
  }
  return enlarge_round(cells, ground_gain, canvas, picture);
}

}  // namespace oriel
