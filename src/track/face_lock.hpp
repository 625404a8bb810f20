#pragma once

#include <optional>
#include <vector>

#include "track/face.hpp"

namespace oriel {

/// Stays with one face from picture to picture: the largest at first, and the same one for as long as it can.
class FaceLock {
 public:
  explicit FaceLock(FaceNetworks networks) : networks_(std::move(networks)) {}

  /// Times must rise. `upright_angle` is that of an upright face's square.
  [[nodiscard]] Result<std::optional<Face>> next(ImageView<const Rgba8> picture, double time_s,
                                                 float upright_angle = 0);

  /// How long a viewer may be hidden before whoever is found counts as someone else.
  static constexpr double patience_s = 2;

 private:
  [[nodiscard]] Result<std::vector<Square>> look_round(ImageView<const Rgba8> picture, float upright_angle);
  [[nodiscard]] Result<std::optional<Face>> search(ImageView<const Rgba8> picture, float upright_angle);
  [[nodiscard]] Result<> note_bystanders(ImageView<const Rgba8> picture, double time_s, float upright_angle);

  struct Seen {
    Square square;
    double time_s;
  };

  FaceNetworks networks_;
  std::optional<Seen> viewer_;
  bool held_ = false;  ///< The last picture showed the viewer.
  std::vector<Seen> bystanders_;
  std::optional<double> bystanders_noted_s_;
  std::size_t looks_ = 0;
};

}  // namespace oriel
