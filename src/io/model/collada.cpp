#include "io/model/collada.hpp"

#include <pugixml.hpp>

#include "core/limits.hpp"
#include "io/bytes.hpp"

namespace oriel::model_io {
namespace {

/// An id comes before a name, as it does for assimp.
struct ColladaNodes final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view kind = node.name();
    if (kind == "visual_scene") scenes.push_back(node);
    if (kind == "visual_scene" || kind == "node") {
      by_name.try_emplace(node.attribute("name").value(), node);
      by_name[node.attribute("id").value()] = node;
    }
    deepest = std::max(deepest, depth());
    return true;
  }

  std::vector<pugi::xml_node> scenes;
  std::map<std::string_view, pugi::xml_node> by_name;
  int deepest = 0;
};

}  // namespace

Result<> check_collada_nodes(std::string_view bytes, const ModelFolder& folder) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size()); !parsed)
    return folder.damaged(parsed.description());
  ColladaNodes nodes;
  document.traverse(nodes);
  ORIEL_CHECK(folder.check_limit(nodes.deepest, limits::scene_node_depth, "levels of nodes"));

  std::vector<std::pair<pugi::xml_node, int>> stack;
  stack.reserve(nodes.scenes.size());
  for (const pugi::xml_node scene : nodes.scenes) stack.emplace_back(scene, 0);
  for (std::size_t count = 0; !stack.empty(); ++count) {
    const auto [node, depth] = stack.back();
    stack.pop_back();
    ORIEL_CHECK(folder.check_limit(depth, limits::scene_node_depth, "levels of nodes"));
    ORIEL_CHECK(folder.check_limit(count + stack.size(), limits::scene_nodes, "nodes"));
    for (const pugi::xml_node child : node.children("node")) stack.emplace_back(child, depth + 1);
    for (const pugi::xml_node link : node.children("instance_node"))
      if (const auto shown = nodes.by_name.find(slice(link.attribute("url").value(), 1));
          shown != nodes.by_name.end())
        stack.emplace_back(shown->second, depth + 1);
  }
  return {};
}

}  // namespace oriel::model_io
