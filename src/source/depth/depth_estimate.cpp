#include "source/depth/depth_estimate.hpp"

#include "core/formatted.hpp"
#include "engine/context.hpp"
#include "infer/sha256.hpp"
#include "io/depth/depth_file.hpp"
#include "io/depth/depth_output.hpp"
#include "io/depth/inverse_depth.hpp"
#include "io/image/cylinder.hpp"
#include "prepare/sphere_depth.hpp"
#include "source/depth/margins.hpp"
#include "source/depth/sphere_placement.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

/// A model on the hub counts by its name, so that a cached estimate does not need the model at all.
Result<Path> cache_entry(const Picture& photo, const NetworkSpec& model) {
  constexpr int version = 2;  // Raise it when the same photo and model would give another estimate.
  ORIEL_TRY(std::string key, sha256_of_file(photo.file));
  key += formatted(" {} {} {}", version, model.kind ? std::to_underlying(*model.kind) : -1, model.repository);
  if (photo.is_equirect && photo.part)
    key +=
        formatted(" {} {} {}", photo.part->width_deg, photo.part->height_deg, std::to_underlying(photo.eyes));
  // Either eye of a pair has the same file.
  if (photo.region.size() != photo.whole || photo.page || photo.bytes)
    key += formatted(" {} {} {} {} {}", photo.region.x, photo.region.y, photo.region.width,
                     photo.page.value_or(-1), photo.bytes != nullptr);
  if (photo.with_bars) key += " between bars";
  for (const Path& file : local_files_of(model)) key += sha256_of_file(file).value_or("");
  return cache_folder() / "depth" / (sha256_of_text(key) + ".npy");
}

void remove_oldest_entries(const Path& folder) {
  constexpr std::size_t kept = 500;
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, Path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
    entries.emplace_back(entry.last_write_time(ignored), entry.path());
  std::ranges::sort(entries, std::greater());
  for (std::size_t i = kept; i < entries.size(); ++i) fs::remove(entries[i].second, ignored);
}

Result<> save_entry(const Path& entry, const Image<float>& disparity) {
  std::error_code seen_when_writing;
  fs::create_directories(entry.parent_path(), seen_when_writing);
  ORIEL_TRY(StagedFile file, StagedFile::create(entry));
  ORIEL_CHECK(write_depth(file, disparity));
  ORIEL_CHECK(file.commit());
  remove_oldest_entries(entry.parent_path());
  return {};
}

/// Laid out like the picture.
Result<Image<float>> estimate_each_eye(const Picture& panorama, const DepthNetwork& network,
                                       const Monitor& monitor) {
  const Size view = network.input_size({.width = 1, .height = 1});
  const Size size = sphere_size(eye_of(panorama, 0), 1.3f * focal_length_px(view.width, depth_view_fov_deg));
  Image<float> both({.width = size.width * (panorama.eyes == EyeLayout::side_by_side ? 2 : 1),
                     .height = size.height * (panorama.eyes == EyeLayout::over_under ? 2 : 1)});
  for (int eye = 0; eye < (panorama.eyes == EyeLayout::mono ? 1 : 2); ++eye) {
    ORIEL_TRY(const Image<Rgba8> colour,
              read_colour(eye_of(panorama, eye), size, {.width = size.width, .height = size.height}));
    ORIEL_TRY(
        const Image<float> depth,
        estimate_sphere(
            colour, panorama.part.value_or(SpherePart{}), view,
            [&](ImageView<const Rgba8> picture, const Look&) { return network.estimate(picture); }, monitor));
    const ImageView<float> half = both.view().crop(eye_area(both.size(), panorama.eyes, eye));
    for (int y = 0; y < size.height; ++y) std::copy_n(depth.row(y), size.width, half.row(y));
  }
  return panorama.is_cylinder ? cylinder_from_equirect(both, *panorama.part) : std::move(both);
}

Result<Image<Rgba8>> read_all(const Picture& photo, Size size) {
  return read_colour(photo, size, {.width = size.width, .height = size.height});
}

/// Bars are looked for in the model's small copy first, since few photos have them.
Result<std::optional<Rect>> find_bars(const Picture& photo, ImageView<const Rgba8> small) {
  if (photo.with_bars || !inside_bars(small)) return std::nullopt;
  ORIEL_TRY(const Image<Rgba8> whole, read_all(photo, photo.region.size()));
  return inside_bars(whole);
}

}  // namespace

std::vector<Path> local_files_of(const NetworkSpec& model) {
  if (!model.repository.empty()) return {};
  const Path& graph = model.files.front();
  return {graph, Path(graph) += "_data", Path(graph) += ".data"};
}

Result<NetworkSpec> depth_network_of(const LoadOptions& options) {
  ORIEL_TRY(NetworkSpec model, find_network(options.depth_model.value_or(std::string(default_depth_model))));
  if (model.kind == NetworkKind::lama)
    return fail(Errc::bad_option, "{}: is not a depth model; `oriel models` lists them", model.name);
  if (options.depth_model_kind) model.kind = options.depth_model_kind;
  return model;
}

Result<std::shared_ptr<const DepthNetwork>> open_depth_network(const NetworkSpec& model, const Path& input,
                                                               const NetworkStore& store,
                                                               const Context& context,
                                                               const Monitor& monitor) {
  const Result<Path> file = store.fetch(model, monitor);
  if (!file && file.error().code == Errc::cancelled) return std::unexpected(file.error());
  if (!file)
    return fail(file.error().code, "{}: needs a depth map (pass --depth FILE) or a model, but {}",
                utf8(input), file.error().message);
  return cached<DepthNetwork>(
      context, formatted("depth {} {}", model.kind ? std::to_underlying(*model.kind) : -1, utf8(*file)),
      [&] { return DepthNetwork::open(*file, model.kind); });
}

Result<DepthMap> estimate_depth(const Picture& photo, const NetworkSpec& model, const NetworkStore& store,
                                const Context& context, const Monitor& monitor) {
  ORIEL_TRY(const Path entry, cache_entry(photo, model));
  // A damaged entry is as good as none.
  if (Result<DepthMap> saved = read_depth(entry); saved && range_of(saved->values)) return saved;

  ORIEL_TRY(const auto network, open_depth_network(model, photo.file, store, context, monitor));
  Image<float> disparity;
  if (photo.is_equirect) {
    ORIEL_TRY(disparity, estimate_each_eye(photo, *network, monitor));
  } else {
    ORIEL_TRY(const Image<Rgba8> colour, read_all(photo, network->input_size(photo.region.size())));
    ORIEL_TRY(const std::optional<Rect> inside, find_bars(photo, colour));
    if (inside) {
      ORIEL_TRY(DepthMap map, estimate_depth(without_bars(photo, *inside), model, store, context, monitor));
      map.area = inside;
      return map;
    }
    ORIEL_TRY(disparity, network->estimate(colour));
  }
  if (const Result<> saved = save_entry(entry, disparity); !saved)
    monitor.warn("the estimate was not cached: " + saved.error().message);
  return DepthMap{.values = std::move(disparity)};
}

}  // namespace oriel
