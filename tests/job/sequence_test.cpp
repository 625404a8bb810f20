#include "engine/sequence.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "engine/slideshow.hpp"
#include "render/each_backend.hpp"
#include "render/transition/transition.hpp"

namespace oriel::test {
namespace {

TEST(Cues, ShotsStartAtTheSumOfTheDurationsAndPlayOnUnderTheNext) {
  const std::vector<Cue> cues =
      cue_shots(std::vector<ShotLength>{{4}, {3, false, {.duration_s = 0.5}}, {5, true}, {3}}, 30);
  const auto cue = [](double start_s, double shown_s, double transition_s) {
    return testing::FieldsAre(start_s, shown_s, transition_s, testing::_, testing::_);
  };
  // The third is a whole video, which must end as the dissolve out of it does.
  EXPECT_THAT(cues, testing::ElementsAre(cue(0, 4.5, 0), cue(4, 4, 0.5), cue(7, 5, 1), cue(11, 3, 1)));
}

TEST(Cues, NoMoreThanTwoShotsMeetAndRoundingDoesNotAddUp) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> seconds(0.1, 3);
  for (const bool has_videos : {false, true}) {
    std::vector<ShotLength> shots;
    double sum_s = 0;
    for (int i = 0; i < 500; ++i) {
      shots.push_back({seconds(random), has_videos && random() % 2 == 0, {.duration_s = seconds(random)}});
      sum_s += shots.back().duration_s;
    }
    const std::vector<Cue> cues = cue_shots(shots, 24);
    EXPECT_TRUE(has_videos || std::abs(cues.back().end_s() - sum_s) <= 0.5 / 24);
    for (std::size_t i = 2; i < cues.size(); ++i) {
      EXPECT_LE(cues[i - 2].end_s(), cues[i].start_s + 1e-9);
      EXPECT_NEAR(cues[i - 1].end_s(), cues[i].start_s + cues[i].transition_s, 1e-9);
    }
  }
}

/// Its depth rises from 0 at the left to 1 at the right.
DrawShot plain_shot(Rgba8 colour) {
  return [=](const RenderTarget& target) {
    return draw_on_host(target, [&](HostPixels pixels) {
      for (int x = 0; x < pixels.width(); ++x) {
        pixels.colour(x, 0) = colour;
        if (pixels.has_depth()) pixels.inverse_depth(x, 0) = static_cast<float>(x) / 20;
      }
    });
  };
}

TEST_P(Picture, EachTransitionRunsFromOneShotToTheOther) {
  constexpr Rgba8 leaving{200, 0, 0, 255};
  constexpr Rgba8 arriving{0, 100, 0, 255};
  constexpr Rgba8 through{0, 0, 60, 255};
  const RenderContext context = context_of(GetParam());
  const auto frame_at = [&](TransitionKind kind, float progress) {
    const RenderTarget frame = context.make_target({21, 1});
    or_throw(draw_transition(context, {.kind = kind, .colour = through}, progress, plain_shot(leaving),
                             {.farthest = 0, .nearest = 1}, plain_shot(arriving), frame));
    Image<Rgba8> pixels(frame.size());
    or_throw(copy(frame, pixels));
    return std::vector(pixels.pixels().begin(), pixels.pixels().end());
  };
  using enum TransitionKind;
  for (const TransitionKind kind : {dissolve, dip, depth}) {
    EXPECT_THAT(frame_at(kind, 0), testing::Each(leaving));
    EXPECT_THAT(frame_at(kind, 1), testing::Each(arriving));
  }
  EXPECT_THAT(frame_at(dissolve, 0.5f), testing::Each(Rgba8{100, 50, 0, 255}));
  EXPECT_THAT(frame_at(dip, 0.5f), testing::Each(through));
  EXPECT_THAT(frame_at(dip, 0.25f), testing::Each(Rgba8{100, 0, 30, 255}));
  EXPECT_EQ(frame_at(depth, 0.5f).front(), arriving);
  EXPECT_EQ(frame_at(depth, 0.5f).back(), leaving);
}

TEST_P(Picture, MixingAgreesWithTheReferenceAtAnyPrecisionAndAlpha) {
  constexpr Size size{37, 5};
  const RenderContext host;
  const RenderContext context = context_of(GetParam());
  std::mt19937 random(2);
  for (const Precision precision : {Precision::unorm8, Precision::unorm16}) {
    const TargetFormat format{.precision = precision, .depth = true};
    const auto noise = [&] {
      const RenderTarget made = host.make_target(size, format);
      made.visit_colour([&](auto pixels) {
        for (int i = 0; i < size.area(); ++i) {
          const std::array bits{random(), random()};
          std::memcpy(pixels.row(0) + i, bits.data(), sizeof(pixels(0, 0)));
          made.inverse_depth().row(0)[i] = static_cast<float>(random() % 100) / 80;
        }
      });
      const RenderTarget placed = context.make_target(size, format);
      or_throw(copy(made, placed));
      return std::pair(made, placed);
    };
    const auto [expected, under] = noise();
    const auto [source, over] = noise();
    const MixRamp ramp = mix_by_depth(0.4f, {.farthest = 0.1f, .nearest = 1});
    mix_reference(source, ramp, expected);
    or_throw(mix_into(over, ramp, under));
    const RenderTarget mixed = host.make_target(size, format);
    or_throw(copy(under, mixed));
    mixed.visit_colour([&, wanted = expected]<class Pixel>(ImageView<Pixel> pixels) {
      for (int i = 0; i < size.area(); ++i)
        for (const auto level : {&Pixel::r, &Pixel::g, &Pixel::b, &Pixel::a})
          ASSERT_NEAR(pixels.row(0)[i].*level, wanted.template colour<Pixel>().row(0)[i].*level, 1) << i;
    });
  }
}

Subject person_at(PhotoBox box) {
  return subject_of({{.box = box, .face = box, .eyes = (box.least + box.most) / 2.0f, .inverse_depth = 1}});
}

TEST(Slideshow, TheFrameSuitsThePictures) {
  const auto frame = [](const std::vector<Size>& sizes, std::optional<float> aspect = {}) {
    return frame_for_pictures(sizes, aspect);
  };
  EXPECT_EQ(frame({{4000, 3000}, {800, 600}}), (Size{1920, 1440}));
  EXPECT_EQ(frame({{4000, 3000}, {3000, 4000}}), (Size{1920, 1080}));
  EXPECT_EQ(frame({{2000, 3000}, {3000, 4000}}), (Size{1080, 1920}));
  EXPECT_EQ(frame({{640, 480}, {500, 500}}), (Size{640, 360}));
  EXPECT_EQ(frame({{4000, 3000}}, 1), (Size{1920, 1920}));
}

TEST(Slideshow, APictureIsCroppedOnlyIfLittleAndNobodyIsLost) {
  constexpr Size wide{1920, 1080};
  const Subject small = person_at({{0.4f, 0.05f}, {0.5f, 0.2f}});
  EXPECT_FALSE(is_better_contained({4000, 3000}, small, wide));
  EXPECT_TRUE(is_better_contained({3000, 4000}, small, wide));
  EXPECT_TRUE(is_better_contained({4000, 3000}, person_at({{0.2f, 0.05f}, {0.8f, 0.95f}}), wide));
  const Subject apart = subject_of({small.heads[0], person_at({{0.6f, 0.8f}, {0.7f, 0.95f}}).heads[0]});
  EXPECT_TRUE(is_better_contained({4000, 3000}, apart, wide));
}

TEST(Slideshow, EachMoveSuitsItsPhotoAndDiffersFromTheLast) {
  const SourceInfo photo{.traits = {.depth_map = true, .flat = true}, .size = {1920, 1080}};
  const std::array subjects{Subject(), person_at({{0.4f, 0.3f}, {0.5f, 0.5f}}),
                            person_at({{0.3f, 0}, {0.7f, 1}})};
  const SceneOptions open{.size = photo.size, .duration_s = 5};
  std::mt19937 random(3);
  MoveChooser chooser;
  std::optional<Motion> last;
  std::set<std::pair<Motion, bool>> seen;
  for (int i = 0; i < 100; ++i) {
    const std::size_t kind = random() % subjects.size();
    const SceneOptions chosen = chooser.with_move(open, photo, subjects[kind]);
    EXPECT_NE(chosen.motion, std::exchange(last, chosen.motion));
    // A face that fills the frame leaves no room to go forward.
    EXPECT_TRUE(kind != 2 || last == Motion::orbit || last == Motion::sway);
    seen.emplace(*last, chosen.style.reverse);
  }
  EXPECT_GE(seen.size(), 8U);

  SceneOptions asked = open;
  asked.motion = Motion::circle;
  const SceneOptions kept = chooser.with_move(asked, photo, {});
  EXPECT_EQ(kept.motion, Motion::circle);
  EXPECT_FALSE(kept.style.loop.has_value());
}

}  // namespace
}  // namespace oriel::test
