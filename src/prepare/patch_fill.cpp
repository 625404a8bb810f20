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
  vec3 tint{0};       ///< Added to the source, to make up for light that differs between there and here.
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
    return std::abs(at(target->disparity, p) - patch.disparity) <= cliff_px + static_cast<float>(scale);
  }
};

Search start_search(const Level& source, Level& target, int scale) {
  const Size size = target.size();
  const Size grid{.width = (size.width + cell_px - 1) / cell_px,
                  .height = (size.height + cell_px - 1) / cell_px};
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
  constexpr std::int16_t known_weight = 4;
  int total = 0;
  for (int i = 0; i < patch_px * patch_px; ++i) {
    const Point p = clamped(level.size(), cell * cell_px - overhang_px + Point(i % patch_px, i / patch_px));
    const Rgba8 texel = at(level.features, p);
    const std::int16_t weight = !search.on_surface(patch, p) ? 0
                                : at(level.unknown, p) != 0  ? 1
                                                             : known_weight;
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
         std::abs(at(search.source->disparity, centre) - at(search.patches, cell).disparity) <= 2 * cliff_px;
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

void improve_matches(Search& search, int round, int radius_px) {
  const std::vector matches =
      parallel_map(search.cells, [&](Point cell) { return improved(search, cell, round, radius_px); });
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
  // Matches that cost less than `even` count alike. What is there already counts like a match of cost
  // `kept`, so a poor match changes little and the fill stays smooth where nothing supports more.
  constexpr float even = 200;
  constexpr float kept = 1000;
  parallel_each(search.cells, [&](Point cell) {
    for (int i = 0; i < cell_px * cell_px; ++i) {
      const Point within(i % cell_px, i / cell_px);
      const Point p = cell * cell_px + within;
      if (!inside(level.size(), p) || at(level.unknown, p) == 0) continue;
      const Point lean = within / overhang_px * 2 - 1;
      const vec2 share = glm::abs(vec2(within) - (cell_px - 1) / 2.0f) / float{cell_px};
      glm::vec4 sum = rgba(at(level.features, p)) / kept;
      float total = 1 / kept;
      for (const Point corner : {Point(0, 0), Point(1, 0), Point(0, 1), Point(1, 1)}) {
        const Point other = cell + corner * lean;
        if (!inside(search.patches.size(), other)) continue;
        const Patch& patch = at(search.patches, other);
        if (patch.match.cost == Match::none || !search.on_surface(patch, p)) continue;
        const vec2 tent = glm::abs(vec2(1 - corner) - share);
        const float weight = tent.x * tent.y / (patch.match.cost + even);
        sum += weight *
               (rgba(at(search.source->features, p + patch.match.offset)) + glm::vec4(patch.match.tint, 0));
        total += weight;
      }
      at(level.features, p) = to_texel(sum / total);
    }
  });
}

/// Searches and votes from the coarsest of `levels` to the finest, and copies that into the sheet's holes.
void synthesise(Sheet& sheet, std::vector<Level> levels, const PatchLibrary& library) {
  Image<Patch> coarse;
  for (auto index = static_cast<int>(levels.size()) - 1; index >= 0; --index) {
    Search search = start_search(library.levels[index], levels[index], 1 << index);
    if (!coarse.empty()) {
      inherit_matches(search, coarse);
      vote(search);
    }
    for (int round = 0; round < (index == 0 ? 2 : 3); ++round) {
      improve_matches(search, round, index == 0 ? patch_px : 2 * patch_px);
      vote(search);
    }
    coarse = std::move(search.patches);
  }
  for (const Point p : points_of(levels[0].unknown))
    at(sheet.colour, p) = to_texel(rgb(at(levels[0].features, p)));
}

/// The sheet as the finest level. Its known texels are the photo's, so they have the same roughness.
std::vector<Level> finest_level(const Sheet& sheet, const Mask& holes, const PatchLibrary& library) {
  std::vector<Level> levels;
  levels.push_back(
      {.features = sheet.colour.clone(), .disparity = sheet.disparity.clone(), .unknown = holes.clone()});
  const std::span features = levels[0].features.pixels();
  const std::span photo = library.levels[0].features.pixels();
  for (std::size_t i = 0; i < features.size(); ++i) features[i].a = photo[i].a;
  return levels;
}

/// How many levels make a patch at the coarsest about half as wide as the holes.
int levels_for(float hole_px) {
  return 1 + static_cast<int>(std::ceil(std::log2(std::max(1.0f, hole_px / (2 * patch_px)))));
}

}  // namespace

PatchLibrary patch_library(const Sheet& photo, const Mask& unfit, float widest_hole_px) {
  PatchLibrary library;
  std::vector<Level>& levels = library.levels;
  levels.push_back({.features = with_roughness(photo.colour, unfit),
                    .disparity = photo.disparity.clone(),
                    .unknown = unfit.clone()});
  // A level with room for only a few patches has nothing to offer.
  while (std::ssize(levels) < levels_for(widest_hole_px) &&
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

void fill_with_patches(Sheet& sheet, const Mask& holes, const PatchLibrary& library) {
  std::vector<Level> levels = finest_level(sheet, holes, library);
  // A hole between two known sides is twice as wide as it has rings.
  const int rings = fill_smoothly(levels[0].features, sheet.disparity, holes);
  while (levels.size() < library.levels.size() &&
         std::ssize(levels) < levels_for(static_cast<float>(2 * rings)))
    levels.push_back(halved(levels.back()));
  synthesise(sheet, std::move(levels), library);
}

void add_fine_texture(Sheet& sheet, const Mask& holes, const PatchLibrary& library) {
  std::vector<Level> levels = finest_level(sheet, holes, library);
  fill_smoothly(levels[0].features, sheet.disparity, holes);
  for (const Point p : points_of(holes))
    at(levels[0].features, p) = to_texel(rgb(at(sheet.colour, p)), at(levels[0].features, p).a);
  synthesise(sheet, std::move(levels), library);
}

}  // namespace oriel
