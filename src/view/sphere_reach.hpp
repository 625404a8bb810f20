#pragma once

#include "core/formatted.hpp"
#include "oriel/monitor.hpp"
#include "oriel/result.hpp"

namespace oriel {

/// As `check_slide`, for an eye that is `reach_m` from a panorama's centre. It warns once the eye may be
/// inside the nearest things, which are at the inverse depth `nearest`, and fails when it is far past them.
[[nodiscard]] inline Result<> check_reach(float reach_m, float nearest, const Monitor& monitor) {
  constexpr float most_in_distances = 3;
  if (reach_m * nearest <= 1) return {};
  const std::string message = formatted(
      "the eye is {:.3g} m from the panorama's centre, and the nearest things only {:.3g} m; "
      "--eye, --baseline and keyframes are in metres, as in 0.063, so give less",
      reach_m, 1 / nearest);
  if (reach_m * nearest > most_in_distances) return fail(Errc::bad_option, "{}", message);
  monitor.warn(message);
  return {};
}

}  // namespace oriel
