#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <glm/ext/matrix_transform.hpp>

#include "render/each_backend.hpp"
#include "render/gaussians/gaussian_renderer.hpp"
#include "render/gaussians/kernels.hpp"
#include "support/near.hpp"

namespace oriel::test {
namespace {

constexpr Size frame_size{101, 71};
constexpr float focal_px = 100;

GaussianView view_from(vec3 eye, Size size = frame_size, Look look = {}) {
  return gaussian_view(View{.eye_m = eye, .look = look, .lens = centred_lens(size, focal_px)}, 0, 0.01f,
                       mat3(1));
}

DeepFrame drawn(Backend backend, Gaussians scene, const GaussianView& view = view_from(vec3(0)),
                Size size = frame_size) {
  DeepFrame frame(size);
  GaussianRenderer renderer(context_of(backend), std::make_shared<Gaussians>(std::move(scene)));
  EXPECT_EQ(renderer.on_gpu(), backend == Backend::gpu);
  or_throw(renderer.draw(view, frame.target()));
  return frame;
}

vec3 levels(Rgba8 pixel) { return vec3(pixel.r, pixel.g, pixel.b) / 255.0f; }

int greatest_difference(const Image<Rgba8>& a, const Image<Rgba8>& b) {
  int most = 0;
  for (int i = 0; i < a.size().area(); ++i)
    most = std::max({most, std::abs(a[i].r - b[i].r), std::abs(a[i].g - b[i].g), std::abs(a[i].b - b[i].b),
                     std::abs(a[i].a - b[i].a)});
  return most;
}

/// Some lie behind the eye and beside the frame, and a few are large.
Gaussians random_scene(int count, int terms, float size, vec2 half_width = vec2(1.2f)) {
  std::mt19937 random(count);
  const auto any = [&] { return std::uniform_real_distribution<float>(-1, 1)(random); };
  const auto any3 = [&] { return vec3{any(), any(), any()}; };
  Gaussians scene{.harmonic_terms = terms};
  for (int i = 0; i < count; ++i) {
    const float depth = i % 50 == 0 ? 2 * any() : 2 + any();
    scene.items.push_back({.centre = vec3(half_width * vec2(any3()), -depth),
                           .opacity = 0.5f + 0.5f * any(),
                           .axes = mat3{any3(), any3(), 0.1f * any3()} * (i % 997 == 1 ? 20 * size : size),
                           .colour = 0.5f + 0.5f * any3()});
    for (int k = 0; k < 3 * terms; ++k)
      scene.harmonics.push_back(static_cast<std::int16_t>(0.2f * any() / harmonic_step));
  }
  return scene;
}

void expect_as_reference(Backend backend, const Gaussians& scene, Size size) {
  GaussianView view = view_from({0.1f, -0.05f, -0.3f}, size, {.yaw_deg = 1, .roll_deg = 0.5f});
  view.background = {0.2f, 0.4f, 0.6f};
  DeepFrame wanted(size);
  gaussians::draw_reference(sorted_along(scene, view.forward), view, wanted.pixels());
  const DeepFrame found = drawn(backend, scene, view, size);
  // Rounding may put the very rim of a footprint on either side of its limit.
  EXPECT_LE(greatest_difference(found.colour, wanted.colour), 2);
  EXPECT_LT(share_of_depth_differing(found.inverse_depth, wanted.inverse_depth, 0.003f), 0.001);
  EXPECT_EQ(greatest_difference(found.colour, drawn(backend, scene, view, size).colour), 0);
}

TEST_P(Picture, OfOneGaussianIsItsFormula) {
  // At 2 m its deviations are 10 and 5 pixels.
  const DeepFrame frame =
      drawn(GetParam(), {.items = {{{0, 0, -2}, 0.8f, {0.2f, 0, 0, 0, 0.1f, 0, 0, 0, 0}, {1, 0.5f, 0}}}});
  for (int y = 0; y < frame_size.height; ++y) {
    for (int x = 0; x < frame_size.width; ++x) {
      const vec2 offset(x - 50, y - 35);
      const float alpha = 0.8f * std::exp(-0.5f * glm::dot(offset * offset, 1.0f / vec2(100.3f, 25.3f)));
      ASSERT_TRUE(is_near(levels(frame.colour(x, y)), alpha * vec3(1, 0.5f, 0), 0.005f));
      ASSERT_NEAR(frame.inverse_depth(x, y), alpha / 2, 0.002f);
    }
  }
}

TEST_P(Picture, OfGaussiansBlendsFromFrontToBackAndSortsAgainFromBehind) {
  const Gaussians pair{
      .items = {{{0, 0, -3}, 0.5f, mat3(0.3f), {0, 1, 0}}, {{0, 0, -2}, 0.5f, mat3(0.3f), {1, 0, 0}}}};
  GaussianRenderer renderer(context_of(GetParam()), std::make_shared<Gaussians>(pair));
  DeepFrame frame(frame_size);
  or_throw(renderer.draw(view_from(vec3(0)), frame.target()));
  EXPECT_TRUE(is_near(levels(frame.colour(50, 35)), {0.5f, 0.25f, 0}, 0.004f));

  glm::mat4 clip(0);
  clip[0].x = clip[1].y = 1;
  clip[2].w = -1;
  clip[3].z = 0.01f;
  const glm::mat4 turned = glm::scale(glm::translate(glm::mat4(1), {0, 0, -5}), {-1, 1, -1});
  or_throw(renderer.draw(gaussian_view(clip, vec3(0), turned, frame_size), frame.target()));
  EXPECT_TRUE(is_near(levels(frame.colour(50, 35)), {0.25f, 0.5f, 0}, 0.004f));
  EXPECT_NEAR(frame.inverse_depth(50, 35), 0.5f / 2 + 0.25f / 3, 1e-3f);
}

TEST_P(Picture, OfGaussiansDoesNotPopAsTheEyeMovesTurnsAndPassesThrough) {
  // The first two are level, so any order that depended on the eye would swap them.
  const Gaussians scene{.items = {{{-0.05f, 0, -2}, 0.9f, mat3(0.4f), {1, 0, 0}},
                                  {{0.05f, 0, -2}, 0.9f, mat3(0.4f), {0, 1, 0}},
                                  {{0, 0, -0.02f}, 0.9f, mat3(1), {0, 0, 1}}}};
  GaussianRenderer renderer(context_of(GetParam()), std::make_shared<Gaussians>(scene));
  Image<Rgba8> before;
  for (int step = -20; step <= 20; ++step) {
    const float t = static_cast<float>(step) / 20;
    Image<Rgba8> frame(frame_size);
    or_throw(
        renderer.draw(view_from({0.01f * t, 0, -0.006f - 0.007f * t}, frame_size, {.yaw_deg = t}), frame));
    if (!before.empty()) {
      ASSERT_LE(greatest_difference(frame, before), 12);
    }
    before = std::move(frame);
  }
  EXPECT_EQ(before(50, 35).b, 0);
}

TEST_P(Picture, OfHugeGaussiansIsRight) {
  // A needle along the diagonal, before a wall.
  const Gaussians scene{.items = {{{0, 0, -1}, 0.5f, {1e9f, -1e9f, 0, 0, 0, 0, 0, 0, 0}, {1, 0, 0}},
                                  {{0, 0, -2}, 0.8f, mat3(1e9f), {0, 1, 0}},
                                  {vec3(-1e9f), 0, mat3(1e9f), {0, 0, 1}}}};
  const DeepFrame frame = drawn(GetParam(), scene);
  EXPECT_TRUE(is_near(levels(frame.colour(80, 65)), {0.5f, 0.4f, 0}, 0.004f));
  EXPECT_TRUE(is_near(levels(frame.colour(80, 60)), {0, 0.8f, 0}, 0.004f));
}

TEST_P(Picture, OfManyGaussiansIsThatOfTheReference) {
  for (const int terms : {0, 3, 8, 15})
    expect_as_reference(GetParam(), random_scene(501, terms, 0.03f), frame_size);
  Gaussians dense = random_scene(40'000, 0, 0.01f);
  dense.antialiased = true;
  expect_as_reference(GetParam(), dense, frame_size);
  expect_as_reference(GetParam(), random_scene(3000, 0, 0.3f), {40, 20});
  expect_as_reference(GetParam(), random_scene(1000, 0, 0.03f, {20, 0.1f}), {2100, 9});
}

TEST(Gaussians, PastAMillionTakeSeveralPassesOnTheGpu) {
  // Those behind the eye cost little, and put the end of the first pass among those that show.
  Gaussians scene = random_scene(2000, 0, 0.05f);
  scene.items.resize((1 << 20) + 1000, {.centre = {0, 0, 5}});
  expect_as_reference(Backend::gpu, scene, frame_size);
}

TEST(Gaussians, AreTheSameOnEverySimdTarget) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expect_as_reference(Backend::cpu, random_scene(3000, 3, 0.03f), frame_size);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Gaussians, HaveTheHarmonicsOfTheTextbook) {
  const vec3 direction = glm::normalize(vec3(0.2f, -0.25f, -1));
  const double azimuth = std::atan2(direction.y, direction.x);
  // The associated Legendre functions, by their recurrence.
  const auto legendre = [z = double{direction.z}](int l, int m) {
    double value = 1;
    double last = 0;
    for (int k = 1; k <= m; ++k) value *= (1 - 2 * k) * std::sqrt(1 - z * z);
    for (int k = m + 1; k <= l; ++k)
      last = std::exchange(value, ((2 * k - 1) * z * value - (k + m - 1) * last) / (k - m));
    return value *
           std::sqrt((2 * l + 1) * std::tgamma(l - m + 1) / std::tgamma(l + m + 1) / (4 * std::numbers::pi));
  };
  for (int l = 1; l <= 3; ++l) {
    for (int m = -l; m <= l; ++m) {
      Gaussians scene{
          .items = {{.centre = direction}}, .harmonic_terms = 15, .harmonics = std::vector<std::int16_t>(45)};
      scene.harmonics[3 * (l * l + l + m - 1)] = 1 / harmonic_step;
      const double round =
          m == 0 ? 1 : std::numbers::sqrt2 * (m > 0 ? std::cos(m * azimuth) : std::sin(-m * azimuth));
      EXPECT_NEAR(gaussians::footprint_of(scene, 0, view_from(vec3(0)), frame_size).value().colour.r - 1,
                  legendre(l, std::abs(m)) * round, 1e-5)
          << l << ' ' << m;
    }
  }
}

TEST(Gaussians, LandWhereAPhotosPixelsDo) {
  const View view{.eye_m = {0.1f, 0.2f, -0.3f},
                  .look = {3, -2, 1},
                  .inverse_focus = 0.3f,
                  .lens = centred_lens(frame_size, focal_px)};
  const mat3 half_turn(1, 0, 0, 0, -1, 0, 0, 0, -1);
  const auto footprint = gaussians::footprint_of({.items = {{.centre = {0.4f, -0.2f, 2}}}}, 0,
                                                 gaussian_view(view, 0.1f, 0.01f, half_turn), frame_size)
                             .value();
  EXPECT_TRUE(is_near(footprint.centre, project(rays_of(view, Lens()), {0.2f, -0.1f}, 0.4f).value(), 1e-3f));
  EXPECT_NEAR(footprint.depth, 0.4f, 1e-6f);
}

}  // namespace
}  // namespace oriel::test
