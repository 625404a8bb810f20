#include "view/subject.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "support/pictures.hpp"
#include "view/window_photo.hpp"

namespace oriel::test {
namespace {

constexpr float backdrop_depth = 0.1f;
constexpr float head_depth = 0.6f;

/// An oval head on a body that is nearer than it is. Lengths are in pixels.
struct Sitter {
  vec2 eyes;
  float face = 0;      ///< From the eyes to the chin.
  float crown = 1.0f;  ///< From the eyes to the top of the hair, in faces.

  [[nodiscard]] vec2 least() const { return eyes - face * vec2(0.75f, crown); }
  [[nodiscard]] vec2 most() const { return eyes + face * vec2(0.75f, 1); }
};

struct Sitting {
  Sitting(Size size, const std::vector<Sitter>& sitters)
      : lens{.size = size, .lens = centred_lens(size, 1000)}, depth(generated(size, [&](int x, int y) {
          float nearest = backdrop_depth;
          for (const Sitter& sitter : sitters) {
            const vec2 off =
                (2.0f * vec2(x, y) - sitter.least() - sitter.most()) / (sitter.most() - sitter.least());
            if (glm::length(off) < 1) nearest = std::max(nearest, head_depth);
            if (vec2(x, y).y > sitter.most().y && std::abs(vec2(x, y).x - sitter.eyes.x) < 1.6f * sitter.face)
              nearest = 0.8f;
          }
          return nearest;
        })) {
    std::vector<FacePlace> faces;
    faces.reserve(sitters.size());
    for (const Sitter& sitter : sitters)
      faces.push_back({.eyes = sitter.eyes / extent_of(size),
                       .chin = (sitter.eyes + vec2(0, sitter.face)) / extent_of(size)});
    subject = find_subject(depth, Image<Rgba8>(size, {}), faces);
  }

  [[nodiscard]] Shot shot(ShotOptions options, Motion motion) const {
    options.motion = {.motion = motion};
    options.subject = subject;
    return plan_shot(lens, depth, options).value();
  }

  [[nodiscard]] vec2 seen(const View& view, vec2 photo_px) const {
    return project(rays_of(view, lens.lens), photo_px, head_depth).value();
  }

  [[nodiscard]] bool shows(const View& view, Size frame, const Sitter& sitter) const {
    return glm::all(glm::greaterThanEqual(seen(view, sitter.least()), vec2(0))) &&
           glm::all(glm::lessThan(seen(view, sitter.most()), extent_of(frame)));
  }

  [[nodiscard]] bool always_shows(const Shot& whole, const Sitter& sitter) const {
    return std::ranges::all_of(sample_views(whole),
                               [&](const View& view) { return shows(view, whole.frame, sitter); });
  }

