#include "io/video/numbered_frames.hpp"

#include <cctype>
#include <set>
#include <vector>

#include "core/formatted.hpp"
#include "io/image/still.hpp"
#include "scene/pixels.hpp"

namespace oriel {
namespace {

struct NumberPlace {
  std::size_t at, length;
  int digits;
};

/// `%d` or `%0Nd`, but not as the start of a word: "50%discount" is an ordinary name.
std::optional<NumberPlace> number_place(const std::string& name) {
  for (std::size_t at = name.rfind('%'); at < name.size();
       at = at == 0 ? name.size() : name.rfind('%', at - 1)) {
    const std::string rest = name.substr(at) + "    ";
    if (rest[1] == 'd' && std::isalpha(static_cast<unsigned char>(rest[2])) == 0)
      return NumberPlace{at, 2, 1};
    if (rest[1] == '0' && rest[2] >= '1' && rest[2] <= '9' && rest[3] == 'd')
      return NumberPlace{at, 4, rest[2] - '0'};
  }
  return std::nullopt;
}

struct NumberedFrames final : VideoWriter::Sink {
  NumberedFrames(Path pattern, const PixelFormat& kept) : files(std::move(pattern)), format(kept) {}

  Result<> write(ImageView<const Rgba8> pixels, std::optional<double> time_s) override {
    if (is_deep(format)) return write(widened(pixels), time_s);
    return files.next().and_then([&](StagedFile* file) { return write_still(*file, pixels); });
  }

  Result<> write(ImageView<const Rgba16> pixels, std::optional<double> /*time_s*/) override {
    return files.next().and_then([&](StagedFile* file) { return write_still(*file, pixels, format); });
  }

  Result<> finish() override { return files.commit(); }

  FrameFiles files;
  PixelFormat format;
};

}  // namespace

FrameFiles::FrameFiles(Path name) : name_(std::move(name)) {
  std::error_code seen_when_writing;
  made_folder_ =
      is_frame_pattern(name_) && std::filesystem::create_directory(name_.parent_path(), seen_when_writing);
}

FrameFiles::~FrameFiles() {
  frames_.clear();
  std::error_code not_empty;
  if (made_folder_) std::filesystem::remove(name_.parent_path(), not_empty);
}

Result<StagedFile> FrameFiles::create_next() const {
  return StagedFile::create(
      is_frame_pattern(name_) ? numbered_frame(name_, static_cast<int>(frames_.size()) + 1) : name_);
}

Result<> FrameFiles::check() const {
  ORIEL_CHECK(create_next());
  return {};
}

Result<StagedFile*> FrameFiles::next() {
  ORIEL_TRY(StagedFile file, create_next());
  return &frames_.emplace_back(std::move(file));
}

Result<> FrameFiles::commit() {
  for (StagedFile& frame : frames_) ORIEL_CHECK(frame.commit());
  return {};
}

bool is_frame_pattern(const Path& path) { return is_still_name(path) && number_place(utf8(path.filename())); }

Path numbered_frame(const Path& pattern, int number) {
  std::string name = utf8(pattern.filename());
  const NumberPlace place = *number_place(name);
  name.replace(place.at, place.length, formatted("{:0{}}", number, place.digits));
  return pattern.parent_path() / std::u8string(name.begin(), name.end());
}

std::vector<Path> existing_frames(const Path& pattern, const FolderListing& folder) {
  const auto is_there = [&](int number) {
    std::error_code absent;
    return std::filesystem::exists(numbered_frame(pattern, number), absent);
  };
  // Counting finds those that were written after a batch listed the folder.
  std::set<int> numbers;
  for (int number = 1; is_there(number); ++number) numbers.insert(number);

  const std::string name = utf8(pattern.filename());
  const std::size_t start = number_place(name)->at;
  constexpr std::size_t most_digits = 9;
  for (const Path& file : folder.names_starting_with(name.substr(0, start))) {
    int number = 0;
    // Digits may also follow the number.
    for (const char digit : utf8(file.filename()).substr(start, most_digits)) {
      if (digit < '0' || digit > '9') break;
      number = 10 * number + (digit - '0');
      if (number > 0 && !numbers.contains(number) && is_there(number)) numbers.insert(number);
    }
  }
  std::vector<Path> frames;
  frames.reserve(numbers.size());
  for (const int number : numbers) frames.push_back(numbered_frame(pattern, number));
  return frames;
}

Result<std::unique_ptr<VideoWriter::Sink>> open_numbered_frames(const Path& pattern, Size size,
                                                                const PixelFormat& format) {
  ORIEL_CHECK(check_still(pattern, size, format));
  auto frames = std::make_unique<NumberedFrames>(pattern, format);
  ORIEL_CHECK(frames->files.check());
  return frames;
}

}  // namespace oriel
