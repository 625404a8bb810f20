#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "io/image/picture.hpp"

namespace oriel {

/// The two eyes of a file that keeps them as two pictures.
struct StereoFile {
  std::array<Picture, 2> eyes;  ///< The left first. They have one size.
  std::string_view standard;    ///< For the user.
  std::optional<float> baseline_m;
};

/// Looks for Apple's spatial photo, an MPO, and the right eye in a Google panorama's XMP. Decodes nothing.
/// Fails if the file names a second eye that cannot be used.
[[nodiscard]] Result<std::optional<StereoFile>> find_second_eye(const Picture& photo);

/// Two finished views, of one size, to be written as a stereo photo.
struct StereoPhoto {
  ImageView<const Rgba8> left, right;
  float baseline_m = 0;
  float fov_deg = 0;  ///< Horizontal.
};

/// The bytes of an Apple spatial photo. Fails with Errc::unavailable if libheif cannot encode HEVC.
[[nodiscard]] Result<std::string> encode_spatial_heic(const StereoPhoto& photo);

[[nodiscard]] Result<std::string> encode_mpo(const StereoPhoto& photo);

}  // namespace oriel
