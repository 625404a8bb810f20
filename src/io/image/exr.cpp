#include "io/image/exr.hpp"

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputPart.h>
#include <OpenEXR/ImfMultiPartInputFile.h>
#include <OpenEXR/ImfStandardAttributes.h>

#include <cmath>
#include <functional>
#include <glm/matrix.hpp>

#include "io/depth/thinned_rows.hpp"
#include "io/image/light.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

using File = Imf::MultiPartInputFile;

struct Channels {
  int part = 0;
  std::vector<std::string> names;
};

File open_quietly(const Path& file) {
  Imf::ContextInitializer settings;
  settings.setErrorHandler([](exr_const_context_t, exr_result_t, const char*) {});
  return {utf8(file).c_str(), settings};
}

/// The channel that is called by the first possible of `endings`, alone or as the end of a layer's path.
std::optional<Channels> find_channel(const File& file, std::initializer_list<std::string> endings) {
  for (const std::string& ending : endings)
    for (int part = 0; part < file.parts(); ++part) {
      const Imf::ChannelList& channels = file.header(part).channels();
      for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const std::string name = lower_case(channel.name());
        // "Normal.Z" and the other eye's "left.Z" are not "Z".
        if (name == ending || (ending.contains('.') && name.ends_with('.' + ending)))
          return Channels{.part = part, .names = {channel.name()}};
      }
    }
  return std::nullopt;
}

std::optional<Channels> find_z(const File& file) { return find_channel(file, {"z", "depth.z", "depth.v"}); }

/// Three channels, or one for grey.
Channels find_colour(const File& file) {
  std::optional<Channels> found = find_channel(file, {"r", "combined.r", "rgba.r", "beauty.r", "image.r"});
  if (!found)
    return find_channel(file, {"y"}).value_or(Channels{.names = {file.header(0).channels().begin().name()}});
  const std::string red = found->names[0];
  for (const char* letter : red.back() == 'R' ? std::array{"G", "B"} : std::array{"g", "b"})
    found->names.push_back(red.substr(0, red.size() - 1) + letter);
  return *found;
}

Result<Size> size_of(const Path& file, const Imath::Box2i& window) {
  return checked_size(utf8(file), std::int64_t{window.max.x} - window.min.x + 1,
                      std::int64_t{window.max.y} - window.min.y + 1);
}

/// Passes each row of the picture's region to `take`, with its channels interleaved.
Result<> read_rows(File& file, const Picture& picture, const Channels& channels,
                   const std::function<void(int y, const float* row)>& take) {
  constexpr int strip_rows = 256;  // The most that any compression method packs together.
  Imf::InputPart part(file, channels.part);
  const Imath::Box2i data = part.header().dataWindow();
  ORIEL_TRY(const Size data_size, size_of(picture.file, data));
  const Imath::V2i corner = file.header(0).displayWindow().min;
  const std::int64_t left = std::int64_t{corner.x} + picture.region.x - data.min.x;
  const std::int64_t top = std::int64_t{corner.y} + picture.region.y - data.min.y;
  const std::int64_t count = std::ssize(channels.names);
  const std::int64_t stride = count * data_size.width;

  std::vector<float> strip(stride * strip_rows);
  std::vector<float> row(count * picture.region.width);
  std::int64_t loaded = -1;
  for (int y = 0; y < picture.region.height; ++y) {
    std::ranges::fill(row, 0.0f);
    if (const std::int64_t data_y = top + y; data_y >= 0 && data_y < data_size.height) {
      if (std::exchange(loaded, data_y / strip_rows) != data_y / strip_rows) {
        const Imath::V2i first(data.min.x, data.min.y + static_cast<int>(loaded) * strip_rows);
        Imf::FrameBuffer buffer;
        for (std::int64_t c = 0; c < count; ++c)
          buffer.insert(channels.names[c],
                        Imf::Slice::Make(Imf::FLOAT, &strip[c], first, data_size.width, strip_rows,
                                         count * sizeof(float), stride * sizeof(float)));
        part.setFrameBuffer(buffer);
        part.readPixels(first.y, first.y + std::min(strip_rows - 1, data.max.y - first.y));
      }
      const std::int64_t from = std::max<std::int64_t>(left, 0);
      const std::int64_t to = std::min<std::int64_t>(left + picture.region.width, data_size.width);
      if (from < to)
        std::copy_n(&strip[data_y % strip_rows * stride + from * count], (to - from) * count,
                    &row[(from - left) * count]);
    }
    take(y, row.data());
  }
  return {};
}

