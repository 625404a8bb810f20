#include <bit>
#include <span>

#include "core/parallel.hpp"
#include "render/gaussians/kernels.hpp"
#include "render/transfer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/gaussians/gaussians_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oriel::gaussians::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> df;
using Floats = hn::Vec<decltype(df)>;
constexpr int lanes = hn::MaxLanes(df);

// A vector is a block of pixels, which a small footprint fills better than it does a row.
constexpr int block_width = std::min(lanes, 4);
constexpr int block_height = lanes / block_width;
constexpr int blocks_across = host_tile.width / block_width;

HWY_INLINE Floats all(float value) { return hn::Set(df, value); }

struct alignas(64) Block {
  std::array<std::array<float, lanes>, 4> sums;  ///< Colour, then depth.
  std::array<float, lanes> clear;
};
using Tile = std::array<Block, host_tile.area() / lanes>;

/// exp(-squared / 2), as the eighth power of a short series. Within a footprint it is right to 0.0001.
HWY_INLINE Floats falloff(Floats squared) {
  const Floats x = squared * all(-0.5f / 8);
  Floats y = hn::MulAdd(x, all(1.0f / 24), all(1.0f / 6));
  y = hn::MulAdd(hn::MulAdd(hn::MulAdd(y, x, all(0.5f)), x, all(1)), x, all(1));
  y *= y;
  y *= y;
  return y * y;
}

HWY_INLINE void blend(const Footprint footprint, Rect area, Tile& tile) {
  const auto [first, last] = pixels_of(footprint, area);
  const glm::ivec2 corner(area.x, area.y);
  const glm::ivec2 block_size(block_width, block_height);
  const glm::ivec2 from = (first - corner) / block_size;
  const glm::ivec2 to = (last - corner) / block_size;
  const vec2 offset = vec2(corner) - footprint.centre;
  const Floats lane = hn::Iota(df, 0);
  const Floats lane_y = hn::Floor(lane * all(1.0f / block_width));
  const Floats lane_x = hn::NegMulAdd(lane_y, all(block_width), lane);
  const glm::vec4 values(footprint.colour, footprint.depth);
  const Floats limit = all(footprint.limit());

  for (int y = from.y; y <= to.y; ++y) {
    const Floats dy = lane_y + all(offset.y + static_cast<float>(y * block_height));
    const Floats down = dy * all(footprint.shape.z);
    const Floats lean = dy * all(footprint.shape.y);
    for (int x = from.x; x <= to.x; ++x) {
      const Floats dx = lane_x + all(offset.x + static_cast<float>(x * block_width));
      const Floats across = hn::MulAdd(dx, all(footprint.shape.x), lean);
      const Floats squared = hn::MulAdd(across, across, down * down);
      Block& block = tile[y * blocks_across + x];
      const Floats clear = hn::Load(df, block.clear.data());
      const Floats alpha = hn::Min(all(footprint.opacity) * falloff(squared), all(most_alpha));
      const Floats weight =
          hn::IfThenElseZero(hn::And(squared <= limit, clear >= all(least_clear)), clear * alpha);
      hn::Store(clear - weight, df, block.clear.data());
      for (int k = 0; k < 4; ++k)
        hn::Store(hn::MulAdd(weight, all(values[k]), hn::Load(df, block.sums[k].data())), df,
                  block.sums[k].data());
    }
  }
}

/// Where a pixel of the tile is kept.
std::pair<int, int> block_and_lane(int x, int y) {
  return {y / block_height * blocks_across + x / block_width,
          y % block_height * block_width + x % block_width};
}

bool is_covered(const Tile& tile) {
  Floats most = all(0);
  for (const Block& block : tile) most = hn::Max(most, hn::Load(df, block.clear.data()));
  return hn::AllTrue(df, most < all(least_clear));
}

