#include <atomic>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/parallel.hpp"
#include "render/pool.hpp"
#include "render/splat/flat_scene.hpp"
#include "render/splat/splat.hpp"
#include "render/warp/warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/splat/splat_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/sample/sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace oriel::HWY_NAMESPACE {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// A row is worked in runs, one stage at a time: short loops let the processor overlap their long chains.
constexpr int run_px = 256;
template <class T>
using Run = std::array<T, run_px + lanes>;

struct Vectors {
  Floats x, y, z;
};

HWY_INLINE Vectors each(vec3 v) { return {.x = all(v.x), .y = all(v.y), .z = all(v.z)}; }
HWY_INLINE Vectors scaled(const Vectors& a, Floats k) { return {.x = a.x * k, .y = a.y * k, .z = a.z * k}; }
/// a * k + b
HWY_INLINE Vectors mul_add(const Vectors& a, Floats k, const Vectors& b) {
  return {.x = hn::MulAdd(a.x, k, b.x), .y = hn::MulAdd(a.y, k, b.y), .z = hn::MulAdd(a.z, k, b.z)};
}
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
/// cross(a, b) + c
HWY_INLINE Vectors cross_add(const Vectors& a, const Vectors& b, const Vectors& c) {
  return {.x = hn::MulAdd(a.y, b.z, hn::NegMulAdd(a.z, b.y, c.x)),
          .y = hn::MulAdd(a.z, b.x, hn::NegMulAdd(a.x, b.z, c.y)),
          .z = hn::MulAdd(a.x, b.y, hn::NegMulAdd(a.y, b.x, c.z))};
}

/// atan(rise / run) for two lengths, within 2e-6: a two-hundredth of a texel of the largest sphere.
HWY_INLINE Floats slope_angle(Floats rise, Floats run) {
  const Floats t = hn::Min(rise, run) / hn::Max(hn::Max(rise, run), all(1e-20f));
  const Floats s = t * t;
  const Floats s2 = s * s;
  const Floats high = hn::MulAdd(hn::MulAdd(all(-0.01172120f), s, all(0.05265332f)), s2,
                                 hn::MulAdd(all(-0.11643287f), s, all(0.19354346f)));
  const Floats angle = t * hn::MulAdd(high, s2, hn::MulAdd(all(-0.33262347f), s, all(0.99997726f)));
  return hn::IfThenElse(rise > run, all(pi / 2) - angle, angle);
}

HWY_INLINE Points angles_towards(const Vectors& v) {
  const Floats turn = slope_angle(hn::Abs(v.x), hn::Abs(v.z));
  const Floats level = hn::Sqrt(hn::MulAdd(v.x, v.x, v.z * v.z));
  return {.x = hn::CopySignToAbs(hn::IfThenElse(v.z > all(0.0f), all(pi) - turn, turn), v.x),
          .y = hn::CopySignToAbs(slope_angle(hn::Abs(v.y), level), v.y)};
}

HWY_INLINE Points spots_towards(const Vectors& v) {
  const Points angles = angles_towards(v);
  return {.x = hn::MulAdd(angles.x, all(0.5f / pi), all(0.5f)),
          .y = hn::MulAdd(angles.y, all(-1 / pi), all(0.5f))};
}

HWY_INLINE Floats at_least_slow(Floats speed) { return hn::Max(speed, all(1 / (4 * max_nearness))); }

/// The points `matrix * (a, b, c)` of a grid, where a column gives two numbers and a row scales them.
struct Grid {
  Grid(const mat3& matrix, const SphereGrid* on_sphere, int width)
      : axes(matrix), sphere(on_sphere), sines(width + lanes), cosines(width + lanes) {
    for (int x = 0; x < width + lanes; ++x) {
      const float longitude = sphere != nullptr ? sphere->angles_at(vec2(x, 0)).x : 0;
      sines[x] = sphere != nullptr ? std::sin(longitude) : static_cast<float>(x);
      cosines[x] = std::cos(longitude);
    }
  }

