#include "prepare/mesher.hpp"

#include <meshoptimizer.h>

#include <utility>

#include "prepare/sheet.hpp"

// Two triangles a texel would take the simplifier a minute. So flat squares are found first with a quadtree,
// and the simplifier is left with the outlines. It works a tile at a time, which also keeps its errors within
// the precision of floats.

namespace oriel {
namespace {

constexpr int block_px = 256;
constexpr int largest_square_px = 32;
/// An outline's transparent skirt leaves its border one texel to move in.
constexpr float border_error_px = 0.5f;
/// A transparent cell with more parallax across it than this is the side of a cliff.
constexpr float steepest_skirt_px = 3;

struct Square {
  Point corner;
  int side;
};

/// One layer, while it is meshed.
struct Terrain {
  ImageView<const Rgba8> colour;
  ImageView<const Nearness> nearness;
  int layer;
  float px_per_nearness;
  Mask cells;    ///< Those that get triangles.
  Mask corners;  ///< The texels where squares meet.

  [[nodiscard]] float height_px(Point p) const {
    return px_per_nearness * static_cast<float>(at(nearness, p));
  }
};

ColumnSpan columns_of(const MeshOptions& options, Size size, int layer, int y) {
  if (y < 1 || y >= size.height - 2) return {};
  const ColumnSpan span = options.columns ? options.columns(layer, y) : ColumnSpan{.end = size.width};
  return {.begin = std::max(span.begin, 1), .end = std::min(span.end, size.width - 2)};
}

/// The cells that show, and those next to them on the same surface.
void mark_cells(Terrain& terrain, int y, ColumnSpan span) {
  const auto& colour = terrain.colour;
  const auto shows = [&](int x) {
    return (colour(x, y - 1).a | colour(x, y).a | colour(x, y + 1).a | colour(x, y + 2).a) != 0;
  };
  for (int x = span.begin; x < span.end; ++x) {
    if ((colour(x, y).a | colour(x + 1, y).a | colour(x, y + 1).a | colour(x + 1, y + 1).a) != 0) {
      terrain.cells(x, y) = 1;
    } else if (shows(x - 1) || shows(x) || shows(x + 1) || shows(x + 2)) {
      const auto [low, high] =
          std::minmax({terrain.height_px({x, y}), terrain.height_px({x + 1, y}),
                       terrain.height_px({x, y + 1}), terrain.height_px({x + 1, y + 1})});
      terrain.cells(x, y) = high - low < steepest_skirt_px ? 1 : 0;
    }
  }
}

bool is_flat(const Terrain& terrain, Square square) {
  const auto [corner, side] = square;
  const float a = terrain.height_px(corner);
  const float b = terrain.height_px(corner + Point(side, 0));
  const float c = terrain.height_px(corner + Point(0, side));
  const float d = terrain.height_px(corner + side);
  const float twist = std::abs(a + d - b - c) / 4;
  const float step = 1 / static_cast<float>(side);
  for (int y = 0; y <= side; ++y) {
    const float left = glm::mix(a, c, static_cast<float>(y) * step);
    const float slope = (glm::mix(b, d, static_cast<float>(y) * step) - left) * step;
    for (int x = 0; x <= side; ++x)
      if (std::abs(terrain.height_px(corner + Point(x, y)) - left - slope * static_cast<float>(x)) + twist >
          mesh_error_px)
        return false;
  }
  return true;
}

/// Adds the largest flat squares of marked cells. Returns whether `square` itself is one.
bool find_squares(const Terrain& terrain, Square square, std::vector<Square>& found) {
  if (!inside(terrain.cells.size(), square.corner)) return false;
  const int half = square.side / 2;
  bool whole = half > 0 || at(terrain.cells, square.corner) != 0;
  if (half > 0) {
    for (const Point offset : {Point(0, 0), Point(half, 0), Point(0, half), Point(half, half)})
      whole &= find_squares(terrain, {.corner = square.corner + offset, .side = half}, found);
    whole = whole && square.side <= largest_square_px && is_flat(terrain, square);
    if (whole) found.resize(found.size() - 4);
  }
  if (whole) found.push_back(square);
  return whole;
}

/// A patch with vertices of its own.
struct Piece {
  Rect area;
  std::vector<Square> squares;
  std::vector<LayerVertex> vertices;
  std::array<std::vector<std::uint32_t>, cover_count> indices;
};

LayerVertex layer_vertex(Point p, Nearness nearness, int layer) {
  return {.x = static_cast<std::uint16_t>(p.x),
          .y = static_cast<std::uint16_t>(p.y),
          .nearness = nearness,
          .layer = static_cast<std::uint16_t>(layer)};
}

/// Each square is a fan to every corner on its rim, its neighbours' too, so that no T-junction can crack.
std::vector<std::uint32_t> fan_squares(const Terrain& terrain, Piece& piece) {
  Image<std::uint32_t> numbers({.width = block_px + 1, .height = block_px + 1}, ~0U);
  std::vector<std::uint32_t> indices;
  const auto add = [&](Point a, Point b, Point c) {
    for (const Point p : {a, b, c}) {
      std::uint32_t& number = numbers(p.x - piece.area.x, p.y - piece.area.y);
      if (number == ~0U) {
        number = static_cast<std::uint32_t>(piece.vertices.size());
        piece.vertices.push_back(layer_vertex(p, at(terrain.nearness, p), terrain.layer));
      }
      indices.push_back(number);
    }
  };
  std::vector<Point> rim;
  for (const auto [corner, side] : piece.squares) {
    rim.clear();
    Point p = corner;
    for (const Point way : {Point(0, 1), Point(1, 0), Point(0, -1), Point(-1, 0)})
      for (int i = 0; i < side; ++i, p += way)
        if (at(terrain.corners, p) != 0) rim.push_back(p);
    if (rim.size() == 4) {
      add(rim[0], rim[1], rim[2]);
      add(rim[0], rim[2], rim[3]);
    } else {
      for (std::size_t i = 0; i < rim.size(); ++i) add(corner + side / 2, rim[i], rim[(i + 1) % rim.size()]);
    }
  }
  return indices;
}

void simplify_piece(const Terrain& terrain, const MeshOptions& options, Piece& piece,
                    std::vector<std::uint32_t>& indices) {
  std::vector<vec3> positions;
  std::vector<unsigned char> locks;
  for (const LayerVertex& vertex : piece.vertices) {
    const Point p(vertex.x, vertex.y);
    positions.push_back(options.place(p, terrain.height_px(p) * (border_error_px / mesh_error_px)));
    locks.push_back(p.x % block_px == 0 || p.y % block_px == 0 ? meshopt_SimplifyVertex_Lock : 0);
  }
  indices.resize(meshopt_simplifyWithAttributes(
      indices.data(), indices.data(), indices.size(), &positions.front().x, positions.size(), sizeof(vec3),
      nullptr, 0, nullptr, 0, locks.data(), 0, border_error_px, meshopt_SimplifyErrorAbsolute, nullptr));
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), positions.size());
  piece.vertices.resize(meshopt_optimizeVertexFetch(piece.vertices.data(), indices.data(), indices.size(),
                                                    piece.vertices.data(), piece.vertices.size(),
                                                    sizeof(LayerVertex)));
}

