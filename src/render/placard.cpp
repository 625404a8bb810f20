#include "render/placard.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>

#include "core/parallel.hpp"
#include "render/march/march.hpp"
#include "render/transfer.hpp"

namespace oriel {
namespace {

using glm::ivec2;
using glm::vec4;

/// A bilinear tap stands for about this many texels on a side.
constexpr float texels_per_tap = 2;
constexpr float most_placard_taps = 4;

/// A tile of the frame in which the picture shows. Between its corners the plane is as good as affine.
struct PlacardTile {
  ivec2 first;
  std::array<vec3, 4> corners;  ///< Texel and inverse depth, in reading order.
};

std::vector<PlacardTile> tiles_showing(const Placard& placard, Size frame) {
  const Size grid = tile_grid(frame);
  const vec2 extent = extent_of(placard.picture.size());
  Image<std::optional<vec3>> corners({.width = grid.width + 1, .height = grid.height + 1});
  parallel_for(corners.height(), [&](int y) {
    for (int x = 0; x < corners.width(); ++x)
      corners(x, y) = placard.seen_at(vec2(x, y) * float{tile_px}).transform([&](vec3 seen) {
        return vec3(vec2(seen) * extent - 0.5f, seen.z);
      });
  });
  return collect_rows<PlacardTile>(grid.height, [&](int y, std::vector<PlacardTile>& found) {
    for (int x = 0; x < grid.width; ++x) {
      if (!corners(x, y) || !corners(x + 1, y) || !corners(x, y + 1) || !corners(x + 1, y + 1)) continue;
      const PlacardTile tile{
          .first = ivec2(x, y) * tile_px,
          .corners = {*corners(x, y), *corners(x + 1, y), *corners(x, y + 1), *corners(x + 1, y + 1)}};
      vec2 least(tile.corners[0]);
      vec2 most = least;
      for (const vec3 corner : tile.corners) {
        least = glm::min(least, vec2(corner));
        most = glm::max(most, vec2(corner));
      }
      const vec2 reach = (most - least) / float{tile_px} + 1.0f;
      if (glm::all(glm::greaterThan(most + reach, vec2(0))) && glm::all(glm::lessThan(least - reach, extent)))
        found.push_back(tile);
    }
  });
}

/// Premultiplied, from 0 to 1. Outside the picture is nothing.
vec4 placard_tap(ImageView<const Rgba8> picture, vec2 position) {
  const vec2 corner = glm::floor(glm::clamp(position, vec2(-2), extent_of(picture.size())));
  const vec2 fraction = position - corner;
  vec4 sum(0);
  for (int i = 0; i < 4; ++i) {
    const ivec2 texel = ivec2(corner) + ivec2(i % 2, i / 2);
    if (!picture.size().contains(texel.x, texel.y)) continue;
    const Rgba8 colour = picture(texel.x, texel.y);
    if (colour.a == 0) continue;
    const float weight =
        (i % 2 == 1 ? fraction.x : 1 - fraction.x) * (i / 2 == 1 ? fraction.y : 1 - fraction.y);
    sum += weight * static_cast<float>(colour.a) * vec4(colour.r, colour.g, colour.b, 255);
  }
  return sum * (1.0f / (255 * 255));
}

/// The mean over a pixel whose sides are `across` and `down`, in texels.
vec4 placard_sample(ImageView<const Rgba8> picture, vec2 centre, vec2 across, vec2 down, int taps) {
  if (taps == 1) return placard_tap(picture, centre);
  const auto count = static_cast<float>(taps);
  vec4 sum(0);
  for (int i = 0; i < taps * taps; ++i) {
    const vec2 offset = (vec2(ivec2(i % taps, i / taps)) + 0.5f) / count - 0.5f;
    sum += placard_tap(picture, centre + offset.x * across + offset.y * down);
  }
  return sum / (count * count);
}

/// One placard on its way into the part of a view that is on the host.
template <class Pixel>
struct PlacardBlend {
  const Placard& placard;
  const std::optional<LayersInView>& layers;
  Rect area;
  ImageView<Pixel> colour;
  ImageView<float> depth;
  const Image<float>& drawn_depth;                   ///< As it was, for a view without layers.
  const std::optional<SrgbLookalike>& in_own_space;  ///< Unset for sRGB.

  static constexpr float white = std::numeric_limits<decltype(Pixel::r)>::max();

  /// A filtered test, since an outline in the depth has steps.
  [[nodiscard]] float share_not_nearer(ivec2 at, float inverse_depth) const {
    float share = 0;
    for (int j = -1; j <= 1; ++j)
      for (int i = -1; i <= 1; ++i)
        if (drawn_depth(std::clamp(at.x + i, 0, area.width - 1), std::clamp(at.y + j, 0, area.height - 1)) <=
            inverse_depth)
          share += static_cast<float>((2 - std::abs(i)) * (2 - std::abs(j))) / 16;
    return share;
  }

