#include "io/gaussians/gaussian_file.hpp"

#include "core/formatted.hpp"
#include "core/limits.hpp"
#include "io/bytes.hpp"
#include "io/gaussians/ply.hpp"
#include "io/gaussians/stored.hpp"
#include "io/input_file.hpp"

namespace oriel {
namespace {

using namespace gaussian_io;

/// A .splat has no header. Each row is a centre and three sizes as floats, then RGBA and a quaternion as
/// bytes.
constexpr std::size_t splat_row_bytes = 32;

Result<Gaussians> parse_splat(std::string_view name, std::string_view bytes) {
  if (bytes.size() % splat_row_bytes != 0) return damaged(name, "it ends inside a Gaussian");
  ORIEL_CHECK(check_count(name, bytes.size() / splat_row_bytes));
  Gaussians scene = sized_scene(bytes.size() / splat_row_bytes, 0);
  scene.upright = half_turn_about_x;
  fill_items(scene, [&](std::size_t i) {
    const std::string_view row = bytes.substr(i * splat_row_bytes, splat_row_bytes);
    const auto real = [&](std::size_t k) { return load<float>(row, 4 * k, std::endian::little); };
    const vec4 rgba = bytes_at<4>(row, 24) / 255.0f;
    return Gaussian{.centre = {real(0), real(1), real(2)},
                    .opacity = rgba.a,
                    .axes = axes_of(bytes_at<4>(row, 28) - 128.0f, {real(3), real(4), real(5)}),
                    .colour = vec3(rgba)};
  });
  return scene;
}

Result<> check_header(const Path& file) {
  const std::string name = utf8(file);
  ORIEL_TRY(const std::string start, read_bytes(file, max_ply_header_bytes));
  std::error_code ignored;  // It has just been read.
  const std::uintmax_t size = std::filesystem::file_size(file, ignored);
  if (start.starts_with("ply")) {
    ORIEL_TRY(const Ply ply, parse_ply_header(name, start));
    ORIEL_CHECK(check_count(name, ply.count_of("vertex")));
  } else if (extension_of(file) == ".splat") {
    ORIEL_CHECK(check_count(name, (size + splat_row_bytes - 1) / splat_row_bytes));
  } else if (extension_of(file) == ".spz") {
    ORIEL_CHECK(check_spz_header(name, start));
  }
  if (size > limits::gaussian_file_bytes)
    return fail(Errc::too_large, "{}: is larger than {} GB, which is the limit; compress it, or thin it out",
                name, limits::gaussian_file_bytes / 1'000'000'000);
  return {};
}

}  // namespace

bool is_gaussian_file(const Path& file) {
  const std::string extension = extension_of(file);
  if (extension != ".ply") return extension == ".splat" || extension == ".spz";
  const Result<Ply> ply = parse_ply_header("", read_bytes(file, max_ply_header_bytes).value_or(""));
  return !ply || ply->count_of("face") + ply->count_of("tristrips") == 0;
}

Result<Gaussians> read_gaussians(const Path& file, const Monitor& monitor) {
  ORIEL_CHECK(check_header(file));
  ORIEL_TRY(const std::string bytes, read_bytes(file));
  if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
  return parse_gaussians(file, bytes, monitor);
}

Result<Gaussians> parse_gaussians(const Path& file, std::string_view bytes, const Monitor& monitor) {
  const std::string name = utf8(file);
  const std::string extension = extension_of(file);
  const bool is_ply = extension == ".ply" || bytes.starts_with("ply\n") || bytes.starts_with("ply\r");
  ORIEL_TRY(Gaussians scene, is_ply                ? parse_ply_gaussians(name, bytes)
                             : extension == ".spz" ? parse_spz(name, bytes)
                                                   : parse_splat(name, bytes));
  const std::size_t stored = scene.items.size();
  drop_unsound(scene);
  if (scene.items.empty()) return damaged(name, "none of its points is a number");
  if (scene.items.size() < stored)
    monitor.warn(formatted("{}: {} of its {} points are not numbers, and are left out", name,
                           stored - scene.items.size(), stored));
  return scene;
}

}  // namespace oriel