  [[nodiscard]] mat3 row(int y) const {
    if (sphere == nullptr) return {axes[0], axes[2], axes[1] * static_cast<float>(y)};
    const float latitude = sphere->angles_at(vec2(0, y)).y;
    return {axes[0] * std::cos(latitude), axes[2] * -std::cos(latitude), axes[1] * std::sin(latitude)};
  }
  [[nodiscard]] HWY_INLINE Vectors from(const mat3& row, int x) const {
    return point(row, hn::LoadU(df, &sines[x]), hn::LoadU(df, &cosines[x]));
  }
  [[nodiscard]] HWY_INLINE Vectors at(const mat3& row, Ints x) const {
    return point(row, hn::GatherIndex(df, sines.data(), x), hn::GatherIndex(df, cosines.data(), x));
  }
  static HWY_INLINE Vectors point(const mat3& row, Floats sine, Floats cosine) {
    return mul_add(each(row[0]), sine, mul_add(each(row[1]), cosine, each(row[2])));
  }

  mat3 axes;
  const SphereGrid* sphere;
  std::vector<float> sines, cosines;
};

/// What every stage of a frame reads.
struct SplatPass {
  SplatView view;
  Texels texels;
  vec2 per_texel;  ///< A photo's spots.
  /// After each row's cells comes a copy of its first, so that one load fetches any two neighbours.
  ImageView<Nearness> cells;
};

struct PhotoLines {
  HWY_INLINE PhotoLines(const SplatPass& pass, const Vectors& point) {
    const Rays& rays = pass.view.rays;
    const Floats scale = all(1.0f) / hn::Max(point.z, all(Rays::least_weight));
    lines.origin = {.x = point.x * scale, .y = point.y * scale};
    lines.slope = {.x = hn::MulAdd(all(rays.slope_gain), lines.origin.x, all(rays.slope_offset.x)),
                   .y = hn::MulAdd(all(rays.slope_gain), lines.origin.y, all(rays.slope_offset.y))};
    speed = at_least_slow(hn::Sqrt(hn::MulAdd(lines.slope.x, lines.slope.x, lines.slope.y * lines.slope.y)));
  }
  [[nodiscard]] HWY_INLINE Points at(const SplatPass& /*pass*/, Floats nearness) const {
    return lines.at(nearness);
  }
  [[nodiscard]] HWY_INLINE Points spots(const SplatPass& pass) const {
    const Points still = lines.at(all(pass.view.focus));
    return {.x = hn::Clamp(still.x * all(pass.per_texel.x), all(0.0f), all(1.0f)),
            .y = hn::Clamp(still.y * all(pass.per_texel.y), all(0.0f), all(1.0f))};
  }
  static HWY_INLINE Points landing(const SplatPass& pass, const Vectors& texel, Floats nearness) {
    const Rays& rays = pass.view.rays;
    const Floats scale = all(1 + rays.slope_gain * pass.view.focus) /
                         hn::Max(hn::MulAdd(all(rays.slope_gain), nearness, all(1.0f)), all(1e-3f));
    const auto along = [&](Floats from, int i) HWY_ATTR {
      return hn::MulAdd(hn::NegMulAdd(all(rays.slope_offset[i]), nearness, from), scale,
                        all(rays.slope_offset[i] * pass.view.focus)) *
             all(pass.per_texel[i]);
    };
    return {.x = along(texel.x, 0), .y = along(texel.y, 1)};
  }

  static constexpr bool sphere = false;
  Lines lines;
  Floats speed;
};

struct SphereLines {
  HWY_INLINE SphereLines(const SplatPass& pass, const Vectors& point)
      : ray(pass.view.equirect ? point : scaled(point, all(1.0f) / hn::Sqrt(dot(point, point)))),
        aside(cross_add(ray, each(pass.view.stereo_m),
                        mul_add(ray, hn::Neg(dot(ray, each(pass.view.eye_m))), each(pass.view.eye_m)))),
        aside_squared(dot(aside, aside)),
        speed(at_least_slow(hn::Sqrt(aside_squared) * all(pass.view.unit * -pass.view.texels.px_per_rad.y))) {
  }

