#include "prepare/stereo/semi_global.hpp"

#include <atomic>
#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "prepare/stereo/semi_global.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Byte = std::uint8_t;
using Bytes = hn::CappedTag<Byte, disparity_group>;
constexpr Bytes bytes;
constexpr int lanes = static_cast<int>(hn::MaxLanes(bytes));

// A pixel is described by its red, green and blue, and a bit for each of its 24 neighbours.
constexpr int colour_planes = 3;
constexpr int planes = 6;
constexpr int census_radius = 2;
constexpr Byte census_margin = 1;  ///< A neighbour must be brighter by more than this, so noise sets no bit.

// Costs are small enough for a path, and for any sum of four paths that can win, to fit a byte.
constexpr Byte most_colour_cost = 20;
constexpr Byte outside_cost = 12;  ///< Of a match past the picture's side: worse than most true ones.
constexpr Byte step_penalty = 10;
constexpr int jump_penalty = 90;
constexpr int edge_levels = 24;  ///< A change of colour by this much halves the penalty of a jump.
constexpr Byte never = 255;

// Rows are matched in bands, which bounds the memory and gives each thread its own.
constexpr int band_rows = 112;
constexpr int run_up_rows = 16;

/// The planes of row y are the rows from `planes * y` on.
Image<Byte> described(ImageView<const Rgba8> picture) {
  const int width = picture.width();
  const int height = picture.height();
  Image<Byte> grey({.width = width + lanes + 2 * census_radius, .height = height});
  Image<Byte> features({.width = width + lanes, .height = planes * height});
  parallel_for(height, [&](int y) {
    for (int x = 0; x < grey.width(); ++x) {
      const Rgba8 pixel = picture(std::clamp(x - census_radius, 0, width - 1), y);
      grey(x, y) = static_cast<Byte>((pixel.r + 2 * pixel.g + pixel.b + 2) / 4);
    }
    for (int x = 0; x < width; ++x) {
      const Rgba8 pixel = picture(x, y);
      features(x, planes * y) = pixel.r;
      features(x, planes * y + 1) = pixel.g;
      features(x, planes * y + 2) = pixel.b;
    }
  });
  parallel_for(height, [&](int y) HWY_ATTR {
    for (int x = 0; x < width; x += lanes) {
      const auto bar =
          hn::SaturatedAdd(hn::LoadU(bytes, &grey(x + census_radius, y)), hn::Set(bytes, census_margin));
      auto bits = hn::Zero(bytes);
      int count = 0;
      for (int dy = -census_radius; dy <= census_radius; ++dy) {
        const Byte* const row = &grey(x + census_radius, std::clamp(y + dy, 0, height - 1));
        for (int dx = -census_radius; dx <= census_radius; ++dx) {
          if (dx == 0 && dy == 0) continue;
          bits =
              hn::Sub(hn::Add(bits, bits), hn::VecFromMask(bytes, hn::Gt(hn::LoadU(bytes, row + dx), bar)));
          if (++count % 8 == 0)
            hn::StoreU(bits, bytes, &features(x, planes * y + colour_planes + count / 8 - 1));
        }
      }
    }
  });
  return features;
}

/// The cheapest ways to each disparity of some pixels, from one direction.
class Paths {
 public:
  Paths(int pixels, int count)
      : count_(count),
        stride_(count + disparity_group),
        totals_(hwy::AllocateAligned<Byte>(disparity_group + std::size_t{2} * pixels * stride_)),
        least_(pixels) {
    std::fill_n(totals_.get(), disparity_group + std::size_t{2} * pixels * stride_, never);
  }

  /// Starts every path afresh.
  void restart() {
    for (std::size_t i = 0; i < 2 * least_.size(); ++i)
      std::fill_n(&totals_[disparity_group + i * stride_], count_, 0);
    std::ranges::fill(least_, 0);
  }

  /// Carries a path on to a pixel with these costs, and gives `sums` what `earlier` has plus the path's.
  /// `turn` is odd and even by turns.
  HWY_INLINE void step(int pixel, int turn, const Byte* costs, Byte jump, const Byte* earlier, Byte* sums) {
    const int count = count_;
    const Byte* const before = &totals_[disparity_group + (2 * pixel + (turn & 1)) * stride_];
    Byte* const after = &totals_[disparity_group + (2 * pixel + 1 - (turn & 1)) * stride_];
    const auto least_before = hn::Set(bytes, least_[pixel]);
    const auto jumped = hn::Set(bytes, jump);
    auto least = hn::Set(bytes, never);
    for (int d = 0; d < count; d += lanes) {
      const auto beside = hn::Min(hn::LoadU(bytes, before + d - 1), hn::LoadU(bytes, before + d + 1));
      const auto near =
          hn::Min(hn::Load(bytes, before + d), hn::SaturatedAdd(beside, hn::Set(bytes, step_penalty)));
      const auto total = hn::Add(hn::Load(bytes, costs + d), hn::Min(hn::Sub(near, least_before), jumped));
      hn::Store(total, bytes, after + d);
      hn::Store(earlier != nullptr ? hn::SaturatedAdd(hn::Load(bytes, earlier + d), total) : total, bytes,
                sums + d);
      least = hn::Min(least, total);
    }
    least_[pixel] = hn::ReduceMin(bytes, least);
  }

