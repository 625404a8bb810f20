#include "io/image/gpano.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "core/formatted.hpp"

namespace oriel {
namespace {

constexpr std::string_view gpano_space = "http://ns.google.com/photos/1.0/panorama";

bool names_equirect(const XmpGroup& pano) {
  // Google's own files leave out the projection.
  return pano.text("ProjectionType").empty() ? pano.number("FullPanoWidthPixels").has_value()
                                             : pano.is("ProjectionType", "equirectangular");
}

/// Nothing if the tags give no usable size.
std::optional<SpherePart> tagged_part(const XmpGroup& pano, Size picture) {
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

SpherePart cylinder_part(const XmpGroup& pano, Size picture) {
  constexpr double turn = 2 * std::numbers::pi;
  constexpr double usual_height = 1.15;  // In radii: 60 degrees, as for a photo that states no lens.
  const double width = std::max(1.0, pano.number("CroppedAreaImageWidthPixels").value_or(picture.width));
  const double height = width * picture.height / picture.width;
  const double stated_width = pano.number("FullPanoWidthPixels").value_or(0);
  const double full_width =
      std::clamp(stated_width >= 1 ? stated_width : turn * height / usual_height, width, 1000 * width);
  const double across = width > 0.999 * full_width ? 1 : width / full_width;
  const double left =
      pano.number("CroppedAreaLeftPixels").value_or((1 - across) / 2 * full_width) / full_width;

  // The standard counts the top from the horizon. Many writers count it from the top of a whole panorama, as
  // for a sphere, or leave it at 0. The reading that has the horizon in the picture is the right one.
  const double top = pano.number("CroppedAreaTopPixels").value_or(0);
  const double as_for_a_sphere = pano.number("FullPanoHeightPixels").value_or(full_width / 2) / 2 - top;
  double horizon = top == 0 ? height / 2 : -top;
  if (top > 0 && as_for_a_sphere > 0 && as_for_a_sphere < height) horizon = as_for_a_sphere;

  constexpr double steepest_deg = 85;
  const auto latitude_deg = [&](double row) {
    return std::clamp(glm::degrees(std::atan((horizon - row) * turn / full_width)), -steepest_deg,
                      steepest_deg);
  };
  return {.west_deg = static_cast<float>(360 * std::fmod(left, 1) - 180),
          .north_deg = static_cast<float>(latitude_deg(0)),
          .width_deg = static_cast<float>(360 * across),
          .height_deg = static_cast<float>(std::max(latitude_deg(0) - latitude_deg(height), 0.1))};
}

/// From -180 to 180, and 0 if the tag is absent.
float angle_deg(const XmpGroup& pano, std::string_view name) {
  return static_cast<float>(std::remainder(pano.number(name).value_or(0), 360));
}

}  // namespace

Picture with_gpano_tags(Picture picture, const Xmp& xmp) {
  const XmpGroup pano = xmp.merged(gpano_space);
  picture.is_cylinder = pano.is("ProjectionType", "cylindrical");
  picture.is_equirect = picture.is_cylinder || names_equirect(pano);
  if (!picture.is_equirect) return picture;
  picture.part = picture.is_cylinder ? cylinder_part(pano, picture.whole) : tagged_part(pano, picture.whole);

  // Headings are the compass's, and yaw counts from the picture's centre.
  picture.pose = {.pitch_deg = angle_deg(pano, "PosePitchDegrees"),
                  .roll_deg = angle_deg(pano, "PoseRollDegrees")};
  const bool has_heading = pano.number("InitialViewHeadingDegrees").has_value();
  const float yaw_deg = angle_deg(pano, "InitialViewHeadingDegrees") - angle_deg(pano, "PoseHeadingDegrees");
  if (has_heading || pano.number("InitialViewPitchDegrees"))
    picture.first_look = {.yaw_deg = has_heading ? std::remainder(yaw_deg, 360.0f) : 0,
                          .pitch_deg = std::clamp(angle_deg(pano, "InitialViewPitchDegrees"), -90.0f, 90.0f),
                          .roll_deg = angle_deg(pano, "InitialViewRollDegrees")};
  if (const double fov_deg = pano.number("InitialHorizontalFOVDegrees").value_or(0);
      fov_deg >= 1 && fov_deg <= 170)
    picture.first_fov_deg = static_cast<float>(fov_deg);
  return picture;
}

std::string gpano_packet(Size eye, bool front_half) {
  const int full_width = front_half ? 2 * eye.width : eye.width;
  return formatted(
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
      R"(<rdf:Description rdf:about="" xmlns:GPano="{0}/" GPano:ProjectionType="equirectangular" )"
      R"(GPano:UsePanoramaViewer="True" GPano:FullPanoWidthPixels="{3}" GPano:FullPanoHeightPixels="{2}" )"
      R"(GPano:CroppedAreaImageWidthPixels="{1}" GPano:CroppedAreaImageHeightPixels="{2}" )"
      R"(GPano:CroppedAreaLeftPixels="{4}" GPano:CroppedAreaTopPixels="0"/></rdf:RDF></x:xmpmeta>)",
      gpano_space, eye.width, eye.height, full_width, (full_width - eye.width) / 2);
}

}  // namespace oriel
