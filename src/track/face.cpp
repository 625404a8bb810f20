#include "track/face.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <limits>

#include "core/parallel.hpp"
#include "track/bilinear.hpp"

namespace oriel {
namespace {

constexpr int detector_side = 128;
constexpr int mesh_side = 192;
constexpr float square_per_face = 1.5f;  // The margin that the mesh model was trained with.

glm::mat2 turned_by(float angle) {
  return {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
}

float angle_of(vec2 direction) { return std::atan2(direction.y, direction.x); }

/// A model's input laid over the picture. Its own pixel centres are at halves, as in the model's outputs.
struct InputGrid {
  InputGrid(const Square& square, int cells)
      : side(cells),
        step_px(square.side_px / static_cast<float>(cells)),
        axes(turned_by(square.angle) * step_px),
        corner_px(square.centre_px - axes * vec2(static_cast<float>(cells) / 2)) {}

  [[nodiscard]] vec2 to_picture(vec2 point) const { return corner_px + axes * point; }
  [[nodiscard]] vec2 to_picture(const float* xy) const { return to_picture(vec2(xy[0], xy[1])); }

  int side;
  float step_px;
  glm::mat2 axes;
  vec2 corner_px;
};

/// Scales each channel to run from `black` to 1. The picture's edges repeat.
std::vector<float> sampled_planes(ImageView<const Rgba8> picture, const InputGrid& grid, float black) {
  const vec2 last(picture.width() - 1, picture.height() - 1);
  // A large face is averaged, since skipping pixels would turn their noise into jitter.
  const int taps = grid.step_px < 4 ? 3 : 4;
  const float tap_step = 1 / static_cast<float>(taps);
  const auto averaged = [&](vec2 cell) {
    glm::ivec3 sum(0);
    for (int j = 0; j < taps; ++j) {
      vec2 at = grid.to_picture(cell + (vec2(0, j) + 0.5f) * tap_step) + 0.5f;
      for (int i = 0; i < taps; ++i, at += grid.axes[0] * tap_step) {
        const glm::ivec2 nearest(glm::clamp(at, vec2(0), last));
        const Rgba8 colour = picture(nearest.x, nearest.y);
        sum += glm::ivec3(colour.r, colour.g, colour.b);
      }
    }
    return vec3(sum) * (tap_step * tap_step);
  };

  const int area = grid.side * grid.side;
  std::vector<float> planes(3 * area);
  for (int y = 0; y < grid.side; ++y)
    for (int x = 0; x < grid.side; ++x) {
      const vec3 colour = grid.step_px < 2 ? bilinear_colour(picture, grid.to_picture(vec2(x, y) + 0.5f))
                                           : averaged(vec2(x, y));
      for (int c = 0; c < 3; ++c)
        planes[c * area + y * grid.side + x] = black + colour[c] * ((1 - black) / 255);
    }
  return planes;
}

Result<std::vector<std::vector<float>>> run_network(const Network& network, std::vector<float> planes,
                                                    std::initializer_list<std::size_t> sizes) {
  ORIEL_TRY(std::vector<std::vector<float>> outputs, network(std::move(planes)));
  const auto fits = [](const std::vector<float>& output, std::size_t size) {
    return output.size() == size && std::ranges::all_of(output, [](float v) { return std::isfinite(v); });
  };
  if (!std::ranges::equal(outputs, sizes, fits))
    return fail(Errc::bad_file, "a face model is not the one that Oriel was built with; build Oriel again");
  return outputs;
}

/// There are 16x16 cells with two anchors each, and then 8x8 with six.
vec2 anchor_at(int index) {
  const bool fine = index < 512;
  const int cells = fine ? 16 : 8;
  const int cell = fine ? index / 2 : (index - 512) / 6;
  const int row = cell / cells;
  return (vec2(cell % cells, row) + 0.5f) * (detector_side / static_cast<float>(cells));
}

/// The model lists the lower lid and then the upper, each from the outer corner; and the iris's centre, then
/// four points round it.
FaceEye eye_from(const std::vector<float>& outline, const std::vector<float>& iris, const InputGrid& grid) {
  const auto on_iris = [&](int i) { return grid.to_picture(&iris[2 * i]); };
  FaceEye eye{.iris_px = on_iris(0),
              .iris_radii_px = {glm::distance(on_iris(1), on_iris(3)) / 2,
                                glm::distance(on_iris(2), on_iris(4)) / 2}};
  for (int i = 0; i < 16; ++i) eye.lids_px[i] = grid.to_picture(&outline[2 * (i <= 8 ? i : 24 - i)]);
  return eye;
}

Square square_round(const Face& face) {
  const float angle = angle_of(face.left.lids_px[0] - face.right.lids_px[0]);
  const glm::mat2 axes = turned_by(angle);
  vec2 least(std::numeric_limits<float>::max());
  vec2 most = -least;
  for (const vec3 point : face.mesh_px) {
    least = glm::min(least, vec2(point) * axes);
    most = glm::max(most, vec2(point) * axes);
  }
  return {.centre_px = axes * ((least + most) / 2.f),
          .side_px = square_per_face * std::max(most.x - least.x, most.y - least.y),
          .angle = angle};
}

struct Detection {
  Square square;
  vec2 eyes_px;
  float logit;
};

/// The surest first.
Result<std::vector<Detection>> detections_in(const FaceNetworks& networks, ImageView<const Rgba8> picture,
                                             const Square& area) {
  constexpr int anchors = 896;
  constexpr int values_per_box = 16;  // Centre, size, the right eye, the left eye, and four more points.
  constexpr float least_logit = 0.4f;
  const InputGrid grid(area, detector_side);
  ORIEL_TRY(const auto outputs, run_network(networks.detector, sampled_planes(picture, grid, -1),
                                            {anchors * values_per_box, anchors}));
  const std::vector<float>& logits = outputs[1];
  std::vector<int> likely;
  for (int i = 0; i < anchors; ++i)
    if (logits[i] > least_logit) likely.push_back(i);
  std::ranges::sort(likely, std::greater(), [&](int i) { return logits[i]; });

  std::vector<Detection> found;
  for (const int i : likely) {
    const float* box = &outputs[0][i * values_per_box];
    const auto point = [&](int first) {
      return grid.to_picture(anchor_at(i) + vec2(box[first], box[first + 1]));
    };
    const Square square{.centre_px = point(0),
                        .side_px = square_per_face * box[2] * grid.step_px,
                        .angle = angle_of(point(6) - point(4))};
    if (std::ranges::none_of(found, [&](const Detection& kept) { return same_face(kept.square, square); }))
      found.push_back({.square = square, .eyes_px = (point(4) + point(6)) / 2.f, .logit = logits[i]});
  }
  return found;
}

/// From tiles at each of these zooms. One face may be seen in several.
Result<std::vector<Detection>> detections_all_over(const FaceNetworks& networks,
                                                   ImageView<const Rgba8> picture,
                                                   std::initializer_list<int> zooms) {
  std::vector<Square> tiles;
  for (const int zoom : zooms)
    std::ranges::copy(search_areas(picture.size(), zoom), std::back_inserter(tiles));
  // A tile that must be enlarged this much shows the detector nothing that a coarser one did not.
  std::erase_if(tiles, [](const Square& tile) { return tile.side_px < detector_side / 2.f; });
  std::vector<Result<std::vector<Detection>>> in_tiles(tiles.size());
  parallel_for(static_cast<int>(tiles.size()),
               [&](int i) { in_tiles[i] = detections_in(networks, picture, tiles[i]); });
  std::vector<Detection> all;
  for (Result<std::vector<Detection>>& in_tile : in_tiles) {
    ORIEL_TRY(const std::vector<Detection> some, std::move(in_tile));
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

/// Clear faces score about 3 with the detector, and over 20 with the mesh. Machinery can reach 1.7 with the
/// first, and toys and coins 17 with the second, but not both at once. In profile only the detector is sure.
Result<bool> is_real_face(const FaceNetworks& networks, ImageView<const Rgba8> picture,
                          const Detection& seen) {
  constexpr float sure_logit = 2.2f;
  constexpr float likely_logit = 1.2f;
  constexpr float clear_presence = 20;
  if (seen.logit >= sure_logit) return true;
  ORIEL_TRY(const std::optional<Face> face, fit_new_face(networks, picture, seen.square));
  return face && (seen.logit >= likely_logit || face->presence >= clear_presence);
}

}  // namespace

float FaceEye::lid_gap_px() const {
  return glm::distance(lids_px[3] + lids_px[4] + lids_px[5], lids_px[11] + lids_px[12] + lids_px[13]) / 3;
}

bool same_face(const Square& a, const Square& b) {
  return glm::distance(a.centre_px, b.centre_px) < 0.3f * std::max(a.side_px, b.side_px);
}

Result<std::vector<Square>> detect_faces(const FaceNetworks& networks, ImageView<const Rgba8> picture,
                                         const Square& area) {
  ORIEL_TRY(const std::vector<Detection> detections, detections_in(networks, picture, area));
  std::vector<Square> squares(detections.size());
  std::ranges::transform(detections, squares.begin(), &Detection::square);
  std::ranges::sort(squares, std::greater(), &Square::side_px);
  return squares;
}

std::vector<Square> search_areas(Size picture, int zoom, float angle) {
  const vec2 size(picture.width, picture.height);
  const float side = std::max(size.x, size.y) / static_cast<float>(zoom);
  const vec2 travel = glm::max(size - side, 0.f);
  const glm::ivec2 steps(glm::ceil(travel / (0.6f * side)));
  const vec2 first = (size - travel - 1.f) / 2.f;
  const vec2 step = travel / glm::max(vec2(steps), 1.f);
  std::vector<Square> areas;
  for (int y = 0; y <= steps.y; ++y)
    for (int x = 0; x <= steps.x; ++x)
      areas.push_back({.centre_px = first + step * vec2(x, y), .side_px = side, .angle = angle});
  return areas;
}

Result<std::optional<Face>> fit_face(const FaceNetworks& networks, ImageView<const Rgba8> picture,
                                     const Square& square) {
  constexpr float least_eye_spacing_px = 8;
  const InputGrid grid(square, mesh_side);
  ORIEL_TRY(const auto outputs, run_network(networks.mesh, sampled_planes(picture, grid, 0),
                                            {468 * 3, 71 * 2, 71 * 2, 5 * 2, 5 * 2, 1}));
  if (outputs[5][0] < 0) return std::nullopt;

  Face face{.left = eye_from(outputs[2], outputs[4], grid), .right = eye_from(outputs[1], outputs[3], grid)};
  for (std::size_t i = 0; i < face.mesh_px.size(); ++i)
    face.mesh_px[i] = vec3(grid.to_picture(&outputs[0][3 * i]), outputs[0][3 * i + 2] * grid.step_px);
  face.presence = outputs[5][0];
  face.square = square_round(face);

  // The model goes on guessing at eyes that have left the picture.
  const vec2 between = glm::floor((face.left.iris_px + face.right.iris_px) / 2.f);
  if (!picture.size().contains(static_cast<int>(between.x), static_cast<int>(between.y)) ||
      glm::distance(face.left.middle_px(), face.right.middle_px()) < least_eye_spacing_px)
    return std::nullopt;
  return face;
}

Result<std::optional<Face>> fit_new_face(const FaceNetworks& networks, ImageView<const Rgba8> picture,
                                         const Square& square) {
  ORIEL_TRY(const std::optional<Face> rough, fit_face(networks, picture, square));
  if (!rough) return std::nullopt;
  ORIEL_TRY(const std::optional<Face> face, fit_face(networks, picture, rough->square));
  // Clear faces score over 20, and lettering and fur that fool the detector score around 0.
  constexpr float least_presence = 8;
  return face && face->presence >= least_presence ? face : std::nullopt;
}

Result<std::vector<Face>> find_faces(const FaceNetworks& networks, ImageView<const Rgba8> picture) {
  std::vector<Face> faces;
  const auto is_known = [&](const Square& square) {
    return std::ranges::any_of(faces, [&](const Face& face) { return same_face(face.square, square); });
  };
  for (const int zoom : {1, 2, 4})
    for (const Square& area : search_areas(picture.size(), zoom)) {
      ORIEL_TRY(const std::vector<Square> squares, detect_faces(networks, picture, area));
      for (const Square& square : squares) {
        if (is_known(square)) continue;
        ORIEL_TRY(const std::optional<Face> face, fit_new_face(networks, picture, square));
        if (face && !is_known(face->square)) faces.push_back(*face);
      }
    }
  std::ranges::sort(faces, std::greater(), [](const Face& face) { return face.square.side_px; });
  return faces;
}

Result<std::vector<FacePlace>> locate_faces(const FaceNetworks& networks, ImageView<const Rgba8> picture) {
  ORIEL_TRY(std::vector<Detection> seen, detections_all_over(networks, picture, {1, 2, 4}));
  // Finer tiles cost three times as much as all those, so they wait for a sign of small faces.
  const auto long_side_px = static_cast<float>(std::max(picture.width(), picture.height()));
  const auto is_small = [&](const Detection& face) { return face.square.side_px < long_side_px / 12; };
  if (std::ranges::any_of(seen, is_small)) {
    ORIEL_TRY(const std::vector<Detection> more, detections_all_over(networks, picture, {8}));
    seen.insert(seen.end(), more.begin(), more.end());
  }
  std::ranges::stable_sort(seen, std::greater(), &Detection::logit);

  std::vector<Square> tried;
  std::vector<FacePlace> places;
  for (const Detection& face : seen) {
    if (std::ranges::any_of(tried, std::bind_front(same_face, face.square))) continue;
    tried.push_back(face.square);
    ORIEL_TRY(const bool real, is_real_face(networks, picture, face));
    if (!real) continue;
    // The chin is half the square below the eyes.
    const vec2 chin_px = face.eyes_px + turned_by(face.square.angle) * vec2(0, face.square.side_px / 2);
    const auto place = [&](vec2 pixel) { return (pixel + 0.5f) / extent_of(picture.size()); };
    places.push_back({.eyes = place(face.eyes_px), .chin = place(chin_px)});
  }
  return places;
}

}  // namespace oriel
