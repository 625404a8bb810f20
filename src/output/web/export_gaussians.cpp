// Gaussians go into the GLB as one SPZ file, which is a third of the size that glTF's own attributes would
// be.

#include <glm/gtc/matrix_transform.hpp>

#include "io/gaussians/spz_writer.hpp"
#include "io/image/encode.hpp"
#include "output/web/export_scene.hpp"
#include "source/gaussians/kinds.hpp"

namespace oriel {
namespace {

/// A page with more would be past the longest string that a browser holds.
constexpr std::ptrdiff_t most_exported_gaussians = 5'000'000;
/// Older players know nothing of Gaussians.
constexpr int gaussian_format_version = 2;
/// The length that the scene's own size is stored as. It leaves both room for far things and fine steps.
constexpr float stored_size = 16;

/// How a scene is brought within the range of SPZ.
struct Storage {
  vec3 origin{0};
  float unit = 1;  ///< In the scene's lengths.
};

/// From far to near along `forward`. The page's own sort is coarse, and keeps this order among equals.
Gaussians stored_gaussians(const Gaussians& scene, vec3 forward, const Storage& storage) {
  std::vector<std::pair<float, std::size_t>> order(scene.items.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {glm::dot(scene.items[i].centre, forward), i};
  std::ranges::sort(order, std::greater());
  const std::size_t row = 3 * static_cast<std::size_t>(scene.harmonic_terms);
  Gaussians stored{.harmonic_terms = scene.harmonic_terms, .antialiased = scene.antialiased};
  stored.items.reserve(order.size());
  stored.harmonics.reserve(scene.harmonics.size());
  for (const auto& [distance, index] : order) {
    Gaussian& item = stored.items.emplace_back(scene.items[index]);
    const vec3 offset = item.centre - storage.origin;
    // What is out of reach is brought nearer and made smaller, which looks the same from the origin.
    const vec3 lengths = glm::abs(offset);
    const float unit = std::max(storage.unit, std::max({lengths.x, lengths.y, lengths.z}) / spz_reach);
    item.centre = offset / unit;
    item.axes /= unit;
    stored.harmonics.append_range(std::span(scene.harmonics).subspan(index * row, row));
  }
  return stored;
}

/// `placed_from_scene` gives the frame that the extras place, in which the viewer looks along -z.
Result<std::string> gaussian_glb(const Gaussians& scene, const mat4& placed_from_scene,
                                 const Storage& storage, vec3 background, GlbJson extras) {
  const vec3 forward = -vec3(glm::transpose(placed_from_scene)[2]);
  ORIEL_TRY(const std::string spz, to_spz(stored_gaussians(scene, forward, storage)));
  const mat4 matrix = glm::scale(glm::translate(placed_from_scene, storage.origin), vec3(storage.unit));
  extras["version"] = gaussian_format_version;
  extras["gaussians"] = {
      {"bufferView", 0}, {"matrix", json_numbers(matrix)}, {"background", json_numbers(background)}};
  return to_glb({}, {.extras = {{"oriel", extras}}, .attachment = spz});
}

Result<ExportedScene> export_placed_gaussians(const GaussianSource& source, const Job& job) {
  ORIEL_TRY(const GaussianPlacement placement, place_gaussians(source, job.scene.model));
  GlbJson settings;
  for (const vec2 glass_m : exported_glass_shapes_m())
    settings.push_back(
        {{"glass", json_numbers(glass_m)}, {"matrix", json_numbers(placement.world_from_turned(glass_m))}});
  const Rgba8 ground = job.scene.model.background.value_or(Rgba8());
  const vec3 background = vec3(ground.r, ground.g, ground.b) / 255.0f;
  const GlbJson none = json_numbers(vec3(0));
  const GlbJson extras{{"kind", "model"},
                       {"settings", settings},
                       {"background", json_numbers(background)},
                       {"towardsLight", json_numbers(vec3(0, 1, 0))},
                       {"light", none},
                       {"sky", none},
                       {"ground", none}};
  const float size = glm::distance(placement.bounds.least, placement.bounds.most);
  const Storage storage{.origin = placement.bounds.centre() * placement.turn,
                        .unit = size > 0 ? size / stored_size : 1};
  ORIEL_TRY(std::string glb, gaussian_glb(*source.scene, mat4(placement.turn), storage, background, extras));
  return ExportedScene{.glb = std::move(glb)};
}

/// A photo's layers are bent to the window's strength. Gaussians keep their true shape, with the focus plane
/// on the glass, and the player moves the eye by that strength instead. The picture is the same.
Result<ExportedScene> export_photo_of_gaussians(const Gaussians& scene, const FilmedGaussians& filmed,
                                                const Job& job) {
  ORIEL_TRY(PhotoOnPage page, put_on_page(*filmed.photo, job, {}));
  const PhotoInWindow& placed = page.placed;
  const KeyedWindow window = settings_of(placed, page.glass_m);
  page.extras["strength"] = *window.strength;
  const vec3 rest_m(0, 0, placed.viewing_distance_m);
  const auto on_glass = [&](vec2 tangent) {
    const Lens& lens = placed.photo.lens;
    const vec2 photo_px = lens.centre_px + tangent * lens.focal_px * vec2(1, -1);
    return (place_in_room(placed, page.glass_m, photo_px, placed.focus) - rest_m) / *window.focus_m;
  };
  const vec3 ahead = on_glass({0, 0});
  const mat3 room_from_photo(on_glass({1, 0}) - ahead, on_glass({0, 1}) - ahead, -ahead);
  const float nearest_m = 1 / (placed.farthest + placed.relief.nearest);

  ExportedScene exported{.poster = std::move(page.poster)};
  ORIEL_TRY(exported.glb,
            gaussian_glb(scene, glm::translate(mat4(1), rest_m) * mat4(room_from_photo * scene.upright),
                         {.unit = 4 * nearest_m / stored_size}, filmed.gap_colour, page.extras));
  if (job.scene.zoom) return exported;  // The survey shows the whole photo.
  const Size size = size_in_shape(page.glass_m, poster_px);
  ORIEL_TRY(const Image<Rgba8> poster,
            filmed.photo->photo.colours.read(size, {.width = size.width, .height = size.height}));
  ORIEL_TRY(exported.poster.jpeg, encode_image(poster, WebImage::jpeg, poster_quality));
  return exported;
}

}  // namespace

Result<ExportedScene> export_gaussians(const GaussianSource& source, const Job& job) {
  if (std::ssize(source.scene->items) > most_exported_gaussians)
    return fail(Errc::too_large,
                "{}: has {} Gaussians, and an export takes {} million; thin it out or crop it",
                source.info.name, source.scene->items.size(), most_exported_gaussians / 1'000'000);
  const std::optional<FilmedGaussians> filmed = source.filmed();
  Result<ExportedScene> exported =
      filmed ? export_photo_of_gaussians(*source.scene, *filmed, job) : export_placed_gaussians(source, job);
  if (exported) exported->has_gaussians = true;
  return exported;
}

}  // namespace oriel
