#pragma once

#include <optional>

#include "track/iris.hpp"

namespace oriel {

/// An eye of a still picture, taken apart once so that its iris can be moved: the white with no iris, the
/// whole iris with no lids, and the catchlight. Places are in the picture's pixels.
class PortraitEye {
 public:
  /// Nothing for an eye that is shut or tiny, or in which no iris stands out from a white.
  [[nodiscard]] static std::optional<PortraitEye> take_apart(ImageView<const Rgba8> picture,
                                                             const FaceEye& eye);
  /// For an eye that was marked by hand, as `Lids::through` takes it.
  [[nodiscard]] static std::optional<PortraitEye> take_apart(ImageView<const Rgba8> picture,
                                                             std::span<const vec2, 4> rim_px);

  [[nodiscard]] static bool is_shut(const FaceEye& eye);

  [[nodiscard]] vec2 iris_px() const { return disc_.centre; }
  /// The unit of its moves: the radius of the iris, or for a pupil that of a person's iris in such an eye.
  [[nodiscard]] float stride_px() const { return stride_px_; }

  /// How far the iris can go before it leaves the opening, in `direction`, whose length is 1.
  [[nodiscard]] float room_px(vec2 direction) const;

  /// What `look` covers.
  [[nodiscard]] Rect area() const { return area_; }

  /// To be laid over `area`. It is clear wherever the picture stays as it was, so all clear with no shift.
  [[nodiscard]] Image<Rgba8> look(vec2 shift_px) const;

  /// The parts that stay where they are.
  struct Socket {
    vec3 white;
    float rebuilt;    ///< How much of the white is new.
    float opening;    ///< How much the lids leave uncovered.
    vec3 catchlight;  ///< Screened over the rest.
  };
  // What `look` is made of, for its twin in the web player.
  [[nodiscard]] const Image<Socket>& socket() const { return socket_; }
  [[nodiscard]] const Image<vec3>& iris() const { return iris_; }
  [[nodiscard]] const IrisDisc& disc() const { return disc_; }

 private:
  PortraitEye(ImageView<const Rgba8> picture, const Lids& lids, const IrisDisc& iris);

  Rect area_;
  IrisDisc disc_;
  vec2 along_;  ///< From corner to corner.
  float stride_px_;
  float room_before_px_;
  float room_after_px_;
  float room_across_px_;
  Image<Socket> socket_;
  Image<vec3> iris_;  ///< Over `area`, with its rim's colour carried on outside it.
};

}  // namespace oriel