/// A triangle is solid if the box round it is.
void sort_by_cover(const Terrain& terrain, const std::vector<std::uint32_t>& indices, Piece& piece) {
  const Point origin(piece.area.x, piece.area.y);
  Image<int> sums({.width = block_px + 2, .height = block_px + 2}, 0);  // Of texels that are not opaque.
  for (int y = 0; y <= piece.area.height; ++y)
    for (int x = 0; x <= piece.area.width; ++x)
      sums(x + 1, y + 1) = sums(x, y + 1) + sums(x + 1, y) - sums(x, y) +
                           (at(terrain.colour, origin + Point(x, y)).a < 255 ? 1 : 0);
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const std::span triangle(&indices[i], 3);
    Point low(block_px);
    Point high(0);
    for (const std::uint32_t index : triangle) {
      const Point p = Point(piece.vertices[index].x, piece.vertices[index].y) - origin;
      low = glm::min(low, p);
      high = glm::max(high, p + 1);
    }
    const bool solid = at(sums, high) + at(sums, low) == sums(low.x, high.y) + sums(high.x, low.y);
    piece.indices.at(std::to_underlying(solid ? Cover::solid : Cover::soft)).append_range(triangle);
  }
}

/// Each vertex takes the farthest depth round it, so that what shows through a gap is background.
void add_backstop(const Terrain& terrain, const MeshOptions& options, Piece& piece) {
  constexpr int step_px = largest_square_px;
  const Size size = terrain.cells.size();
  const auto farthest_near = [&](Point p) {
    Nearness least = at(terrain.nearness, p);
    for (const Point way : eight_ways)
      least = std::min(least, at(terrain.nearness, clamped(size, p + way * (step_px / 2))));
    return least;
  };
  for (int top = piece.area.y; top < piece.area.y + piece.area.height; top += step_px) {
    Point low(size.width, size.height);
    Point high(0);
    for (int y = top; y < top + step_px; ++y) {
      const ColumnSpan span = columns_of(options, size, max_layers - 1, y);
      if (span.begin >= span.end) continue;
      low = glm::min(low, Point(span.begin, y));
      high = glm::max(high, Point(span.end, y + 1));
    }
    for (int left = piece.area.x; left < piece.area.x + piece.area.width; left += step_px) {
      if (left >= high.x || left + step_px <= low.x) continue;
      const auto first = static_cast<std::uint32_t>(piece.vertices.size());
      for (const Point way : {Point(0, 0), Point(0, 1), Point(1, 1), Point(1, 0)}) {
        const Point p = Point(left, top) + way * step_px;
        const Point within = glm::clamp(p, low, high);
        piece.vertices.push_back(layer_vertex(within, farthest_near(clamped(size, p)), terrain.layer));
      }
      for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) piece.indices.back().push_back(first + corner);
    }
  }
}

