#include "titles.hpp"

#include "source/photo/resample.hpp"

namespace oriel::studio {
namespace {

/// The functions of `Source::Media` carry no state.
thread_local const Letterings* known_letterings = nullptr;

Result<Image<Rgba8>> draw_lettering(const Overlay& overlay, float size_px) {
  const auto found = known_letterings->find({overlay.text, overlay.font});
  if (found == known_letterings->end()) return fail(Errc::not_found, "a title has not been set in type");
  const Lettering& lettering = *found->second;
  const glm::ivec2 size(
      glm::max(glm::round(extent_of(lettering.picture.size()) * size_px / lettering.font_px), 1.0f));
  Image<Rgba8> picture =
      resampled_colour(lettering.picture, {size.x, size.y}, {.width = size.x, .height = size.y});
  const Rgba8 ink = overlay.colour.value_or(Rgba8{255, 255, 255, 255});
  for (Rgba8& pixel : picture.pixels()) pixel = {.r = ink.r, .g = ink.g, .b = ink.b, .a = pixel.g};
  return picture;
}

Result<Image<Rgba8>> refuse_artwork(const Path& file) {
  return fail(Errc::unavailable, "{}: the studio shows no pictures as overlays", utf8(file));
}

}  // namespace

Source with_titles(Source source, const Letterings& letterings) {
  static constexpr Source::Media media{.draw_text = draw_lettering, .read_artwork = refuse_artwork};
  known_letterings = &letterings;
  return {std::move(source), media};
}

}  // namespace oriel::studio
