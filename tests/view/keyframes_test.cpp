#include "view/keyframes.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/pictures.hpp"

namespace oriel::test {
namespace {

double keyed_speed(const Keyframes& keys, double from_s, double to_s) {
  return (*keys.value("x", to_s) - *keys.value("x", from_s)) / (to_s - from_s);
}

TEST(Keyframes, ACurveMeetsItsKeysWithNoKinkAndNeverOvershoots) {
  Dice dice(9);
  for (int round = 0; round < 50; ++round) {
    Keyframes keys;
    std::vector<Keyframe>& curve = keys.curves["x"];
    for (int i = 0; i < 6; ++i) curve.push_back({i + double{dice(0, 0.5f)}, dice(-1, 1)});
    for (int i = 0; i < 6; ++i) {
      const double time_s = curve[i].time_s;
      ASSERT_EQ(keys.value("x", time_s), curve[i].value);
      ASSERT_NEAR(keyed_speed(keys, time_s - 1e-3, time_s), keyed_speed(keys, time_s, time_s + 1e-3), 0.05);
      for (int step = 0; i < 5 && step < 10; ++step) {
        const auto at = [&](int tenths) { return std::lerp(time_s, curve[i + 1].time_s, tenths / 10.0); };
        ASSERT_GT(keyed_speed(keys, at(step), at(step + 1)) * (curve[i + 1].value - curve[i].value), 0);
      }
    }
  }
}

TEST(Keyframes, APathThatEndsAsItBeganRepeatsWithoutStopping) {
  const Keyframes keys{.curves = {{"x", {{0, 0}, {1, 1}, {3, -1}, {4, 0}}}}};
  EXPECT_NEAR(keyed_speed(keys, -1e-3, 0), 1, 0.01);
  EXPECT_NEAR(keyed_speed(keys, 0, 1e-3), 1, 0.01);
  EXPECT_EQ(keys.value("x", 5), 1);
}

TEST(Keyframes, ADistanceMovesEvenlyInItsInverseAndOtherValuesAreLeftAlone) {
  const Keyframes keys{.curves = {{"sharp_at", {{0, 2}, {2, INFINITY}}}}};
  EXPECT_EQ(keys.effects_at(1, {.fog = 0.5}), (Effects{.sharp_at_m = 4, .fog = 0.5}));
  EXPECT_EQ(keys.effects_at(7, {}).sharp_at_m, INFINITY);
}

}  // namespace
}  // namespace oriel::test