void append_piece(const Piece& piece, LayerMesh& mesh) {
  if (piece.vertices.empty()) return;
  MeshPatch patch{.area = piece.area,
                  .nearest = std::ranges::max(piece.vertices, {}, &LayerVertex::nearness).nearness};
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.append_range(piece.vertices);
  patch.starts[0] = static_cast<std::uint32_t>(mesh.indices.size());
  for (int cover = 0; cover < cover_count; ++cover) {
    for (const std::uint32_t index : piece.indices.at(cover)) mesh.indices.push_back(first + index);
    patch.starts.at(cover + 1) = static_cast<std::uint32_t>(mesh.indices.size());
  }
  mesh.patches.push_back(patch);
}

void mesh_layer(const LayeredImage& scene, int layer, const MeshOptions& options, LayerMesh& mesh) {
  const Size size = scene.size;
  Terrain terrain{.colour = scene.colour_of(layer),
                  .nearness = scene.nearness_of(layer),
                  .layer = layer,
                  .px_per_nearness = options.shift_px_m * scene.depth.span() / max_nearness,
                  .cells = Mask(size, 0),
                  .corners = Mask(size, 0)};
  parallel_for(size.height, [&](int y) { mark_cells(terrain, y, columns_of(options, size, layer, y)); });

  std::vector<Piece> pieces;
  for (int y = 0; y + 1 < size.height; y += block_px)
    for (int x = 0; x + 1 < size.width; x += block_px)
      pieces.push_back(
          {.area = {x, y, std::min(block_px, size.width - 1 - x), std::min(block_px, size.height - 1 - y)}});
  const auto count = static_cast<int>(pieces.size());
  parallel_for(count, [&](int i) {
    find_squares(terrain, {.corner = {pieces[i].area.x, pieces[i].area.y}, .side = block_px},
                 pieces[i].squares);
  });
  for (const Piece& piece : pieces)
    for (const auto [corner, side] : piece.squares)
      for (const Point way : {Point(0, 0), Point(1, 0), Point(0, 1), Point(1, 1)})
        at(terrain.corners, corner + way * side) = 1;

  parallel_for(count, [&](int i) {
    Piece& piece = pieces[i];
    if (std::vector indices = fan_squares(terrain, piece); !indices.empty()) {
      simplify_piece(terrain, options, piece, indices);
      sort_by_cover(terrain, indices, piece);
    }
    if (layer + 1 == scene.layer_count()) add_backstop(terrain, options, piece);
  });
  for (const Piece& piece : pieces) append_piece(piece, mesh);
}

}  // namespace

LayerMesh mesh_layers(const LayeredImage& scene, const MeshOptions& options) {
  LayerMesh mesh;
  for (int layer = 0; layer < scene.layer_count(); ++layer) mesh_layer(scene, layer, options, mesh);
  return mesh;
}

}  // namespace oriel
