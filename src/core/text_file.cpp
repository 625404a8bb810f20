#include "core/text_file.hpp"

#include <fstream>

#include "core/staged_file.hpp"

namespace oriel {

Result<> write_text(const Path& file, std::string_view text) {
  ORIEL_TRY(StagedFile staged, StagedFile::create(file));
  if (!(std::ofstream(staged.path(), std::ios::binary) << text << std::flush))
    return fail(Errc::io_failed, "{}: cannot be written; free some space on its disk", utf8(file));
  return staged.commit();
}

}  // namespace oriel
