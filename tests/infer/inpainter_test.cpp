#include "infer/inpainter.hpp"

#include <gtest/gtest.h>

namespace oriel {
namespace {

// The generated model fills a hole with the picture turned half round, which shows what it was given.
TEST(Inpainter, FillsTheHolesFromWhatIsKnownAndKeepsTheRest) {
  constexpr int last = Inpainter::size.width - 1;
  Image<Rgba8> picture(Inpainter::size);
  Image<std::uint8_t> hole(Inpainter::size);
  for (int y = 0; y <= last; ++y)
    for (int x = 0; x <= last; ++x) {
      picture(x, y) = {
          .r = static_cast<std::uint8_t>(x), .g = static_cast<std::uint8_t>(y), .b = 77, .a = 255};
      hole(x, y) = x > 200 && y < 300 ? 9 : 0;
    }

  const Result<Inpainter> inpainter = Inpainter::open(FAKE_LAMA, {}, {});
  ASSERT_TRUE(inpainter) << inpainter.error().message;
  const Image<Rgba8> filled = inpainter->inpaint(picture, hole).value();
  for (int y = 0; y <= last; ++y)
    for (int x = 0; x <= last; ++x) {
      const Rgba8 opposite =
          hole(last - x, last - y) != 0 ? Rgba8{0, 0, 0, 255} : picture(last - x, last - y);
      ASSERT_EQ(filled(x, y), hole(x, y) != 0 ? opposite : picture(x, y)) << x << ", " << y;
    }
}

}  // namespace
}  // namespace oriel
