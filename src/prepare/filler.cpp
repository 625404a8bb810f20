#include "prepare/filler.hpp"

#include "prepare/learned_fill.hpp"
#include "prepare/smooth_fill.hpp"

namespace oriel {

Filler::Filler(const PrepareOptions& options, const std::function<PatchLibrary()>& make_library)
    : options_(&options) {
  if (options.fill == Fill::patches || options.fill == Fill::learned) library_ = make_library();
}

Result<> Filler::fill(Sheet& sheet, const Mask& holes, int layer) const {
  // The deeper layers are small and seldom seen, and the model takes seconds a window.
  if (options_->fill == Fill::learned && layer <= 1) {
    ORIEL_CHECK(fill_with_model(sheet, holes, options_->inpaint));
    if (learned_reduction(sheet.size()) > 1) add_fine_texture(sheet, holes, library_);
  } else if (!library_.levels.empty()) {
    fill_with_patches(sheet, holes, library_, layer == 0 ? border_tolerance : hidden_tolerance);
  } else {
    fill_smoothly(sheet.colour, sheet.disparity, holes);
    for (const Point p : points_of(holes)) at(sheet.colour, p).a = 255;
  }
  return {};
}

void Filler::mark(Sheet& sheet, const Mask& holes, const Sheet* cover) const {
  if (options_->fill != Fill::holes) return;
  for (const Point p : points_of(holes))
    if (cover == nullptr || at(cover->colour, p).a == 255) at(sheet.colour, p) = hole_colour;
}

}  // namespace oriel
