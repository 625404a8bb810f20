#include <gtest/gtest.h>

#include <cmath>

#include "io/image/picture.hpp"
#include "io/image/still.hpp"
#include "support/scratch_folder.hpp"

namespace oriel {
namespace {

/// Red waves across and green ones down, by shares of the picture's sides.
double wave(int index, int count) { return 128 + 100 * std::sin(40 * (index + 0.5) / count); }

Picture saved_waves(const Path& name, Size size) {
  Image<Rgba8> waves(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      waves(x, y) = {.r = static_cast<std::uint8_t>(std::lround(wave(x, size.width))),
                     .g = static_cast<std::uint8_t>(std::lround(wave(y, size.height))),
                     .b = 128,
                     .a = 255};
  StagedFile file = StagedFile::create(name).value();
  EXPECT_TRUE(write_still(file, waves) && file.commit());
  return open_picture(name).value();
}

/// How far the waves lie from where they belong, in pixels of `scaled`: the worse of the two axes.
double drift_px(const Image<Rgba8>& read, Size scaled, Rect crop) {
  std::array<double, 2> along{};
  std::array<double, 2> norm{};
  const auto add = [&](int axis, double value, int index, int count) {
    const double slope = (wave(index + 1, count) - wave(index - 1, count)) / 2;
    along[axis] += (value - wave(index, count)) * slope;
    norm[axis] += slope * slope;
  };
  for (int y = 0; y < crop.height; ++y)
    for (int x = 0; x < crop.width; ++x) {
      add(0, read(x, y).r, crop.x + x, scaled.width);
      add(1, read(x, y).g, crop.y + y, scaled.height);
    }
  return std::max(std::abs(along[0] / norm[0]), std::abs(along[1] / norm[1]));
}

TEST(ReadColour, ShrinksWithoutDrift) {
  const test::ScratchFolder folder;
  for (const Picture& picture :
       {saved_waves(folder / "even.jpg", {1280, 960}), saved_waves(folder / "odd.jpg", {1283, 967}),
        saved_waves(folder / "odd.png", {1283, 967})})
    for (const Size scaled : {Size{79, 59}, Size{150, 113}, Size{301, 240}, Size{640, 480}, Size{1001, 777}})
      for (const Rect crop :
           {Rect{2, 2, scaled.width / 3, scaled.height / 3},
            Rect{scaled.width / 2, scaled.height / 2, scaled.width / 2 - 2, scaled.height / 2 - 2}})
        EXPECT_LT(drift_px(read_colour(picture, scaled, crop).value(), scaled, crop), 0.05)
            << picture.file << " at " << scaled.width << " from " << crop.x;
}

TEST(ReadColour, ACropIsThatPartOfTheUprightPicture) {
  const test::ScratchFolder folder;
  Picture picture = saved_waves(folder / "square.png", {90, 90});
  constexpr Size scaled{60, 45};
  constexpr Rect crop{7, 3, 20, 31};
  for (int tag = 1; tag <= 8; ++tag) {
    picture.orientation = Orientation::from_exif(tag);
    const Image<Rgba8> all = read_colour(picture, scaled, {0, 0, scaled.width, scaled.height}).value();
    const Image<Rgba8> expected(all.view().crop(crop));
    EXPECT_TRUE(std::ranges::equal(read_colour(picture, scaled, crop).value().pixels(), expected.pixels()))
        << tag;
  }
}

}  // namespace
}  // namespace oriel
