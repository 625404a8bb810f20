#pragma once

#include "oriel/result.hpp"
#include "prepare/patch_fill.hpp"
#include "prepare/prepare.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// Colours the holes of a photo's sheets in the way that the options ask for.
class Filler {
 public:
  /// `options` must outlive this. The library is made only if they need it.
  Filler(const PrepareOptions& options, const std::function<PatchLibrary()>& make_library);

  /// `layer` is the one that `sheet` will become.
  [[nodiscard]] Result<> fill(Sheet& sheet, const Mask& holes, int layer) const;

  /// For Fill::holes, paints those that `cover`, if any, hides completely.
  void mark(Sheet& sheet, const Mask& holes, const Sheet* cover) const;

 private:
  const PrepareOptions* options_;
  PatchLibrary library_;
};

}  // namespace oriel