  [[nodiscard]] HWY_INLINE Points at(const SplatPass& pass, Floats nearness) const {
    const SphereGrid& grid = pass.view.texels;
    const Floats w = hn::MulAdd(all(pass.view.unit), nearness, all(pass.view.farthest));
    const Floats ahead = hn::Sqrt(hn::ZeroIfNegative(hn::NegMulAdd(w * w, aside_squared, all(1.0f))));
    const Points angles = angles_towards(mul_add(ray, ahead, scaled(aside, w)));
    return {
        .x = hn::MulAdd(angles.x, all(grid.px_per_rad.x), all(grid.centre_px.x)),
        .y = hn::MulAdd(angles.y - all(grid.centre_angles.y), all(grid.px_per_rad.y), all(grid.centre_px.y))};
  }
  [[nodiscard]] HWY_INLINE Points spots(const SplatPass& /*pass*/) const { return spots_towards(ray); }
  static HWY_INLINE Points landing(const SplatPass& pass, const Vectors& direction, Floats nearness) {
    const Floats w = hn::MulAdd(all(pass.view.unit), nearness, all(pass.view.farthest));
    const Vectors seen = mul_add(each(-pass.view.eye_m), w, direction);
    if (pass.view.stereo_m == vec3(0)) return spots_towards(seen);
    const Vectors twist =
        scaled(each(pass.view.stereo_m), w / hn::Sqrt(hn::Max(dot(seen, seen), all(1e-12f))));
    return spots_towards(cross_add(twist, seen, mul_add(twist, dot(seen, twist), seen)));
  }

  static constexpr bool sphere = true;
  Vectors ray, aside;
  Floats aside_squared, speed;
};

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

template <class L>
void scatter_row(const SplatPass& shared, const Grid& grid, int y, int first, int end) {
  const SplatPass pass = shared;
  const mat3 row = grid.row(y);
  const Nearness* const depths = pass.texels.nearness + std::ptrdiff_t{y} * pass.texels.width;
  const hn::Rebind<Nearness, decltype(di)> narrow;
  Run<std::int32_t> index;
  Run<std::int32_t> key;
  for (int start = first; start < end; start += run_px) {
    const int count = std::min(run_px, end - start);
    for (int i = 0; i < count; i += lanes) {
      const Nearness* const from = depths + start + i;
      const Ints whole = hn::PromoteTo(
          di, i + lanes <= count ? hn::LoadU(narrow, from) : hn::LoadN(narrow, from, count - i));
      const Floats nearness = to_float(whole);
      Points spot = L::landing(pass, grid.from(row, start + i), nearness);
      Mask seen = nearness <= all(pass.view.top);
      if constexpr (!L::sphere) {
        seen = hn::And(seen,
                       hn::And(hn::Min(spot.x, spot.y) >= all(0.0f), hn::Max(spot.x, spot.y) <= all(1.0f)));
        spot = {.x = hn::IfThenElseZero(seen, spot.x), .y = hn::IfThenElseZero(seen, spot.y)};
      }
      hn::StoreU(cell_index(cell_rows<L>(pass, spot.y, 0), spot.x, 0), di, &index[i]);
      hn::StoreU(hn::IfThenElseZero(hn::RebindMask(di, seen), whole), di, &key[i]);
    }
    for (int i = 0; i < count; ++i) {
      const std::atomic_ref cell(pass.cells.row(0)[index[i]]);
      const auto nearness = static_cast<Nearness>(key[i]);
      Nearness held = cell.load(std::memory_order_relaxed);
      while (held < nearness && !cell.compare_exchange_weak(held, nearness, std::memory_order_relaxed)) {
      }
    }
  }
}

