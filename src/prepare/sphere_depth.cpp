#include "prepare/sphere_depth.hpp"

#include <glm/trigonometric.hpp>
#include <valarray>

#include "core/statistics.hpp"
#include "prepare/sheet.hpp"
#include "scene/sphere_sampling.hpp"

// A view with disparity d gives the radial inverse depth (scale d + offset) cos(angle from its axis). The
// scales and offsets are those that make the views agree where they overlap. The cosines differ there, which
// is what fixes the offsets.

namespace oriel {
namespace {

constexpr std::array<Look, 8> depth_looks{
    {{0, 0}, {60, 0}, {120, 0}, {180, 0}, {240, 0}, {300, 0}, {0, 90}, {0, -90}}};

using Numbers = std::valarray<double>;

float half_tangent() { return std::tan(glm::radians(depth_view_fov_deg / 2)); }

/// What one view says of a direction.
struct ViewSample {
  int view = 0;
  float disparity = 0;
  float cosine = 0;
  float weight = 0;  ///< Falls smoothly to 0 at the view's border.

  /// `fit` holds a scale and an offset for each view.
  [[nodiscard]] double inverse_depth(const Numbers& fit) const {
    return (fit[2 * view] * disparity + fit[2 * view + 1]) * cosine;
  }
};

struct EstimatedView {
  mat3 world_from_view;
  Image<float> disparity;
};

void gather_view_samples(const std::vector<EstimatedView>& views, vec3 direction,
                         std::vector<ViewSample>& view_samples) {
  view_samples.clear();
  for (int i = 0; i < std::ssize(views); ++i) {
    const vec3 local = direction * views[i].world_from_view;
    if (local.z >= 0) continue;
    const vec2 place = vec2(local.x, -local.y) / (-local.z * half_tangent());
    const vec2 room = 1.0f - place * place;
    if (std::min(room.x, room.y) <= 0) continue;
    const Image<float>& map = views[i].disparity;
    const float disparity = interpolated(map, (place + 1.0f) / 2.0f * extent_of(map.size()) - 0.5f);
    if (std::isfinite(disparity))
      view_samples.push_back(
          {.view = i, .disparity = disparity, .cosine = -local.z, .weight = room.x * room.y});
  }
}

/// To a spread of about 1 round 0, which keeps the fit well conditioned whatever a model's units are.
void standardise(Image<float>& map) {
  std::vector<float> known;
  std::ranges::copy_if(map.pixels(), std::back_inserter(known),
                       [](float value) { return std::isfinite(value); });
  if (known.empty()) return;
  const float low = quantile(known, 0.01f);
  const float high = quantile(known, 0.99f);
  const float spread = std::max({high - low, 1e-3f * std::abs(high), 1e-20f});
  for (float& value : map.pixels()) value = (value - low) / spread - 0.5f;
}

/// For a positive definite matrix, which needs no pivoting.
Numbers solved(std::vector<Numbers> rows, Numbers right) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    right[i] /= rows[i][i];
    rows[i] /= double{rows[i][i]};
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (j == i) continue;
      const double factor = rows[j][i];
      rows[j] -= rows[i] * factor;
      right[j] -= right[i] * factor;
    }
  }
  return right;
}

/// Least absolute differences, by reweighting. The product of the scales is held, and not their sum, or all
/// but one view would agree by going flat. Floors and ceilings are flat, and their estimates mostly noise, so
/// the views up and down count for little in that product.
Numbers fit_views(const std::vector<std::pair<ViewSample, ViewSample>>& pairs,
                  const std::vector<Look>& looks) {
  constexpr int rounds = 40;
  const std::size_t count = 2 * looks.size();
  Numbers powers(0.0, count);
  for (std::size_t view = 0; view < looks.size(); ++view)
    powers[2 * view] = looks[view].pitch_deg == 0 ? 1 : 0.02;
  Numbers fit(1.0, count);
  for (int round = 0; round < rounds && !pairs.empty(); ++round) {
    std::vector rows(count, Numbers(0.0, count));
    for (const auto& [a, b] : pairs) {
      const double weight =
          a.weight * b.weight / (0.01 + std::abs(a.inverse_depth(fit) - b.inverse_depth(fit)));
      const std::array<std::pair<int, double>, 4> terms{{{2 * a.view, a.disparity * a.cosine},
                                                         {2 * a.view + 1, a.cosine},
                                                         {2 * b.view, -b.disparity * b.cosine},
                                                         {2 * b.view + 1, -b.cosine}}};
      for (const auto& [i, first] : terms)
        for (const auto& [j, second] : terms) rows[i][j] += weight * first * second;
    }
    Numbers pull(0.0, count);
    for (std::size_t i = 0; i < count; ++i) {
      rows[i][i] += 1e-6 * static_cast<double>(pairs.size());
      if (i % 2 == 0) pull[i] = powers[i] / fit[i];
    }
    const Numbers aim = solved(std::move(rows), pull);
    fit = (fit + aim * (powers.sum() / (aim * pull).sum())) / 2.0;
    for (std::size_t i = 0; i < count; i += 2) fit[i] = std::max(fit[i], 1e-3);
  }
  return fit;
}

