#include "io/web/page.hpp"

#include <glib.h>

#include <memory>

#include "core/formatted.hpp"

namespace oriel {
namespace {

std::string taken(gchar* text) { return std::unique_ptr<gchar, decltype(&g_free)>(text, g_free).get(); }

std::string as_html_text(const std::string& text) {
  return taken(g_markup_escape_text(taken(g_utf8_make_valid(text.c_str(), -1)).c_str(), -1));
}

std::string data_address(std::string_view type, std::string_view bytes) {
  return formatted("data:{};base64,", type) +
         taken(g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size()));
}

}  // namespace

std::string_view web_player() {
  static constexpr unsigned char script[] = {
#include "web_player.inc"
      0};
  return {reinterpret_cast<const char*>(script), sizeof script - 1};
}

std::string html_of(const Page& page) {
  std::string attributes;
  for (const auto& [name, value] : page.attributes)
    attributes += formatted(" {}=\"{}\"", name, as_html_text(value));
  // The poster comes first, and is shown while the rest of the file is still on its way.
  const std::string poster =
      page.poster_jpeg.empty() ? "none" : "url(" + data_address("image/jpeg", page.poster_jpeg) + ")";
  return formatted(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>{}</title>
<link rel="icon" href="data:,">
<style>
html {{ height: 100%; background: #000 center / contain no-repeat; background-image: {} }}
html:has([fit=cover]) {{ background-size: cover }}
oriel-view {{ position: fixed; inset: 0; width: 100%; height: 100%; touch-action: none }}
</style>
<oriel-view{} src="{}"></oriel-view>
<script type="module">{}</script>
</html>
)",
                   as_html_text(page.title), poster, attributes, data_address("model/gltf-binary", page.glb),
                   web_player());
}

}  // namespace oriel
