#pragma once

#include <cstddef>
#include <cstdint>

/// Input past these is refused before any work is done. docs/inputs.md lists them for users.
namespace oriel::limits {

inline constexpr int input_side_px = 65'500;
inline constexpr std::ptrdiff_t input_area_px = 400'000'000;
inline constexpr int depth_side_px = 8192;  ///< A longer depth map is thinned to this, not refused.
inline constexpr std::int64_t model_file_bytes = 8'000'000'000;
// Of a 3D model. docs/scenes.md lists these.
inline constexpr std::int64_t scene_bytes =
    2'000'000'000;  ///< Of its files together, and again once unpacked.
inline constexpr std::int64_t scene_texels = 600'000'000;
inline constexpr std::int64_t scene_triangles = 20'000'000;  ///< A mesh counts each time that it is shown.
inline constexpr int scene_nodes = 100'000;                  ///< And as many showings of meshes.
inline constexpr int scene_node_depth = 500;
inline constexpr std::int64_t gaussians = 20'000'000;  ///< Or points of a cloud.
inline constexpr std::int64_t gaussian_file_bytes = 6'000'000'000;
inline constexpr std::int64_t video_area_px = 70'000'000;
inline constexpr std::int64_t trace_bytes = 500'000'000;
inline constexpr std::int64_t profile_bytes = 1'000'000;
inline constexpr int parts = 200;  ///< Repairs, the marks of one repair, or overlays.
inline constexpr int repair_points = 10'000;
inline constexpr int title_bytes = 2000;
inline constexpr int window_side_px = 16'384;
inline constexpr int output_side_px = 32'000;
inline constexpr std::ptrdiff_t output_area_px = 210'000'000;

}  // namespace oriel::limits
