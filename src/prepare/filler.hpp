#pragma once

#include "oriel/result.hpp"
#include "prepare/patch_fill.hpp"
#include "prepare/prepare.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// Colours the holes of a photo's sheets in the way that the options ask for.
class Filler {
 public:
  /// Nothing is copied from `margin`, or from within `outline_px` of a cliff. `options` must outlive this.
  Filler(const PrepareOptions& options, const Sheet& photo, const Mask& margin, float parallax_px,
         int outline_px);

  /// `layer` is the one that `sheet` will become.
  [[nodiscard]] Result<> fill(Sheet& sheet, const Mask& holes, int layer) const;

  /// For Fill::holes, paints those that `cover`, if any, hides completely.
  void mark(Sheet& sheet, const Mask& holes, const Sheet* cover) const;

 private:
  const PrepareOptions* options_;
  PatchLibrary library_;
};

}  // namespace oriel
