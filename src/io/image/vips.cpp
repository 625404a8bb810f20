#include "io/image/vips.hpp"

#include <mutex>

namespace oriel {

void start_vips() {
  static std::once_flag once;
  std::call_once(once, [] {
    const auto ignore = [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {};
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore, nullptr);
    if (VIPS_INIT("oriel") != 0) throw vips::VError();
    vips_cache_set_max(0);
    // The other decoders (PDF, SVG, ImageMagick) are not made for files from strangers.
    vips_operation_block_set("VipsForeignLoad", TRUE);
    for (const VipsDecoder& decoder : vips_decoders) vips_operation_block_set(decoder.type, FALSE);
  });
}

std::string cause_of(const vips::VError& error) {
  std::string line = error.what();
  vips_error_clear();
  line.resize(std::min(line.size(), line.find('\n')));
  const std::size_t colon = line.rfind(": ");
  return colon == std::string::npos ? line : line.substr(colon + 2);
}

vips::VSource source_of(const Picture& picture) {
  start_vips();
  return picture.bytes ? vips::VSource::new_from_memory(picture.bytes->data(), picture.bytes->size())
                       : vips::VSource::new_from_file(utf8(picture.file).c_str());
}

vips::VImage load_picture(const Picture& picture, vips::VOption* options) {
  std::unique_ptr<vips::VOption> owned(options);
  const vips::VSource source = source_of(picture);
  if (picture.format != PictureFormat::raw) return vips::VImage::new_from_source(source, "", owned.release());
  vips::VImage developed =
      vips::VImage::dcrawload_source(source, owned.release()->set("bitdepth", 16)).copy();
  developed.remove(VIPS_META_ICC_NAME);  // It is the camera's, and the pixels are sRGB.
  return developed;
}

std::string_view blob_of(const vips::VImage& image, const char* name) {
  if (image.get_typeof(name) == 0) return {};
  std::size_t size = 0;
  const auto* const bytes = static_cast<const char*>(image.get_blob(name, &size));
  return {bytes, size};
}

vips::VImage stream_region(const Picture& picture, int shrink) {
  auto* options =
      vips::VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", VIPS_FAIL_ON_TRUNCATED);
  if (picture.page) options->set("page", *picture.page);
  if (shrink > 1) options->set("shrink", shrink);
  const Rect area = picture.orientation.stored(picture.region, picture.whole);
  return load_picture(picture, options)
      .crop(area.x / shrink, area.y / shrink, area.width / shrink, area.height / shrink);
}

std::unexpected<Error> damaged(const Picture& picture, const vips::VError& error) {
  return fail(Errc::bad_file, "{}: is damaged or cut short ({}); copy or export it again", utf8(picture.file),
              cause_of(error));
}

vips::VTarget target_of(const StagedFile& file) {
  start_vips();
  return vips::VTarget::new_to_file(utf8(file.path()).c_str());
}

vips::VOption* without_metadata() { return vips::VImage::option()->set("keep", VIPS_FOREIGN_KEEP_NONE); }

std::unexpected<Error> unwritable(const StagedFile& file, std::string_view cause) {
  return fail(Errc::io_failed, "{}: cannot be written ({}); free some space or choose another folder",
              utf8(file.destination()), cause);
}

}  // namespace oriel
