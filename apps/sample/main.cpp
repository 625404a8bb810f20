#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "core/formatted.hpp"
#include "core/staged_file.hpp"
#include "io/depth/depth_output.hpp"
#include "io/image/still.hpp"
#include "photograph.hpp"

namespace oriel::sample {
namespace {

constexpr int max_side_px = 8192;
constexpr float max_offset_m = 0.8f;  // Keeps the camera above the ground.

Result<> write_sample(const Path& folder, Size size, vec3 eye_m) {
  if (std::min(size.width, size.height) < 16 || std::max(size.width, size.height) > max_side_px)
    return fail(Errc::bad_option, "--size must be WxH, each from 16 to {}", max_side_px);
  if (!all(lessThanEqual(abs(eye_m), vec3(max_offset_m))))
    return fail(Errc::bad_option, "--eye must be X,Y,Z, each from -{0} to {0} metres", max_offset_m);

  std::error_code ignored;  // Staging the files reports a folder that cannot be used.
  std::filesystem::create_directories(folder, ignored);
  ORIEL_TRY(StagedFile colour_file, StagedFile::create(folder / "sample.jpg"));
  ORIEL_TRY(StagedFile depth_file, StagedFile::create(folder / "sample_depth.png"));
  const Photograph photo = photograph(size, eye_m);
  ORIEL_CHECK(write_still(colour_file, photo.colour));
  ORIEL_CHECK(write_depth(depth_file, photo.inverse_depth));
  ORIEL_CHECK(colour_file.commit());
  ORIEL_CHECK(depth_file.commit());

  std::cout << formatted("Wrote {} and its depth. Its true scale is --fov {} --near {:.4f} --far inf\n",
                         utf8(colour_file.destination()), fov_deg,
                         1 / std::ranges::max(photo.inverse_depth.pixels()));
  return {};
}

int run(int argc, char** argv) {
  Path folder;
  std::array size{1920, 1080};
  std::array<float, 3> eye_m{};
  CLI::App app("Ray-traces Oriel's sample into sample.jpg and sample_depth.png.", "oriel-sample");
  app.add_option("folder", folder, "Where to write them")->required();
  app.add_option("--size", size, "In pixels (1920x1080)")->delimiter('x')->option_text("WxH");
  app.add_option("--eye", eye_m, "Moves the camera, in metres")->delimiter(',')->option_text("X,Y,Z");
  try {
    app.parse(argc, app.ensure_utf8(argv));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  const Result<> result = write_sample(folder, {size[0], size[1]}, {eye_m[0], eye_m[1], eye_m[2]});
  if (result) return 0;
  std::cerr << "oriel-sample: " << result.error().message << '\n';
  return result.error().code == Errc::bad_option ? 2 : 1;
}

}  // namespace
}  // namespace oriel::sample

int main(int argc, char** argv) { return oriel::sample::run(argc, argv); }