/// Without sound chromaticities, a file has sRGB's.
mat3 rec2020_from_exr(const Imf::Header& header) {
  const mat3 usual = change_of_primaries(ColourSpace::srgb, ColourSpace::rec2020);
  if (!Imf::hasChromaticities(header)) return usual;
  const Imf::Chromaticities& own = Imf::chromaticities(header);
  const auto xy = [](const Imath::V2f& point) { return vec2(point.x, point.y); };
  const mat3 stated = glm::inverse(xyz_from(primaries_of(ColourSpace::rec2020))) *
                      xyz_from({xy(own.red), xy(own.green), xy(own.blue)}, xy(own.white));
  return std::isnormal(glm::determinant(stated)) ? stated : usual;
}

std::unexpected<Error> damaged(const Path& file) {
  return fail(Errc::bad_file, "{}: is damaged, cut short or a deep EXR; export it again as a flat one",
              utf8(file));
}

}  // namespace

Result<Picture> open_exr(const Path& file) try {
  const File exr = open_quietly(file);
  ORIEL_TRY(const Size size, size_of(file, exr.header(0).displayWindow()));
  return Picture{.file = file,
                 .format = PictureFormat::exr,
                 .whole = size,
                 .region = {.width = size.width, .height = size.height}};
} catch (const Iex::BaseExc&) {
  return damaged(file);
}

Result<LightPicture> read_exr_colour(const Picture& picture, bool keeps_alpha) try {
  File file = open_quietly(picture.file);
  Channels channels = find_colour(file);
  const Imf::Header& header = file.header(channels.part);
  const std::ptrdiff_t count = std::ssize(channels.names);
  std::string alpha_name = channels.names[0];
  alpha_name.back() = std::islower(static_cast<unsigned char>(alpha_name.back())) != 0 ? 'a' : 'A';
  const bool has_alpha =
      keeps_alpha && alpha_name != channels.names[0] && header.channels().findChannel(alpha_name) != nullptr;
  if (has_alpha) channels.names.push_back(alpha_name);
  LightPicture colour(picture.region.size(), rec2020_from_exr(header));
  ORIEL_CHECK(read_rows(file, picture, channels, [&](int y, const float* row) {
    for (int x = 0; x < picture.region.width; ++x, row += channels.names.size()) {
      const float alpha = has_alpha ? row[count] : 1;
      colour.set(x, y, {vec3(row[0], row[count / 2], row[count - 1]) / (alpha > 0 ? alpha : 1), alpha});
    }
  }));
  return colour;
} catch (const Iex::BaseExc&) {
  return damaged(picture.file);
}

bool has_exr_z(const Path& file) try {
  return find_z(open_quietly(file)).has_value();
} catch (const Iex::BaseExc&) {
  return false;
}

Result<DepthMap> read_exr_depth(const Picture& picture) try {
  File file = open_quietly(picture.file);
  // Where depth is packed beside the colour, it is in the colour channels.
  const std::optional<Channels> z = picture.region.size() == picture.whole ? find_z(file) : std::nullopt;
  Channels channel = z.value_or(find_colour(file));
  channel.names.resize(1);
  ThinnedRows rows(picture.region.size());
  ORIEL_CHECK(read_rows(file, picture, channel,
                        [&](int y, const float* row) { rows.add(y, [&](int x) { return row[x]; }); }));
  return DepthMap{.values = std::move(rows).take(),
                  .kind = z ? DepthKind::distance : DepthKind::disparity,
                  .in_metres = z.has_value(),
                  .zero_is_sky = true,
                  // A Z beside colour, or in a layer, is a renderer's.
                  .kind_is_open = !z || (z->names[0].size() == 1 && find_colour(file).names == z->names)};
} catch (const Iex::BaseExc&) {
  return damaged(picture.file);
}

}  // namespace oriel
