#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/path.hpp"
#include "io/image/orientation.hpp"
#include "oriel/image.hpp"
#include "oriel/result.hpp"
#include "view/sphere.hpp"

namespace oriel {

enum class PictureFormat : std::uint8_t { jpeg, png, heif, webp, jxl, tiff, gif, exr, raw };

/// What a picture's header says. The pixels stay in the file.
struct Picture {
  Path file;
  std::shared_ptr<const std::string> bytes;  ///< Set for a picture that was found inside `file`.
  std::optional<int> page{};  ///< Which of the pictures of a HEIF file, if not the primary one.
  PictureFormat format = PictureFormat::jpeg;
  Orientation orientation;
  Size whole;   ///< Upright.
  Rect region;  ///< The part of `whole` that is read: less where depth is packed beside it.
  std::optional<float> focal_35mm_mm;  ///< The focal length that frames the same on 36x24 mm film.
  bool is_equirect = false;            ///< Its metadata places it on a sphere.
  std::optional<SpherePart> part;      ///< What each eye covers of it, if that is known.
  EyeLayout eyes = EyeLayout::mono;
  bool right_eye_first = false;
  bool is_cylinder = false;  ///< Its rows are stored evenly in height. They are read evenly in latitude.
  Look pose{};               ///< Where the sphere's centre looks, in a level world.
  std::optional<Look> first_look{};
  std::optional<float> first_fov_deg{};  ///< Horizontal.
  std::optional<Size> with_bars{};       ///< The region's size before black bars were taken off it.
};

/// Tells the format by the content, not the name, and refuses a size past the limits.
[[nodiscard]] Result<Picture> open_picture(const Path& file);

/// Opens a picture that was stored inside `file`.
[[nodiscard]] Result<Picture> open_picture(const Path& file, std::string bytes);

/// The same for one inside a JPEG photo, which is stored the way that the photo is, whatever its own tags
/// say.
[[nodiscard]] Result<Picture> open_inner_picture(const Picture& photo, std::string bytes);

/// The part `crop` of the upright region after it is filtered to `scaled`, as opaque sRGB.
/// Formats that are stored row by row are streamed, so only the result is held.
[[nodiscard]] Result<Image<Rgba8>> read_colour(const Picture& picture, Size scaled, Rect crop);

/// The whole picture as it is stored, with its alpha. As 3D formats require, no colour profile or orientation
/// is applied.
[[nodiscard]] Result<Image<Rgba8>> read_texture(const Picture& picture);

/// Whether two sizes have the same ratio of width to height, within a tenth.
[[nodiscard]] inline bool same_shape(Size a, Size b) {
  const double ratio = static_cast<double>(a.width) * b.height / a.height / b.width;
  return std::max(ratio, 1 / ratio) < 1.1;
}

/// For a report: the formats that the installed libraries decode.
[[nodiscard]] std::string describe_decoders();

}  // namespace oriel
