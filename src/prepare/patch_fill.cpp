#include "prepare/patch_fill.hpp"

#include <glm/common.hpp>
#include <limits>

#include "prepare/patch_cost.hpp"
#include "prepare/smooth_fill.hpp"
#include "prepare/surfaces.hpp"

namespace oriel {
namespace {

/// Patches stand on a grid, so each texel lies in four and the search costs a sixteenth of a dense one.
constexpr int cell_px = patch_px / 2;
constexpr int overhang_px = (patch_px - cell_px) / 2;

/// A cell costs as much as many texels, and a coarse level has few.
constexpr std::ptrdiff_t cell_grain = usual_grain / (cell_px * cell_px);

/// The side of the finest level that is searched.
constexpr float largest_search_px = 1000;

/// In a target level's `unknown`, a hole that `grow_inward` has yet to reach.
constexpr std::uint8_t blank = 2;

struct Match {
  static constexpr float none = std::numeric_limits<float>::infinity();

  Point offset{0};
  float cost = none;  ///< Per unit of weight.
  vec3 tint{0};       ///< Added to the source, to make up for light that differs between there and here.
};

/// The patch round a cell of the grid.
struct Patch {
  float disparity = -1;  ///< Of the surface that it fills; negative if the cell has no hole.
  float tolerance = 0;   ///< The cost at which its match is half trusted.
  Match match;
};

/// One level's search.
struct Search {
  const Level* source;
  Level* target;
  Image<Patch> patches;
  std::vector<Point> cells;  ///< Those that have a hole.
  bool by_roughness = true;

  [[nodiscard]] bool on_surface(const Patch& patch, Point p) const {
    return std::abs(at(target->disparity, p) - patch.disparity) <=
           least_cliff + patch_px * unit_slope(target->size());
  }
};

/// A poor match is hedged with the smooth fill, which is the better guess beside the rim. Farther in no guess
/// is right, and blur would show as a halo, so the texture is trusted more and more.
struct Tolerances {
  float at_rim;
  Image<Ring> rings;  ///< Of the finest level.

