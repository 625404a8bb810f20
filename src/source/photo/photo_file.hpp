#pragma once

#include "infer/network_store.hpp"
#include "source/depth/rgbd_picture.hpp"
#include "source/photo/photo.hpp"

// What a photo gains from the picture library and the networks.

namespace oriel {

/// Empty unless the fill needs a model. The monitor must outlive it.
[[nodiscard]] Result<Inpaint> open_inpaint(Fill fill, const NetworkStore& models, const Context& context,
                                           const Monitor& monitor);

/// The same photo, in which faces and eyes are looked for.
[[nodiscard]] PhotoData with_faces(PhotoData photo);

/// A photo whose colours are read from its file when they are needed. `files` are as in `SourceInfo`.
[[nodiscard]] Source photo_source(RgbdPicture rgbd, const NetworkStore& models, std::vector<Path> files);

}  // namespace oriel