template <class L>
HWY_INLINE Floats first_guess(const SplatPass& pass, Points spot) {
  static_assert(first_reach == 0.5f);
  const auto pair = [&](float down) HWY_ATTR {
    return depth_pairs(pass.cells.row(0), cell_index(cell_rows<L>(pass, spot.y, down), spot.x, -first_reach));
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

HWY_INLINE Floats depth_at(const Texels& texels, Points at, Floats speed) {
  const Cells cells = cells_at(texels, hn::Zero(di), at);
  const Ints upper = depth_pairs(texels.nearness, cells.index);
  const Ints lower = depth_pairs(texels.nearness + texels.width, cells.index);
  const Floats a = left_of(upper);
  const Floats b = right_of(upper);
  const Floats c = left_of(lower);
  const Floats d = right_of(lower);
  const Floats most = hn::Max(hn::Max(a, b), hn::Max(c, d));
  const Floats least = hn::Min(hn::Min(a, b), hn::Min(c, d));
  const Floats left = hn::MulAdd(c - a, cells.fraction.y, a);
  const Floats right = hn::MulAdd(d - b, cells.fraction.y, b);
  return hn::IfThenElse((most - least) * speed > all(apart_px), most,
                        hn::MulAdd(right - left, cells.fraction.x, left));
}

template <class L>
HWY_INLINE Floats depth_under(const SplatPass& pass, const L& lines, Floats nearness) {
  return depth_at(pass.texels, lines.at(pass, nearness), lines.speed);
}

/// One run of a row on its way from lines to colours. Pixels that are still `open` are packed together, so
/// that the dear stages have full vectors.
template <class L>
class RunOfPixels {
 public:
  RunOfPixels(const SplatPass& pass, const Grid& grid) : pass_(pass), grid_(grid) {}

  void draw(const RenderOptions& options, int x, int y, HostPixels frame) {
    row_ = grid_.row(y);
    start_ = x;
    count_ = std::min(run_px, frame.width() - x);
    if (options.show_holes) hole_.fill(0);
    if (options.method == Method::splat) {
      halve(guess_again(guess()));
    } else {
      options.method == Method::search ? search() : shift();
    }
    for (int i = 0; i < count_; i += lanes) put(lines_from(i).at(pass_, get(found_, i)), i);
    frame.is_deep() ? shade<Rgba16>(options, y, frame) : shade<Rgba8>(options, y, frame);
  }

 private:
  template <class Pixel>
  void shade(const RenderOptions& options, int y, const HostPixels& frame) const {
    for (int i = 0; i < count_; i += lanes) {
      PixelsOf<Pixel> colour =
          cubic_sample<std::same_as<Pixel, Rgba16>, Pixel>(pass_.texels, hn::Zero(di), points(i));
      if (options.show_holes) colour = with_holes(colour, get(hole_, i) != all(0.0f));
      store_texels(pass_.texels, colour, points(i), frame, start_ + i, y);
    }
  }

  static HWY_INLINE Floats get(const Run<float>& run, int i) { return hn::LoadU(df, &run[i]); }
  static HWY_INLINE void set(Run<float>& run, int i, Floats value) { hn::StoreU(value, df, &run[i]); }
  [[nodiscard]] HWY_INLINE Points points(int i) const { return {.x = get(x_, i), .y = get(y_, i)}; }
  HWY_INLINE void put(Points at, int i) {
    set(x_, i, at.x);
    set(y_, i, at.y);
  }
  [[nodiscard]] HWY_INLINE L lines_from(int i) const { return L(pass_, grid_.from(row_, start_ + i)); }
  [[nodiscard]] HWY_INLINE L lines_at(Ints i) const { return L(pass_, grid_.at(row_, i + all(start_))); }

  /// Spare lanes repeat the first, and so write what it writes.
  [[nodiscard]] HWY_INLINE Ints open_from(int i, int count) const {
    return hn::IfThenElse(hn::FirstN(di, count - i), hn::LoadU(di, &open_[i]), all(open_[i]));
  }
  HWY_INLINE int keep_open(Ints pixels, Mask open, int left, int kept) {
    if (hn::AllFalse(df, open)) return kept;
    const auto wanted = hn::And(hn::RebindMask(di, open), hn::FirstN(di, left));
    return kept + static_cast<int>(hn::CompressStore(pixels, wanted, di, &open_[kept]));
  }

  /// Asks for the rows that the stages to come will read, since each is a stream of its own.
  HWY_INLINE void prefetch(int i) const {
    const Texels& texels = pass_.texels;
    const std::ptrdiff_t index = hn::GetLane(nearest_index(texels, points(i))) + texels.width;
    hwy::Prefetch(texels.nearness + index);
    texels.deep != nullptr ? hwy::Prefetch(texels.deep + index + texels.width)
                           : hwy::Prefetch(texels.colour + index + texels.width);
  }

  int guess() {
    for (int i = 0; i < count_; i += lanes) put(lines_from(i).spots(pass_), i);
    for (int i = 0; i < count_; i += lanes) set(first_, i, first_guess<L>(pass_, points(i)));
    for (int i = 0; i < count_; i += lanes) {
      const L lines = lines_from(i);
      put(lines.at(pass_, get(first_, i)), i);
      set(speed_, i, lines.speed);
      prefetch(i);
    }
    int kept = 0;
    for (int i = 0; i < count_; i += lanes) {
      const Floats depth = depth_at(pass_.texels, points(i), get(speed_, i));
      set(found_, i, depth);
      kept = keep_open(hn::Iota(di, i), hn::AbsDiff(depth, get(first_, i)) * get(speed_, i) > all(landing_px),
                       count_ - i, kept);
    }
    return kept;
  }

  int guess_again(int count) {
    int kept = 0;
    for (int i = 0; i < count; i += lanes) {
      const Ints pixels = open_from(i, count);
      const L lines = lines_at(pixels);
      const Floats tolerance = all(landing_px) / lines.speed;
      const Floats limit = hn::GatherIndex(df, first_.data(), pixels) - tolerance;
      const Floats second = hn::Max(hn::GatherIndex(df, found_.data(), pixels),
                                    second_guess<L>(pass_, lines.spots(pass_), limit));
      const Floats depth = depth_under(pass_, lines, second);
      hn::ScatterIndex(depth, df, found_.data(), pixels);
      kept = keep_open(pixels, hn::AbsDiff(depth, second) > tolerance, count - i, kept);
    }
    return kept;
  }

  void halve(int count) {
    for (int i = 0; i < count; i += lanes) {
      const Ints pixels = open_from(i, count);
      const L lines = lines_at(pixels);
      Floats front = all(pass_.view.top);
      float step = pass_.view.top;
      for (int n = 0; n < pass_.view.halvings; ++n) {
        step /= 2;
        const Floats middle = front - all(step);
        front = hn::IfThenElse(depth_under(pass_, lines, middle) <= middle, middle, front);
      }
      const Floats into_gap = front - depth_under(pass_, lines, front);
      const Mask hole = into_gap * lines.speed > all(landing_px);
      const Floats mirrored =
          hn::MulAdd(all(fill_mirror), into_gap, front + all(fill_inset_px) / lines.speed);
      const Mask still_far = hn::And(hole, depth_under(pass_, lines, mirrored) < front);
      hn::ScatterIndex(hn::IfThenElse(still_far, mirrored, front), df, found_.data(), pixels);
      hn::ScatterIndex(hn::IfThenElseZero(hole, all(1.0f)), df, hole_.data(), pixels);
    }
  }

  void shift() {
    for (int i = 0; i < count_; i += lanes)
      set(found_, i, depth_at(pass_.texels, lines_from(i).at(pass_, all(pass_.view.focus)), all(0.0f)));
  }

  void search() {
    const float spacing = pass_.view.top / (search_taps - 1);
    for (int i = 0; i < count_; i += lanes) {
      const L lines = lines_from(i);
      const Floats tolerance = all(search_tolerance) * hn::Max(all(spacing), all(1.0f) / lines.speed);
      Floats farthest = all(max_nearness + 1);
      Floats found = hn::Zero(df);
      Mask open = hn::SetMask(df, true);
      for (int tap = search_taps - 1; tap >= 0 && !hn::AllFalse(df, open); --tap) {
        const Floats nearness = all(spacing * static_cast<float>(tap));
        const Floats depth = depth_under(pass_, lines, nearness);
        const Mask lands = hn::And(open, hn::AbsDiff(depth, nearness) <= tolerance);
        const Mask farther = hn::And(open, depth < farthest - tolerance);
        found = hn::IfThenElse(lands, depth, hn::IfThenElse(farther, nearness, found));
        farthest = hn::IfThenElse(farther, depth, farthest);
        open = hn::AndNot(lands, open);
      }
      set(found_, i, found);
      set(hole_, i, hn::IfThenElseZero(open, all(1.0f)));
    }
  }

  SplatPass pass_;
  const Grid& grid_;
  mat3 row_{};
  int start_ = 0;
  int count_ = 0;
  Run<float> x_{}, y_{}, speed_{}, first_{}, found_{}, hole_{};
  Run<std::int32_t> open_{};
};

template <class L>
void draw_frame(const SplatPass& pass, Size scene, const RenderOptions& options, HostPixels frame) {
  const SplatView& view = pass.view;
  if (options.method == Method::splat) {
    parallel_for(view.cells.height, [&](int row) { std::fill_n(pass.cells.row(row), view.columns(row), 0); });
    const int border = L::sphere ? flat_border_px : 0;
    const Grid texels(mat3(1), L::sphere ? &view.texels : nullptr, scene.width);
    parallel_for(scene.height - 2 * border,
                 [&](int y) { scatter_row<L>(pass, texels, y + border, border, scene.width - border); });
    for (int row = 0; row < view.cells.height; ++row) pass.cells(view.columns(row), row) = pass.cells(0, row);
  }
  const Grid pixels(view.rays.origin_from_pixel, view.equirect ? &view.pixels : nullptr, frame.width());
  // In blocks, because a turned row strays over more of the picture than the nearest cache holds.
  constexpr int block_rows = 16;
  parallel_for((frame.height() + block_rows - 1) / block_rows, [&](int block) {
    RunOfPixels<L> run(pass, pixels);
    const int end = std::min(frame.height(), (block + 1) * block_rows);
    for (int x = 0; x < frame.width(); x += run_px)
      for (int y = block * block_rows; y < end; ++y) run.draw(options, x, y, frame);
  });
}

void splat_frame(const LayeredImage& scene, const SplatView& view, const RenderOptions& options,
                 ImageView<Nearness> z_buffer, HostPixels frame) {
  const SplatPass pass{
      .view = view, .texels = Texels(scene), .per_texel = 1.0f / extent_of(scene.size), .cells = z_buffer};
  (view.sphere ? draw_frame<SphereLines> : draw_frame<PhotoLines>)(pass, scene.size, options, frame);
}

}  // namespace
}  // namespace oriel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oriel {

HWY_EXPORT(splat_frame);

void splat_simd(const LayeredImage& scene, const SplatView& view, const RenderOptions& options, Pool& memory,
                HostPixels frame) {
  const Size padded{.width = view.cells.width + 1, .height = view.cells.height};
  const std::shared_ptr<void> cells = memory.take(padded.area() * sizeof(Nearness));
  const ImageView z_buffer(static_cast<Nearness*>(cells.get()), padded);
  HWY_DYNAMIC_DISPATCH(splat_frame)(scene, view, options, z_buffer, frame);
}

}  // namespace oriel
#endif
