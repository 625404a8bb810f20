#include "engine/context.hpp"

#include <utility>

namespace oriel {

Context::Context() : impl_(std::make_shared<Impl>()) {}

std::shared_ptr<const void> Context::Impl::find(const std::string& key) {
  const std::scoped_lock lock(mutex);
  return kept[key];
}

void Context::Impl::keep(const std::string& key, std::shared_ptr<const void> object) {
  const std::scoped_lock lock(mutex);
  kept[key].swap(object);
}

std::shared_ptr<const FolderListing> folder_of(const Context& context, const Path& file) {
  std::error_code unlisted;
  const Path folder = std::filesystem::absolute(file.parent_path() / ".", unlisted);
  return *cached<FolderListing>(context, "folder " + utf8(folder),
                                [&] { return Result<FolderListing>(folder); });
}

Result<RenderContext> render_context(const Context& context, Backend backend) {
  const std::string key = "back end " + std::to_string(std::to_underlying(backend));
  const auto kept = std::static_pointer_cast<const RenderContext>(context.impl().find(key));
  if (kept && kept->has_failed()) context.impl().keep(key, nullptr);
  ORIEL_TRY(const auto opened,
            cached<RenderContext>(context, key, [=] { return RenderContext::open(backend); }));
  return *opened;
}

}  // namespace oriel
