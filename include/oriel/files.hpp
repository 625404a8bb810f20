#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "oriel/scene.hpp"
#include "oriel/video_writer.hpp"

// An output appears whole or not at all, and its extension picks the format.

namespace oriel {

/// Opens a photo, a panorama, a video, a 3D model or a built-in scene, and reads or estimates its depth.
/// `prepare` reads as much more as it needs, so the file must stay until then.
[[nodiscard]] ORIEL_API Result<Source> load(const std::filesystem::path& file,
                                            const LoadOptions& options = {}, const Monitor& monitor = {},
                                            const Context& context = {});

/// A photo or a panorama with a depth map of your own, which is copied.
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

/// The options with the keyframes or the recorded trace in `file`, as `--path` reads them.
[[nodiscard]] ORIEL_API Result<SceneOptions> with_path(SceneOptions options,
                                                       const std::filesystem::path& file);

/// Writes a .png, .jpg, .webp, .avif, .jxl, .tif or .exr without alpha.
[[nodiscard]] ORIEL_API Result<> save(ImageView<const Rgba8> picture, const std::filesystem::path& file);
/// The same, tagged and kept as `format` says. Fails if the file cannot hold its colour space or its alpha.
[[nodiscard]] ORIEL_API Result<> save(ImageView<const Rgba16> picture, const std::filesystem::path& file,
                                      const PixelFormat& format = {.bits = 16});

/// Writes the scene's whole move as a clip, and draws while it encodes. The scene sets the options' `size`,
/// `frame_count`, `pixels` and tags. A video keeps its sound unless they name another.
[[nodiscard]] ORIEL_API Result<> encode(Scene& scene, const std::filesystem::path& file,
                                        const VideoOptions& options = {}, const Monitor& monitor = {});

}  // namespace oriel