 private:
  int count_;
  std::ptrdiff_t stride_;  ///< Leaves `never` on both sides of each pixel's totals.
  hwy::AlignedFreeUniquePtr<Byte[]> totals_;
  std::vector<Byte> least_;
};

/// The place of the least sum, between whole numbers by the fit of a V. NaN if none is small enough to tell.
HWY_INLINE float cheapest(const Byte* sums, int count) {
  auto least = hn::Set(bytes, never);
  for (int d = 0; d < count; d += lanes) least = hn::Min(least, hn::Load(bytes, sums + d));
  least = hn::MinOfLanes(bytes, least);
  if (hn::GetLane(least) == never) return NAN;
  int best = 0;
  while (hn::AllFalse(bytes, hn::Eq(hn::Load(bytes, sums + best), least))) best += lanes;
  best += static_cast<int>(hn::FindKnownFirstTrue(bytes, hn::Eq(hn::Load(bytes, sums + best), least)));
  if (best == 0 || best == count - 1) return static_cast<float>(best);
  const int below = sums[best - 1];
  const int above = sums[best + 1];
  return static_cast<float>(best) +
         static_cast<float>(below - above) / static_cast<float>(2 * (std::max(below, above) - sums[best]));
}

struct MatchedEye {
  Eye eye;
  ImageView<const Rgba8> colour;
  ImageView<const Byte> own, other;
  ImageView<float> disparity;
};

class BandMatcher {
 public:
  BandMatcher(Size size, DisparitySearch search)
      : size_(size),
        search_(search),
        row_bytes_(std::ptrdiff_t{size.width} * search.count),
        costs_(hwy::AllocateAligned<Byte>((band_rows + 1) * row_bytes_)),
        sums_(hwy::AllocateAligned<Byte>((band_rows + 1) * row_bytes_)),
        candidates_({.width = size.width + search.count, .height = planes}, 0),
        columns_(size.width, search.count),
        row_(2, search.count) {
    for (int change = 0; change < std::ssize(jumps_); ++change)
      jumps_[change] =
          static_cast<Byte>(std::max(step_penalty + 2, jump_penalty * edge_levels / (edge_levels + change)));
  }

  void match(const MatchedEye& view, int top) {
    const int bottom = std::min(top + band_rows, size_.height);
    // The rows outside the band only lead the paths up to it, and share a spare row.
    const auto offset_of = [&](int y) { return (y >= top && y < bottom ? y - top : band_rows) * row_bytes_; };
    columns_.restart();
    for (int y = std::max(0, top - run_up_rows); y < bottom; ++y) {
      find_costs(view, y, &costs_[offset_of(y)]);
      step_columns(view, y, std::max(y - 1, 0), offset_of(y), /*is_first=*/true);
    }
    columns_.restart();
    for (int y = std::min(bottom + run_up_rows, size_.height) - 1; y >= top; --y) {
      if (y >= bottom) find_costs(view, y, &costs_[offset_of(y)]);
      step_columns(view, y, std::min(y + 1, size_.height - 1), offset_of(y), /*is_first=*/y >= bottom);
      if (y < bottom) finish_row(view, y, offset_of(y));
    }
  }

 private:
  [[nodiscard]] Byte jump_between(Rgba8 a, Rgba8 b) const { return jumps_[colour_distance(a, b)]; }

