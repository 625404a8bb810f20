#include "io/depth/false_colour.hpp"

#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/parallel.hpp"
#include "view/camera.hpp"

namespace oriel {
namespace {

// Samples of the published scales: Turbo is Google's, Spectral is ColorBrewer's, and the four after it are
// Matplotlib's.
constexpr auto turbo_stops = std::to_array<std::uint32_t>(
    {0x30123B, 0x392A73, 0x4040A1, 0x4456C7, 0x466BE3, 0x467FF6, 0x4293FF, 0x37A7FA, 0x29BBEC,
     0x1DCDD8, 0x18DCC3, 0x1EE8B0, 0x31F299, 0x4CF97E, 0x6BFD64, 0x8AFF4D, 0xA3FD3C, 0xB8F735,
     0xCCED34, 0xDEE037, 0xEDD03A, 0xF8C03A, 0xFDAE35, 0xFE982C, 0xFB8022, 0xF56817, 0xEC520F,
     0xE04009, 0xD23105, 0xC02302, 0xAC1701, 0x950D01, 0x7A0403});
constexpr auto spectral_stops =
    std::to_array<std::uint32_t>({0x9E0142, 0xD53E4F, 0xF46D43, 0xFDAE61, 0xFEE08B, 0xFFFFBF, 0xE6F598,
                                  0xABDDA4, 0x66C2A5, 0x3288BD, 0x5E4FA2});
constexpr auto inferno_stops = std::to_array<std::uint32_t>(
    {0x000004, 0x0B0724, 0x210C4A, 0x3C0965, 0x57106D, 0x70196E, 0x89226A, 0xA32B61, 0xBB3755, 0xD14644,
     0xE35932, 0xF1711E, 0xF98D0A, 0xFCAB0F, 0xF9CA32, 0xF2E865, 0xFCFFA4});
constexpr auto magma_stops = std::to_array<std::uint32_t>(
    {0x000004, 0x0A0822, 0x1D1146, 0x36106A, 0x50127C, 0x691C81, 0x822681, 0x9C2E7F, 0xB63779, 0xCF4170,
     0xE65163, 0xF5695C, 0xFB8761, 0xFEA571, 0xFEC387, 0xFDE0A2, 0xFCFDBF});
constexpr auto plasma_stops = std::to_array<std::uint32_t>(
    {0x0D0887, 0x310596, 0x4C02A1, 0x6600A7, 0x7E03A8, 0x9511A2, 0xA92396, 0xBB3587, 0xCB4778, 0xD9596A,
     0xE66C5C, 0xF07F4F, 0xF89441, 0xFDAB33, 0xFDC328, 0xF9DD25, 0xF0F921});
constexpr auto viridis_stops = std::to_array<std::uint32_t>(
    {0x440154, 0x48186A, 0x472D7B, 0x424086, 0x3B528B, 0x33638D, 0x2C728E, 0x26818E, 0x21908C, 0x1F9F88,
     0x28AE80, 0x3EBC74, 0x5DC963, 0x82D34C, 0xABDC32, 0xD5E21A, 0xFDE725});
constexpr auto jet_stops = std::to_array<std::uint32_t>(
    {0x000080, 0x0000FF, 0x0080FF, 0x00FFFF, 0x80FF80, 0xFFFF00, 0xFF8000, 0xFF0000, 0x800000});
constexpr auto hue_stops =
    std::to_array<std::uint32_t>({0xFF0000, 0xFFFF00, 0x00FF00, 0x00FFFF, 0x0000FF, 0xFF00FF, 0xFF0000});
// Each is lighter than the last, so the order survives colour blindness and a grey print.
constexpr auto preview_stops =
    std::to_array<std::uint32_t>({0x080830, 0x582088, 0xC84060, 0xF89830, 0xFFF8B8});

constexpr auto colour_scales = std::to_array<ColourScale>({
    {.name = "Oriel's preview", .stops = preview_stops},
    {.name = "Turbo", .stops = turbo_stops},
    {.name = "Spectral", .stops = spectral_stops, .starts_near = true},
    {.name = "Inferno", .stops = inferno_stops},
    {.name = "Magma", .stops = magma_stops},
    {.name = "Plasma", .stops = plasma_stops},
    {.name = "Viridis", .stops = viridis_stops},
    {.name = "Jet", .stops = jet_stops},
    {.name = "Record3D's hues", .stops = hue_stops, .metres = 3},
});

/// In levels of RGB. Compression, and a video's wrong matrix, move a colour by up to this much.
constexpr float most_colour_error = 40;
constexpr int cell_levels = 8;
constexpr int cube_side = 256 / cell_levels;

vec3 rgb_of(Rgba8 colour) { return {colour.r, colour.g, colour.b}; }
vec3 rgb_of(std::uint32_t stop) { return {stop >> 16, (stop >> 8) & 255, stop & 255}; }

struct ScalePoint {
  float stops = 0;  ///< How far along the scale it lies.
  float error = INFINITY;
};

/// The point nearest to `colour`, between two stops.
ScalePoint nearest_point(const ColourScale& scale, vec3 colour, int first, int last) {
  ScalePoint best;
  for (int stop = std::max(first, 0); stop < std::min(last, static_cast<int>(scale.stops.size()) - 1);
       ++stop) {
    const vec3 from = rgb_of(scale.stops[stop]);
    const vec3 along = rgb_of(scale.stops[stop + 1]) - from;
    const float share = std::clamp(glm::dot(colour - from, along) / glm::dot(along, along), 0.0f, 1.0f);
    if (const float error = glm::distance(colour, from + share * along); error < best.error)
      best = {.stops = static_cast<float>(stop) + share, .error = error};
  }
  return best;
}

ScalePoint nearest_point(const ColourScale& scale, vec3 colour) {
  return nearest_point(scale, colour, 0, static_cast<int>(scale.stops.size()));
}

std::vector<Rgba8> some_pixels(ImageView<const Rgba8> picture) {
  constexpr int side = 48;
  std::vector<Rgba8> pixels;
  for (int j = 0; j < side; ++j)
    for (int i = 0; i < side; ++i)
      pixels.push_back(
          picture((2 * i + 1) * picture.width() / (2 * side), (2 * j + 1) * picture.height() / (2 * side)));
  return pixels;
}

/// Where two surfaces meet, their colours mix into one that is off the scale. It joins the side that it is
/// more like.
void join_mixed_colours(const Rgba8* colours, float* values, int width) {
  for (int left = 0, right = 0; left < width; left = right + 1) {
    for (right = left; right < width && std::isnan(values[right]);) ++right;
    if (left == 0 && right == width) return;
    for (int x = left; x < right; ++x) {
      const auto unlike = [&](int side) { return glm::distance(rgb_of(colours[x]), rgb_of(colours[side])); };
      const bool from_left = left > 0 && (right == width || unlike(left - 1) < unlike(right));
      values[x] = values[from_left ? left - 1 : right];
    }
  }
}

}  // namespace

Rgba8 ColourScale::colour_at(float share) const {
  const float place = share * static_cast<float>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  const glm::vec<3, std::uint8_t> mixed(
      glm::mix(rgb_of(stops[below]), rgb_of(stops[below + 1]), place - static_cast<float>(below)) + 0.5f);
  return {.r = mixed.r, .g = mixed.g, .b = mixed.b, .a = 255};
}

const ColourScale& preview_scale() { return colour_scales.front(); }

bool is_coloured(Rgba8 colour) {
  constexpr int most_grey_spread = 24;
  return std::max({colour.r, colour.g, colour.b}) - std::min({colour.r, colour.g, colour.b}) >
         most_grey_spread;
}

bool is_colourful(ImageView<const Rgba8> picture) {
  const std::vector<Rgba8> pixels = some_pixels(picture);
  return std::ranges::count_if(pixels, is_coloured) > std::ssize(pixels) / 4;
}

FalseColour::FalseColour(const ColourScale& scale)
    : scale_(&scale), segments_(cube_side * cube_side * cube_side) {
  for (int cell = 0; cell < std::ssize(segments_); ++cell) {
    const glm::ivec3 corner(cell / cube_side / cube_side, cell / cube_side % cube_side, cell % cube_side);
    segments_[cell] =
        static_cast<std::uint8_t>(nearest_point(scale, (vec3(corner) + 0.5f) * float{cell_levels}).stops);
  }
}

std::optional<FalseColour> FalseColour::recognise(ImageView<const Rgba8> picture) {
  const std::vector<Rgba8> pixels = some_pixels(picture);
  const std::ptrdiff_t coloured = std::ranges::count_if(pixels, is_coloured);
  const ColourScale* best = nullptr;
  float least_error = most_colour_error / 2 * static_cast<float>(pixels.size());
  for (const ColourScale& scale : colour_scales) {
    float error = 0;
    std::ptrdiff_t off_scale = 0;
    for (const Rgba8 pixel : pixels) {
      const float own = nearest_point(scale, rgb_of(pixel)).error;
      error += std::min(own, most_colour_error);
      off_scale += own > most_colour_error ? 1 : 0;
    }
    // Of the coloured part, since some scales start with the black that a grey map is full of.
    if (off_scale >= coloured / 5 || error >= least_error) continue;
    best = &scale;
    least_error = error;
  }
  return best != nullptr ? std::optional(FalseColour(*best)) : std::nullopt;
}

DepthMap FalseColour::decode(ImageView<const Rgba8> picture) const {
  const ColourScale& scale = *scale_;
  const bool is_distance = scale.metres > 0;
  Image<float> values(picture.size());
  parallel_for(picture.height(), [&](int y) {
    for (int x = 0; x < picture.width(); ++x) {
      const Rgba8 c = picture(x, y);
      const int stop =
          segments_[(c.r / cell_levels * cube_side + c.g / cell_levels) * cube_side + c.b / cell_levels];
      const ScalePoint point = nearest_point(scale, rgb_of(c), stop - 1, stop + 2);
      const float share =
          point.error > most_colour_error ? NAN : point.stops / static_cast<float>(scale.stops.size() - 1);
      values(x, y) = is_distance ? scale.metres * share : scale.starts_near ? 1 - share : share;
    }
    join_mixed_colours(picture.row(y), values.row(y), picture.width());
  });
  return {.values = std::move(values),
          .kind = is_distance ? DepthKind::distance : DepthKind::disparity,
          .in_metres = is_distance,
          .colour_scale = scale.name,
          .scale_is_reversed = scale.starts_near};
}

}  // namespace oriel
