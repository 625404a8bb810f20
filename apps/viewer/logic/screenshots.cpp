#include "logic/screenshots.hpp"

#include <utility>

#include "core/formatted.hpp"
#include "oriel/files.hpp"

namespace oriel::viewer {

Path next_free_name(std::string_view extension, int& last_number) {
  Path path;
  std::error_code unknown;
  while (path.empty() || std::filesystem::exists(path, unknown))
    path = formatted("oriel-{:03}{}", ++last_number, extension);
  return path;
}

void Screenshots::save(Image<Rgba8> picture) {
  const Path path = next_free_name(".png", number_);
  writing_.push_back(std::async(std::launch::async, [path, pixels = std::move(picture)] {
    return oriel::save(pixels, path).transform([&] { return Path(path); });
  }));
}

void Screenshots::report(Notices& notices) {
  std::erase_if(writing_, [&](std::future<Result<Path>>& writing) {
    if (writing.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    if (const Result<Path> saved = writing.get()) {
      notices.tell(formatted("saved {}", utf8(*saved)));
    } else {
      notices.warn(saved.error().message);
    }
    return true;
  });
}

}  // namespace oriel::viewer
