#include "io/image/gpano.hpp"

#include <algorithm>
#include <cmath>

#include "core/formatted.hpp"

namespace oriel {
namespace {

constexpr std::string_view gpano_space = "http://ns.google.com/photos/1.0/panorama";

}  // namespace

bool names_equirect(const Xmp& xmp) {
  const XmpGroup pano = xmp.merged(gpano_space);
  // Google's own files leave out the projection.
  return pano.text("ProjectionType").empty() ? pano.number("FullPanoWidthPixels").has_value()
                                             : pano.is("ProjectionType", "equirectangular");
}

std::optional<SpherePart> tagged_part(const Xmp& xmp, Size picture) {
  const XmpGroup pano = xmp.merged(gpano_space);
  const double full_width = pano.number("FullPanoWidthPixels").value_or(0);
  const double full_height = pano.number("FullPanoHeightPixels").value_or(full_width / 2);
  if (full_width < 1 || full_height < 1) return std::nullopt;
  const double width = pano.number("CroppedAreaImageWidthPixels").value_or(picture.width);
  const double height =
      pano.number("CroppedAreaImageHeightPixels").value_or(width * picture.height / picture.width);
  // Stitchers round a whole sphere down by a pixel or so.
  const auto share = [](double part, double whole) { return part > 0.999 * whole ? 1 : part / whole; };
  const double across = share(width, full_width);
  const double down = share(height, full_height);
  if (std::min(across, down) < 1e-3) return std::nullopt;
  const double left =
      pano.number("CroppedAreaLeftPixels").value_or((1 - across) / 2 * full_width) / full_width;
  const double top = pano.number("CroppedAreaTopPixels").value_or((1 - down) / 2 * full_height) / full_height;
  return SpherePart{.west_deg = static_cast<float>(360 * std::fmod(left, 1) - 180),
                    .north_deg = static_cast<float>(90 - 180 * std::clamp(top, 0.0, 1 - down)),
                    .width_deg = static_cast<float>(360 * across),
                    .height_deg = static_cast<float>(180 * down)};
}

std::string gpano_packet(Size eye) {
  return formatted(
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
      R"(<rdf:Description rdf:about="" xmlns:GPano="{0}/" GPano:ProjectionType="equirectangular" )"
      R"(GPano:UsePanoramaViewer="True" GPano:FullPanoWidthPixels="{1}" GPano:FullPanoHeightPixels="{2}" )"
      R"(GPano:CroppedAreaImageWidthPixels="{1}" GPano:CroppedAreaImageHeightPixels="{2}" )"
      R"(GPano:CroppedAreaLeftPixels="0" GPano:CroppedAreaTopPixels="0"/></rdf:RDF></x:xmpmeta>)",
      gpano_space, eye.width, eye.height);
}

}  // namespace oriel
