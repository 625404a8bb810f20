#include "prepare/matte.hpp"

#include <glm/common.hpp>
#include <limits>
#include <utility>

namespace oriel {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Against a rougher background, fur can be neither told from texture nor seen as a ghost.
constexpr float smooth_roughness = 30;
/// Against a rougher one still, nothing but the outline itself is matted.
constexpr float rough_roughness = 600;
/// The least alpha of a texel in a fringe. `unmix` raises it as far as the texel needs.
constexpr float fringe_alpha = 0.1f;

struct Estimate {
  float alpha = 0;
  float variance = infinity;
  vec3 foreground{0};
};

/// Where `seen` lies between the background and the foreground colour that explains it best. Differences
/// count for less along the directions in which the background varies anyway.
Estimate alpha_by_colour(vec3 seen, const Samples& near, const std::optional<Background>& far) {
  Estimate best;
  if (!far) return best;
  const vec3 change = seen - far->mean;
  const vec3 weighted_change = far->precision * change;
  for (const Rgba8 sample : std::span(near.colours.data(), near.count)) {
    const vec3 axis = rgb(sample) - far->mean;
    const float contrast = glm::dot(axis, far->precision * axis) + 1e-3f;
    const float along = glm::dot(axis, weighted_change);
    const float alpha = std::clamp(along / contrast, 0.0f, 1.0f);
    const float misfit = glm::dot(change, weighted_change) - alpha * (2 * along - alpha * contrast);
    const float variance = (1 + std::max(misfit, 0.0f)) / contrast;
    if (variance < best.variance) best = {.alpha = alpha, .variance = variance, .foreground = rgb(sample)};
  }
  return best;
}

/// The squared distance of a colour from the background's, in units of its spread.
float strangeness(vec3 seen, const Background& background) {
  return glm::dot(seen - background.mean, background.precision * (seen - background.mean));
}

/// Glow and sharpening leave a fringe just outside an outline, which shows where the background is plain.
bool in_fringe(float outside_px, const Outline& outline, const MatteScale& scale) {
  const float plainness = 1 - glm::smoothstep(0.0f, rough_roughness, outline.roughness);
  return outside_px >= 0 && outside_px + 1 < 0.2f * scale.reach_px * plainness;
}

void estimate(MatteTexel& texel, const Sheet& sheet, const Outline& outline, const MatteScale& scale) {
  const vec3 seen = rgb(at(sheet.colour, texel.at));
  const bool at_outline = texel.outside_px < 2.5f * scale.unit_px;
  // Most of the texels that are searched for hair are plain background.
  const bool is_background = !at_outline && outline.distant && strangeness(seen, *outline.distant) < 2;
  Estimate best = is_background ? Estimate{} : alpha_by_colour(seen, outline.foreground, outline.distant);
  if (at_outline) {
    Estimate close = alpha_by_colour(seen, outline.foreground, outline.close);
    close.variance *= 1.5f;  // The close samples may have some of the near surface in them.
    if (close.variance < best.variance) best = close;
  }

  // Without help from colour, the near surface is grown a little: a sliver of background that moves with
  // it is far less visible than a sliver of it left on the background.
  const float prior = std::clamp(0.5f + (0.67f - texel.outside_px / scale.unit_px) / 1.5f, 0.0f, 1.0f);
  const float room = std::max(0.0f, 1 - std::abs(texel.outside_px) / scale.reach_px);
  const float prior_variance = (texel.outside_px < 0 ? 0.025f : 0.05f) * room;
  const float odds = prior_variance / best.variance;
  texel.certainty = odds * odds / (1 + odds * odds);
  // Noise is cut off at both ends, so that most texels end up wholly on one surface.
  float alpha = std::clamp((glm::mix(prior, best.alpha, texel.certainty) - 0.04f) / 0.86f, 0.0f, 1.0f);
  vec3 foreground = glm::mix(seen, best.foreground, texel.certainty);

  const bool fringe = in_fringe(texel.outside_px, outline, scale);
  texel.most_trace = fringe && texel.outside_px < 1.5f * scale.unit_px ? 0 : std::sqrt(outline.roughness);
  if (fringe && outline.distant && strangeness(seen, *outline.distant) > (at_outline ? 0.1f : 1)) {
    foreground = glm::mix(seen, foreground, std::min(1.0f, alpha / fringe_alpha));
    alpha = std::max(alpha, fringe_alpha);
  }
  texel.is_fur = texel.outside_px > 1.5f * scale.unit_px && alpha > 0.2f && texel.certainty > 0.5f &&
                 outline.roughness < smooth_roughness;
  texel.foreground = to_texel(foreground, to_level(255 * alpha));
}

/// The far-side texels that each outline may reach out over.
Flood surroundings_of(const Sheet& sheet, const std::vector<Outline>& outlines, const MatteScale& scale) {
  return flood(sheet.size(), outlines, [&](const Outline& outline, Point p) {
    const float reach_px = outline.roughness < rough_roughness ? scale.reach_px : 3 * scale.unit_px;
    return static_cast<float>(length_squared(p - outline.edge)) <= reach_px * reach_px &&
           at(sheet.disparity, p) < outline.near - cliff_px / 2 && at(sheet.colour, p).a != 0;
  });
}

/// Drops the outer texels that no others join to the near surface: they only happen to have its colour.
void drop_loose_texels(std::vector<MatteTexel>& matte, Size size) {
  Mask loose(size, 0);
  std::vector<Point> anchors;
  for (const MatteTexel& texel : matte) {
    if (texel.outside_px >= 2) {
      at(loose, texel.at) = 1;
    } else if (texel.outside_px > 0) {
      anchors.push_back(texel.at);
    }
  }
  erase_connected(loose, std::move(anchors), std::numeric_limits<int>::max());
  std::erase_if(matte, [&](const MatteTexel& texel) { return at(loose, texel.at) != 0; });
}

/// Fur fades out more gradually than colour can measure. Its tips would stay behind as a ghost, so whatever
/// lies close to it is taken along.
void add_tips(std::vector<MatteTexel>& matte, const Sheet& sheet, const MatteScale& scale) {
  std::vector<MatteTexel> fur;
  std::ranges::copy_if(matte, std::back_inserter(fur), &MatteTexel::is_fur);
  if (fur.empty()) return;
  const float reach_px = 5 * scale.unit_px;
  Flood tips = flood(sheet.size(), fur, [&](const MatteTexel& root, Point p) {
    return static_cast<float>(length_squared(p - root.at)) <= reach_px * reach_px &&
           at(sheet.disparity, p) < root.near - cliff_px / 2 && at(sheet.colour, p).a != 0;
  });
  for (MatteTexel& texel : matte)
    if (std::exchange(at(tips.seed, texel.at), Flood::none) != Flood::none) texel.most_trace = 0;
  for (const Point p : tips.reached) {
    if (at(tips.seed, p) == Flood::none) continue;
    const MatteTexel& root = fur[at(tips.seed, p)];
    matte.push_back({.at = p,
                     .outside_px = root.outside_px,
                     .near = root.near,
                     .far = at(sheet.disparity, p),
                     .foreground = to_texel(rgb(at(sheet.colour, p)), 0),
                     .most_trace = 0});
  }
}

}  // namespace

