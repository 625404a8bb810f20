#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "oriel/image.hpp"
#include "oriel/motion.hpp"

// Corrections to a photo's depth. Places are shares of the upright photo, from (0, 0) at its top left corner
// to (1, 1), so they hold at any size. The photo and its depth map are never changed.

namespace oriel {

/// How much of each pixel belongs to something, from 0 to 255. It has the photo's shape, at any size.
struct MaskImage {
  std::filesystem::path file{};  ///< A picture's alpha if it is cut out, and else its brightness.
  std::shared_ptr<const Image<std::uint8_t>> pixels{};  ///< In place of the file.

  [[nodiscard]] bool empty() const { return file.empty() && pixels == nullptr; }
};

enum class MarkShape : std::uint8_t {
  stroke,   ///< A round brush that is drawn through the points. One point is a dab.
  box,      ///< Between two opposite corners.
  ellipse,  ///< Within such a box.
  polygon,  ///< Of three corners or more.
  mask,     ///< Where `Mark::mask` is more than half full.
};

/// One piece of a region.
struct Mark {
  MarkShape shape = MarkShape::stroke;
  std::vector<Vec2> points{};
  float radius = 0.02f;  ///< Of a stroke's brush, as a share of the photo's long side.
  MaskImage mask{};
  bool erases = false;  ///< It takes away from the marks before it.
};

enum class RepairKind : std::uint8_t {
  rigid,    ///< One plane, the closest to the depth that it has. What is straight in it stays straight.
  sky,      ///< As far as the farthest thing in the photo.
  nearer,   ///< By `Repair::by`, in the shape that it has.
  farther,  ///< Likewise.
  level,    ///< All at the depth of `Repair::point`.
  smooth,   ///< Without bumps and tears.
  pinned,   ///< Lifted out of the scene and fixed to the frame, as a caption or a logo should be.
};

/// Repairs are made in order, so each sees what those before it have done.
struct Repair {
  RepairKind make = RepairKind::rigid;
  std::vector<Mark> marks{};
  /// Whether the region's border moves to the photo's edges close by. Default: unless it is only masks.
  std::optional<bool> snap{};
  std::optional<float> by{};    ///< A share of the photo's range of depth, up to 1. Default: 0.2.
  std::optional<Vec2> point{};  ///< Required for `level`.
};

}  // namespace oriel
