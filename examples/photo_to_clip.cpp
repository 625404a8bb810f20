// Usage: photo_to_clip PHOTO CLIP
// The depth comes from a map beside the photo, from inside it, or from a model.

#include <iostream>
#include <oriel/oriel.hpp>

namespace {

oriel::Result<> photo_to_clip(const char* input, const char* output) {
  const oriel::Monitor monitor{.warn = [](std::string_view line) { std::cerr << line << '\n'; }};
  ORIEL_TRY(const oriel::Photo photo, oriel::load(input, {}, monitor));
  ORIEL_TRY(oriel::Scene scene, oriel::prepare(photo, {.motion = oriel::Motion::circle, .duration_s = 2}));
  return oriel::encode(scene, output, {.fps = 24});
}

}  // namespace

int main(int argc, char** argv) {
  const oriel::Result<> done = argc == 3 ? photo_to_clip(argv[1], argv[2])
                                         : oriel::fail(oriel::Errc::bad_option, "give a photo and a clip");
  if (!done) std::cerr << done.error().message << '\n';
  return done ? 0 : 1;
}
