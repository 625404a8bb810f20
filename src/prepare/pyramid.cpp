#include "prepare/pyramid.hpp"

#include <glm/vec4.hpp>

namespace oriel {

Level first_level(const Sheet& sheet, const Mask& unknown) {
  const Size size = sheet.size();
  Level level{.features = Image<Rgba8>(size), .disparity = sheet.disparity.clone(), .unknown = unknown.clone()};
  Image<std::uint8_t> steps(size);
  parallel_for(size.height, [&](int y) {
    const int below = std::min(y + 1, size.height - 1);
    for (int x = 0; x < size.width; ++x) {
      const int right = std::min(x + 1, size.width - 1);
      const int own = sheet.colour(x, y).g;
      const int across = unknown(right, y) != 0 ? 0 : std::abs(sheet.colour(right, y).g - own);
      const int down = unknown(x, below) != 0 ? 0 : std::abs(sheet.colour(x, below).g - own);
      steps(x, y) = unknown(x, y) != 0 ? 255 : static_cast<std::uint8_t>(std::min(across + down, 40));
    }
  });
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      int sum = 0;
      int count = 0;
      for (const int j : {std::max(y - 1, 0), y, std::min(y + 1, size.height - 1)}) {
        for (const int i : {std::max(x - 1, 0), x, std::min(x + 1, size.width - 1)}) {
          sum += steps(i, j) == 255 ? 0 : steps(i, j);
          count += steps(i, j) == 255 ? 0 : 1;
        }
      }
      level.features(x, y) = sheet.colour(x, y);
      level.features(x, y).a = to_level(TUNE(ROUGH, 3) * static_cast<float>(sum) / static_cast<float>(std::max(count, 1)));
    }
  });
  return level;
}

Level halved(const Level& level) {
  const Size size{.width = (level.size().width + 1) / 2, .height = (level.size().height + 1) / 2};
  Level half{.features = Image<Rgba8>(size), .disparity = Image<float>(size), .unknown = Mask(size)};
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Point first(2 * x, 2 * y);
      const Point last = clamped(level.size(), first + 1);
      const std::array<Point, 4> four{first, {last.x, first.y}, {first.x, last.y}, last};
      float farthest = at(level.disparity, first);
      for (const Point p : four) farthest = std::min(farthest, at(level.disparity, p));
      glm::ivec4 sum(0);
      int count = 0;
      std::uint8_t unknown = 0;
      for (const Point p : four) {
        unknown |= at(level.unknown, p);
        if (at(level.disparity, p) > farthest + 2 * cliff_px) continue;
        const Rgba8 texel = at(level.features, p);
        sum += glm::ivec4(texel.r, texel.g, texel.b, texel.a);
        ++count;
      }
      const glm::vec4 mean = glm::vec4(sum) / static_cast<float>(count);
      half.features(x, y) = to_texel(mean);
      half.disparity(x, y) = farthest;
      half.unknown(x, y) = unknown;
    }
  });
  return half;
}

}  // namespace oriel
