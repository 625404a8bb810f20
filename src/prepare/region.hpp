#pragma once

#include <span>

#include "oriel/repair.hpp"
#include "prepare/sheet.hpp"
#include "view/subject.hpp"

// From a user's rough marks to the texels that they mean.

namespace oriel {

/// Where a grid of texels lies on the photo that marks are drawn on.
struct MarkedArea {
  Size photo;
  PhotoBox covered{.most = vec2(1)};  ///< Less than all where black bars were taken off.

  /// The share of the photo at a texel's centre, and the position on the grid of a share.
  [[nodiscard]] vec2 share_at(Size grid, Point texel) const {
    return covered.least + (vec2(texel) + 0.5f) / extent_of(grid) * covered.size();
  }
  [[nodiscard]] vec2 position_of(Size grid, vec2 share) const {
    return (share - covered.least) / covered.size() * extent_of(grid) - 0.5f;
  }
};

/// The marks as they were drawn. Their masks must have pixels.
[[nodiscard]] Mask painted_region(std::span<const Mark> marks, const MarkedArea& area, Size grid);

/// The part of a mask of the whole photo that the grid covers, at the grid's size.
[[nodiscard]] Image<std::uint8_t> mask_on_grid(const Image<std::uint8_t>& mask, const MarkedArea& area,
                                               Size grid);

/// How far inside the region each texel is, and below zero how far outside, up to `reach_px`.
[[nodiscard]] Image<float> depth_inside(const Mask& region, float reach_px);

/// Whether no neighbour lies farther from the region's border on the same side.
[[nodiscard]] bool is_on_spine(const Image<float>& inside_px, Point p);

/// Moves the region's border to the photo's edges close by, and leaves it where there are none. The inside
/// and the outside each spread at a cost that grows with every change of colour, and with colours that are
/// more usual on the other side; whichever comes first keeps a texel (Bai and Sapiro 2007).
///
/// The region is taken for a thing, which has edges within it and keeps its trimmings and its narrow gaps.
[[nodiscard]] Mask snapped_region(const Mask& painted, ImageView<const Rgba8> colour);

[[nodiscard]] Mask complement_of(Mask region);

/// The texels of a region whose colours are rare round it, such as the letters within a box.
[[nodiscard]] Mask distinct_within(const Mask& painted, ImageView<const Rgba8> colour);

[[nodiscard]] bool snaps_to_edges(const Repair& repair);

}  // namespace oriel
