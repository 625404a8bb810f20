#include "prepare/stereo/consistency.hpp"

#include <functional>
#include <utility>

#include "prepare/stereo/gaps.hpp"

namespace oriel {
namespace {

Image<float> agreed(const Image<float>& own, const Image<float>& other, Eye eye) {
  Image<float> kept(own.size());
  parallel_texels(own.size(), [&](Point p) {
    const float disparity = at(own, p);
    const int x = std::isnan(disparity) ? -1 : p.x + rounded(towards_other(eye) * disparity);
    const bool agrees = x >= 0 && x < own.width() && std::abs(other(x, p.y) - disparity) <= same_surface_px;
    at(kept, p) = agrees ? disparity : NAN;
  });
  return kept;
}

/// For each pixel, the one that stands for its patch of one surface. That holds the negative of the patch's
/// area.
std::vector<int> patches_of(const Image<float>& disparity) {
  const int width = disparity.width();
  std::vector<int> parents(disparity.size().area(), -1);
  const auto root_of = [&](int i) {
    int root = i;
    while (parents[root] >= 0) root = parents[root];
    if (root != i) parents[i] = root;
    return root;
  };
  const auto join = [&](int i, int j) {
    if (!(std::abs(disparity[i] - disparity[j]) <= same_surface_px)) return;
    int large = root_of(j);
    int small = root_of(i);
    if (large == small) return;
    if (parents[large] > parents[small]) std::swap(large, small);
    parents[large] += std::exchange(parents[small], large);
  };
  for (int y = 0, i = 0; y < disparity.height(); ++y) {
    for (int x = 0; x < width; ++x, ++i) {
      if (x > 0) join(i, i - 1);
      if (y > 0) join(i, i - width);
    }
  }
  for (int i = 0; i < std::ssize(parents); ++i) root_of(i);
  return parents;
}

/// How much a pixel's colour differs from the best within a pixel of where `disparity` puts it in the other
/// eye.
int misfit_of(const EyePair& eyes, Eye eye, int x, int y, float disparity) {
  constexpr int most_levels = 60;
  const auto [own, other] = eye == Eye::left ? eyes : EyePair{eyes.right, eyes.left};
  const int middle = x + rounded(towards_other(eye) * disparity);
  int least = most_levels;
  for (int to = std::max(middle - 1, 0); to <= std::min(middle + 1, other.width() - 1); ++to)
    least = std::min(least, colour_distance(own(x, y), other(to, y)));
  return least;
}

}  // namespace

void cross_check(Disparities& both) {
  both = {.left = agreed(both.left, both.right, Eye::left),
          .right = agreed(both.right, both.left, Eye::right)};
}

void drop_doubtful_patches(Image<float>& disparity, Eye eye, const EyePair& eyes) {
  const auto area = static_cast<int>(disparity.size().area());
  const int speckle_area = std::max(16, area / 8000);
  const int trusted_area = area / 100;
  const std::vector<int> roots = patches_of(disparity);
  const auto root_of = [&](int i) { return roots[i] < 0 ? i : roots[i]; };
  const auto area_of = [&](int i) { return -roots[root_of(i)]; };

  const auto misfit = std::bind_front(misfit_of, std::cref(eyes), eye);
  // For each small patch, how much better it fits the pictures than the large surface behind it would, or
  // where there is none, than it would at another depth.
  constexpr float other_depth_px = 4;
  std::vector<int> merits(area, 0);
  std::vector<float> large(disparity.width());
  for (int y = 0, first = 0; y < disparity.height(); ++y, first += disparity.width()) {
    for (int x = 0; x < disparity.width(); ++x)
      large[x] = area_of(first + x) > trusted_area ? disparity(x, y) : NAN;
    each_gap(large.data(), disparity.width(), [&](int begin, int end) {
      const float behind =
          std::fmin(begin > 0 ? large[begin - 1] : NAN, end < disparity.width() ? large[end] : NAN);
      for (int x = begin; x < end; ++x) {
        if (area_of(first + x) < speckle_area) continue;
        const float rival = std::isnan(behind) ? disparity(x, y) - other_depth_px : behind;
        merits[root_of(first + x)] += misfit(x, y, rival) - 2 * misfit(x, y, disparity(x, y));
      }
    });
  }
  for (int i = 0; i < area; ++i)
    if (area_of(i) <= trusted_area && merits[root_of(i)] <= 0) disparity[i] = NAN;
}

Mask blank_parts(const Image<float>& brightness) {
  constexpr float least_change = 0.7f;  // In levels over two pixels: what rounding and a little noise make.
  constexpr int radius_px = 2;
  const int width = brightness.width();
  Image<float> change(brightness.size(), 0);
  parallel_for(brightness.height(), [&](int y) {
    for (int x = 1; x + 1 < width; ++x) change(x, y) = std::abs(brightness(x + 1, y) - brightness(x - 1, y));
  });
  Mask blank(brightness.size());
  std::ranges::transform(box_mean(change, radius_px).pixels(), blank.pixels().begin(),
                         [](float mean) { return mean < least_change ? 1 : 0; });
  return blank;
}

float evidence_of_order(const Disparities& both, const EyePair& eyes) {
  constexpr int side_px = 5;  // Past the census window, which can carry a match over an edge.
  constexpr float least_step_px = 3;
  constexpr float least_levels = 10;
  const int width = both.left.width();
  float balance = 0;
  float count = 1;
  for (const Eye eye : {Eye::left, Eye::right}) {
    const Image<float>& disparity = eye == Eye::left ? both.left : both.right;
    for (int y = 0; y < disparity.height(); y += 2) {
      const float* const row = disparity.row(y);
      const Rgba8* const colours = (eye == Eye::left ? eyes.left : eyes.right).row(y);
      each_gap(row, width, [&](int begin, int end) {
        if (begin < side_px || end + side_px > width) return;
        // A true gap is as wide as its step, and the near side is the one towards the other eye.
        const float step = towards_other(eye) * (row[begin - 1] - row[end]);
        if (step < least_step_px || std::abs(static_cast<float>(end - begin) - step) > 2 + step / 2) return;
        const vec3 gap = mean_colour(colours, begin, end);
        const float lean = glm::distance(gap, mean_colour(colours, begin - side_px, begin - 2)) -
                           glm::distance(gap, mean_colour(colours, end + 2, end + side_px));
        if (std::abs(lean) < least_levels) return;
        balance += towards_other(eye) * lean > 0 ? 1.0f : -1.0f;
        ++count;
      });
    }
  }
  return balance / std::sqrt(count);
}

}  // namespace oriel
