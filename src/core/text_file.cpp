#include "core/text_file.hpp"

#include <fstream>

namespace oriel {

Result<> write_text(const StagedFile& file, std::string_view text) {
  std::ofstream stream(file.path(), std::ios::binary);
  stream << text;
  stream.close();
  if (stream) return {};
  return fail(Errc::io_failed, "{}: cannot be written; free some space on its disk",
              utf8(file.destination()));
}

Result<> write_text(const Path& file, std::string_view text) {
  ORIEL_TRY(StagedFile staged, StagedFile::create(file));
  return write_text(staged, text).and_then([&] { return staged.commit(); });
}

}  // namespace oriel
