#include "io/image/exr_writer.hpp"

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <OpenEXR/ImfStdIO.h>

#include <fstream>

#include "core/parallel.hpp"
#include "io/image/vips.hpp"
#include "io/video/colour_converter.hpp"

namespace oriel {

Result<> write_exr(StagedFile& file, ImageView<const Rgba16> picture, const PixelFormat& format,
                   std::span<const ExrChannel> more) try {
  using Halves = std::array<Imath::half, 4>;
  const ColourConverter converter(tags_of(format.space), format.space);
  const mat3 primaries = change_of_primaries(format.space, ColourSpace::srgb);
  Image<Halves> halves(picture.size());
  parallel_for(picture.height(), [&](int y) {
    for (int x = 0; x < picture.width(); ++x) {
      const float alpha = format.alpha ? levels_of(picture(x, y)).a : 1;
      const vec3 light = primaries * converter.light(picture(x, y)) * alpha;
      halves(x, y) = {light.r, light.g, light.b, alpha};
    }
  });

  Imf::Header header(picture.width(), picture.height());
  Imf::addChromaticities(header, Imf::Chromaticities());
  Imf::addWhiteLuminance(header, reference_white_nits);
  Imf::FrameBuffer buffer;
  const auto add = [&](const char* name, Imf::PixelType type, const void* first, std::size_t step) {
    header.channels().insert(name, Imf::Channel(type));
    buffer.insert(name, Imf::Slice::Make(type, first, header.dataWindow(), step));
  };
  constexpr std::array names{"R", "G", "B", "A"};
  for (int c = 0; c < (format.alpha ? 4 : 3); ++c)
    add(names.at(c), Imf::HALF, &halves[0].at(c), sizeof(Halves));
  for (const ExrChannel& channel : more) add(channel.name, Imf::FLOAT, channel.values.row(0), sizeof(float));

  // A stream of our own, since the library's closes without telling whether that worked.
  std::ofstream bytes(file.path(), std::ios::binary);
  {
    Imf::StdOFStream stream(bytes, utf8(file.destination()).c_str());
    Imf::OutputFile exr(stream, header);
    exr.setFrameBuffer(buffer);
    exr.writePixels(picture.height());
  }
  bytes.close();
  if (!bytes) return unwritable(file, std::generic_category().message(errno));
  return {};
} catch (const Iex::BaseExc&) {
  return unwritable(file, std::generic_category().message(errno));
}

}  // namespace oriel
