#include "io/video/yuv.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

namespace oriel {
namespace {

struct YuvPlanes {
  Image<std::uint8_t> y, cb, cr;
};

YuvPlanes converted(ImageView<const Rgba8> rgb) {
  const Size half{.width = rgb.width() / 2, .height = rgb.height() / 2};
  YuvPlanes planes{.y = Image<std::uint8_t>(rgb.size(), 0),
                   .cb = Image<std::uint8_t>(half, 0),
                   .cr = Image<std::uint8_t>(half, 0)};
  to_yuv420(rgb, {.y = planes.y, .cb = planes.cb, .cr = planes.cr});
  return planes;
}

double bt709_luma(Rgba8 p) { return (0.2126 * p.r + 0.7152 * p.g + 0.0722 * p.b) / 255; }

void expect_bt709(ImageView<const Rgba8> rgb) {
  const YuvPlanes planes = converted(rgb);
  for (int y = 0; y < rgb.height(); ++y) {
    for (int x = 0; x < rgb.width(); ++x) {
      ASSERT_NEAR(planes.y(x, y), 16 + 219 * bt709_luma(rgb(x, y)), 0.52) << x << "," << y;
      if (x % 2 != 0 || y % 2 != 0) continue;
      double blue = 0;
      double red = 0;
      for (const int row : {y, y + 1}) {
        for (const int column : {std::max(x - 1, 0), x, x, x + 1}) {
          const Rgba8 p = rgb(column, row);
          blue += (p.b / 255.0 - bt709_luma(p)) / 1.8556 / 8;
          red += (p.r / 255.0 - bt709_luma(p)) / 1.5748 / 8;
        }
      }
      ASSERT_NEAR(planes.cb(x / 2, y / 2), 128 + 224 * blue, 0.52) << x << "," << y;
      ASSERT_NEAR(planes.cr(x / 2, y / 2), 128 + 224 * red, 0.52) << x << "," << y;
    }
  }
}

TEST(Yuv, ColourBarsHaveTheirPublishedLevels) {
  const auto levels = [](std::uint8_t r, std::uint8_t g, std::uint8_t b) {
    const YuvPlanes planes = converted(Image<Rgba8>({.width = 128, .height = 2}, {.r = r, .g = g, .b = b}));
    return std::array<int, 3>{planes.y(20, 0), planes.cb(10, 0), planes.cr(10, 0)};
  };
  EXPECT_EQ(levels(0, 0, 0), (std::array{16, 128, 128}));
  EXPECT_EQ(levels(255, 255, 255), (std::array{235, 128, 128}));
  EXPECT_EQ(levels(255, 0, 0), (std::array{63, 102, 240}));
  EXPECT_EQ(levels(0, 255, 0), (std::array{173, 42, 26}));
  EXPECT_EQ(levels(0, 0, 255), (std::array{32, 240, 118}));
}

TEST(Yuv, EveryTargetRoundsTheExactAnswerAtEveryWidth) {
  std::mt19937 random(1);
  Image<Rgba8> noise({.width = 140, .height = 4});
  for (Rgba8& pixel : noise.pixels()) pixel = std::bit_cast<Rgba8>(static_cast<std::uint32_t>(random()));

  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (int width = 2; width <= noise.width(); width += 2)
      expect_bt709(noise.view().crop({.width = width, .height = noise.height()}));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace oriel