  /// The pixel as it would be if the placard were opaque is what is nearer, over the placard. The placard's
  /// alpha mixes that with the pixel as it is.
  void blend_pixel(ivec2 pixel, vec4 ink, float inverse_depth, const TilePlan& plan) const {
    const ivec2 at = pixel - ivec2(area.x, area.y);
    vec4 nearer(0);
    if (placard.can_be_hidden && layers) {
      const InverseDepthRange range = layers->scene->depth;
      const Nearer found =
          march_down_to(*layers->scene, layers->view.rays.through(pixel), plan, nearness_of(inverse_depth));
      if (found.transmittance < least_transmittance) return;
      nearer = ink.a * vec4(found.colour / 255.0f, 1 - found.transmittance);
      inverse_depth = found.transmittance * inverse_depth + (1 - found.transmittance) * range.farthest +
                      found.nearness * range.span() / max_nearness;
      ink *= found.transmittance;
    } else if (placard.can_be_hidden) {
      ink *= share_not_nearer(at, inverse_depth);
    }
    const vec4 over = nearer + ink;
    if (over.a <= 0) return;
    Pixel& stored = colour(at.x, at.y);
    const float kept = (1 - over.a) * static_cast<float>(stored.a) / white;
    const vec3 levels = vec3(over) + kept / white * vec3(stored.r, stored.g, stored.b);
    Transfer::store_levels(vec4(levels / (over.a + kept), over.a + kept), stored);
    if (depth.width() > 0) depth(at.x, at.y) = glm::mix(depth(at.x, at.y), inverse_depth, over.a);
  }

  [[nodiscard]] float nearness_of(float inverse_depth) const {
    const InverseDepthRange range = layers->scene->depth;
    return max_nearness *
           std::clamp((inverse_depth - range.farthest) / std::max(range.span(), 1e-9f), -1.0f, 2.0f);
  }

  void blend_tile(const PlacardTile& tile) const {
    const auto& [top_left, top_right, bottom_left, bottom_right] = tile.corners;
    TilePlan plan;
    if (placard.can_be_hidden && layers) {
      plan = plan_tile(*layers->scene, layers->view, tile.first.x, tile.first.y);
      if (plan.smooth_at >= 0 && nearest_run(plan.occupied()).bottom() > nearness_of(top_left.z)) return;
    }
    const vec2 across = vec2(top_right - top_left) / float{tile_px};
    const vec2 down = vec2(bottom_left - top_left) / float{tile_px};
    const float texels = std::max(glm::length(across), glm::length(down));
    const auto taps =
        static_cast<int>(std::clamp(std::ceil(texels / texels_per_tap), 1.0f, most_placard_taps));
    const ivec2 size = glm::min(ivec2(area.x + area.width, area.y + area.height) - tile.first, tile_px);
    for (int y = 0; y < size.y; ++y) {
      const vec3 left = glm::mix(top_left, bottom_left, static_cast<float>(y) / tile_px);
      const vec3 right = glm::mix(top_right, bottom_right, static_cast<float>(y) / tile_px);
      for (int x = 0; x < size.x; ++x) {
        const vec3 seen = glm::mix(left, right, static_cast<float>(x) / tile_px);
        vec4 ink = placard.opacity * placard_sample(placard.picture, vec2(seen), across, down, taps);
        if (ink.a <= 0) continue;
        if (in_own_space) ink = vec4((*in_own_space)(vec3(ink) / ink.a), 1) * ink.a;
        blend_pixel(tile.first + ivec2(x, y), ink, seen.z, plan);
      }
    }
  }
};

}  // namespace

Result<> draw_placard(const RenderContext& context, const Placard& placard,
                      const std::optional<LayersInView>& layers, const RenderTarget& target) {
  const std::vector<PlacardTile> tiles = tiles_showing(placard, target.size());
  if (tiles.empty()) return {};
  ivec2 first = tiles.front().first;
  ivec2 end(0);
  for (const PlacardTile& tile : tiles) {
    first = glm::min(first, tile.first);
    end = glm::max(end, tile.first + tile_px);
  }
  end = glm::min(end, ivec2(target.size().width, target.size().height));
  const Rect area{.x = first.x, .y = first.y, .width = end.x - first.x, .height = end.y - first.y};

  const RenderTarget part = target.crop(area);
  const RenderTarget host = part.on_gpu() ? context.make_host_target(area.size(), part.format()) : part;
  if (part.on_gpu()) ORIEL_CHECK(copy(part, host));
  const Image<float> drawn_depth =
      placard.can_be_hidden && !layers ? Image<float>(host.inverse_depth()) : Image<float>();
  const ColourSpace space = target.format().colour_space;
  const auto in_own_space = space == ColourSpace::srgb ? std::nullopt : std::optional(SrgbLookalike(space));
  host.visit_colour([&]<class Pixel>(ImageView<Pixel> colour) {
    const PlacardBlend<Pixel> blend{placard,     layers,      area, colour, host.inverse_depth(),
                                    drawn_depth, in_own_space};
    parallel_for(static_cast<int>(tiles.size()), [&](int i) { blend.blend_tile(tiles[i]); });
  });
  return part.on_gpu() ? copy(host, part) : Result<>();
}

}  // namespace oriel
