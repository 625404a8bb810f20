#include "render/transfer.hpp"

#include <cmath>

namespace oriel {

const Transfer& Transfer::of(ColourSpace space) {
  const auto made = []<ColourSpace Curve>() -> const Transfer& {
    static const Transfer transfer(Curve);
    return transfer;
  };
  switch (space) {
    case ColourSpace::pq:
      return made.operator()<ColourSpace::pq>();
    case ColourSpace::hlg:
      return made.operator()<ColourSpace::hlg>();
    case ColourSpace::linear:
      return made.operator()<ColourSpace::linear>();
    default:
      return made.operator()<ColourSpace::srgb>();
  }
}

Transfer::Transfer(ColourSpace space) : space_(space), level_of_(space) {
  for (int i = 0; i < 256; ++i) lights_[i] = light_of(space, static_cast<float>(i) / 255);
  for (int step = 0; step <= steps; ++step)
    levels_[step] = static_cast<std::uint8_t>(std::lround(255 * level_of_(static_cast<float>(step) / steps)));
}

const std::vector<float>& Transfer::deep_lights() const {
  std::call_once(made_deep_, [this] {
    deep_lights_.resize(1 << 16);
    for (int i = 0; i < 1 << 16; ++i) deep_lights_[i] = light_of(space_, static_cast<float>(i) / 65535);
  });
  return deep_lights_;
}

}  // namespace oriel
