#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/folder_listing.hpp"
#include "oriel/context.hpp"
#include "render/context.hpp"

namespace oriel {

struct Context::Impl {
  std::mutex mutex;  ///< Never held while anything is being made.
  std::map<std::string, std::shared_ptr<const void>> kept;

  [[nodiscard]] std::shared_ptr<const void> find(const std::string& key);
  void keep(const std::string& key, std::shared_ptr<const void> object);
};

/// What `make()` gives, or gave before in this context. A key must stand for one type and one way to make it.
template <class T, class Make>
[[nodiscard]] Result<std::shared_ptr<const T>> cached(const Context& context, const std::string& key,
                                                      const Make& make) {
  if (const auto kept = context.impl().find(key)) return std::static_pointer_cast<const T>(kept);
  ORIEL_TRY(T made, make());
  auto object = std::make_shared<const T>(std::move(made));
  context.impl().keep(key, object);
  return object;
}

/// Of the folder that holds `file`, as it was when this context first asked.
[[nodiscard]] std::shared_ptr<const FolderListing> folder_of(const Context& context, const Path& file);

/// Opens the back end on first use, and again after a fault, so that one scene's does not fail the next.
[[nodiscard]] Result<RenderContext> render_context(const Context& context, Backend backend);

}  // namespace oriel
