#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/depth/depth_map.hpp"

namespace oriel {

/// Colours that stand for numbers.
struct ColourScale {
  std::string_view name;
  std::span<const std::uint32_t> stops;  ///< As 0xRRGGBB, evenly spaced.
  bool starts_near = false;              ///< In the programs that show depth with it.
  float metres = 0;                      ///< If it is not 0, the scale is one of distances up to this.

  /// From 0 at the first stop to 1 at the last.
  [[nodiscard]] Rgba8 colour_at(float share) const;
};

/// That of Oriel's own previews, from far to near.
[[nodiscard]] const ColourScale& preview_scale();

/// Whether a colour is further from grey than compression takes one.
[[nodiscard]] bool is_coloured(Rgba8 colour);

/// Whether much of a picture is.
[[nodiscard]] bool is_colourful(ImageView<const Rgba8> picture);

/// Turns a picture in false colour back into its numbers.
class FalseColour {
 public:
  /// Nothing unless nearly all of the picture is in the colours of one known scale.
  [[nodiscard]] static std::optional<FalseColour> recognise(ImageView<const Rgba8> picture);

  [[nodiscard]] const ColourScale& scale() const { return *scale_; }
  /// Disparity from 0 to 1, or metres.
  [[nodiscard]] DepthMap decode(ImageView<const Rgba8> picture) const;

 private:
  explicit FalseColour(const ColourScale& scale);

  const ColourScale* scale_;
  /// For each cell of the RGB cube, the stop that its nearest stretch starts at.
  std::vector<std::uint8_t> segments_;
};

}  // namespace oriel
