#include "view/compose.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace oriel {
namespace {

/// Between sRGB and linear light, by table.
class Transfer {
 public:
  [[nodiscard]] static const Transfer& tables() {
    static const Transfer made;
    return made;
  }

  [[nodiscard]] vec3 light(Rgba8 pixel) const {
    return {lights_[pixel.r], lights_[pixel.g], lights_[pixel.b]};
  }
  [[nodiscard]] Rgba8 pixel(vec3 light) const {
    const glm::ivec3 step(glm::clamp(light, 0.0f, 1.0f) * float{steps} + 0.5f);
    return {.r = codes_[step.r], .g = codes_[step.g], .b = codes_[step.b], .a = 255};
  }

 private:
  static constexpr int steps = 8191;  ///< Enough for every code to come back as it went in.

  Transfer() {
    for (int code = 0; code < 256; ++code) lights_[code] = linear_from_srgb(static_cast<float>(code) / 255);
    for (int step = 0; step <= steps; ++step)
      codes_[step] = srgb8_from_linear(static_cast<float>(step) / steps);
  }

  std::array<float, 256> lights_{};
  std::array<std::uint8_t, steps + 1> codes_{};
};

/// Calls `add(source, weight)` for each of `from` pixels that pixel `index` of `to` lies on.
template <class Add>
void under_pixel(int index, int from, int to, const Add& add) {
  const std::int64_t start = std::int64_t{index} * from;
  const std::int64_t end = start + from;
  for (std::int64_t i = start / to; i * to < end; ++i)
    add(static_cast<int>(i),
        static_cast<float>(std::min(end, (i + 1) * to) - std::max(start, i * to)) / static_cast<float>(from));
}

/// Averages by area, in linear light.
void squeeze(ImageView<const Rgba8> from, ImageView<Rgba8> to) {
  const Transfer& srgb = Transfer::tables();
  parallel_for(to.height(), [&](int y) {
    std::vector<vec3> row(from.width(), vec3(0));
    under_pixel(y, from.height(), to.height(), [&](int source, float weight) {
      for (int x = 0; x < from.width(); ++x) row[x] += weight * srgb.light(from(x, source));
    });
    for (int x = 0; x < to.width(); ++x) {
      vec3 sum(0);
      under_pixel(x, from.width(), to.width(),
                  [&](int source, float weight) { sum += weight * row[source]; });
      to(x, y) = srgb.pixel(sum);
    }
  });
}

/// The middle of `picture` in the shape of `canvas`, very small, blurred and dimmed.
Image<vec3> blurred_ground(ImageView<const Rgba8> picture, Size canvas) {
  constexpr float cells = 64;
  const auto size_of = [](vec2 extent) {
    return Size{std::max(1, static_cast<int>(extent.x)), std::max(1, static_cast<int>(extent.y))};
  };
  const vec2 shape = extent_of(canvas) / static_cast<float>(std::max(canvas.width, canvas.height));
  const vec2 room = extent_of(picture.size()) / shape;
  const Size part = size_of(shape * std::min(room.x, room.y));
  Image<Rgba8> small(size_of(cells * shape));
  squeeze(picture.crop({(picture.width() - part.width) / 2, (picture.height() - part.height) / 2, part.width,
                        part.height}),
          small);

  Image<vec3> ground(small.size());
  std::ranges::transform(small.pixels(), ground.pixels().begin(),
                         [](Rgba8 pixel) { return 0.5f * Transfer::tables().light(pixel); });
  // Each pass blurs the rows and turns the picture on its side.
  for (int pass = 0; pass < 6; ++pass) {
    Image<vec3> turned({ground.height(), ground.width()}, vec3(0));
    for (int y = 0; y < ground.height(); ++y)
      for (int x = 0; x < ground.width(); ++x)
        for (int tap = -2; tap <= 2; ++tap)
          turned(y, x) += ground(std::clamp(x + tap, 0, ground.width() - 1), y) / 5.0f;
    ground = std::move(turned);
  }
  return ground;
}

/// Paints all of `canvas` but `picture`, in one colour or else with the picture blurred.
void paint_ground(ImageView<Rgba8> canvas, Rect picture, std::optional<Rgba8> colour) {
  const Transfer& srgb = Transfer::tables();
  const Image<vec3> ground =
      colour ? Image<vec3>({1, 1}, srgb.light(*colour)) : blurred_ground(canvas.crop(picture), canvas.size());
  // One cell short of each side, so that the next cell always exists or has no weight.
  const vec2 cells_per_px = (extent_of(ground.size()) - 1.0f) / extent_of(canvas.size());
  const auto between = [](float place, const auto& cell) {
    const float share = glm::fract(place);
    return glm::mix(cell(static_cast<int>(place)), cell(static_cast<int>(place) + (share > 0 ? 1 : 0)),
                    share);
  };
  parallel_for(canvas.height(), [&](int y) {
    std::vector<vec3> row(ground.width());
    for (int x = 0; x < ground.width(); ++x)
      row[x] = between(static_cast<float>(y) * cells_per_px.y, [&](int i) { return ground(x, i); });
    for (int x = 0; x < canvas.width(); ++x)
      if (!picture.contains(x, y))
        canvas(x, y) =
            srgb.pixel(between(static_cast<float>(x) * cells_per_px.x, [&](int i) { return row[i]; }));
  });
}

}  // namespace

