#pragma once

#include "io/image/picture.hpp"
#include "oriel/depth.hpp"
#include "oriel/monitor.hpp"

// Whether an input is a panorama, what it covers, and where its eyes are.

namespace oriel {

/// The picture with `is_equirect`, `part` and `eyes` settled from its tags, its shape and the options.
[[nodiscard]] Result<Picture> placed_on_sphere(Picture picture, const LoadOptions& options,
                                               const Monitor& monitor);

/// A look in the level world, as one in the axes of a picture with that pose.
[[nodiscard]] Look in_picture(const Look& look, const Look& pose);

/// The view that the panorama's tags ask for, or else one ahead, or at the middle of what it covers.
[[nodiscard]] Look first_look(const Picture& panorama);
/// Likewise. The arguments are those of `default_fov_deg`.
[[nodiscard]] float first_fov_deg(vec2 extent, const Picture& panorama, float yaw_deg = 0);

/// Where an eye lies in a picture of `size`: 0 is the left, or the only one.
[[nodiscard]] Rect eye_area(Size size, EyeLayout eyes, int eye);
/// The same in anything of `size` that is laid out as `picture` is.
[[nodiscard]] Rect eye_area(Size size, const Picture& picture, int eye);

/// The same picture with one eye as its region.
[[nodiscard]] Picture eye_of(Picture picture, int eye);
/// The left eye of a flat pair, and all of anything else.
[[nodiscard]] Picture shown_part(const Picture& picture);

/// The size of one eye's picture at about `px_per_rad`, and never larger than it is.
[[nodiscard]] Size sphere_size(const Picture& eye, float px_per_rad);

}  // namespace oriel
