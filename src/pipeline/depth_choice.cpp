#include "pipeline/depth_choice.hpp"

#include <array>
#include <cmath>

#include "core/folder_listing.hpp"
#include "core/formatted.hpp"
#include "io/depth/embedded_depth.hpp"
#include "io/input_file.hpp"
#include "pipeline/depth_estimate.hpp"
#include "pipeline/margins.hpp"
#include "pipeline/panorama_input.hpp"

namespace oriel {
namespace {

// Each list begins with the formats that can keep the most.
constexpr auto depth_map_extensions = std::to_array<std::string_view>(
    {".exr", ".npy", ".pfm", ".tif", ".tiff", ".png", ".jxl", ".webp", ".avif", ".heic", ".jpg", ".jpeg"});
constexpr auto footage_extensions =
    std::to_array<std::string_view>({".mkv", ".y4m", ".mov", ".mp4", ".m4v", ".webm", ".avi", ".mxf", ".mts",
                                     ".m2ts", ".ts", ".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".3gp"});

}  // namespace

bool is_footage_name(const Path& input) {
  return std::ranges::contains(footage_extensions, extension_of(input));
}

Result<> check_source_options(const SourceOptions& options) {
  const DepthRange& range = options.depth_range;
  if (range.near_m >= range.far_m)
    return fail(Errc::bad_option, "--near ({}) must be less than --far ({})", range.near_m, range.far_m);
  if (options.depth_kind == DepthKind::relative_distance && std::isinf(range.far_m))
    return fail(Errc::bad_option, "--depth-kind relative-distance needs a --far that is not inf");
  if (std::ranges::count(
          std::array{options.depth.has_value(), options.packing.has_value(), options.depth_model.has_value()},
          true) > 1)
    return fail(Errc::bad_option, "give only one of --depth, --packing and --depth-model");
  return {};
}

std::optional<Path> depth_owner(const Path& file) {
  const std::string stem = lower_case(utf8(file.stem()));
  for (const std::string_view suffix : {"_depth", "-depth", "_depthmap"})
    if (stem.ends_with(suffix))
      return file.parent_path() / file.stem().u8string().substr(0, stem.size() - suffix.size());
  return std::nullopt;
}

std::optional<Path> find_neighbour(const Path& photo) {
  using Names = std::span<const std::string_view>;
  const Names extensions = is_footage_name(photo) ? Names(footage_extensions) : Names(depth_map_extensions);
  std::vector<std::pair<std::ptrdiff_t, Path>> found;
  for (const Path& file : files_starting_with(photo.parent_path(), utf8(photo.stem()))) {
    if (depth_owner(file.filename()) != photo.stem()) continue;
    const std::ptrdiff_t rank = std::ranges::find(extensions, extension_of(file)) - extensions.begin();
    if (rank < std::ssize(extensions)) found.emplace_back(rank, file);
  }
  return found.empty() ? std::nullopt : std::optional(std::ranges::min(found).second);
}

namespace {

Result<DepthChoice> from_file(const Picture& picture, const Path& file, DepthEncoding encoding) {
  ORIEL_CHECK(read_bytes(file, 1));
  const auto read = [=](const Monitor&) -> Result<DepthMap> {
    ORIEL_TRY(DepthMap map, read_depth(file, encoding));
    // Many tools ignore a photo's orientation tag. Their maps have the shape that it was stored in.
    const Size size = map.values.size();
    if (!same_shape(size, picture.whole) && same_shape(picture.orientation.turn(size), picture.whole))
      map.values = upright(std::move(map.values), picture.orientation);
    return map;
  };
  return DepthChoice{.picture = picture,
                     .origin = DepthOrigin::file,
                     .description = utf8(file),
                     .file = file,
                     .takes_format_options = true,
                     .read = read};
}

Result<DepthChoice> from_packing(Picture picture, Packing packing, DepthEncoding encoding) {
  ORIEL_TRY(const int gutter_px, gutter_px_of(picture, packing));
  const std::optional<PackedHalves> halves = packed_halves(picture.whole, packing, gutter_px);
  if (!halves)
    return fail(Errc::bad_file, "{}: is too small to hold colour and depth; leave out --packing",
                utf8(picture.file));
  Picture depth = picture;
  picture.region = halves->colour;
  depth.region = halves->depth;
  return DepthChoice{.picture = picture,
                     .origin = DepthOrigin::embedded,
                     .description = "packed beside the colour",
                     .takes_format_options = true,
                     .read = [=](const Monitor&) { return read_depth(depth, encoding); }};
}

DepthChoice from_inside(const Picture& picture, const EmbeddedDepth& depth) {
  return {.picture = depth.sharp_photo.value_or(picture),
          .origin = DepthOrigin::embedded,
          .description = formatted("inside the photo ({}{})", depth.standard,
                                   depth.sharp_photo ? ", with its sharp original" : ""),
          .takes_format_options = picture.format == PictureFormat::exr,
          .read = [read = depth.read](const Monitor&) { return read(); }};
}

Result<DepthChoice> from_model(const Picture& picture, const SourceOptions& options) {
  ORIEL_TRY(const Model model, depth_model_of(options));
  return DepthChoice{.picture = picture,
                     .description = "estimated by " + model.name,
                     .read = [=](const Monitor& monitor) -> Result<DepthMap> {
                       ORIEL_TRY(const Picture placed, placed_on_sphere(picture, options, {}));
                       return estimate_depth(placed, model, options.models, monitor);
                     }};
}

Result<DepthChoice> find_depth(const Path& photo, const SourceOptions& options, const Monitor& monitor) {
  ORIEL_CHECK(check_source_options(options));
  if (is_footage_name(photo))
    return fail(Errc::bad_option,
                "{}: is a video, which only `oriel render` takes; save one frame of it as a picture",
                utf8(photo));
  if (options.depth && is_footage_name(*options.depth))
    return fail(Errc::bad_option,
                "{}: is a video, and a photo's depth must be a picture; pass another --depth",
                utf8(*options.depth));
  ORIEL_TRY(const Picture picture, open_picture(photo));
  if (options.depth) return from_file(picture, *options.depth, options.depth_encoding);
  if (options.packing) return from_packing(picture, *options.packing, options.depth_encoding);
  if (options.depth_model) return from_model(picture, options);

  if (const std::optional<Path> file = find_neighbour(photo))
    return from_file(picture, *file, options.depth_encoding);
  const Result<std::optional<EmbeddedDepth>> inside = find_embedded_depth(picture);
  if (!inside) monitor.warn(inside.error().message);
  return inside && *inside ? from_inside(picture, **inside) : from_model(picture, options);
}

}  // namespace

Result<DepthChoice> choose_depth(const Path& photo, const SourceOptions& options, const Monitor& monitor) {
  ORIEL_TRY(DepthChoice choice, find_depth(photo, options, monitor));
  ORIEL_TRY(choice.picture, placed_on_sphere(std::move(choice.picture), options, monitor));
  return choice;
}

}  // namespace oriel
