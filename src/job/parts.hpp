#pragma once

#include "job/option_values.hpp"
#include "oriel/overlay.hpp"
#include "oriel/repair.hpp"

// How repairs and overlays are spelt. Each has a small table of fields, which the command line, Python and
// project files all go by.

namespace oriel {

/// Its value is tied to a member of one part, which must outlive it.
struct Field {
  std::string name;
  OptionValue value;  ///< Its text is empty while the member is unset, or of no use to this part.
};

[[nodiscard]] std::vector<Field> fields_of(Repair& repair);  ///< Without those of its marks.
[[nodiscard]] std::vector<Field> fields_of(Mark& mark);
[[nodiscard]] std::vector<Field> fields_of(Overlay& overlay);

/// Whether its fields make sense together, and are within the limits.
[[nodiscard]] Result<> check_part(const Repair& repair);
[[nodiscard]] Result<> check_part(const Overlay& overlay);

// On the command line a part is words of the form NAME=VALUE, with double quotes round a value that has
// spaces, and a lone ; between two parts. A repair begins with what it makes, and each shape begins a mark.

[[nodiscard]] OptionValue repairs_value(std::vector<Repair>& repairs);
[[nodiscard]] OptionValue overlays_value(std::vector<Overlay>& overlays);
/// Adds an overlay that is only text. `overlays_value` spells it back.
[[nodiscard]] OptionValue title_value(std::vector<Overlay>& overlays);
[[nodiscard]] OptionValue mask_value(MaskImage& mask);
/// Places in a photo.
[[nodiscard]] OptionValue points_value(std::vector<Vec2>& points);

}  // namespace oriel
