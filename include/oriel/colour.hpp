#pragma once

#include <cstdint>
#include <optional>

namespace oriel {

/// What the levels of a pixel mean.
enum class ColourSpace : std::uint8_t {
  srgb,
  p3,       ///< Display P3, which has sRGB's curve.
  rec2020,  ///< The primaries of ITU-R BT.2020, with sRGB's curve.
  pq,       ///< HDR, as ITU-R BT.2100 defines it. SDR's white is at 203 nits.
  hlg,      ///< Likewise, for a display of 1000 nits.
  linear,   ///< The primaries of sRGB with no curve, as a matte has.
};

/// What a picture or a clip holds. As constructed, opaque sRGB of 8 bits.
struct PixelFormat {
  ColourSpace space = ColourSpace::srgb;
  int bits = 8;  ///< 8, 10 or 16. A file takes the nearest that it has.
  bool alpha = false;

  bool operator==(const PixelFormat&) const = default;
};

/// `keep` is the source's gamut, range and bits, as far as the output can hold them.
enum class OutputColour : std::uint8_t { srgb, p3, pq, hlg, keep };

struct ColourOptions {
  OutputColour space = OutputColour::srgb;
  std::optional<int> bits{};  ///< 8, 10 or 16. Default: 8, or for HDR and with `keep` what is needed.
  bool alpha = false;         ///< A photo keeps its transparency, and a model stands before nothing.
};

/// What a render gives beside its colour.
struct Passes {
  bool depth = false;
  bool matte = false;  ///< Of a photo's subject.
};

}  // namespace oriel
