#include "prepare/least_cut.hpp"

namespace oriel {

Mask least_cut(const CutCosts& costs) {
  constexpr int steps = 800;
  // Their product may be at most an eighth. Gains are small beside costs, so the labels get the long step.
  constexpr float label_step = 1;
  constexpr float flow_step = 0.125f;
  const Size size = costs.gain.size();
  const std::ptrdiff_t count = size.area();
  const std::ptrdiff_t row = size.width;
  // Each has a spare row at both ends, through which nothing flows.
  std::vector<float> ahead(count + 2 * row);
  std::vector<float> across(count + 2 * row);
  std::vector<float> down(count + 2 * row);
  Image<float> right = costs.right.clone();
  Image<float> below = costs.below.clone();
  for (int y = 0; y < size.height; ++y) right(size.width - 1, y) = 0;
  std::fill_n(below.row(size.height - 1), size.width, 0.0f);
  std::vector<float> labels(count);
  for (std::ptrdiff_t i = 0; i < count; ++i) ahead[row + i] = labels[i] = costs.gain[i] > 0 ? 1 : 0;

  const auto flow = [&](std::vector<float>& flows, const float* most, std::ptrdiff_t next) {
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      const float wanted = flows[row + i] + flow_step * (ahead[row + i + next] - ahead[row + i]);
      flows[row + i] = std::min(std::max(wanted, -most[i]), float{most[i]});
    }
  };
  const float* const gain = costs.gain.row(0);
  for (int step = 0; step < steps; ++step) {
    flow(across, right.row(0), 1);
    flow(down, below.row(0), row);
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      const float push = gain[i] + across[row + i] - across[row + i - 1] + down[row + i] - down[i];
      const float label = std::min(std::max(labels[i] + label_step * push, 0.0f), 1.0f);
      ahead[row + i] = 2 * label - labels[i];
      labels[i] = label;
    }
  }
  Mask taken(size);
  for (std::ptrdiff_t i = 0; i < count; ++i) taken[i] = labels[i] > 0.5f ? 1 : 0;
  return taken;
}

}  // namespace oriel