  void find_costs(const MatchedEye& view, int y, Byte* costs) {
    const int width = size_.width;
    const auto [first, count] = search_;
    // The other eye's row, laid out so that a pixel's candidates follow each other.
    const bool reversed = view.eye == Eye::left;
    const int begin = std::clamp(first, 0, width);
    const int end = std::clamp(first + width + count, 0, width);
    for (int plane = 0; plane < planes && begin < end; ++plane) {
      const Byte* const row = view.other.row(planes * y + plane);
      Byte* const to = &candidates_(begin - first, plane);
      if (reversed) {
        std::reverse_copy(row + width - end, row + width - begin, to);
      } else {
        std::copy(row + begin, row + end, to);
      }
    }
    const ImageView<const Byte> candidates = candidates_;
    const ImageView<const Byte> own = view.own.crop({.y = planes * y, .width = width, .height = planes});
    for (int x = 0; x < width; ++x, costs += count) {
      const int start = reversed ? width - 1 - x : x;
      std::array<hn::Vec<Bytes>, planes> wanted;
      for (int plane = 0; plane < planes; ++plane) wanted[plane] = hn::Set(bytes, own(x, plane));
      for (int d = 0; d < count; d += lanes) {
        auto colour = hn::Zero(bytes);
        auto census = hn::Zero(bytes);
        for (int plane = 0; plane < colour_planes; ++plane)
          colour = hn::SaturatedAdd(
              colour, hn::AbsDiff(wanted[plane], hn::LoadU(bytes, &candidates(start + d, plane))));
        for (int plane = colour_planes; plane < planes; ++plane)
          census = hn::Add(census, hn::PopulationCount(hn::Xor(
                                       wanted[plane], hn::LoadU(bytes, &candidates(start + d, plane)))));
        hn::Store(hn::Add(census, hn::Min(hn::ShiftRight<1>(colour), hn::Set(bytes, most_colour_cost))),
                  bytes, costs + d);
      }
      std::fill_n(costs, std::clamp(-first - start, 0, count), outside_cost);
      std::fill(costs + std::clamp(width - first - start, 0, count), costs + count, outside_cost);
    }
  }

  void step_columns(const MatchedEye& view, int y, int y_before, std::ptrdiff_t offset, bool is_first) {
    for (int x = 0; x < size_.width; ++x, offset += search_.count)
      columns_.step(x, y, &costs_[offset], jump_between(view.colour(x, y), view.colour(x, y_before)),
                    is_first ? nullptr : &sums_[offset], &sums_[offset]);
  }

  void finish_row(const MatchedEye& view, int y, std::ptrdiff_t offset) {
    const int last = size_.width - 1;
    const Rgba8* const colours = view.colour.row(y);
    const auto step = [&](int path, int turn, int x, int x_before) HWY_ATTR {
      const std::ptrdiff_t place = offset + x * search_.count;
      row_.step(path, turn, &costs_[place], jump_between(colours[x], colours[x_before]), &sums_[place],
                &sums_[place]);
    };
    // Both ways at once, since each step has to wait for the one before it.
    row_.restart();
    for (int x = 0; x <= last; ++x) {
      step(0, x, x, std::max(x - 1, 0));
      step(1, x, last - x, std::min(last - x + 1, last));
    }
    for (int x = 0; x <= last; ++x)
      view.disparity(x, y) =
          static_cast<float>(search_.first) + cheapest(&sums_[offset + x * search_.count], search_.count);
  }

  Size size_;
  DisparitySearch search_;
  std::ptrdiff_t row_bytes_;
  hwy::AlignedFreeUniquePtr<Byte[]> costs_, sums_;
  Image<Byte> candidates_;
  Paths columns_, row_;
  std::array<Byte, 3 * 255 + 1> jumps_{};
};

void match_both_eyes(const EyePair& eyes, DisparitySearch search, Disparities& result) {
  const Size size = eyes.left.size();
  const Image<Byte> left = described(eyes.left);
  const Image<Byte> right = described(eyes.right);
  const std::array<MatchedEye, 2> views{{{Eye::left, eyes.left, left, right, result.left},
                                         {Eye::right, eyes.right, right, left, result.right}}};
  const int bands = 2 * ((size.height + band_rows - 1) / band_rows);
  // Each worker keeps its memory from band to band, since fresh pages cost more than the matching.
  std::atomic<int> next = 0;
  parallel_for(bands, [&](int) {
    std::optional<BandMatcher> matcher;
    for (int band = next++; band < bands; band = next++) {
      if (!matcher) matcher.emplace(size, search);
      matcher->match(views[band % 2], band / 2 * band_rows);
    }
  });
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(match_both_eyes);

Disparities match_semi_globally(const EyePair& eyes, DisparitySearch search) {
  assert(eyes.left.size() == eyes.right.size() && search.count > 0 && search.count % disparity_group == 0);
  Disparities result{.left = Image<float>(eyes.left.size()), .right = Image<float>(eyes.left.size())};
  HWY_DYNAMIC_DISPATCH(match_both_eyes)(eyes, search, result);
  return result;
}

}  // namespace oriel
#endif
