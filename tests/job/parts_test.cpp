#include "job/parts.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "job/options.hpp"
#include "oriel/scene.hpp"

namespace oriel {
namespace {

constexpr Size parts_size{.width = 64, .height = 48};
constexpr Rgba8 parts_grey{.r = 90, .g = 90, .b = 90, .a = 255};

Result<Photo> wall_at_4_m(const PhotoOptions& options) {
  PhotoOptions whole = options;
  whole.depth_kind = DepthKind::distance;
  return make_photo(Image<Rgba8>(parts_size, parts_grey), Image<float>(parts_size, 4), whole);
}

TEST(Parts, PixelsInMemoryNeedNoMediaLibrary) {
  Image<std::uint8_t> left_half(parts_size, 0);
  for (int y = 0; y < parts_size.height; ++y) std::fill_n(left_half.row(y), parts_size.width / 2, 255);
  const Mark mark{.shape = MarkShape::mask,
                  .mask = {.pixels = std::make_shared<const Image<std::uint8_t>>(std::move(left_half))}};
  const Photo photo =
      wall_at_4_m({.repairs = {{.make = RepairKind::nearer, .marks = {mark}, .by = 1}}}).value();
  EXPECT_FLOAT_EQ(photo.inverse_depth()(10, 24), 0.5f);
  EXPECT_FLOAT_EQ(photo.inverse_depth()(54, 24), 0.25f);

  constexpr Rgba8 ink{.r = 0, .g = 255, .b = 0, .a = 255};
  const Overlay bar{.pixels = std::make_shared<const Image<Rgba8>>(Size{60, 10}, ink),
                    .at = Vec2{0.5f, 0.5f},
                    .size = 0.2f,
                    .distance_m = 3};
  Scene scene =
      prepare(photo, {.eye_m = Vec3(), .zoom = 1, .backend = Backend::cpu, .overlays = {bar}}).value();
  Image<Rgba8> frame(parts_size);
  Image<float> depth(parts_size);
  ASSERT_TRUE(scene.render(0, frame, depth));
  EXPECT_EQ(frame(10, 24), parts_grey);
  EXPECT_EQ(frame(54, 24), ink);
  EXPECT_NEAR(depth(54, 24), 1.0f / 3, 1e-3f);
}

TEST(Parts, WhatNeedsAFileOrAFontSaysSo) {
  const Error none{.message = "accepted"};
  EXPECT_THAT(wall_at_4_m({.matte = {.file = "a.png"}}).error_or(none).message,
              testing::HasSubstr("use load"));
  EXPECT_THAT(prepare(wall_at_4_m({}).value(), {.backend = Backend::cpu, .overlays = {{.text = "Hi"}}})
                  .error_or(none)
                  .message,
              testing::HasSubstr("needs a source from load"));
}

TEST(Parts, TypedValuesAreChecked) {
  const Mark dab{.points = {{0.5f, NAN}}};
  EXPECT_FALSE(wall_at_4_m({.repairs = {{.marks = {dab}}}}));
  EXPECT_FALSE(wall_at_4_m({.repairs = {{.marks = {{.shape = MarkShape::mask}}}}}));
  EXPECT_FALSE(check_options({.scene = {.overlays = {{.text = "a", .size = 0}}}}, command::prepare));
}

TEST(Parts, AreSpeltBackAndReadTheSameAgain) {
  const std::string title = "a \"b\" ; c=\\n\nd";
  const Job job =
      with_words({}, command::render,
                 {"--title", title, "--overlay", R"(picture="C:\new folder\a.png" fade_in=1)", "--repair",
                  "level point=0.1,0.2 stroke=0,0,1,1 radius=0.1 mask=m.png erase=on ; sky box=0,0,1,1"})
          .value();
  Job again;
  ASSERT_TRUE(set_options(again, command::render, given_options(job, command::render)));
  ASSERT_EQ(again.scene.overlays.size(), 2);
  EXPECT_EQ(again.scene.overlays[0].text, title);
  EXPECT_EQ(again.scene.overlays[1].picture, R"(C:\new folder\a.png)");
  EXPECT_EQ(again.scene.overlays[1].fade_in_s, 1);
  ASSERT_EQ(again.load.repairs.size(), 2);
  const std::vector<Mark>& marks = again.load.repairs[0].marks;
  ASSERT_EQ(marks.size(), 2);
  EXPECT_EQ(marks[0].radius, 0.1f);
  EXPECT_TRUE(marks[1].erases && !marks[0].erases);
  EXPECT_EQ(again.load.repairs[1].make, RepairKind::sky);
}

}  // namespace
}  // namespace oriel