void draw_tile(std::span<const Footprint> footprints, std::span<const std::uint64_t> row,
               std::span<const std::uint64_t> column, vec3 background, Rect area, HostPixels frame) {
  constexpr int batch = 128;
  constexpr int word_bits = 64;
  Tile tile{};
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const auto [block, lane] = block_and_lane(x, y);
      tile[block].clear[lane] = 1;
    }
  }

  // The footprints of a tile lie far apart in memory, so a batch is asked for before any is used.
  std::array<const Footprint*, batch + word_bits> queue{};
  for (std::size_t word = 0; word < row.size() && !is_covered(tile);) {
    int queued = 0;
    for (; word < row.size() && queued < batch; ++word) {
      for (std::uint64_t bits = row[word] & column[word]; bits != 0; bits &= bits - 1) {
        queue[queued] = &footprints[word * word_bits + std::countr_zero(bits)];
        hwy::Prefetch(queue[queued]);
        hwy::Prefetch(&queue[queued++]->depth);
      }
    }
    for (int i = 0; i < queued; ++i) blend(*queue[i], area, tile);
  }

  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const auto [block, lane] = block_and_lane(x, y);
      const auto& [sums, clear] = tile[block];
      const vec3 colour = vec3(sums[0][lane], sums[1][lane], sums[2][lane]) + clear[lane] * background;
      Transfer::store_levels({colour, 1}, frame.colour(area.x + x, area.y + y));
      if (frame.has_depth()) frame.inverse_depth(area.x + x, area.y + y) = sums[3][lane];
    }
  }
}

}  // namespace
}  // namespace oriel::gaussians::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel::gaussians {

HWY_EXPORT(draw_tile);

void draw_simd(const Gaussians& scene, const GaussianView& view, HostScratch& scratch, HostPixels frame) {
  constexpr std::size_t word_bits = 64;
  constexpr std::size_t run_words = 32;  // Of each line's bits, which one thread fills together.
  const glm::ivec2 tile_size(host_tile.width, host_tile.height);
  const glm::ivec2 tiles = (glm::ivec2(frame.width(), frame.height()) + tile_size - 1) / tile_size;
  const std::size_t count = scene.items.size();
  const std::size_t runs = (count + run_words * word_bits - 1) / (run_words * word_bits);
  const std::size_t words = runs * run_words;
  scratch.footprints.resize(count);
  scratch.bits.resize((tiles.x + tiles.y) * words);
  // The columns come first, then the rows.
  const auto line = [&](int number) { return std::span(scratch.bits).subspan(number * words, words); };

  parallel_for(static_cast<int>(runs), [&](int run) {
    std::vector<std::array<std::uint64_t, run_words>> found(tiles.x + tiles.y);
    const std::size_t start = run * run_words * word_bits;
    for (std::size_t i = 0; i < std::min(run_words * word_bits, count - start); ++i) {
      const std::optional<Footprint> footprint = footprint_of(scene, start + i, view, frame.size());
      if (!footprint) continue;
      const auto [first, last] = pixels_of(*footprint, {0, 0, frame.width(), frame.height()});
      if (first.x > last.x || first.y > last.y) continue;
      scratch.footprints[start + i] = *footprint;
      const std::uint64_t bit = std::uint64_t{1} << i % word_bits;
      for (int x = first.x / host_tile.width; x <= last.x / host_tile.width; ++x)
        found[x][i / word_bits] |= bit;
      for (int y = first.y / host_tile.height; y <= last.y / host_tile.height; ++y)
        found[tiles.x + y][i / word_bits] |= bit;
    }
    for (int number = 0; number < tiles.x + tiles.y; ++number)
      std::ranges::copy(found[number], &line(number)[run * run_words]);
  });

  parallel_for(tiles.x * tiles.y, [&](int number) {
    const glm::ivec2 tile(number % tiles.x, number / tiles.x);
    const glm::ivec2 corner = tile * tile_size;
    const glm::ivec2 size = glm::min(tile_size, glm::ivec2(frame.width(), frame.height()) - corner);
    HWY_DYNAMIC_DISPATCH(draw_tile)(scratch.footprints, line(tiles.x + tile.y), line(tile.x), view.background,
                                    {corner.x, corner.y, size.x, size.y}, frame);
  });
}

}  // namespace oriel::gaussians
#endif
