#include "source/depth/margins.hpp"

#include <algorithm>
#include <span>

namespace oriel {
namespace {

bool splits_across(std::optional<Packing> packing) {
  return packing == Packing::depth_right || packing == Packing::depth_left;
}

/// A line of a bar may have this share of specks.
constexpr float most_lit_in_bar = 0.002f;

/// The first line of the picture and one past its last, or all of `lit` if it has no bars.
std::pair<int, int> between_bars(std::span<const float> lit) {
  constexpr float least_lit_at_edge = 0.25f;
  const int count = static_cast<int>(lit.size());
  const int blur = 3 + count / 200;  // Scaling and compression spread an edge over this many lines.
  const auto bar_px = [&](const auto& outermost) {
    const auto edge =
        std::find_if(outermost, outermost + count, [](float share) { return share > least_lit_at_edge; });
    const auto black = std::find_if(outermost, edge, [](float share) { return share > most_lit_in_bar; });
    return black != outermost && edge - black <= 2 * blur ? static_cast<int>(edge - outermost) : 0;
  };
  const int before = bar_px(lit.begin());
  const int after = bar_px(lit.rbegin());
  // An upright video in a wide frame has the widest, at 34% each.
  const bool are_bars = std::min(before, after) >= std::max(2, count / 100) &&
                        std::abs(before - after) <= blur && before + after < count * 3 / 4;
  return are_bars ? std::pair(before, count - after) : std::pair(0, count);
}

}  // namespace

std::optional<PackedHalves> packed_halves(Size whole, std::optional<Packing> packing, int gutter_px) {
  Rect first{.width = whole.width, .height = whole.height};
  if (packing) {
    int& side = splits_across(packing) ? first.width : first.height;
    side = (side - gutter_px) / 2;
  }
  if (first.width <= 0 || first.height <= 0) return std::nullopt;
  Rect second = first;
  second.x = whole.width - first.width;
  second.y = whole.height - first.height;
  if (packing == Packing::depth_left || packing == Packing::depth_above) std::swap(first, second);
  return PackedHalves{.colour = first, .depth = second};
}

int gutter_px_of(ImageView<const Rgba8> packed, Packing packing) {
  const bool across = splits_across(packing);
  const int count = across ? packed.width() : packed.height();
  const int length = across ? packed.height() : packed.width();
  const auto is_white = [&](int line) {
    constexpr int least_white = 232;  // In brightness, since compression lets the colour beside it bleed in.
    int darker = 0;
    for (int i = 0; i < length; ++i) {
      const Rgba8 pixel = across ? packed(line, i) : packed(i, line);
      darker += (3 * pixel.r + 6 * pixel.g + pixel.b) / 10 < least_white ? 1 : 0;
    }
    return darker <= length / 20;
  };
  // Then each half has a white border of its own.
  if (is_white(0) && is_white(count - 1)) return 0;
  // The halves are equal, so a white edge of only one of them is no gutter.
  int half = count / 2;
  while (half > 0 && is_white(half - 1) && is_white(count - half)) --half;
  return half >= count / 3 && half < count / 2 ? count - 2 * half : 0;
}

Result<int> gutter_px_of(const Picture& packed, Packing packing) {
  constexpr int samples_a_line = 64;
  Size size = packed.whole;
  int& length = splits_across(packing) ? size.height : size.width;
  length = std::min(length, samples_a_line);
  ORIEL_TRY(const Image<Rgba8> lines,
            read_colour(packed, size, {.width = size.width, .height = size.height}));
  return gutter_px_of(lines, packing);
}

void BarFinder::add(ImageView<const Rgba8> frame) {
  constexpr int most_black = 20;
  std::vector<int> lit_in_column(frame.width());
  for (int y = 0; y < frame.height(); ++y) {
    int lit_in_row = 0;
    for (int x = 0; x < frame.width(); ++x) {
      const Rgba8 pixel = frame(x, y);
      const int lit = (pixel.r + 2 * pixel.g + pixel.b) / 4 > most_black ? 1 : 0;
      lit_in_row += lit;
      lit_in_column[x] += lit;
    }
    rows_[y] = std::max(rows_[y], static_cast<float>(lit_in_row) / static_cast<float>(frame.width()));
  }
  for (int x = 0; x < frame.width(); ++x)
    columns_[x] =
        std::max(columns_[x], static_cast<float>(lit_in_column[x]) / static_cast<float>(frame.height()));
}

bool BarFinder::may_find_bars() const {
  return std::max(rows_.front(), rows_.back()) <= most_lit_in_bar ||
         std::max(columns_.front(), columns_.back()) <= most_lit_in_bar;
}

std::optional<Rect> BarFinder::inside() const {
  const auto [top, bottom] = between_bars(rows_);
  const auto [left, right] = between_bars(columns_);
  if (top == 0 && left == 0) return std::nullopt;
  return Rect{.x = left, .y = top, .width = right - left, .height = bottom - top};
}

std::optional<Rect> inside_bars(ImageView<const Rgba8> picture) {
  BarFinder finder(picture.size());
  finder.add(picture);
  return finder.inside();
}

Rect same_part(Rect part, Size from, Size to) {
  const auto scaled = [](std::int64_t px, int old_side, int new_side) {
    return static_cast<int>((2 * px * new_side + old_side) / (2 * old_side));
  };
  const int x = std::min(scaled(part.x, from.width, to.width), to.width - 1);
  const int y = std::min(scaled(part.y, from.height, to.height), to.height - 1);
  return {.x = x,
          .y = y,
          .width = std::max(1, scaled(part.x + part.width, from.width, to.width) - x),
          .height = std::max(1, scaled(part.y + part.height, from.height, to.height) - y)};
}

Picture without_bars(Picture picture, Rect inside) {
  picture.with_bars = picture.region.size();
  picture.region = {picture.region.x + inside.x, picture.region.y + inside.y, inside.width, inside.height};
  return picture;
}

}  // namespace oriel
