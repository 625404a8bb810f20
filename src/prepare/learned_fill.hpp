#pragma once

#include "oriel/result.hpp"
#include "prepare/prepare.hpp"
#include "prepare/sheet.hpp"

namespace oriel {

/// By how many times a sheet is reduced for the model, so that a few windows cover it.
[[nodiscard]] int learned_reduction(Size sheet);

/// Colours the holes with a model, which is shown nothing of the surfaces in front of them.
[[nodiscard]] Result<> fill_with_model(Sheet& sheet, const Mask& holes, const Inpaint& inpaint);

}  // namespace oriel
