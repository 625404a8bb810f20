#pragma once

#include "photo/photo.hpp"
#include "pipeline/source.hpp"

namespace oriel {

/// It reads a small copy of the photo when it is called, and looks for faces there. A video has only its
/// depth to go by.
[[nodiscard]] FindSubject subject_finder(const Source& source);

}  // namespace oriel
