#include <numbers>

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "io/gaussians/ply.hpp"
#include "io/gaussians/stored.hpp"

namespace oriel::gaussian_io {
namespace {

/// Some of an element's properties, side by side.
struct Columns {
  const PlyElement* element = nullptr;
  std::vector<const PlyProperty*> properties;

  [[nodiscard]] bool found() const { return !properties.empty(); }
  [[nodiscard]] double exact(std::size_t row, std::size_t k) const {
    return element->at(row, *properties[k]);
  }
  [[nodiscard]] float at(std::size_t row, std::size_t k) const { return static_cast<float>(exact(row, k)); }
  [[nodiscard]] vec3 triple(std::size_t row, std::size_t first = 0) const {
    return {at(row, first), at(row, first + 1), at(row, first + 2)};
  }
};

/// All of them, or none.
Columns columns(const PlyElement* element, std::initializer_list<std::string_view> names) {
  if (element == nullptr) return {};
  Columns found{element};
  for (const std::string_view name : names) found.properties.push_back(element->property(name));
  return std::ranges::contains(found.properties, nullptr) ? Columns() : found;
}

/// The harmonics after the constant one. All the red terms come first, then the green and the blue.
struct StoredHarmonics {
  explicit StoredHarmonics(const PlyElement* element) : all{element} {
    while (element != nullptr) {
      const PlyProperty* const next = element->property(formatted("f_rest_{}", all.properties.size()));
      if (next == nullptr) break;
      all.properties.push_back(next);
    }
  }
  /// Of the whole degrees that are drawn.
  [[nodiscard]] int terms() const {
    for (const int count : {max_harmonic_terms, 8, 3})
      if (std::ssize(all.properties) >= 3 * count) return count;
    return 0;
  }
  [[nodiscard]] float at(std::size_t row, int term, int channel) const {
    return all.at(row, channel * (all.properties.size() / 3) + term);
  }

