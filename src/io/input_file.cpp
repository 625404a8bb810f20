#include "io/input_file.hpp"

#include <cerrno>
#include <fstream>

#include "core/limits.hpp"

namespace oriel {

Result<std::string> read_bytes(const Path& file, std::size_t most) {
  std::error_code error;
  const auto status = std::filesystem::status(file, error);
  if (status.type() == std::filesystem::file_type::not_found)
    return fail(Errc::not_found, "{}: no such file; check the name", utf8(file));
  if (!error && !std::filesystem::is_regular_file(status))
    return fail(Errc::bad_file, "{}: is a folder, pipe or device; give the name of a file", utf8(file));

  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (size == 0) return fail(Errc::bad_file, "{}: is empty; copy or export it again", utf8(file));
  std::string bytes(error ? 0 : std::min<std::uintmax_t>(size, most), '\0');
  if (error || !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return fail(Errc::io_failed, "{}: cannot be read ({}); check its permissions", utf8(file),
                error ? error.message() : std::generic_category().message(errno));
  return bytes;
}

Result<Size> checked_size(std::string_view name, std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) return fail(Errc::bad_file, "{}: has no pixels; export it again", name);
  if (std::max(width, height) > limits::input_side_px || width * height > limits::input_area_px)
    return fail(Errc::too_large,
                "{}: {}x{} is past the limit of {} pixels a side and {} megapixels; shrink it", name, width,
                height, limits::input_side_px, limits::input_area_px / 1'000'000);
  return Size{.width = static_cast<int>(width), .height = static_cast<int>(height)};
}

}  // namespace oriel