  PhotoCamera lens;
  Image<float> depth;
  Subject subject;
};

constexpr Size wide_frame{.width = 640, .height = 360};
constexpr Size tall_frame{.width = 360, .height = 640};
constexpr Size square_frame{.width = 400, .height = 400};

TEST(Subject, AHeadStaysInEveryFrameOfEveryPreset) {
  for (const Sitter& sitter : {Sitter{.eyes = {200, 70}, .face = 60},                // Under the top border
                               Sitter{.eyes = {60, 250}, .face = 50},                // At the side
                               Sitter{.eyes = {230, 200}, .face = 95},               // Close up
                               Sitter{.eyes = {200, 160}, .face = 50, .crown = 2}})  // In a tall hat
  {
    const Sitting sitting({400, 600}, {sitter});
    for (const auto& [name, motion] : motion_names())
      for (const Size frame : {wide_frame, tall_frame, square_frame})
        EXPECT_TRUE(sitting.always_shows(sitting.shot({.frame = frame}, motion), sitter))
            << name << " in " << frame.width << "x" << frame.height << ", eyes at y = " << sitter.eyes.y;
  }
}

TEST(Subject, TheEyesAreInFocusAndAMoveForwardHeadsForThem) {
  const Sitter sitter{.eyes = {150, 220}, .face = 40};
  const Sitting sitting({400, 600}, {sitter});
  const Shot shot = sitting.shot({.frame = wide_frame}, Motion::push_in);
  EXPECT_EQ(shot.rest.inverse_focus, head_depth);
  EXPECT_NEAR(sitting.seen(shot.view(0), sitter.eyes).y, 360 / 3.0, 3);
  EXPECT_LE(glm::distance(sitting.seen(shot.view(0), sitter.eyes), sitting.seen(shot.view(1), sitter.eyes)),
            0.5f);
  EXPECT_GT(shot.view(1).lens.focal_px.x, 1.15f * shot.view(0).lens.focal_px.x);
}

TEST(Subject, AGroupStaysWholeWhereItFitsAndElseItsLargerPartDoes) {
  const std::vector<Sitter> group{
      {.eyes = {70, 150}, .face = 32}, {.eyes = {430, 170}, .face = 30}, {.eyes = {520, 140}, .face = 30}};
  const Sitting sitting({600, 400}, group);
  for (const auto& [name, motion] : motion_names()) {
    const Shot wide = sitting.shot({.frame = wide_frame}, motion);
    for (const Sitter& sitter : group) EXPECT_TRUE(sitting.always_shows(wide, sitter)) << name;
    const Shot tall = sitting.shot({.frame = tall_frame}, motion);
    EXPECT_TRUE(sitting.always_shows(tall, group[1]) && sitting.always_shows(tall, group[2])) << name;
  }
}

TEST(Subject, APasserByIsNoPartOfIt) {
  const Sitting sitting({600, 400}, {{.eyes = {300, 150}, .face = 60}, {.eyes = {570, 100}, .face = 12}});
  ASSERT_EQ(sitting.subject.heads.size(), 1);
  EXPECT_NEAR(sitting.subject.point.x, 0.5, 1e-4);
}

TEST(Subject, NumbersThatWereGivenOverruleIt) {
  const Sitting sitting({400, 600}, {{.eyes = {200, 70}, .face = 60}});
  const vec2 middle_px = centred_lens(wide_frame, 1).centre_px;
  EXPECT_EQ(sitting.shot({.frame = wide_frame, .keeps_subject = false}, Motion::sway).rest.lens.centre_px,
            middle_px);
  EXPECT_EQ(sitting.shot({.frame = wide_frame, .crop_at = vec2(0.5f)}, Motion::sway).rest.lens.centre_px,
            middle_px);
  EXPECT_EQ(
      sitting.shot({.frame = wide_frame, .focus_at = vec2(0.1f, 0.5f)}, Motion::sway).rest.inverse_focus,
      backdrop_depth);

  const Sitting close({400, 600}, {{.eyes = {230, 200}, .face = 95}});
  EXPECT_LT(amplitude_of(*close.shot({.frame = wide_frame}, Motion::push_in).motion).z, 1.5f);
  const MotionOptions asked{.motion = Motion::push_in, .style = {.amplitude = Vec3{0, 0, 1.5f}}};
  const Shot shot =
      plan_shot(close.lens, close.depth, {.frame = wide_frame, .motion = asked, .subject = close.subject})
          .value();
  EXPECT_EQ(amplitude_of(*shot.motion).z, 1.5f);
}

TEST(Subject, BlankSkyIsCroppedBeforeTheSceneIs) {
  // A cliff from top to bottom on the left, and a lake under an empty sky.
  constexpr Size size{.width = 400, .height = 400};
  const Image<float> depth = generated(size, [](int x, int) { return x < 130 ? 1.0f : 0.1f; });
  Dice dice(1);
  const Image<Rgba8> picture = generated(size, [&](int x, int y) {
    const auto level =
        static_cast<std::uint8_t>(x < 130 || y > 250 ? dice(60, 120) : 200.0f + static_cast<float>(y) / 10);
    return Rgba8{.r = level, .g = level, .b = level, .a = 255};
  });
  const PhotoCamera lens{.size = size, .lens = centred_lens(size, 400)};
  const Shot shot = plan_shot(lens, depth,
                              {.frame = wide_frame,
                               .motion = {{.motion = Motion::ken_burns}},
                               .subject = find_subject(depth, picture)})
                        .value();
  for (const View& view : sample_views(shot))
    EXPECT_LT(project(rays_of(view, lens.lens), {300, 250}, 0.1f).value().y, 0.5f * 360);
}

TEST(Subject, OfTwoFiguresItIsTheOneWithDetail) {
  constexpr Size size{.width = 400, .height = 200};
  const Image<float> depth = generated(
      size, [](int x, int y) { return y > 50 && std::abs(std::abs(x - 200) - 80) < 30 ? 1.0f : 0.1f; });
  for (const bool left : {true, false}) {
    Dice dice(1);
    const Image<Rgba8> picture = generated(size, [&](int x, int y) {
      const auto level =
          static_cast<std::uint8_t>(depth(x, y) == 1 && (x < 200) == left ? dice(60, 120) : 90);
      return Rgba8{.r = level, .g = level, .b = level, .a = 255};
    });
    EXPECT_NEAR(find_subject(depth, picture).point.x, left ? 0.3 : 0.7, 0.03);
  }
}

TEST(Subject, GlassOfAnyShapeShowsTheHeadAndOnlyWhatWasPrepared) {
  const Sitter sitter{.eyes = {120, 70}, .face = 60};
  const Sitting sitting({400, 600}, {sitter});
  PhotoInWindow placed{.photo = sitting.lens,
                       .relief = {.nearest = 0.8f},
                       .usual_span = 0.8f,
                       .focus = head_depth,
                       .subject = sitting.subject};
  placed.zoom = zoom_for_budget(placed, sitting.depth).value();
  const Coverage coverage = coverage_for_budget(placed, wide_frame).value();
  const Rect prepared{.x = -coverage.margins.left,
                      .y = -coverage.margins.top,
                      .width = coverage.margins.left + coverage.crop.width + coverage.margins.right,
                      .height = coverage.margins.top + coverage.crop.height + coverage.margins.bottom};
  for (const Size frame : {wide_frame, tall_frame, square_frame})
    for (const vec3 eye_m : {vec3(0, 0, 0.55f), vec3(2, 0, 0.4f), vec3(0, -2, 0.9f), vec3(0, 2, 0.3f)}) {
      WindowView window{.screen_m = extent_of(frame) / 1200.0f, .eye_m = eye_m};
      window.eye_m = eased_eye(placed, window);
      const View view = view_through(placed, window, frame).value();
      EXPECT_TRUE(sitting.shows(view, frame, sitter));
      for (const float relief : {0.0f, 0.8f}) {
        const glm::ivec2 texel(glm::round(rays_of(view, coverage.lens).through(vec2(0)).at(relief)));
        EXPECT_TRUE(prepared.contains(texel.x, texel.y));
      }
    }
}

TEST(Subject, AWindowsSavedSettingsHoldItsCrop) {
  const Sitting sitting({400, 600}, {{.eyes = {120, 70}, .face = 60}});
  const PhotoInWindow live{.photo = sitting.lens, .zoom = 1.1f, .subject = sitting.subject};
  const vec2 screen_m(0.64f, 0.36f);
  const PhotoInWindow saved{
      .photo = sitting.lens, .zoom = 1.1f, .crop_at = settings_of(live, screen_m).crop_at};
  EXPECT_LT(shown_centre(live, screen_m).y, 0.25f);
  EXPECT_EQ(shown_centre(saved, screen_m), shown_centre(live, screen_m));
}

TEST(Subject, APhotoThatHasSlidStillStandsInOnePlaceInTheRoom) {
  const Sitting sitting({400, 600}, {{.eyes = {120, 70}, .face = 60}});
  const PhotoInWindow placed{.photo = sitting.lens,
                             .relief = {.nearest = 0.8f},
                             .usual_span = 0.8f,
                             .focus = head_depth,
                             .subject = sitting.subject};
  const WindowView window{.screen_m = {0.64f, 0.36f}, .eye_m = {0.1f, -0.05f, 0.35f}};
  const vec2 photo_px(250, 90);
  const vec2 drawn =
      project(rays_of(view_through(placed, window, wide_frame).value(), sitting.lens.lens), photo_px, 0.1f)
          .value();
  const vec3 standing =
      frame_point(window_camera(window), place_in_room(placed, window.screen_m, photo_px, 0.1f), wide_frame)
          .value();
  EXPECT_LE(glm::distance(drawn + 0.5f, vec2(standing)), 0.01f);
}

}  // namespace
}  // namespace oriel::test