Result<> Compositor::compose(const DrawTile& draw, ImageView<Rgba8> frame) {
  if (!layout_.anaglyph) {
    for (const Tile& tile : layout_.tiles) ORIEL_CHECK(draw_tile(draw, tile, frame.crop(tile.area)));
    return {};
  }
  if (right_eye_.empty()) right_eye_ = Image<Rgba8>(frame.size());
  ORIEL_CHECK(draw_tile(draw, layout_.tiles.front(), frame));
  ORIEL_CHECK(draw_tile(draw, layout_.tiles.back(), right_eye_));
  merge_anaglyph(frame, right_eye_);
  return {};
}

Result<> Compositor::draw_tile(const DrawTile& draw, const Tile& tile, ImageView<Rgba8> target) {
  // A view that is drawn much smaller than it was prepared for would alias.
  const vec2 scale = extent_of(target.size()) / extent_of(layout_.view);
  const bool squeezed = std::min(scale.x, scale.y) < 0.9f;
  if (squeezed && unsqueezed_.empty()) unsqueezed_ = Image<Rgba8>(layout_.view);
  const ImageView<Rgba8> canvas = squeezed ? unsqueezed_.view() : target;

  const glm::ivec2 size(glm::max(
      glm::round(extent_of(layout_.picture) / extent_of(layout_.view) * extent_of(canvas.size())), 1.0f));
  // On even pixels, so that a video's colour does not bleed across the edge.
  const Rect picture{(canvas.width() - size.x) / 4 * 2, (canvas.height() - size.y) / 4 * 2, size.x, size.y};
  ORIEL_CHECK(draw(tile, canvas.crop(picture)));
  if (picture.size() != canvas.size())
    paint_ground(canvas, picture, tile.depth ? Rgba8{.a = 255} : layout_.ground);
  if (squeezed) squeeze(canvas, target);
  return {};
}

void merge_anaglyph(ImageView<Rgba8> left, ImageView<const Rgba8> right) {
  // "Conversion of a Stereo Pair to Anaglyph with the Least-Squares Projection Method", 2009. Row by row.
  const mat3 from_left(0.437f, 0.449f, 0.164f, -0.062f, -0.062f, -0.024f, -0.048f, -0.050f, -0.017f);
  const mat3 from_right(-0.011f, -0.032f, -0.007f, 0.377f, 0.761f, 0.009f, -0.026f, -0.093f, 1.234f);
  const Transfer& srgb = Transfer::tables();
  parallel_for(left.height(), [&](int y) {
    for (int x = 0; x < left.width(); ++x)
      left(x, y) = srgb.pixel(srgb.light(left(x, y)) * from_left + srgb.light(right(x, y)) * from_right);
  });
}

}  // namespace oriel
