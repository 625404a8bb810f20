#include "track/face_lock.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace oriel {

Result<std::optional<Face>> FaceLock::next(ImageView<const Rgba8> picture, double time_s,
                                           float upright_angle) {
  if (viewer_ && !held_ && time_s - viewer_->time_s > patience_s) {
    viewer_.reset();
    bystanders_.clear();
    bystanders_noted_s_.reset();
  }
  std::optional<Face> face;
  if (held_) {
    ORIEL_TRY(face, fit_face(networks_, picture, viewer_->square));
    // After a leap the face was far from the middle of the square, where the fit is poor.
    if (face &&
        glm::distance(face->square.centre_px, viewer_->square.centre_px) > 0.1f * face->square.side_px) {
      ORIEL_TRY(face, fit_face(networks_, picture, face->square));
    }
  }
  if (!face) {
    ORIEL_TRY(face, search(picture, upright_angle));
  }
  held_ = face.has_value();
  if (held_) {
    viewer_ = {.square = face->square, .time_s = time_s};
    ORIEL_CHECK(note_bystanders(picture, time_s, upright_angle));
  }
  return face;
}

/// The whole picture, and for distant faces a different part of it each time.
Result<std::vector<Square>> FaceLock::look_round(ImageView<const Rgba8> picture, float upright_angle) {
  ORIEL_TRY(std::vector<Square> squares,
            detect_faces(networks_, picture, search_areas(picture.size(), 1, upright_angle).front()));
  if (!squares.empty()) return squares;
  const std::vector<Square> parts = search_areas(picture.size(), 3, upright_angle);
  return detect_faces(networks_, picture, parts[looks_++ % parts.size()]);
}

Result<std::optional<Face>> FaceLock::search(ImageView<const Rgba8> picture, float upright_angle) {
  ORIEL_TRY(std::vector<Square> squares, look_round(picture, upright_angle));
  if (viewer_) {
    const auto from_viewer = [&](const Square& square) {
      return glm::distance(square.centre_px, viewer_->square.centre_px);
    };
    std::erase_if(squares, [&](const Square& square) {
      return std::ranges::any_of(bystanders_, [&](const Seen& other) {
        return glm::distance(square.centre_px, other.square.centre_px) < from_viewer(square);
      });
    });
    std::ranges::sort(squares, {}, from_viewer);
  }
  // Two tries bound a picture's cost, and still get past something on the wall that looks like a face.
  for (std::size_t i = 0; i < std::min<std::size_t>(squares.size(), 2); ++i) {
    ORIEL_TRY(std::optional<Face> face, fit_new_face(networks_, picture, squares[i]));
    if (face) return face;
  }
  return std::nullopt;
}

Result<> FaceLock::note_bystanders(ImageView<const Rgba8> picture, double time_s, float upright_angle) {
  constexpr double interval_s = 0.5;
  if (bystanders_noted_s_ && time_s - *bystanders_noted_s_ < interval_s) return {};
  bystanders_noted_s_ = time_s;
  ORIEL_TRY(const std::vector<Square> squares,
            detect_faces(networks_, picture, search_areas(picture.size(), 1, upright_angle).front()));
  // They are remembered for a while, because the detector misses a face that turns away.
  std::erase_if(bystanders_, [&](const Seen& other) { return time_s - other.time_s > patience_s; });
  for (const Square& square : squares)
    if (!same_face(square, viewer_->square)) bystanders_.push_back({.square = square, .time_s = time_s});
  return {};
}

}  // namespace oriel
