#include "io/image/encode.hpp"

#include <memory>

#include "io/image/vips.hpp"

namespace oriel {

Result<std::string> encode_image(const Image<Rgba8>& picture, WebImage format, int quality) try {
  const vips::VImage rgba =
      borrow(picture.view(), 4, VIPS_FORMAT_UCHAR)
          .copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
  vips::VOption* options = without_metadata();
  VipsBlob* blob = nullptr;
  if (format == WebImage::jpeg)
    blob = borrow_rgb(picture).jpegsave_buffer(options->set("Q", quality));
  else if (format == WebImage::png)
    blob = rgba.pngsave_buffer(options);
  else
    blob = rgba.webpsave_buffer(options->set("Q", quality)->set("exact", true)->set("effort", 5));
  const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> bytes(&blob->area, vips_area_unref);
  return std::string(static_cast<const char*>(bytes->data), bytes->length);
} catch (const vips::VError& error) {
  return fail(Errc::too_large, "a picture of {}x{} cannot be encoded: {}; give a smaller --size",
              picture.width(), picture.height(), cause_of(error));
}

}  // namespace oriel
