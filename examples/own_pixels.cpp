// Usage: own_pixels WIDTH HEIGHT COLOUR DEPTH FRAME
// The renderer alone, with no media library: shows a photo as a viewer 10 cm to the right would see it.
// The files are bare pixels: RGBA bytes, and for the depth 32-bit floats where larger is nearer.

#include <fstream>
#include <iostream>
#include <oriel/window_scene.hpp>
#include <string>

namespace {

template <class Pixel>
oriel::Result<oriel::Image<Pixel>> read_pixels(const char* file, oriel::Size size) {
  oriel::Image<Pixel> image(size);
  if (std::ifstream(file, std::ios::binary)
          .read(reinterpret_cast<char*>(image.row(0)), image.pixels().size_bytes()))
    return image;
  return oriel::fail(oriel::Errc::bad_file, "{}: is missing or too short", file);
}

oriel::Result<> look_from_the_right(char** arguments) {
  const oriel::Size size{.width = std::stoi(arguments[1]), .height = std::stoi(arguments[2])};
  ORIEL_TRY(const auto colour, read_pixels<oriel::Rgba8>(arguments[3], size));
  ORIEL_TRY(const auto depth, read_pixels<float>(arguments[4], size));

  ORIEL_TRY(const oriel::Photo photo, oriel::make_photo(colour, depth));
  ORIEL_TRY(oriel::WindowScene scene, oriel::prepare_window(photo, {.size = size}));
  oriel::Image<oriel::Rgba8> frame(size);
  ORIEL_CHECK(scene.render({.x = 0.1f, .y = 0, .z = 0.55f}, frame));

  std::ofstream file(arguments[5], std::ios::binary);
  if (file.write(reinterpret_cast<const char*>(frame.row(0)), frame.pixels().size_bytes()).flush()) return {};
  return oriel::fail(oriel::Errc::io_failed, "{}: cannot be written", arguments[5]);
}

}  // namespace

int main(int argc, char** argv) {
  const oriel::Result<> done = argc == 6
                                   ? look_from_the_right(argv)
                                   : oriel::fail(oriel::Errc::bad_option, "give a size and three files");
  if (!done) std::cerr << done.error().message << '\n';
  return done ? 0 : 1;
}
