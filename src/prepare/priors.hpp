#pragma once

#include "prepare/matte.hpp"

namespace oriel {

/// What is expected of a band's texels before their colours are seen.
struct Expectations {
  Image<Prior> priors;
  Image<float> pure;  ///< As `clear_of_outlines` gives it.
};

[[nodiscard]] Expectations expectations_of(const Sheet& sheet, const Band& band, const MatteHints& hints,
                                           const BandWidths& widths);

}  // namespace oriel
