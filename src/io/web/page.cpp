#include "io/web/page.hpp"

#include <glib.h>

#include <algorithm>
#include <cmath>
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

/// The poster is the page's background, which shows while the rest of the file is still on its way.
std::string poster_style(const Page& page) {
  const Poster& poster = page.poster;
  if (poster.jpeg.empty()) return "";
  std::string style =
      formatted("html {{ background-image: url({}) }}\n", data_address("image/jpeg", poster.jpeg));
  const auto fit = std::ranges::find(page.attributes, "fit", &std::pair<std::string, std::string>::first);
  if (!poster.always_covers && fit != page.attributes.end() && fit->second == "contain") return style;

  style += formatted("html {{ background-size: max({:.2f}vw, {:.2f}dvh) }}\n", 100 * poster.cover_zoom,
                     100 * poster.cover_zoom * poster.aspect);
  // Each position holds from halfway to the shape before it.
  float last_aspect = 0;
  for (const auto& [aspect, position] : poster.cover_positions) {
    style += formatted(
        "@media (min-aspect-ratio: {:.0f}/1000) {{ html {{ background-position: {:.1f}% {:.1f}% }} }}\n",
        std::max(1000 * std::sqrt(last_aspect * aspect), 1.0f), 100 * position.x, 100 * position.y);
    last_aspect = aspect;
  }
  return style;
}

/// The player imports the renderer by its file's name, which this maps to the script itself.
std::string gaussian_import_map() {
  static constexpr unsigned char script[] = {
#include "web_gaussians.inc"
      0};
  return formatted(
      R"(<script type="importmap">{{"imports": {{"./oriel-gaussians.js": "{}"}}}}</script>)",
      data_address("text/javascript", {reinterpret_cast<const char*>(script), sizeof script - 1}));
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
  // Keys reach the view without a click. Giving it the focus would take that from a page that embeds this
  // one.
  return formatted(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>{}</title>
<link rel="icon" href="data:,">
<style>
html {{ height: 100%; background: #000 center / contain no-repeat }}
{}oriel-view {{ position: fixed; inset: 0; width: 100%; height: 100%; touch-action: none }}
</style>
<oriel-view{} src="{}"></oriel-view>
{}<script type="module">{}</script>
<script>
onkeydown = (event) => {{
  if (event.target === document.body) document.querySelector("oriel-view").dispatchEvent(new KeyboardEvent(event.type, event));
}};
</script>
</html>
)",
                   as_html_text(page.title), poster_style(page), attributes,
                   data_address("model/gltf-binary", page.glb),
                   page.has_gaussians ? gaussian_import_map() : "", web_player());
}

}  // namespace oriel
