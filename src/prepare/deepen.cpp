#include "prepare/deepen.hpp"

#include "prepare/sheet.hpp"
#include "prepare/smooth_fill.hpp"

namespace oriel {
namespace {

/// Each pass evens out the steps that the one before has left.
constexpr std::array deband_spacings_px{16, 8, 4, 2, 1};
/// A depth map's edges may stray from the alpha's by this share of its side, and by a few texels more.
constexpr int stray_edge_px = 3;
constexpr float stray_edge_share = 0.01f;
/// Nothing is hidden behind what can be seen through. Tools that cut out leave their opaque parts a little
/// short of 1, so what is hidden fades in between these alphas.
constexpr float clear_enough = 0.88f, opaque_enough = 0.97f;

Point corner_of(const LayeredImage& scene, const PhotoPart& photo) {
  return glm::round(scene.lens.centre_px - photo.lens.centre_px);
}

/// The texels of a layer that an opaque one lies over.
Mask covered_texels(const LayeredImage& scene, int layer) {
  Mask covered(scene.size, 0);
  for (int above = 0; above < layer; ++above) {
    const ImageView<const Rgba8> cover = scene.colour_of(above);
    const ImageView<const Rgba8> own = scene.colour_of(layer);
    parallel_texels(scene.size, [&](Point p) {
      if (at(cover, p).a == 255 && at(own, p).a != 0) at(covered, p) = 1;
    });
  }
  return covered;
}

glm::ivec3 whole_levels(Rgba16 texel) { return {texel.r, texel.g, texel.b}; }

Rgba16 with_levels(Rgba16 texel, glm::ivec3 levels) {
  const glm::vec<3, std::uint16_t> held(glm::clamp(levels, 0, 65535));
  return {held.r, held.g, held.b, texel.a};
}

/// Averages each texel with pairs of opposite neighbours of nearly its colour, which leaves a slope as it is.
void deband(ImageView<Rgba16> deep, ImageView<const Rgba8> colour, const std::vector<Point>& texels) {
  for (const int spacing_px : deband_spacings_px) {
    const std::vector smoothed = parallel_map(texels, [&](Point p) {
      const Rgba8 own = at(colour, p);
      const auto is_alike = [&](Point q) {
        if (!inside(colour.size(), q)) return false;
        const Rgba8 other = at(colour, q);
        return std::max({std::abs(other.r - own.r), std::abs(other.g - own.g), std::abs(other.b - own.b)}) <=
               1;
      };
      glm::ivec3 sum = 2 * whole_levels(at(deep, p));
      int count = 2;
      for (const Point axis : axes) {
        const Point step = axis * spacing_px;
        if (!is_alike(p + step) || !is_alike(p - step)) continue;
        sum += whole_levels(at(deep, p + step)) + whole_levels(at(deep, p - step));
        count += 2;
      }
      return with_levels(at(deep, p), (sum + count / 2) / count);
    });
    parallel_each(texels, [&](const Point& p) { at(deep, p) = smoothed[&p - texels.data()]; });
  }
}

/// What is hidden is as opaque as the surface that it carries on.
Image<Rgba8> hidden_alphas(const LayeredImage& scene, int layer, const Mask& hidden, const PhotoPart& photo) {
  const Point corner = corner_of(scene, photo);
  const ImageView<const Nearness> nearness = scene.nearness_of(layer);
  Image<Rgba8> alphas(scene.size);
  Image<float> disparity(scene.size);
  parallel_texels(scene.size, [&](Point p) {
    at(alphas, p) = at(photo.colour, clamped(photo.colour.size(), p - corner));
    at(disparity, p) = static_cast<float>(at(nearness, p)) * (full_disparity / max_nearness);
  });
  fill_smoothly(alphas, disparity, hidden);
  return alphas;
}

}  // namespace

void deepen(LayeredImage& scene, const PhotoPart& photo, const DeepView& deep) {
  const Point corner = corner_of(scene, photo);
  scene.deep = widened(scene.colour);
  scene.space = deep.space;
  for (int layer = 0; layer < scene.layer_count(); ++layer) {
    const ImageView<Rgba16> texels = scene.deep.view().crop(scene.layer_area(layer));
    Mask invented = covered_texels(scene, layer);
    parallel_texels(scene.size, [&](Point p) {
      const Point seen = p - corner;
      if (!inside(photo.colour.size(), seen)) {
        at(invented, p) = at(texels, p).a != 0 ? 1 : 0;
      } else if (at(invented, p) == 0) {
        // All the layers that show at a pixel get the same, so they still composite to it.
        const glm::ivec3 low_bits =
            whole_levels(at(deep.pixels, seen)) - whole_levels(widened(at(photo.colour, seen)));
        at(texels, p) = with_levels(at(texels, p), whole_levels(at(texels, p)) + low_bits);
      }
    });
    deband(texels, scene.colour_of(layer), points_of(invented));
  }
}

Image<float> cut_out_depth(const PhotoPart& photo) {
  const Size size = photo.inverse_depth.size();
  const vec2 origin(photo.depth_area.x, photo.depth_area.y);
  const vec2 texel_px = extent_of(photo.depth_area.size()) / extent_of(size);
  Mask clear(size);
  parallel_texels(size, [&](Point p) {
    const Point pixel = clamped(photo.colour.size(), Point(origin + (vec2(p) + 0.5f) * texel_px));
    at(clear, p) = at(photo.colour, pixel).a < 128 ? 1 : 0;
  });
  Image<float> depth(photo.inverse_depth);
  if (!std::ranges::contains(clear.pixels(), 1) || !std::ranges::contains(clear.pixels(), 0)) return depth;
  if (Mask wider = dilated(clear, stray_edge_px + static_cast<int>(stray_edge_share * side_of(size)));
      std::ranges::contains(wider.pixels(), 0))
    clear = std::move(wider);

  Image<glm::vec4> known(size);
  parallel_texels(size, [&](Point p) {
    at(known, p) = at(clear, p) != 0 ? glm::vec4(0) : glm::vec4(at(depth, p), 0, 0, 1);
  });
  bleed(known);
  parallel_texels(size, [&](Point p) { at(depth, p) = at(known, p).x; });
  return depth;
}

void cut_out(LayeredImage& scene, const PhotoPart& photo, const DeepView& deep) {
  const Point corner = corner_of(scene, photo);
  // From the back, since what is hidden is told by the layers above as they were.
  for (int layer = scene.layer_count() - 1; layer >= 0; --layer) {
    const Mask hidden = covered_texels(scene, layer);
    const Image<Rgba8> alphas = layer > 0 ? hidden_alphas(scene, layer, hidden, photo) : Image<Rgba8>();
    const ImageView<Rgba8> colour = scene.colour.view().crop(scene.layer_area(layer));
    const ImageView<Rgba16> texels = scene.deep.view().crop(scene.layer_area(layer));
    parallel_texels(scene.size, [&](Point p) {
      float alpha = levels_of(at(deep.pixels, clamped(photo.colour.size(), p - corner))).a;
      float uncovered = 1;
      for (int above = 0; above < layer; ++above)
        uncovered *= 1 - levels_of(scene.colour(p.x, p.y + above * scene.size.height)).a;
      if (at(hidden, p) != 0) {
        alpha = glm::smoothstep(clear_enough, opaque_enough, alpha) * levels_of(at(alphas, p)).a;
      } else if (uncovered > 0) {
        // With the layers above, which now let more through, it makes up the photo's alpha.
        alpha *= uncovered / (1 - alpha * (1 - uncovered));
      }
      at(texels, p).a = static_cast<std::uint16_t>(std::lround(alpha * static_cast<float>(at(texels, p).a)));
      at(colour, p).a = narrowed(at(texels, p)).a;
    });
  }
  scene.see_through = true;
  scene.tiles = bound_tiles(scene);
}

}  // namespace oriel
