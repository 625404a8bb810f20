#include "source/depth/depth_choice.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "core/formatted.hpp"
#include "engine/context.hpp"
#include "io/depth/embedded_depth.hpp"
#include "io/input_file.hpp"
#include "source/depth/depth_estimate.hpp"
#include "source/depth/margins.hpp"
#include "source/depth/picture_repairs.hpp"
#include "source/depth/sphere_placement.hpp"

namespace oriel {
namespace {

// Each list begins with the formats that can keep the most.
constexpr auto depth_map_extensions = std::to_array<std::string_view>(
    {".exr", ".npy", ".pfm", ".tif", ".tiff", ".png", ".jxl", ".webp", ".avif", ".heic", ".jpg", ".jpeg"});
constexpr auto video_extensions_read =
    std::to_array<std::string_view>({".mkv", ".y4m", ".mov", ".mp4", ".m4v", ".webm", ".avi", ".mxf", ".mts",
                                     ".m2ts", ".ts", ".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".3gp"});

}  // namespace

bool is_video_name(const Path& input) {
  return std::ranges::contains(video_extensions_read, extension_of(input));
}

std::optional<Path> depth_owner(const Path& file) {
  const std::string stem = lower_case(utf8(file.stem()));
  for (const std::string_view suffix : {"_depth", "-depth", "_depthmap"})
    if (stem.ends_with(suffix))
      return file.parent_path() / file.stem().u8string().substr(0, stem.size() - suffix.size());
  return std::nullopt;
}

std::optional<Path> find_neighbour(const Path& photo, const Context& context) {
  using Names = std::span<const std::string_view>;
  const Names extensions = is_video_name(photo) ? Names(video_extensions_read) : Names(depth_map_extensions);
  std::vector<std::pair<std::ptrdiff_t, Path>> found;
  for (const Path& file : folder_of(context, photo)->names_starting_with(utf8(photo.stem()))) {
    if (depth_owner(file) != photo.stem()) continue;
    const std::ptrdiff_t rank = std::ranges::find(extensions, extension_of(file)) - extensions.begin();
    if (rank < std::ssize(extensions)) found.emplace_back(rank, photo.parent_path() / file);
  }
  return found.empty() ? std::nullopt : std::optional(std::ranges::min(found).second);
}

std::vector<Path> files_with_depth(const Path& input, const LoadOptions& options, const Context& context) {
  std::vector<Path> files{input};
  if (options.depth) {
    files.push_back(*options.depth);
  } else if (options.depth_model) {
    if (const Result<NetworkSpec> model = find_network(*options.depth_model))
      files.append_range(local_files_of(*model));
  } else if (!options.packing) {
    if (const std::optional<Path> map = find_neighbour(input, context)) files.push_back(*map);
  }
  files.append_range(mask_files(options));
  return files;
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

Result<DepthChoice> from_model(const Picture& picture, const LoadOptions& options, const Context& context) {
  ORIEL_TRY(const NetworkSpec model, depth_network_of(options));
  return DepthChoice{.picture = picture,
                     .description = "estimated by " + model.name,
                     .read = [=](const Monitor& monitor) -> Result<DepthMap> {
                       ORIEL_TRY(const Picture placed, placed_on_sphere(picture, options, {}));
                       return estimate_depth(shown_part(placed), model, network_store(options), context,
                                             monitor);
                     }};
}

Result<DepthChoice> find_depth(const Path& photo, const LoadOptions& options, const Context& context,
                               const Monitor& monitor) {
  if (options.depth && is_video_name(*options.depth))
    return fail(Errc::bad_option,
                "{}: is a video, and a photo's depth must be a picture; pass another --depth",
                utf8(*options.depth));
  ORIEL_TRY(const Picture picture, open_picture(photo));
  if (options.depth) return from_file(picture, *options.depth, options.depth_encoding);
  if (options.packing) return from_packing(picture, *options.packing, options.depth_encoding);
  if (options.depth_model) return from_model(picture, options, context);

  if (const std::optional<Path> file = find_neighbour(photo, context))
    return from_file(picture, *file, options.depth_encoding);
  const Result<std::optional<EmbeddedDepth>> inside = find_embedded_depth(picture);
  if (!inside) monitor.warn(inside.error().message);
  return inside && *inside ? from_inside(picture, **inside) : from_model(picture, options, context);
}

}  // namespace

Result<DepthChoice> choose_depth(const Path& photo, const LoadOptions& options, const Context& context,
                                 const Monitor& monitor) {
  ORIEL_TRY(DepthChoice choice, find_depth(photo, options, context, monitor));
  ORIEL_TRY(const Picture placed, placed_on_sphere(std::move(choice.picture), options, monitor));
  choice.picture = shown_part(placed);
  if (choice.origin != DepthOrigin::estimated) return choice;
  if (placed.eyes != EyeLayout::mono) return with_pair(std::move(choice), halves_of(placed));

  const Result<std::optional<StereoFile>> pair = find_second_eye(placed);
  if (!pair) monitor.warn(pair.error().message);
  if (!pair || !*pair) return choice;
  // Such a panorama was swept by hand, and its eyes seldom agree well enough to beat an estimate.
  if (placed.is_equirect && !options.input_baseline_m) {
    choice.description += "; --input-baseline measures it from the right eye instead";
    return choice;
  }
  // A file's eyes need not be the picture that it shows first.
  const Picture& left = (*pair)->eyes[0];
  if (left.page) {
    ORIEL_TRY(choice, from_model(left, options, context));
  }
  choice.picture = left;
  return with_pair(std::move(choice), **pair);
}

DepthChoice with_pair(DepthChoice estimated, StereoFile eyes) {
  estimated.origin = DepthOrigin::stereo;
  const std::string description = formatted("measured from two eyes ({})", eyes.standard);
  estimated.pair = DepthPair{std::move(eyes), std::exchange(estimated.description, description)};
  return estimated;
}

StereoFile halves_of(const Picture& both) {
  return {.eyes = {eye_of(both, 0), eye_of(both, 1)},
          .standard = both.eyes == EyeLayout::side_by_side ? "side by side" : "over and under"};
}

}  // namespace oriel
