// Filling the splat's z-buffer, and guessing depths from it. Compiled once for each SIMD target, hence the
// toggling guard.
#if defined(ORIEL_Z_BUFFER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORIEL_Z_BUFFER_INL
#undef ORIEL_Z_BUFFER_INL
#else
#define ORIEL_Z_BUFFER_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "core/parallel.hpp"
#include "render/sample/close-inl.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {

/// A row is worked in runs, one stage at a time: short loops let the processor overlap their long chains.
inline constexpr int run_px = 256;
template <class T>
using Run = std::array<T, run_px + lanes>;

struct CellRows {
  Ints start, count;
};

/// Spots run from 0 to 1, give or take a rounding.
template <class L>
HWY_INLINE CellRows cell_rows(const SplatPass& pass, Floats spot, float reach) {
  const Size cells = pass.view.cells;
  const Floats down = hn::MulAdd(spot, all(static_cast<float>(cells.height)), all(reach));
  const Ints row = hn::Clamp(truncated(down), all(0), all(cells.height - 1));
  return {.start = row * all(pass.cells.width()),
          .count = L::sphere ? hn::ShiftLeft<2>(hn::Min(row + all(1), all(cells.height) - row))
                             : all(cells.width)};
}

HWY_INLINE Ints cell_index(const CellRows& rows, Floats spot, float reach) {
  // Truncation is a floor only above zero, hence the four cells that are added and taken away.
  const Ints column = truncated(hn::MulAdd(spot, to_float(rows.count), all(reach + 4))) - all(4);
  const Ints ahead = column + hn::IfThenElseZero(column < all(0), rows.count);
  return rows.start + ahead - hn::IfThenElseZero(ahead >= rows.count, rows.count);
}

/// Where a block of texels lands in the z-buffer. A rim of no cell lies round them.
class Landings {
 public:
  static constexpr int most_rows = 8;

  template <class L>
  void find(const SplatPass& shared, const Grid& grid, Rect area) {
    const SplatPass pass = shared;
    const hn::Rebind<Nearness, decltype(di)> narrow;
    size_ = area.size();
    cells_[0].fill(no_cell);
    cells_[area.height + 1].fill(no_cell);
    for (int j = 0; j < area.height; ++j) {
      const mat3 row = grid.row(area.y + j);
      const Nearness* const from =
          pass.texels.nearness + std::ptrdiff_t{area.y + j} * pass.texels.width + area.x;
      for (int i = 0; i < area.width; i += lanes) {
        const Ints whole =
            hn::PromoteTo(di, i + lanes <= area.width ? hn::LoadU(narrow, from + i)
                                                      : hn::LoadN(narrow, from + i, area.width - i));
        const Floats nearness = to_float(whole);
        Points spot = L::landing(pass, grid.from(row, area.x + i), nearness);
        Mask seen = nearness <= all(pass.view.top);
        if constexpr (!L::sphere) {
          seen = hn::And(seen,
                         hn::And(hn::Min(spot.x, spot.y) >= all(0.0f), hn::Max(spot.x, spot.y) <= all(1.0f)));
          spot = {.x = hn::IfThenElseZero(seen, spot.x), .y = hn::IfThenElseZero(seen, spot.y)};
        }
        hn::StoreU(cell_index(cell_rows<L>(pass, spot.y, 0), spot.x, 0), di, &cells_[j + 1][i + lanes]);
        hn::StoreU(hn::IfThenElseZero(hn::RebindMask(di, seen), whole), di, &keys_[j + 1][i + lanes]);
      }
      cells_[j + 1][lanes - 1] = cells_[j + 1][lanes + area.width] = no_cell;
    }
  }

