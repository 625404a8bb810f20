#include "prepare/stereo/refine.hpp"

#include <numbers>
#include <utility>

namespace oriel {
namespace {

constexpr float most_step_px = 1.2f;  ///< Between neighbours on one surface.
constexpr float short_way_px = 2.5f;
constexpr float long_way_sides = 0.02f;
constexpr float blank_way_sides = 0.07f;
constexpr float long_way_weight = 0.015f;  ///< Against the weight of the texture close by.

/// A weighted sum and its weight, once for each way.
using Sums = glm::vec4;

/// How a pixel is joined to a neighbour. Steps between blank pixels are only the fill's, so they part
/// nothing.
enum class Joint : std::uint8_t { parted, one_surface, blank };

struct Joints {
  Joint left, above;
};

Image<Joints> joints_of(const Image<float>& disparity, const Mask& blank) {
  Image<Joints> joints(disparity.size());
  parallel_texels(disparity.size(), [&](Point p) {
    const auto joint = [&](Point q) {
      if ((at(blank, p) & at(blank, q)) != 0) return Joint::blank;
      return std::abs(at(disparity, p) - at(disparity, q)) <= most_step_px ? Joint::one_surface
                                                                           : Joint::parted;
    };
    at(joints, p) = {.left = joint({std::max(p.x - 1, 0), p.y}), .above = joint({p.x, std::max(p.y - 1, 0)})};
  });
  return joints;
}

// The recursive filter of Gastal and Oliveira (2011), which stops wherever pixels are parted.

using Feedbacks = std::array<Sums, 3>;  ///< For each kind of joint.

Feedbacks feedbacks_for(Size size, float share) {
  const vec3 ways_px = glm::max(vec3(0, long_way_sides, blank_way_sides) * side_of(size), short_way_px);
  const vec3 feedback = glm::exp(-std::numbers::sqrt2_v<float> / (share * ways_px));
  return {Sums(0), Sums(vec2(feedback.x), vec2(feedback.y)), Sums(vec2(feedback.x), vec2(feedback.z))};
}

void pull(Sums& own, Sums from, const Feedbacks& feedbacks, Joint joint) {
  own += feedbacks[std::to_underlying(joint)] * (from - own);
}

void spread_along_rows(Image<Sums>& sums, const Image<Joints>& joints, const Feedbacks& feedbacks) {
  parallel_for(sums.height(), [&, width = sums.width()](int y) {
    Sums* const row = sums.row(y);
    const Joints* const joint = joints.row(y);
    for (int x = 1; x < width; ++x) pull(row[x], row[x - 1], feedbacks, joint[x].left);
    for (int x = width - 1; x > 0; --x) pull(row[x - 1], row[x], feedbacks, joint[x].left);
  });
}

void spread_along_columns(Image<Sums>& sums, const Image<Joints>& joints, const Feedbacks& feedbacks) {
  constexpr int strip_px = 256;
  parallel_for((sums.width() + strip_px - 1) / strip_px, [&](int strip) {
    const auto carry = [&](int to, int from) {
      Sums* const own = sums.row(to);
      const Sums* const other = sums.row(from);
      const Joints* const joint = joints.row(std::max(to, from));
      for (int x = strip * strip_px, end = std::min(sums.width(), x + strip_px); x < end; ++x)
        pull(own[x], other[x], feedbacks, joint[x].above);
    };
    for (int y = 1; y < sums.height(); ++y) carry(y, y - 1);
    for (int y = sums.height() - 1; y > 0; --y) carry(y - 1, y);
  });
}

/// The value and slope of a Catmull-Rom spline through a row. Requires a pixel to the left and two to the
/// right.
vec2 spline_at(const float* row, float x) {
  const int whole = static_cast<int>(x);
  const float t = x - static_cast<float>(whole);
  const float* const p = row + whole;
  const float a = (p[1] - p[-1]) / 2;
  const float b = p[-1] - 2.5f * p[0] + 2 * p[1] - p[2] / 2;
  const float c = 1.5f * (p[0] - p[1]) + (p[2] - p[-1]) / 2;
  return {p[0] + t * (a + t * (b + t * c)), a + t * (2 * b + 3 * t * c)};
}

Image<Sums> votes_of(const Image<float>& disparity, const RefinedEye& view) {
  constexpr int light_radius_px = 5;
  constexpr float most_light_levels = 12;
  constexpr float most_move_px = 1;
  constexpr float strong_slope = 8;         // In levels a pixel. Steeper edges get no more say.
  constexpr float resting_weight = 0.002f;  // Of a pixel's vote for the value that it has.
  constexpr float blank_weight = 0.5f;      // Or one outline would draw a whole blank area towards itself.
  const Size size = disparity.size();
  const float way = towards_other(view.eye);
  Image<float> misses(size);
  Image<float> slopes(size);
  parallel_texels(size, [&](Point p) {
    const float x = static_cast<float>(p.x) + way * at(disparity, p);
    at(misses, p) = at(slopes, p) = 0;
    if (at(*view.measured, p) == 0 || x < 1 || x >= static_cast<float>(size.width - 2)) return;
    const vec2 seen = spline_at(view.other->row(p.y), x);
    at(misses, p) = std::clamp(at(*view.own, p) - seen.x, -most_light_levels, most_light_levels);
    at(slopes, p) = way * seen.y;
  });
  // The eyes seldom see a surface equally bright.
  const Image<float> light = box_mean(misses, light_radius_px);
  Image<Sums> votes(size);
  parallel_texels(size, [&](Point p) {
    const float slope = at(slopes, p);
    const float say = 1 / (slope * slope + strong_slope * strong_slope);
    const float weight = slope * slope * say;
    const float move = std::clamp((at(misses, p) - at(light, p)) * slope * say, -most_move_px * weight,
                                  most_move_px * weight);
    const vec2 vote = (weight + resting_weight) * vec2(at(disparity, p), 1) + vec2(move, 0);
    at(votes, p) = Sums(vote, at(*view.blank, p) != 0 ? blank_weight * vec2(at(disparity, p), 1) : vote);
  });
  return votes;
}

}  // namespace

void refine_disparity(Image<float>& disparity, const RefinedEye& view) {
  const Image<Joints> joints = joints_of(disparity, *view.blank);
  Image<Sums> sums = votes_of(disparity, view);
  // Each shorter pass smooths out the streaks of the one before.
  for (const float share : {1.0f, 0.5f}) {
    spread_along_rows(sums, joints, feedbacks_for(disparity.size(), share));
    spread_along_columns(sums, joints, feedbacks_for(disparity.size(), share));
  }
  spread_along_rows(sums, joints, feedbacks_for(disparity.size(), 0.25f));
  parallel_texels(disparity.size(), [&](Point p) {
    const Sums sum = at(sums, p);
    at(disparity, p) = (sum.x + long_way_weight * sum.z / sum.w) / (sum.y + long_way_weight);
  });
}

}  // namespace oriel
