#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "oriel/scene.hpp"
#include "oriel/video_writer.hpp"

// An output appears whole or not at all, and its extension picks the format.

namespace oriel {

/// Reads a photo's header, and reads or estimates its depth. `prepare` reads as much of the colour as it
/// needs, so the file must stay until then. A panorama is refused: `render_file` takes those.
[[nodiscard]] ORIEL_API Result<Photo> load(const std::filesystem::path& file, const LoadOptions& options = {},
                                           const Monitor& monitor = {});

/// The same with a depth map of your own, which is copied.
[[nodiscard]] ORIEL_API Result<Photo> load(const std::filesystem::path& file, ImageView<const float> depth,
                                           const PhotoOptions& options = {});

/// As `make_photo`, but the photo's faces are looked for, so that moves keep them in the frame.
[[nodiscard]] ORIEL_API Result<Photo> load(ImageView<const Rgba8> colour, ImageView<const float> depth,
                                           const PhotoOptions& options = {});

/// Disparity at the model's own size, for `make_photo`. `model` is as `LoadOptions::depth_model`, and is
/// downloaded on first use.
[[nodiscard]] ORIEL_API Result<Image<float>> estimate_depth(ImageView<const Rgba8> picture,
                                                            const std::optional<std::string>& model = {},
                                                            const Monitor& monitor = {});

/// Writes a .png, .jpg, .webp, .avif, .jxl or .tif without alpha.
[[nodiscard]] ORIEL_API Result<> save(ImageView<const Rgba8> picture, const std::filesystem::path& file);

/// Writes the scene's whole move as a clip, and draws while it encodes. The scene sets the options' `size`
/// and `frame_count`.
[[nodiscard]] ORIEL_API Result<> encode(Scene& scene, const std::filesystem::path& file,
                                        const VideoOptions& options = {}, const Monitor& monitor = {});

}  // namespace oriel