std::vector<MatteTexel> matte_of(const Sheet& sheet, const std::vector<Cliff>& cliffs, const Flood& band,
                                 const Image<float>& hidden, const MatteScale& scale) {
  const std::vector<Outline> outlines = outlines_of(sheet, cliffs, scale);
  const Flood outside = surroundings_of(sheet, outlines, scale);
  const auto distance_px = [&](Point p, std::int32_t index) {
    return index == Flood::none ? infinity : glm::length(vec2(p - outlines[index].edge));
  };

  std::vector matte =
      collect_rows<MatteTexel>(sheet.size().height, [&](int y, std::vector<MatteTexel>& found) {
        for (int x = 0; x < sheet.size().width; ++x) {
          const std::int32_t over = outside.seed(x, y);
          const std::int32_t under = band.seed(x, y);
          if ((over == Flood::none && under == Flood::none) || sheet.colour(x, y).a == 0) continue;
          const Point p(x, y);
          const float own = sheet.disparity(x, y);
          const float out_px = distance_px(p, over) - 0.5f;
          const float in_px = distance_px(p, under) + 0.5f;
          // A texel between a nearer and a farther surface belongs to the closer outline.
          if (out_px <= 1.33f * scale.unit_px || (in_px > scale.unit_px && out_px < in_px)) {
            MatteTexel texel{.at = p, .outside_px = out_px, .near = outlines[over].near, .far = own};
            estimate(texel, sheet, outlines[over], scale);
            if (texel.foreground.a > 0) found.push_back(texel);
          } else if (in_px <= scale.unit_px) {
            found.push_back({.at = p, .outside_px = -in_px, .near = own, .far = hidden(x, y)});
            estimate(found.back(), sheet, outlines[under], scale);
          }
        }
      });
  drop_loose_texels(matte, sheet.size());
  add_tips(matte, sheet, scale);
  return matte;
}

void unmix(Rgba8 seen, const MatteTexel& texel, Rgba8& front, Rgba8& behind) {
  // Least squares, with the front's colour this many times more in doubt than the one behind.
  const float doubt_ratio = 2 + 100 * texel.certainty * texel.certainty;
  const vec3 mixed = rgb(seen);
  const float guess = static_cast<float>(front.a) / 255;
  const vec3 excess = mixed - glm::mix(rgb(behind), rgb(front), guess);
  const float share = (1 - guess) / (guess * guess * doubt_ratio + (1 - guess) * (1 - guess));
  const float likely = std::min(share, texel.most_trace / (glm::length(excess) + 1e-3f));
  behind = to_texel(rgb(behind) + likely * excess, behind.a);

  // The front's colour stays in gamut, and about as far from the background as it was guessed to be.
  const vec3 back = rgb(behind);
  float least_alpha = glm::length(mixed - back) / std::max(1.25f * glm::length(rgb(front) - back), 100.0f);
  for (int c = 0; c < 3; ++c) {
    const float change = mixed[c] - back[c];
    if (change != 0) least_alpha = std::max(least_alpha, change / ((change > 0 ? 255 : 0) - back[c]));
  }
  const std::uint8_t level = std::max(front.a, to_level(std::ceil(255 * least_alpha)));
  if (level > 0) front = to_texel(back + (mixed - back) * (255.0f / static_cast<float>(level)), level);
}

}  // namespace oriel
