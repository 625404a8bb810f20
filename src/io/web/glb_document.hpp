#pragma once

#include <map>
#include <set>
#include <span>
#include <tuple>

#include "io/web/glb.hpp"

namespace oriel {

/// A GLB that is being written: its JSON, and the one buffer that the JSON points into.
class GlbDocument {
 public:
  static constexpr int vertices = 34962;
  static constexpr int indices = 34963;
  static constexpr int floats = 5126;

  GlbJson json{{"asset", {{"version", "2.0"}, {"generator", "Oriel"}}}};
  std::set<std::string> extensions;

  /// Returns the item's number in its list.
  int add(const char* list, GlbJson item) {
    json[list].push_back(std::move(item));
    return static_cast<int>(json[list].size()) - 1;
  }

  template <class Item>
  int add_view(std::span<const Item> items, int target = 0) {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    GlbJson view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", items.size_bytes()}};
    if (target != 0) view["target"] = target;
    binary_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    return add("bufferViews", std::move(view));
  }

  /// The same items are stored once.
  template <class Item>
  int add_accessor(const std::vector<Item>& items, const char* type, int target = 0, int component = floats) {
    const std::string bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
    const auto [known, is_new] = accessors_.try_emplace({bytes, type, target, component}, 0);
    if (is_new)
      known->second = add("accessors", {{"bufferView", add_view(std::span(items), target)},
                                        {"componentType", component},
                                        {"count", items.size()},
                                        {"type", type}});
    return known->second;
  }

  /// Call it once, last.
  [[nodiscard]] Result<std::string> finish();

 private:
  std::string binary_;
  std::map<std::tuple<std::string, std::string, int, int>, int> accessors_;
};

/// With their textures and pictures.
[[nodiscard]] Result<> add_materials(GlbDocument& document, const Model3d& model, const GlbOptions& options);

}  // namespace oriel