  Columns all;
};

Result<Gaussians> trained_gaussians(std::string_view name, const PlyElement& vertices) {
  const Columns numbers = columns(&vertices, {"x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "opacity",
                                              "scale_0", "scale_1", "rot_0", "rot_1", "rot_2", "rot_3"});
  if (!numbers.found())
    return damaged(name, "its Gaussians lack a place, a colour, an opacity, a size or a rotation");
  const Columns thickness = columns(&vertices, {"scale_2"});  // Flat Gaussians have none.
  const StoredHarmonics harmonics(&vertices);
  Gaussians scene = sized_scene(vertices.count, harmonics.terms());
  scene.upright = half_turn_about_x;
  fill_items(scene, [&](std::size_t i) {
    set_harmonics(scene, i, [&](int term, int channel) { return harmonics.at(i, term, channel); });
    const vec3 sigma(std::exp(numbers.at(i, 7)), std::exp(numbers.at(i, 8)),
                     thickness.found() ? std::exp(thickness.at(i, 0)) : 0);
    return Gaussian{.centre = numbers.triple(i),
                    .opacity = 1 / (1 + std::exp(-numbers.at(i, 6))),
                    .axes = axes_of({numbers.at(i, 9), numbers.triple(i, 10)}, sigma),
                    .colour = colour_of(numbers.triple(i, 3))};
  });
  return scene;
}

/// From 0 to 1.
float bit_field(std::uint32_t word, int shift, int bits) {
  const std::uint32_t most = (1U << bits) - 1;
  return static_cast<float>(word >> shift & most) / static_cast<float>(most);
}

/// SuperSplat packs each Gaussian into four words, as shares of the ranges of its chunk.
Result<Gaussians> packed_gaussians(std::string_view name, const Ply& ply, const PlyElement& vertices) {
  constexpr std::size_t chunk_rows = 256;
  const PlyElement* const chunks = ply.element("chunk");
  const Columns words =
      columns(&vertices, {"packed_position", "packed_rotation", "packed_scale", "packed_color"});
  const Columns places = columns(chunks, {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"});
  const Columns sizes = columns(
      chunks, {"min_scale_x", "min_scale_y", "min_scale_z", "max_scale_x", "max_scale_y", "max_scale_z"});
  const Columns colours = columns(chunks, {"min_r", "min_g", "min_b", "max_r", "max_g", "max_b"});
  const StoredHarmonics harmonics(ply.element("sh"));
  if (!words.found() || !places.found() || !sizes.found() || chunks->count * chunk_rows < vertices.count ||
      (harmonics.terms() > 0 && ply.count_of("sh") < vertices.count))
    return damaged(name, "its compressed tables do not match");

  Gaussians scene = sized_scene(vertices.count, harmonics.terms());
  scene.upright = half_turn_about_x;
  fill_items(scene, [&](std::size_t i) {
    set_harmonics(scene, i,
                  [&](int term, int channel) { return (harmonics.at(i, term, channel) + 0.5f) / 32 - 4; });
    const auto word = [&](std::size_t k) {
      return static_cast<std::uint32_t>(std::fmin(std::fmax(words.exact(i, k), 0), UINT32_MAX));
    };
    const auto within = [&](const Columns& range, vec3 share) {
      return glm::mix(range.triple(i / chunk_rows), range.triple(i / chunk_rows, 3), share);
    };
    const auto shares = [](std::uint32_t w) {
      return vec3(bit_field(w, 21, 11), bit_field(w, 11, 10), bit_field(w, 0, 11));
    };
    const std::uint32_t turn = word(1);
    const std::uint32_t rgba = word(3);
    const vec3 smallest(bit_field(turn, 20, 10), bit_field(turn, 10, 10), bit_field(turn, 0, 10));
    const vec3 rgb(bit_field(rgba, 24, 8), bit_field(rgba, 16, 8), bit_field(rgba, 8, 8));
    return Gaussian{
        .centre = within(places, shares(word(0))),
        .opacity = bit_field(rgba, 0, 8),
        .axes = axes_of(with_largest((smallest - 0.5f) * std::numbers::sqrt2_v<float>, turn >> 30),
                        glm::exp(within(sizes, shares(word(2))))),
        .colour = colours.found() ? within(colours, rgb) : rgb};
  });
  return scene;
}

/// Writers put levels of 8 bits in wider types too.
float white_of(const Columns& colours) {
  constexpr float byte_white = 255;
  float brightest = 0;
  for (std::size_t i = 0; i < colours.element->count; ++i)
    brightest = std::max({brightest, colours.at(i, 0), colours.at(i, 1), colours.at(i, 2)});
  return brightest > 2 && brightest <= byte_white ? byte_white : colours.properties[0]->white;
}

Result<Gaussians> point_cloud(std::string_view name, const PlyElement& vertices) {
  constexpr double far_from_origin = 1e4;
  constexpr float plain_grey = 0.8f;
  const Columns places = columns(&vertices, {"x", "y", "z"});
  if (!places.found()) return damaged(name, "its points have no x, y and z");
  Columns colours = columns(&vertices, {"red", "green", "blue"});
  if (!colours.found()) colours = columns(&vertices, {"r", "g", "b"});
  if (!colours.found()) colours = columns(&vertices, {"diffuse_red", "diffuse_green", "diffuse_blue"});
  const float white = colours.found() ? white_of(colours) : 1;

  // A survey's map coordinates are too large for floats, so they are counted from a point in the middle.
  const auto place = [&](std::size_t i) {
    return glm::dvec3(places.exact(i, 0), places.exact(i, 1), places.exact(i, 2));
  };
  const glm::dvec3 middle = place(vertices.count / 2);
  const double distance = glm::length(middle);
  const glm::dvec3 origin = std::isfinite(distance) && distance > far_from_origin ? middle : glm::dvec3(0);

  Gaussians scene = sized_scene(vertices.count, 0);
  fill_items(scene, [&](std::size_t i) {
    return Gaussian{.centre = vec3(place(i) - origin),
                    .colour = colours.found() ? colours.triple(i) / white : vec3(plain_grey)};
  });
  size_points(scene.items);
  return scene;
}

/// SHARP stores each list of numbers as an element with one property of the same name.
std::vector<double> listed(const Ply& ply, std::string_view name) {
  constexpr std::uint64_t longest = 16;
  const Columns column = columns(ply.element(name), {name});
  std::vector<double> numbers(column.found() ? std::min(column.element->count, longest) : 0);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = column.exact(i, 0);
  return numbers;
}

Result<std::optional<GaussianPhoto>> photo_of(std::string_view name, const Ply& ply) {
  constexpr double most_focal_in_widths = 1000;
  constexpr double least_focal_in_widths = 0.05;
  const std::vector<double> lens = listed(ply, "intrinsic");
  if (lens.empty()) return std::nullopt;
  // Early files give two focal lengths and the size, in place of a matrix.
  const std::vector<double> size =
      lens.size() == 4 ? std::vector{lens[2], lens[3]} : listed(ply, "image_size");
  const auto is_side = [](double px) { return px >= 1 && px <= limits::input_side_px; };
  if (size.size() != 2 || !std::ranges::all_of(size, is_side) || std::isnan(lens[0]) ||
      lens[0] < least_focal_in_widths * size[0] || lens[0] > most_focal_in_widths * size[0])
    return damaged(name, "its camera has no usable size or focal length");
  return GaussianPhoto{.size = {static_cast<int>(size[0]), static_cast<int>(size[1])},
                       .focal_px = static_cast<float>(lens[0])};
}

}  // namespace

Result<Gaussians> parse_ply_gaussians(std::string_view name, std::string_view bytes) {
  ORIEL_TRY(Ply ply, parse_ply_header(name, bytes));
  ORIEL_CHECK(check_count(name, ply.count_of("vertex")));
  std::vector<double> parsed;
  ORIEL_CHECK(find_ply_rows(name, bytes, ply, parsed));
  const PlyElement* const vertices = ply.element("vertex");
  if (vertices == nullptr)
    return fail(Errc::bad_file, "{}: has lists among or before its points; export it with plain properties",
                name);
  if (vertices->property("packed_position") != nullptr) return packed_gaussians(name, ply, *vertices);
  if (vertices->property("f_dc_0") == nullptr) return point_cloud(name, *vertices);
  ORIEL_TRY(Gaussians scene, trained_gaussians(name, *vertices));
  ORIEL_TRY(scene.photo, photo_of(name, ply));
  return scene;
}

}  // namespace oriel::gaussian_io