/// About two degrees apart, and evenly spread.
std::vector<vec3> probes_of(const SpherePart& part) {
  constexpr int rows = 90;
  std::vector<vec3> probes;
  for (int y = 0; y < rows; ++y) {
    const float latitude = grid_of({1, rows}, part).angles_at({0, y}).y;
    const int columns = 1 + static_cast<int>(2 * rows * std::cos(latitude));
    const SphereGrid grid = grid_of({columns, rows}, part);
    for (int x = 0; x < columns; ++x) probes.push_back(direction_of(grid.angles_at({x, y})));
  }
  return probes;
}

/// Those that hold some of the picture well within their borders.
std::vector<Look> looks_at(const std::vector<vec3>& probes) {
  std::vector<Look> looks;
  for (const Look& look : depth_looks) {
    const mat3 turn = world_from_view(look);
    const auto is_central = [&](vec3 probe) {
      const vec3 local = probe * turn;
      return std::max(std::abs(local.x), std::abs(local.y)) < -0.9f * half_tangent() * local.z;
    };
    if (std::ranges::any_of(probes, is_central)) looks.push_back(look);
  }
  return looks;
}

}  // namespace

Result<Image<float>> estimate_sphere(ImageView<const Rgba8> colour, const SpherePart& part, Size view_size,
                                     const EstimateView& estimate, const Monitor& monitor) {
  const std::vector probes = probes_of(part);
  const std::vector looks = looks_at(probes);
  std::vector<EstimatedView> views;
  for (const Look& look : looks) {
    monitor.progress("Estimating depth",
                     static_cast<double>(views.size()) / static_cast<double>(looks.size()));
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped while the depth was being estimated");
    const mat3 turn = world_from_view(look);
    const Image<Rgba8> picture = resample_sphere(colour, part, view_size, [&](vec2 texel) {
      const vec2 tangent = ((texel + 0.5f) / extent_of(view_size) * 2.0f - 1.0f) * half_tangent();
      return turn * vec3(tangent.x, -tangent.y, -1);
    });
    ORIEL_TRY(Image<float> disparity, estimate(picture, look));
    standardise(disparity);
    views.push_back({.world_from_view = turn, .disparity = std::move(disparity)});
  }
  monitor.progress("Estimating depth", 1);

  std::vector<std::pair<ViewSample, ViewSample>> pairs;
  std::vector<ViewSample> found;
  for (const vec3 probe : probes) {
    gather_view_samples(views, probe, found);
    for (std::size_t i = 0; i < found.size(); ++i)
      for (std::size_t j = 0; j < i; ++j) pairs.emplace_back(found[i], found[j]);
  }
  const Numbers fit = fit_views(pairs, looks);

  const SphereGrid grid = grid_of(colour.size(), part);
  Image<float> depth(colour.size());
  parallel_for(depth.height(), [&](int y) {
    std::vector<ViewSample> view_samples;
    for (int x = 0; x < depth.width(); ++x) {
      gather_view_samples(views, direction_of(grid.angles_at({x, y})), view_samples);
      double sum = 0;
      double total = 0;
      for (const ViewSample& view_sample : view_samples) {
        const double weight = view_sample.weight * view_sample.weight;
        sum += weight * view_sample.inverse_depth(fit);
        total += weight;
      }
      depth(x, y) = total > 0 ? static_cast<float>(sum / total) : NAN;
    }
  });
  return depth;
}

}  // namespace oriel
