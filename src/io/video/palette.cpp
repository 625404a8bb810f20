#include "io/video/palette.hpp"

#include <array>
#include <cmath>
#include <random>
#include <span>

namespace oriel {
namespace {

constexpr std::array<std::uint8_t Rgba8::*, 3> rgb_channels{&Rgba8::r, &Rgba8::g, &Rgba8::b};
constexpr std::array channel_weights{2, 4, 1};  // Roughly as the eye minds an error in each.

/// The dot product of `a - origin` and `b - origin`.
int weighted_dot(Rgba8 origin, Rgba8 a, Rgba8 b) {
  return channel_weights[0] * (a.r - origin.r) * (b.r - origin.r) +
         channel_weights[1] * (a.g - origin.g) * (b.g - origin.g) +
         channel_weights[2] * (a.b - origin.b) * (b.b - origin.b);
}

int colour_gap(Rgba8 a, Rgba8 b) { return weighted_dot(a, b, b); }

std::uint8_t nearest_colour(const std::vector<Rgba8>& colours, Rgba8 wanted) {
  int best = INT32_MAX;  // The gap, with the index in its low byte.
  for (int i = 0; i < std::ssize(colours); ++i)
    best = std::min(best, colour_gap(wanted, colours[i]) << 8 | i);
  return static_cast<std::uint8_t>(best);
}

/// The same places in every frame.
std::vector<Rgba8> sample_colours(ImageView<const Rgba8> frame) {
  std::minstd_rand random;
  std::vector<Rgba8> samples(50'000);
  for (Rgba8& sample : samples) {
    const int x = static_cast<int>(random() % frame.width());
    sample = frame(x, static_cast<int>(random() % frame.height()));
  }
  return samples;
}

struct ColourCluster {
  std::span<Rgba8> members;
  Rgba8 mean{.a = 255};
  int widest = 0;       ///< The channel that varies most.
  double priority = 0;  ///< For being split.
};

ColourCluster cluster_of(std::span<Rgba8> members) {
  ColourCluster cluster{.members = members};
  const auto count = static_cast<double>(members.size());
  for (int c = 0; c < 3; ++c) {
    double sum = 0;
    double squares = 0;
    for (const Rgba8 member : members) {
      const double value = member.*rgb_channels[c];
      sum += value;
      squares += value * value;
    }
    cluster.mean.*rgb_channels[c] = static_cast<std::uint8_t>(std::lround(sum / count));
    const double error = channel_weights[c] * (squares - sum * sum / count);
    if (error > cluster.priority) cluster.priority = error, cluster.widest = c;
  }
  return cluster;
}

/// Splits the cluster with the largest error again and again, then refines the means by Lloyd's method.
std::vector<Rgba8> choose_colours(std::vector<Rgba8> samples, std::size_t count) {
  std::vector clusters{cluster_of(samples)};
  while (clusters.size() < count) {
    ColourCluster& worst = *std::ranges::max_element(clusters, {}, &ColourCluster::priority);
    if (worst.priority < 0.25) break;
    const auto channel = rgb_channels[worst.widest];
    const int cut =
        std::min<int>(worst.mean.*channel, std::ranges::max(worst.members, {}, channel).*channel - 1);
    const std::span<Rgba8> upper(
        std::ranges::partition(worst.members, [&](Rgba8 c) { return c.*channel <= cut; }));
    worst = cluster_of(worst.members.first(worst.members.size() - upper.size()));
    clusters.push_back(cluster_of(upper));
  }
  std::vector<Rgba8> colours;
  colours.reserve(clusters.size());
  for (const ColourCluster& cluster : clusters) colours.push_back(cluster.mean);
  for (int round = 0; round < 4; ++round) {
    std::vector<std::vector<Rgba8>> members(colours.size());
    for (const Rgba8 sample : samples) members[nearest_colour(colours, sample)].push_back(sample);
    for (std::size_t i = 0; i < colours.size(); ++i)
      if (!members[i].empty()) colours[i] = cluster_of(members[i]).mean;
  }
  return colours;
}

/// From 0 to 255, evenly spread over any small patch: the R2 sequence (Roberts 2018).
int dither_threshold(int x, int y) {
  return static_cast<int>((static_cast<unsigned>(x) * 3242174889U + static_cast<unsigned>(y) * 2447445414U) >>
                          24);
}

}  // namespace

PaletteMapper::Mixture PaletteMapper::mixture_for(Rgba8 colour) {
  Mixture& mixture = mixtures_[(colour.r >> 1) << 14 | (colour.g >> 1) << 7 | colour.b >> 1];
  if (mixture.nearest != unknown) return mixture;
  mixture.other = mixture.nearest = nearest_colour(colours_, colour);
  const Rgba8 nearest = colours_[mixture.nearest];
  // The partner that takes most off the error, less a charge for the grain that a distant one leaves.
  float best_gain = 0;
  for (std::size_t i = 0; i < colours_.size(); ++i) {
    const int along = weighted_dot(nearest, colour, colours_[i]);
    if (along <= 0) continue;
    const float share = static_cast<float>(along) / static_cast<float>(colour_gap(nearest, colours_[i]));
    const float gain = static_cast<float>(along) * (share - 0.1f * (1 - share));
    if (gain > best_gain) best_gain = gain, mixture.other = static_cast<std::uint8_t>(i);
  }
  return mixture;
}

double PaletteMapper::mean_error(const std::vector<Rgba8>& samples) {
  double sum = 0;
  for (const Rgba8 sample : samples) sum += colour_gap(sample, colours_[mixture_for(sample).nearest]);
  return sum / static_cast<double>(samples.size());
}

void PaletteMapper::map(ImageView<const Rgba8> frame, ImageView<std::uint8_t> indices) {
  const std::vector<Rgba8> samples = sample_colours(frame);
  if (colours_.empty() || mean_error(samples) > 1.5 * first_error_ + 8) {
    colours_ = choose_colours(samples, unknown);
    mixtures_.assign(1 << 21, {});
    first_error_ = mean_error(samples);
  }
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      const auto [nearest, other] = mixture_for(frame(x, y));
      const int along = weighted_dot(colours_[nearest], frame(x, y), colours_[other]);
      const bool flip = 256 * along > dither_threshold(x, y) * colour_gap(colours_[nearest], colours_[other]);
      indices(x, y) = flip ? other : nearest;
    }
  }
}

}  // namespace oriel