  /// An atomic write is dear, so a texel makes none if a neighbour lands in the same cell and is as near.
  void raise(Nearness* z_buffer) const {
    Run<std::int32_t> cells;
    Run<std::int32_t> keys;
    for (int j = 1; j <= size_.height; ++j) {
      std::size_t count = 0;
      for (int i = lanes; i < lanes + size_.width; i += lanes) {
        const Ints cell = hn::LoadU(di, &cells_[j][i]);
        const Ints key = hn::LoadU(di, &keys_[j][i]);
        // Of two that are equal, the first in reading order stays.
        const auto beaten_by = [&](int row, int column, int lead) HWY_ATTR {
          return hn::And(hn::LoadU(di, &cells_[row][column]) == cell,
                         hn::LoadU(di, &keys_[row][column]) + all(lead) > key);
        };
        const auto beaten = hn::Or(hn::Or(beaten_by(j - 1, i, 1), beaten_by(j, i - 1, 1)),
                                   hn::Or(beaten_by(j, i + 1, 0), beaten_by(j + 1, i, 0)));
        const auto kept = hn::AndNot(beaten, hn::FirstN(di, lanes + size_.width - i));
        hn::StoreU(hn::Compress(cell, kept), di, &cells[count]);
        hn::StoreU(hn::Compress(key, kept), di, &keys[count]);
        count += hn::CountTrue(di, kept);
      }
      for (std::size_t i = 0; i < count; ++i) {
        const std::atomic_ref cell(z_buffer[cells[i]]);
        const auto nearness = static_cast<Nearness>(keys[i]);
        Nearness held = cell.load(std::memory_order_relaxed);
        while (held < nearness && !cell.compare_exchange_weak(held, nearness, std::memory_order_relaxed)) {
        }
      }
    }
  }

 private:
  static constexpr std::int32_t no_cell = -1;
  using Rows = std::array<std::array<std::int32_t, run_px + 2 * lanes>, most_rows + 2>;

  Size size_;
  alignas(sizeof(Ints)) Rows cells_{};
  alignas(sizeof(Ints)) Rows keys_{};
};

template <class L>
void scatter(const SplatPass& pass, Size scene) {
  const SplatView& view = pass.view;
  parallel_for(view.cells.height, [&](int row) { std::fill_n(pass.cells.row(row), view.columns(row), 0); });
  const int border = L::sphere ? flat_border_px : 0;
  const Grid texels(mat3(1), L::sphere ? &view.texels : nullptr, scene.width);
  constexpr int rows = Landings::most_rows;
  parallel_for((scene.height - 2 * border + rows - 1) / rows, [&](int block) {
    Landings landings;
    const int y = border + block * rows;
    for (int x = border; x < scene.width - border; x += run_px) {
      landings.find<L>(
          pass, texels,
          {x, y, std::min(run_px, scene.width - border - x), std::min(rows, scene.height - border - y)});
      landings.raise(pass.cells.row(0));
    }
  });
  for (int row = 0; row < view.cells.height; ++row) pass.cells(view.columns(row), row) = pass.cells(0, row);
}

template <class L>
HWY_INLINE Floats first_guess(const SplatPass& pass, Points spot) {
  static_assert(first_reach == 0.5f);
  const auto pair = [&](float down) HWY_ATTR {
    return close_depth_pairs(pass.cells.row(0), static_cast<int>(pass.cells.size().area()),
                             cell_index(cell_rows<L>(pass, spot.y, down), spot.x, -first_reach));
  };
  const Ints upper = pair(-first_reach);
  const Ints lower = pair(first_reach);
  return hn::Max(hn::Max(left_of(upper), right_of(upper)), hn::Max(left_of(lower), right_of(lower)));
}

template <class L>
HWY_INLINE Floats second_guess(const SplatPass& pass, Points spot, Floats limit) {
  Floats best = hn::Zero(df);
  for (const float down : {-second_reach, second_reach}) {
    const CellRows rows = cell_rows<L>(pass, spot.y, down);
    for (const float across : {-second_reach, second_reach}) {
      const Floats nearness = left_of(depth_pairs(pass.cells.row(0), cell_index(rows, spot.x, across)));
      best = hn::Max(best, hn::IfThenElseZero(nearness < limit, nearness));
    }
  }
  return best;
}

}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
