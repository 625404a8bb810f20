#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <iostream>
#include <string>
#include <vector>

#include "core/formatted.hpp"
#include "render/march/march.hpp"
#include "render/splat/splat.hpp"
#include "render/warp/warp.hpp"
#include "support/frames.hpp"
#include "support/scenes.hpp"

namespace oriel::test {
namespace {

struct TestView {
  View view;
  Size size;
};

/// No side is a whole number of vectors or tiles. Several takes see past the scene's border.
std::vector<TestView> varied_views() {
  const auto take = [](Size size, float zoom, vec3 eye_m, Look look, float inverse_focus) {
    return TestView{.view = {.eye_m = eye_m,
                             .look = look,
                             .inverse_focus = inverse_focus,
                             .lens = centred_lens(size, zoom * focal_px)},
                    .size = size};
  };
  return {take({173, 111}, 1, {0.1371f, 0, 0}, {}, 0.31f),
          take({173, 111}, 1, {0, -0.1173f, 0}, {}, 0),
          take({157, 99}, 1.07f, {-0.0913f, 0.0717f, 0}, {}, 0.47f),
          take({149, 113}, 0.93f, {0.0531f, 0.0277f, -0.413f}, {}, 0.23f),
          take({181, 97}, 1.21f, {-0.0419f, -0.0611f, 0.527f}, {}, 0.13f),
          take({163, 107}, 1.13f, {0.1013f, 0.0331f, -0.171f}, {4.3f, -2.9f, 17}, 0.29f),
          take({3, 131}, 1.53f, {-0.1217f, 0.0113f, 0}, {}, 0.37f)};
}

/// Made once: preparing costs more than all the drawing.
const std::vector<LayeredImage>& cluttered_scenes() {
  static const std::vector<LayeredImage> scenes = [] {
    std::vector<LayeredImage> made;
    for (const unsigned seed : {2U, 3U})
      made.push_back(prepared(clutter({.width = 173, .height = 111}, seed),
                              {.shift_px_m = 35, .margins = {7, 4, 9, 6}}));
    return made;
  }();
  return scenes;
}

DeepFrame reference_frame(const LayeredImage& scene, const TestView& take, const RenderOptions& options) {
  DeepFrame frame(take.size);
  if (options.method == Method::layers) {
    march_reference(scene, scene_view(scene, take.view), frame.pixels());
  } else if (options.method == Method::splat) {
    splat_reference(scene, splat_view(scene, scene_view(scene, take.view)), options, frame.pixels());
  } else {
    warp_reference(scene, scene_view(scene, take.view), options, frame.pixels());
  }
  return frame;
}

/// Holds every frame to within 3/255 on 99.9% of its pixels, and prints how the worst one did.
class Tally {
 public:
  explicit Tally(std::string name) : name_(std::move(name)) {}

  void compare(const Image<Rgba8>& frame, const Image<Rgba8>& expected) {
    const auto area = static_cast<double>(frame.size().area());
    const double share = count_differing(frame, expected, 3) / area;
    EXPECT_LE(share, 0.001) << name_ << ", frame " << count_;
    worst_ = std::max(worst_, share);
    ++count_;
  }

  void print() const {
    std::cout << formatted("{}: at worst {:.3f}% agree", name_, 100 * (1 - worst_)) << '\n';
  }

 private:
  std::string name_;
  double worst_ = 0;
  int count_ = 0;
};

class Agreement : public testing::TestWithParam<RenderOptions> {
 protected:
  void SetUp() override {
    for (const LayeredImage& scene : cluttered_scenes()) {
      ASSERT_GE(scene.layer_count(), 3);
      for (const TestView& take : varied_views())
        expected_.push_back(reference_frame(scene, take, GetParam()));
    }
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  void expect_the_reference(Backend backend, const char* name) const {
    Tally tally(name);
    auto expected = expected_.begin();
    for (const LayeredImage& scene : cluttered_scenes()) {
      const auto renderer = renderer_on(backend, scene, GetParam());
      for (const TestView& take : varied_views()) {
        DeepFrame frame(take.size);
        or_throw(renderer->draw(take.view, frame.target()));
        tally.compare(frame.colour, expected->colour);
        EXPECT_LE(share_of_depth_differing(frame.inverse_depth, expected->inverse_depth, 0.005f), 0.002)
            << name;
        ++expected;
      }
    }
    tally.print();
  }

 private:
  std::vector<DeepFrame> expected_;
};

constexpr std::array kernel_names{"Layers", "Shift", "Search", "SearchHoles", "Splat"};
INSTANTIATE_TEST_SUITE_P(Of, Agreement,
                         testing::Values(RenderOptions{.method = Method::layers},
                                         RenderOptions{.method = Method::shift},
                                         RenderOptions{.method = Method::search},
                                         RenderOptions{.method = Method::search, .show_holes = true},
                                         RenderOptions{.method = Method::splat}),
                         [](const auto& test) { return kernel_names[test.index]; });

TEST_P(Agreement, EverySimdTargetDrawsTheReference) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    expect_the_reference(Backend::cpu, hwy::TargetName(target));
  }
}

TEST_P(Agreement, TheGpuDrawsTheReference) { expect_the_reference(Backend::gpu, "GPU"); }

/// The same scene with bounds that rule nothing out, so that every ray is marched all the way.
LayeredImage unbounded(const LayeredImage& scene) {
  TileBounds open;
  std::fill_n(open.slices.begin(), scene.layer_count(), ~0U);
  return {.size = scene.size,
          .colour = scene.colour.clone(),
          .nearness = scene.nearness.clone(),
          .tiles = Image<TileBounds>(scene.tiles.size(), open),
          .lens = scene.lens,
          .depth = scene.depth};
}

TEST(TileBounds, SkipNothingAmongWellSpacedCards) {
  Dice dice(5);
  std::array<Rect, 8> cards;
  for (int i = 0; i < std::ssize(cards); ++i)
    cards[i] = {.x = 3 + 43 * (i / 2) + 11 * (i % 2), .y = 9 * i, .width = 17, .height = 31 + i};
  const Still still = photograph({.width = 173, .height = 111}, [&](int x, int y) {
    Spot spot{wall_colour, wall_depth + 4e-4f * static_cast<float>(y)};
    for (std::size_t i = 0; i < cards.size(); ++i)
      if (cards[i].contains(x, y)) spot = i % 2 == 0 ? Spot{vec3(128), 0.3f} : Spot{card_colour, card_depth};
    spot.colour += dice(-25, 25);
    return spot;
  });
  const LayeredImage scene = prepared(still, {.shift_px_m = 35});
  const LayeredImage open = unbounded(scene);
  Tally tally("Bounded");
  for (const TestView& take : varied_views())
    tally.compare(frame_of(scene, take.view, take.size), frame_of(open, take.view, take.size));
  tally.print();
}

}  // namespace
}  // namespace oriel::test
