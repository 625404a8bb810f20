#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "oriel/image.hpp"
#include "oriel/motion.hpp"

namespace oriel {

enum class Stand : std::uint8_t {
  behind_subject,  ///< Just behind the subject, and so before what lies behind that.
  in_front,        ///< Just before all that it covers.
  on_frame,        ///< Outside the scene. It does not move, and nothing hides it.
};

enum class Align : std::uint8_t { left, centre, right };

/// A title or a picture that stands in the scene and faces the camera. It moves with the parallax, is hidden
/// by what is nearer, and takes fog and defocus.
///
/// Its place and size are those in the frame halfway through its time, with the eye at rest.
struct Overlay {
  // Exactly one of these three. The first two need a source that `load` gave.
  std::string text{};  ///< UTF-8, never markup. A line feed starts a new line.
  std::filesystem::path picture{};
  std::shared_ptr<const Image<Rgba8>> pixels{};

  /// Its centre, in shares of the frame from the top left corner. Default: where the subject hides a little
  /// of it, or else the middle.
  std::optional<Vec2> at{};
  /// The font's size or the picture's height, as a share of the frame's height. Default: large, but within
  /// the frame.
  std::optional<float> size{};
  std::optional<Stand> stand{};  ///< Default: behind the subject, unless that would hide much of it.
  /// In place of `stand`: from where the picture was taken, or for a model from the eye at rest.
  std::optional<float> distance_m{};

  std::string font{};  ///< A family and a style, such as "DejaVu Serif Italic". Default: "Sans Bold".
  std::optional<Rgba8>
      colour{};                 ///< Of text; its alpha is ignored. Default: white, or dark on a pale ground.
  Align align = Align::centre;  ///< Of several lines.
  float opacity = 1;

  // A still shows it whatever these say, unless the still is a moment of a clip.
  double start_s = 0;
  std::optional<double> end_s{};  ///< Default: the end of the clip.
  double fade_in_s = 0;           ///< From `start_s`.
  double fade_out_s = 0;          ///< Up to `end_s`.
};

}  // namespace oriel
