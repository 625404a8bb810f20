#include "output/subject_files.hpp"

#include "core/formatted.hpp"
#include "core/text_file.hpp"
#include "engine/scene.hpp"
#include "io/depth/depth_output.hpp"
#include "io/image/encode.hpp"
#include "io/image/still.hpp"
#include "prepare/cut_out.hpp"

namespace oriel {
namespace {

/// The photo's own size, or its shape within the one that was asked for.
Size size_within(Size photo, std::optional<Size> most) {
  const vec2 shares = extent_of(most.value_or(photo)) / extent_of(photo);
  const float share = std::min(shares.x, shares.y);
  if (share >= 1) return photo;
  const float long_side_px = share * static_cast<float>(std::max(photo.width, photo.height));
  return size_in_shape(extent_of(photo), static_cast<int>(std::lround(long_side_px)));
}

}  // namespace

std::array<Path, 3> subject_file_names(const Job& job) {
  const auto named = [&](const char* ending) { return job.output / (job.inputs.front().stem() += ending); };
  return {named(".subject.png"), named(".plate.png"), named(".depth.png")};
}

Result<> write_subject_files(const PhotoSource& source, const Job& job, const Monitor& monitor) {
  const Context context;
  const PhotoData& photo = source.photo;
  const Size size = size_within(photo.size, job.scene.size);
  ORIEL_TRY(PixelFormat pixels, wanted_pixels(source, job.scene.colour));
  if (pixels.bits > 8) pixels.bits = 16;  // A PNG has nothing between.
  PrepareOptions options{.deep = is_deep(pixels), .fill = fill_of(layer_options(job.scene))};
  ORIEL_CHECK(check_preparable(size, options));
  const auto [subject_name, plate_name, depth_name] = subject_file_names(job);
  ORIEL_TRY(StagedFile subject_file, StagedFile::create(subject_name));
  ORIEL_TRY(StagedFile plate_file, StagedFile::create(plate_name));
  ORIEL_TRY(StagedFile depth_file, StagedFile::create(depth_name));

  ORIEL_TRY(const SubjectRegion region, source.subject_region(job.scene, context));
  if (region.empty())
    return fail(
        Errc::bad_file,
        "{}: nothing stands out from what is behind it; point at the subject with --focus-at, or give a "
        "better --depth",
        source.info.name);
  if (options.fill == Fill::learned) {
    ORIEL_TRY(options.inpaint, photo.colours.open_inpaint(context, monitor));
  }
  const Rect whole{.width = size.width, .height = size.height};
  ORIEL_TRY(const Image<Rgba16> deep,
            options.deep ? photo.colours.read_deep(size, whole, pixels) : Image<Rgba16>());
  ORIEL_TRY(const Image<Rgba8> colour, options.deep ? narrowed(deep) : photo.colours.read(size, whole));
  const Image<std::uint8_t> people =
      photo.colours.read_people ? photo.colours.read_people() : Image<std::uint8_t>();
  const PhotoPart part{
      .colour = colour, .inverse_depth = photo.inverse_depth, .depth_area = whole, .people = people};
  ORIEL_TRY(SubjectAndPlate layers, cut_out(part, region, options, monitor));
  if (options.deep) {
    const auto [subject, plate] = deepened(layers, part, {deep, pixels.space});
    ORIEL_CHECK(write_still(plate_file, plate, pixels));
    pixels.alpha = true;
    ORIEL_CHECK(write_still(subject_file, subject, pixels));
  } else {
    ORIEL_TRY(const std::string png, encode_image(layers.subject, WebImage::png, 100));
    ORIEL_CHECK(write_text(subject_file, png));
    ORIEL_CHECK(write_still(plate_file, layers.plate));
  }
  layers = {};
  const Image<float> depth = refined_depth(part);
  ORIEL_CHECK(write_depth(depth_file, depth));
  if (monitor.cancelled())
    return fail(Errc::cancelled, "{}: stopped before it was written", utf8(job.output));
  for (StagedFile* const file : {&subject_file, &plate_file, &depth_file}) ORIEL_CHECK(file->commit());
  const auto [least, most] = std::ranges::minmax(depth.pixels());
  monitor.note(
      formatted("{}: white is {:.4g} m away, and black {:.4g} m", utf8(depth_name), 1 / most, 1 / least));
  return {};
}

}  // namespace oriel
