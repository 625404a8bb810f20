#pragma once

// What the files of this module that call libheif share.

#include <libheif/heif.h>

#include <memory>
#include <type_traits>

namespace oriel {

template <class T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;
using Handle = Owned<heif_image_handle, heif_image_handle_release>;

}  // namespace oriel
