#include "core/reuse.hpp"

#include <map>
#include <mutex>
#include <optional>

namespace oriel {
namespace {

std::mutex kept_mutex;
int open_scopes = 0;
std::optional<std::map<std::string, std::shared_ptr<void>>> kept_objects;

}  // namespace

ReuseScope::ReuseScope() {
  const std::scoped_lock lock(kept_mutex);
  if (open_scopes++ == 0) kept_objects.emplace();
}

ReuseScope::~ReuseScope() {
  const std::scoped_lock lock(kept_mutex);
  if (--open_scopes == 0) kept_objects.reset();
}

std::shared_ptr<void> ReuseScope::find(const std::string& key) {
  const std::scoped_lock lock(kept_mutex);
  return kept_objects && kept_objects->contains(key) ? kept_objects->at(key) : nullptr;
}

void ReuseScope::keep(const std::string& key, std::shared_ptr<void> object) {
  const std::scoped_lock lock(kept_mutex);
  if (kept_objects) (*kept_objects)[key] = std::move(object);
}

}  // namespace oriel
