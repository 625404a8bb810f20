// The web player has twins of these functions, and its tests read the same file.

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "scene/gaze/solver.hpp"
#include "view/window_photo.hpp"

namespace oriel::test {
namespace {

using Json = nlohmann::json;

Json cases_of(const char* name) {
  const Json cases = Json::parse(std::ifstream(VECTORS)).at(name);
  EXPECT_FALSE(cases.empty());
  return cases;
}

vec2 pair_of(const Json& list) { return {list.at(0).get<float>(), list.at(1).get<float>()}; }
vec3 triple_of(const Json& list) { return {pair_of(list), list.at(2).get<float>()}; }
gaze::Reach reach_of(const Json& list) { return {.side = list.at(0), .up = list.at(1), .down = list.at(2)}; }

template <int Length>
void expect_answer(const Json& each, glm::vec<Length, float> found) {
  for (int i = 0; i < Length; ++i) EXPECT_NEAR(found[i], each.at("answer").at(i).get<float>(), 1e-4) << each;
}

TEST(WebVectors, PointsShowThroughTheGlass) {
  for (const Json& each : cases_of("projection")) {
    const Camera camera =
        window_camera({.screen_m = pair_of(each["glass"]), .eye_m = triple_of(each["eye"])});
    expect_answer(each, vec2(frame_point(camera, triple_of(each["point"]), {1, 1}).value_or(vec3(-9))));
  }
}

TEST(WebVectors, EyesEaseToAStop) {
  for (const Json& each : cases_of("easedEye")) {
    const vec2 glass_m = pair_of(each["glass"]);
    const PhotoInWindow placed{.usual_span = 1,
                               .viewing_distance_m = each["restM"],
                               .gain_m = each["widthsPerM"].get<float>() * glass_m.x};
    expect_answer(each, eased_eye(placed, {.screen_m = glass_m, .eye_m = triple_of(each["eye"])}));
  }
}

TEST(WebVectors, RotatingEyesPoint) {
  for (const Json& each : cases_of("eyeDirection")) {
    const vec2 angles_deg =
        gaze::held_within(gaze::angles_to(triple_of(each["target"])), reach_of(each["reachDeg"]));
    expect_answer(each, gaze::turn_by(angles_deg) * vec3(0, 0, 1));
  }
}

TEST(WebVectors, PaintedPupilsSlide) {
  for (const Json& each : cases_of("pupilShift"))
    expect_answer(each, gaze::pupil_shift(triple_of(each["target"]), {.head_radius = each["headRadius"],
                                                                      .reach = reach_of(each["reach"])}));
}

}  // namespace
}  // namespace oriel::test
