#pragma once

#include <array>

#include "oriel/jobs.hpp"
#include "source/photo/photo.hpp"

namespace oriel {

/// In the job's output folder: the subject, the plate and the depth. They carry the photo's name, so that one
/// folder can hold those of many.
[[nodiscard]] std::array<Path, 3> subject_file_names(const Job& job);

/// Takes a photo apart for an editor. No file is replaced until all are written.
[[nodiscard]] Result<> write_subject_files(const PhotoSource& source, const Job& job, const Monitor& monitor);

}  // namespace oriel