  [[nodiscard]] float of(Point p) const {
    constexpr float doubling_share = 0.025f;  // Of the picture's side.
    constexpr float most_gain = 16;
    const float inward =
        static_cast<float>(at(rings, clamped(rings.size(), p))) / (doubling_share * side_of(rings.size()));
    return at_rim * std::min(1 + inward * inward * inward, most_gain);
  }
};

/// `halvings` counts from the finest level to `target`.
Search start_search(const Level& source, Level& target, const Tolerances& tolerances, int halvings) {
  const Size size = target.size();
  const Size grid{.width = (size.width + cell_px - 1) / cell_px,
                  .height = (size.height + cell_px - 1) / cell_px};
  Search search{.source = &source, .target = &target, .patches = Image<Patch>(grid)};
  search.cells = collect_rows<Point>(grid.height, [&](int row, std::vector<Point>& found) {
    for (int y = row * cell_px; y < std::min((row + 1) * cell_px, size.height); ++y)
      for (int x = 0; x < size.width; ++x)
        if (float& surface = search.patches(x / cell_px, row).disparity; target.unknown(x, y) != 0)
          surface = surface < 0 ? target.disparity(x, y) : std::min(surface, target.disparity(x, y));
    for (int column = 0; column < grid.width; ++column)
      if (search.patches(column, row).disparity >= 0) found.emplace_back(column, row);
  });
  parallel_each(search.cells, [&](Point cell) {
    at(search.patches, cell).tolerance = tolerances.of((cell * cell_px + cell_px / 2) << halvings);
  });
  return search;
}

/// Returns the sum of the weights. What is known counts for more than what was guessed.
float describe(const Search& search, Point cell, PatchTarget& wanted) {
  const Level& level = *search.target;
  const Patch& patch = at(search.patches, cell);
  constexpr std::array<std::int16_t, 3> weights{4, 1, 0};  // Known, guessed and blank.
  int total = 0;
  for (int i = 0; i < patch_px * patch_px; ++i) {
    const Point p = clamped(level.size(), cell * cell_px - overhang_px + Point(i % patch_px, i / patch_px));
    const Rgba8 texel = at(level.features, p);
    const std::int16_t weight = search.on_surface(patch, p) ? weights[at(level.unknown, p)] : std::int16_t{0};
    std::ranges::copy(std::array<std::int16_t, 4>{texel.r, texel.g, texel.b, texel.a}, &wanted.levels[4 * i]);
    std::fill_n(&wanted.weights[4 * i], 3, weight);
    wanted.weights[4 * i + 3] = search.by_roughness ? weight : std::int16_t{0};
    total += weight;
  }
  return static_cast<float>(total);
}

/// Whether the patch of `cell`, moved by `offset`, is fit to copy and at about the right depth.
bool may_copy(const Search& search, Point cell, Point offset) {
  const Point centre = cell * cell_px + cell_px / 2 + offset;
  return inside(search.source->size(), centre) && at(search.source->unknown, centre) == 0 &&
         std::abs(at(search.source->disparity, centre) - at(search.patches, cell).disparity) <=
             3 * least_cliff;
}

/// A hash, so that a patch draws the same numbers on any thread.
Point random_offset(std::uint32_t& state, int radius_px) {
  state = (state ^ state >> 15) * 0x2C1B3C6DU + 0x9E3779B9U;
  state = (state ^ state >> 13) * 0x297A2D39U;
  const auto span = static_cast<std::uint32_t>(2 * radius_px + 1);
  return Point((state >> 16) * span >> 16, (state & 0xFFFF) * span >> 16) - radius_px;
}

/// The weighted sum of what is wanted less what the patch from `corner` holds.
vec3 summed_excess(const PatchTarget& wanted, const Image<Rgba8>& source, Point corner) {
  glm::ivec3 sum(0);
  for (int i = 0; i < patch_px * patch_px; ++i) {
    const Rgba8 texel = at(source, corner + Point(i % patch_px, i / patch_px));
    const std::int16_t* const level = &wanted.levels[4 * i];
    sum +=
        int{wanted.weights[4 * i]} * glm::ivec3(level[0] - texel.r, level[1] - texel.g, level[2] - texel.b);
  }
  return sum;
}

/// Tries the neighbours' matches, then random ones ever closer to the best so far.
Match improved(const Search& search, Point cell, int round, int radius_px) {
  PatchTarget wanted;
  const float weight = describe(search, cell, wanted);
  const Image<Rgba8>& source = search.source->features;
  Match best;
  if (weight == 0) return best;
  const auto attempt = [&](Point offset) {
    if ((offset == best.offset && best.cost != Match::none) || !may_copy(search, cell, offset)) return;
    const Rgba8& corner = at(source, cell * cell_px - overhang_px + offset);
    const float cost = static_cast<float>(patch_cost(wanted, &corner, source.width())) / weight;
    if (cost < best.cost) best = {.offset = offset, .cost = cost};
  };

  attempt(at(search.patches, cell).match.offset);
  for (const Point way : eight_ways) {
    const Match& other = at(search.patches, clamped(search.patches.size(), cell + way)).match;
    if (other.cost != Match::none) attempt(other.offset);
  }
  auto state = static_cast<std::uint32_t>(cell.x + cell.y * 8191 + round * 131071);
  for (int i = 0; i < 12 && best.cost == Match::none; ++i) attempt(random_offset(state, 8 + 4 * i));
  for (int radius = radius_px; radius > 0; radius /= 2)
    for (int i = 0; i < 2; ++i) attempt(best.offset + random_offset(state, radius));
  if (best.cost != Match::none)
    best.tint = summed_excess(wanted, source, cell * cell_px - overhang_px + best.offset) / weight;
  return best;
}

void improve_matches(Search& search, const std::vector<Point>& cells, int round, int radius_px) {
  const std::vector matches =
      parallel_map(cells, [&](Point cell) { return improved(search, cell, round, radius_px); }, cell_grain);
  for (std::size_t i = 0; i < matches.size(); ++i) at(search.patches, cells[i]).match = matches[i];
}

/// Starts each patch from a match of the coarser level.
void inherit_matches(Search& search, const Image<Patch>& coarse) {
  parallel_each(search.cells, [&](Point cell) {
    const Point lean = cell % 2 * 2 - 1;
    for (const Point step : {Point(0), Point(lean.x, 0), Point(0, lean.y), lean}) {
      const Match& match = at(coarse, clamped(coarse.size(), cell / 2 + step)).match;
      if (match.cost == Match::none || !may_copy(search, cell, match.offset * 2)) continue;
      at(search.patches, cell).match = {.offset = match.offset * 2, .cost = match.cost, .tint = match.tint};
      return;
    }
  });
}

/// The patches over a texel, with weights that add up to 1.
struct Blend {
  std::array<const Match*, 4> matches{};
  std::array<float, 4> weights{};
  int count = 0;
  float trust =
      0;  ///< How far they replace what is there already. The fill stays smooth where nothing supports more.
};

Blend blend_at(const Search& search, Point p) {
  // Matches that cost less than this count alike.
  constexpr float even = 200;
  const Point cell = p / cell_px;
  const Point within = p - cell * cell_px;
  const Point lean = within / overhang_px * 2 - 1;
  const vec2 share = glm::abs(vec2(within) - (cell_px - 1) / 2.0f) / float{cell_px};
  Blend blend;
  float total = 0;
  float covered = 0;
  for (const Point corner : {Point(0, 0), Point(1, 0), Point(0, 1), Point(1, 1)}) {
    const Point other = cell + corner * lean;
    if (!inside(search.patches.size(), other)) continue;
    const Patch& patch = at(search.patches, other);
    if (patch.match.cost == Match::none || !search.on_surface(patch, p)) continue;
    const vec2 tent = glm::abs(vec2(1 - corner) - share);
    blend.matches[blend.count] = &patch.match;
    total += blend.weights[blend.count++] = tent.x * tent.y / (patch.match.cost + even);
    covered += tent.x * tent.y;
  }
  if (blend.count == 0) return blend;
  for (float& weight : blend.weights) weight /= total;
  const float tolerance = at(search.patches, cell).tolerance;
  blend.trust = tolerance / (covered / total - even + tolerance);
  return blend;
}

/// Calls `work(texel, blend)` for each hole in the cells, in no order.
template <class Work>
void for_each_blend(const Search& search, const std::vector<Point>& cells, const Work& work) {
  const Level& level = *search.target;
  parallel_each(
      cells,
      [&](Point cell) {
        for (int i = 0; i < cell_px * cell_px; ++i) {
          const Point p = cell * cell_px + Point(i % cell_px, i / cell_px);
          if (inside(level.size(), p) && at(level.unknown, p) != 0) work(p, blend_at(search, p));
        }
      },
      cell_grain);
}

/// Repaints the holes as a blend of the four patches over each texel.
void vote(Search& search, const std::vector<Point>& cells) {
  Level& level = *search.target;
  for_each_blend(search, cells, [&](Point p, const Blend& blend) {
    if (blend.count == 0) return;
    glm::vec4 sum(0);
    for (int i = 0; i < blend.count; ++i)
      sum += blend.weights[i] * (rgba(at(search.source->features, p + blend.matches[i]->offset)) +
                                 glm::vec4(blend.matches[i]->tint, 0));
    at(level.features, p) = to_texel(glm::mix(rgba(at(level.features, p)), sum, blend.trust));
    at(level.unknown, p) = 1;
  });
}

/// Interpolates a level among the texels that are on the surface at `disparity`.
vec3 colour_on_surface(const Level& level, vec2 position, float disparity) {
  const Quad quad = quad_at(level.size(), position);
  glm::vec4 sum(0);
  for (int i = 0; i < 4; ++i) {
    const float apart = (at(level.disparity, quad.texels[i]) - disparity) / (2 * least_cliff);
    sum += (quad.weights[i] + 0.01f) / (1 + apart * apart * apart * apart) *
           glm::vec4(rgb(at(level.features, quad.texels[i])), 1);
  }
  return vec3(sum) / sum.w;
}

/// Copies the finest level into the sheet's holes, with the detail that its patches have in the photo.
void paint_holes(Sheet& sheet, const Mask& holes, const Search& search, const PatchLibrary& library) {
  const Level& level = *search.target;
  const int scale = 1 << library.halvings;
  for_each_blend(search, search.cells, [&](Point coarse, const Blend& blend) {
    if (scale == 1) {
      at(sheet.colour, coarse) = to_texel(rgb(at(level.features, coarse)));
      return;
    }
    vec3 tint = rgb(at(level.features, coarse));
    for (int i = 0; i < blend.count; ++i)
      tint -= blend.weights[i] * rgb(at(search.source->features, coarse + blend.matches[i]->offset));
    for (int k = 0; k < scale * scale; ++k) {
      const Point p = coarse * scale + Point(k & (scale - 1), k >> library.halvings);
      if (!inside(sheet.size(), p) || at(holes, p) == 0) continue;
      const float own = at(sheet.disparity, p);
      vec3 detailed = tint;
      for (int i = 0; i < blend.count; ++i)
        detailed +=
            blend.weights[i] * rgb(at(library.photo, p + blend.matches[i]->offset * scale - library.corner));
      const vec3 smooth = colour_on_surface(level, (vec2(p) + 0.5f) / static_cast<float>(scale) - 0.5f, own);
      const bool is_same_surface = own - at(level.disparity, coarse) < 2 * least_cliff;
      at(sheet.colour, p) = to_texel(glm::mix(smooth, detailed, is_same_surface ? blend.trust : 0));
    }
  });
}

/// Paints the holes ring by ring from their rims, each ring matching only what is painted already. A line
/// or a pattern is thus carried in, where a search of the whole hole at once would keep its smooth colour.
void grow_inward(Search& search) {
  constexpr float least_evidence = 1.5f * patch_px;
  for (std::uint8_t& state : search.target->unknown.pixels()) state = state == 0 ? 0 : blank;
  search.by_roughness = false;  // At a rim it was measured from one side only.
  std::vector<Point> waiting = search.cells;
  for (int ring = 0; !waiting.empty(); ++ring) {
    const std::vector ready = parallel_map(
        waiting,
        [&](Point cell) -> std::uint8_t {
          PatchTarget wanted;
          return describe(search, cell, wanted) >= least_evidence;
        },
        cell_grain);
    std::vector<Point> rim;
    std::vector<Point> rest;
    for (std::size_t i = 0; i < waiting.size(); ++i) (ready[i] != 0 ? rim : rest).push_back(waiting[i]);
    if (rim.empty()) break;
    for (int round = 0; round < 3; ++round) improve_matches(search, rim, -1 - 3 * ring - round, 2 * patch_px);
    vote(search, rim);
    waiting = std::move(rest);
  }
  for (std::uint8_t& state : search.target->unknown.pixels()) state = state == 0 ? 0 : 1;
  search.by_roughness = true;
}

enum class Start : std::uint8_t { from_the_rim, from_the_guess };

/// Searches and votes from the coarsest of `levels` to the finest, and paints the sheet's holes from that.
void synthesise(Sheet& sheet, const Mask& holes, std::vector<Level> levels, const PatchLibrary& library,
                Start start, const Tolerances& tolerances) {
  Search search{};
  for (auto index = static_cast<int>(levels.size()) - 1; index >= 0; --index) {
    const Image<Patch> coarse = std::move(search.patches);
    search = start_search(library.levels[index], levels[index], tolerances, index);
    if (!coarse.empty()) {
      inherit_matches(search, coarse);
      vote(search, search.cells);
    } else if (start == Start::from_the_rim) {
      grow_inward(search);
    }
    // The finer a level, the more it costs and the less there is left to find.
    for (int round = 0; round < (coarse.empty() ? 3 : std::min(index + 1, 3)); ++round) {
      improve_matches(search, search.cells, round, index == 0 ? patch_px : 2 * patch_px);
      vote(search, search.cells);
    }
  }
  paint_holes(sheet, holes, search, library);
}

/// How many levels make a patch at the coarsest about half as wide as the holes.
int levels_for(float hole_px) {
  return 1 + static_cast<int>(std::ceil(std::log2(std::max(1.0f, hole_px / (2 * patch_px)))));
}

}  // namespace

PatchLibrary patch_library(const Sheet& sheet, const Mask& unfit, ImageView<const Rgba8> photo, Point corner,
                           float widest_hole_px) {
  const int halvings =
      std::max(0, static_cast<int>(std::ceil(std::log2(side_of(photo.size()) / largest_search_px))));
  PatchLibrary library{.halvings = halvings, .photo = photo, .corner = corner};
  std::vector<Level>& levels = library.levels;
  levels.push_back(reduced_level(sheet, unfit, halvings));
  // A level with room for only a few patches has nothing to offer.
  while (std::ssize(levels) < levels_for(widest_hole_px) - halvings &&
         std::min(levels.back().size().width, levels.back().size().height) >= 12 * patch_px)
    levels.push_back(halved(levels.back()));
  for (Level& level : levels) {
    const Size size = level.size();
    for (int x = 0; x < size.width; ++x) level.unknown(x, 0) = level.unknown(x, size.height - 1) = 1;
    for (int y = 0; y < size.height; ++y) level.unknown(0, y) = level.unknown(size.width - 1, y) = 1;
    level.unknown = dilated(level.unknown, patch_px / 2);
  }
  return library;
}

void fill_with_patches(Sheet& sheet, const Mask& holes, const PatchLibrary& library, float tolerance) {
  std::vector<Level> levels;
  Level& finest = levels.emplace_back(reduced_level(sheet, holes, library.halvings));
  const Tolerances tolerances{.at_rim = tolerance,
                              .rings = fill_smoothly(finest.features, finest.disparity, finest.unknown)};
  // A hole between two known sides is twice as wide as it has rings.
  const int rings = std::ranges::max(tolerances.rings.pixels());
  while (levels.size() < library.levels.size() &&
         std::ssize(levels) < levels_for(static_cast<float>(2 * rings)))
    levels.push_back(halved(levels.back()));
  synthesise(sheet, holes, std::move(levels), library, Start::from_the_rim, tolerances);
}

void add_fine_texture(Sheet& sheet, const Mask& holes, const PatchLibrary& library) {
  std::vector<Level> levels;
  Level& finest = levels.emplace_back(reduced_level(sheet, holes, library.halvings));
  // The guess keeps its colours, and takes the roughness of its surroundings.
  Image<Rgba8> spread = copied(finest.features);
  const Tolerances tolerances{.at_rim = 2 * hidden_tolerance,
                              .rings = fill_smoothly(spread, finest.disparity, finest.unknown)};
  for (const Point p : points_of(finest.unknown)) at(finest.features, p).a = at(spread, p).a;
  synthesise(sheet, holes, std::move(levels), library, Start::from_the_guess, tolerances);
}

}  // namespace oriel
