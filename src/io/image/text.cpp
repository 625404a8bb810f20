#include "io/image/text.hpp"

#include <pango/pangocairo.h>

#include <mutex>
#include <ranges>

#include "core/formatted.hpp"
#include "io/image/vips.hpp"

namespace oriel {
namespace {

template <class T, auto release>
using GlibOwned = std::unique_ptr<T, decltype([](T* held) { release(held); })>;
using FontDescription = GlibOwned<PangoFontDescription, pango_font_description_free>;
using GlibString = GlibOwned<char, g_free>;

/// Whether any of a list with commas is there. Fontconfig resolves these general names itself.
bool has_family(PangoFontMap* fonts, std::string_view families) {
  constexpr std::array general{"sans", "sans-serif", "serif", "monospace", "cursive", "fantasy"};
  PangoFontFamily** first = nullptr;
  int count = 0;
  pango_font_map_list_families(fonts, &first, &count);
  const GlibOwned<PangoFontFamily*, g_free> list(first);
  std::vector<std::string> known(general.begin(), general.end());
  for (PangoFontFamily* const family : std::span(first, count))
    known.push_back(lower_case(pango_font_family_get_name(family)));
  return std::ranges::any_of(std::views::split(families, ','), [&](const auto& name) {
    return std::ranges::contains(known, lower_case(std::string(name.begin(), name.end())));
  });
}

/// Pango would take another font without a word, and draw a box for a character that no font has.
Result<> check_fonts(const Overlay& overlay, const PangoFontDescription* font) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  // One for the process, as libvips has: each starts threads that read the fonts.
  static PangoFontMap* const fonts = pango_cairo_font_map_new();
  if (!has_family(fonts, pango_font_description_get_family(font)))
    return fail(Errc::not_found, "the font \"{}\" is not installed; `fc-list : family` lists those that are",
                overlay.font);
  const GlibOwned<PangoContext, g_object_unref> context(pango_font_map_create_context(fonts));
  const GlibOwned<PangoLayout, g_object_unref> layout(pango_layout_new(context.get()));
  pango_layout_set_font_description(layout.get(), font);
  const auto lacks = [&](std::string_view text) {
    pango_layout_set_text(layout.get(), text.data(), static_cast<int>(text.size()));
    return pango_layout_get_unknown_glyphs_count(layout.get()) > 0;
  };
  if (lacks(overlay.text)) {
    const char* letter = overlay.text.c_str();
    while (*g_utf8_next_char(letter) != 0 && !lacks({letter, g_utf8_next_char(letter)}))
      letter = g_utf8_next_char(letter);
    return fail(
        Errc::not_found,
        "no installed font has the title's character U+{:04X}; install one for its script, such as Noto",
        g_utf8_get_char(letter));
  }
  PangoRectangle ink{};
  pango_layout_get_extents(layout.get(), &ink, nullptr);
  // Some fonts give a space a speck of ink.
  if (ink.width == 0 || ink.height == 0 || overlay.text.find_first_not_of(" \t\n") == std::string::npos)
    return fail(Errc::bad_option, "the title is blank; give it some text");
  return {};
}

}  // namespace

Result<Image<Rgba8>> draw_text(const Overlay& overlay, float size_px) try {
  using vips::VImage;
  start_vips();
  if (g_utf8_validate_len(overlay.text.data(), overlay.text.size(), nullptr) == 0 ||
      g_utf8_validate_len(overlay.font.data(), overlay.font.size(), nullptr) == 0)
    return fail(Errc::bad_option, "the title or its font is not valid UTF-8; type it again");
  const FontDescription font(
      pango_font_description_from_string(overlay.font.empty() ? "Sans Bold" : overlay.font.c_str()));
  if (pango_font_description_get_family(font.get()) == nullptr)
    pango_font_description_set_family(font.get(), "Sans");
  pango_font_description_set_absolute_size(font.get(), static_cast<double>(size_px) * PANGO_SCALE);
  ORIEL_CHECK(check_fonts(overlay, font.get()));

  // libvips reads markup, so the text is escaped.
  const GlibString plain(g_markup_escape_text(overlay.text.c_str(), -1));
  const GlibString font_name(pango_font_description_to_string(font.get()));
  const Rgba8 colour = overlay.colour.value_or(Rgba8{255, 255, 255, 255});
  const std::string markup = formatted("<span foreground='#{:02x}{:02x}{:02x}'>{}</span>", colour.r, colour.g,
                                       colour.b, plain.get());
  constexpr std::array alignments{VIPS_ALIGN_LOW, VIPS_ALIGN_CENTRE, VIPS_ALIGN_HIGH};
  const VImage image =
      VImage::text(markup.c_str(), VImage::option()
                                       ->set("font", font_name.get())
                                       ->set("align", alignments.at(std::to_underlying(overlay.align)))
                                       ->set("rgba", true));
  Image<Rgba8> picture({.width = image.width(), .height = image.height()});
  image.write(borrow(picture.view(), 4, VIPS_FORMAT_UCHAR));
  return picture;
} catch (const vips::VError& error) {
  return fail(Errc::bad_option, "the title cannot be drawn ({}); shorten it", cause_of(error));
}

}  // namespace oriel
