#include "io/video/numbered_frames.hpp"

#include <cctype>
#include <set>
#include <vector>

#include "core/formatted.hpp"
#include "io/image/still.hpp"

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

class NumberedFrames final : public VideoWriter::Sink {
 public:
  explicit NumberedFrames(Path pattern) : pattern_(std::move(pattern)) {
    std::error_code seen_when_writing;
    made_folder_ = std::filesystem::create_directory(pattern_.parent_path(), seen_when_writing);
  }

  ~NumberedFrames() override {
    frames_.clear();
    std::error_code not_empty;
    if (made_folder_) std::filesystem::remove(pattern_.parent_path(), not_empty);
  }

  Result<> write(ImageView<const Rgba8> pixels, std::optional<double> /*time_s*/) override {
    const int number = static_cast<int>(frames_.size()) + 1;
    ORIEL_TRY(StagedFile file, StagedFile::create(numbered_frame(pattern_, number)));
    return write_still(frames_.emplace_back(std::move(file)), pixels);
  }

  Result<> finish() override {
    for (StagedFile& frame : frames_) ORIEL_CHECK(frame.commit());
    return {};
  }

 private:
  Path pattern_;
  bool made_folder_ = false;
  std::vector<StagedFile> frames_;
};

}  // namespace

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

Result<std::unique_ptr<VideoWriter::Sink>> open_numbered_frames(const Path& pattern, Size size) {
  ORIEL_CHECK(check_still_size(pattern, size));
  auto frames = std::make_unique<NumberedFrames>(pattern);
  ORIEL_CHECK(StagedFile::create(numbered_frame(pattern, 1)));
  return frames;
}

}  // namespace oriel
