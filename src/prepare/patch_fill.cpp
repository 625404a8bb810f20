#include "prepare/patch_fill.hpp"

#include <glm/common.hpp>
#include <limits>

#include "prepare/patch_cost.hpp"
#include "prepare/smooth_fill.hpp"

namespace oriel {
namespace {

/// Patches stand on a grid, so each texel lies in four and the search costs a sixteenth of a dense one.
constexpr int cell_px = patch_px / 2;
constexpr int overhang_px = (patch_px - cell_px) / 2;

struct Match {
  static constexpr float none = std::numeric_limits<float>::infinity();

  Point offset{0};
  float cost = none;  ///< Per unit of weight.
  vec3 tint{0};  ///< Added to the source, to make up for light that differs between there and here.
};

/// The patch round a cell of the grid.
struct Patch {
  float disparity = -1;  ///< Of the surface that it fills; negative if the cell has no hole.
  Match match;
};

/// One level's search.
struct Search {
  const Level* source;
  Level* target;
  int scale;  ///< Texels of the finest level across one of this.
  Image<Patch> patches;
  std::vector<Point> cells;  ///< Those that have a hole.

  [[nodiscard]] bool on_surface(const Patch& patch, Point p) const {
    return std::abs(at(target->disparity, p) - patch.disparity) <= cliff_px + TUNE(SURF, 1.0) * static_cast<float>(scale);
  }
};

Search start_search(const Level& source, Level& target, int scale) {
  const Size size = target.size();
  const Size grid{.width = (size.width + cell_px - 1) / cell_px, .height = (size.height + cell_px - 1) / cell_px};
  Search search{.source = &source, .target = &target, .scale = scale, .patches = Image<Patch>(grid)};
  search.cells = collect_rows<Point>(grid.height, [&](int row, std::vector<Point>& found) {
    for (int y = row * cell_px; y < std::min((row + 1) * cell_px, size.height); ++y)
      for (int x = 0; x < size.width; ++x)
        if (float& surface = search.patches(x / cell_px, row).disparity; target.unknown(x, y) != 0)
          surface = surface < 0 ? target.disparity(x, y) : std::min(surface, target.disparity(x, y));
    for (int column = 0; column < grid.width; ++column)
      if (search.patches(column, row).disparity >= 0) found.emplace_back(column, row);
  });
  return search;
}

/// Returns the sum of the weights. What is known counts for more than what was guessed.
float describe(const Search& search, Point cell, PatchTarget& wanted) {
  const Level& level = *search.target;
  const Patch& patch = at(search.patches, cell);
  const auto known_weight = static_cast<std::int16_t>(TUNE(KW, 4));
  int total = 0;
  for (int i = 0; i < patch_px * patch_px; ++i) {
    const Point p = clamped(level.size(), cell * cell_px - overhang_px + Point(i % patch_px, i / patch_px));
    const Rgba8 texel = at(level.features, p);
    const std::int16_t weight = !search.on_surface(patch, p) ? 0 : at(level.unknown, p) != 0 ? 1 : known_weight;
    std::ranges::copy(std::array<std::int16_t, 4>{texel.r, texel.g, texel.b, texel.a}, &wanted.levels[4 * i]);
    std::fill_n(&wanted.weights[4 * i], 4, weight);
    total += weight;
  }
  return static_cast<float>(total);
}

/// Whether the patch of `cell`, moved by `offset`, is fit to copy and at about the right depth.
bool may_copy(const Search& search, Point cell, Point offset) {
  const Point centre = cell * cell_px + cell_px / 2 + offset;
  return inside(search.source->size(), centre) && at(search.source->unknown, centre) == 0 &&
         std::abs(at(search.source->disparity, centre) - at(search.patches, cell).disparity) <= TUNE(DTOL, 2) * cliff_px;
}

/// A hash, so that a patch draws the same numbers on any thread.
Point random_offset(std::uint32_t& state, int radius_px) {
  state = (state ^ state >> 15) * 0x2C1B3C6DU + 0x9E3779B9U;
  state = (state ^ state >> 13) * 0x297A2D39U;
  const auto span = static_cast<std::uint32_t>(2 * radius_px + 1);
  return Point((state >> 16) * span >> 16, (state & 0xFFFF) * span >> 16) - radius_px;
}

/// Tries the neighbours' matches, then random ones ever closer to the best so far.
Match improved(const Search& search, Point cell, int round, int radius_px) {
  PatchTarget wanted;
  const float weight = describe(search, cell, wanted);
  const Image<Rgba8>& source = search.source->features;
  Match best;
  const auto attempt = [&](Point offset) {
    if ((offset == best.offset && best.cost != Match::none) || !may_copy(search, cell, offset)) return;
    const Rgba8& corner = at(source, cell * cell_px - overhang_px + offset);
    const float cost = static_cast<float>(patch_cost(wanted, &corner, source.width())) / weight +
                       TUNE(DISTP, 0.0) * glm::length(vec2(offset * search.scale));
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
  if (best.cost == Match::none) return best;
  const Point corner = cell * cell_px - overhang_px + best.offset;
  glm::ivec3 excess(0);
  for (int i = 0; i < patch_px * patch_px; ++i) {
    const Rgba8 texel = at(source, corner + Point(i % patch_px, i / patch_px));
    const std::int16_t* const level = &wanted.levels[4 * i];
    excess += int{wanted.weights[4 * i]} * glm::ivec3(level[0] - texel.r, level[1] - texel.g, level[2] - texel.b);
  }
  const vec3 tint = vec3(excess) / weight;
  best.tint = tint * (length_squared(tint) / (length_squared(tint) + TUNE(TINT, 1)));
  return best;
}

void improve_matches(Search& search, int round, int radius_px) {
  std::vector<Match> matches(search.cells.size());
  parallel_each(search.cells, [&](const Point& cell) {
    matches[&cell - search.cells.data()] = improved(search, cell, round, radius_px);
  });
  for (std::size_t i = 0; i < matches.size(); ++i) at(search.patches, search.cells[i]).match = matches[i];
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

/// Repaints the holes as a blend of the four patches over each texel.
void vote(Search& search) {
  Level& level = *search.target;
  const float even = TUNE(VOTE, 200);
  parallel_each(search.cells, [&](Point cell) {
    for (int i = 0; i < cell_px * cell_px; ++i) {
      const Point within(i % cell_px, i / cell_px);
      const Point p = cell * cell_px + within;
      if (!inside(level.size(), p) || at(level.unknown, p) == 0) continue;
      const Point lean = within / overhang_px * 2 - 1;
      const vec2 share = glm::abs(vec2(within) - (cell_px - 1) / 2.0f) / float{cell_px};
      glm::vec4 sum(0);
      float total = 0;
      for (const Point corner : {Point(0, 0), Point(1, 0), Point(0, 1), Point(1, 1)}) {
        const Point other = cell + corner * lean;
        if (!inside(search.patches.size(), other)) continue;
        const Patch& patch = at(search.patches, other);
        if (patch.match.cost == Match::none || !search.on_surface(patch, p)) continue;
        const vec2 tent = glm::abs(vec2(1 - corner) - share);
        const float weight = tent.x * tent.y / (patch.match.cost + even);
        sum += weight * (rgba(at(search.source->features, p + patch.match.offset)) + glm::vec4(patch.match.tint, 0));
        total += weight;
      }
      const float stay = TUNE(STAY, 1) * 1e-3f;
      sum += stay * rgba(at(level.features, p));
      total += stay;
      if (total > 0) at(level.features, p) = to_texel(sum / total);
    }
  });
}

}  // namespace

PatchLibrary patch_library(const Sheet& photo, const Mask& unfit, float widest_hole_px) {
  PatchLibrary library;
  library.levels.push_back(first_level(photo, unfit));
  for (float span_px = patch_px; span_px < TUNE(LEVELS, 0.5) * widest_hole_px; span_px *= 2) {
    const Size size = library.levels.back().size();
    if (std::min(size.width, size.height) < 12 * patch_px) break;
    library.levels.push_back(halved(library.levels.back()));
  }
  for (Level& level : library.levels) {
    const Size size = level.size();
    for (int x = 0; x < size.width; ++x) level.unknown(x, 0) = level.unknown(x, size.height - 1) = 1;
    for (int y = 0; y < size.height; ++y) level.unknown(0, y) = level.unknown(size.width - 1, y) = 1;
    level.unknown = dilated(level.unknown, patch_px / 2);
  }
  return library;
}

void fill_with_patches(Sheet& sheet, const Mask& holes, const PatchLibrary& library) {
  std::vector<Level> levels;
  levels.push_back(first_level(sheet, holes));
  lap("first level");
  fill_smoothly(levels[0].features, sheet.disparity, holes);
  lap("smooth");
  const Image<Rgba8> smooth = levels[0].features.clone();
  while (levels.size() < library.levels.size()) levels.push_back(halved(levels.back()));
  lap("pyramid");

  Image<Patch> coarse;
  for (auto index = static_cast<int>(levels.size()) - 1; index >= 0; --index) {
    Search search = start_search(library.levels[index], levels[index], 1 << index);
    if (!coarse.empty()) {
      inherit_matches(search, coarse);
      vote(search);
    }
    const int rounds = static_cast<int>(index == 0 ? TUNE(R0, 2) : TUNE(R1, 3));
    for (int round = 0; round < rounds; ++round) {
      improve_matches(search, round, static_cast<int>(index == 0 ? TUNE(RAD0, 8) : TUNE(RAD1, 16)));
      vote(search);
    }
    coarse = std::move(search.patches);
  }
  lap("patches");

  parallel_for(holes.height(), [&](int y) {
    for (int x = 0; x < holes.width(); ++x)
      if (holes(x, y) != 0) sheet.colour(x, y) = to_texel(glm::mix(rgb(levels[0].features(x, y)), rgb(smooth(x, y)), TUNE(BLEND, 0)), sheet.colour(x, y).a);
  });
}

}  // namespace oriel
