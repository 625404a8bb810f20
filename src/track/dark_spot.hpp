#pragma once

#include "track/iris.hpp"

namespace oriel {

/// The ellipse round the dark patch nearest the middle of an eye, with its soft rim: a pupil of any shape, or
/// an iris that is as dark as its pupil. Nothing if no part is much darker than the rest.
[[nodiscard]] std::optional<IrisDisc> dark_spot(ImageView<const Rgba8> picture, const Lids& lids);

}  // namespace oriel
