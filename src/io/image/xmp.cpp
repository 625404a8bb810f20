#include "io/image/xmp.hpp"

#include <glib.h>
#include <pugixml.hpp>

#include <charconv>
#include <cmath>

#include "core/path.hpp"

namespace oriel {
namespace {

using Groups = std::multimap<std::string, XmpGroup, std::less<>>;

/// pugixml leaves namespaces to its caller.
struct Scope {
  const Scope* outer = nullptr;
  std::map<std::string_view, std::string_view> spaces;

  Scope(pugi::xml_node element, const Scope* enclosing) : outer(enclosing) {
    constexpr std::string_view declaration = "xmlns:";
    constexpr std::size_t longest = 256;  // Each group keeps a copy.
    for (const pugi::xml_attribute attribute : element.attributes()) {
      const std::string_view name = attribute.name();
      std::string_view space = std::string_view(attribute.value()).substr(0, longest);
      if (space.ends_with('/')) space.remove_suffix(1);
      if (name.starts_with(declaration)) spaces[name.substr(declaration.size())] = space;
    }
  }

  [[nodiscard]] std::string_view space_of(std::string_view prefix) const {
    if (const auto found = spaces.find(prefix); found != spaces.end()) return found->second;
    return outer != nullptr ? outer->space_of(prefix) : std::string_view();
  }
};

void collect(pugi::xml_node element, const Scope& scope, int levels_left, Groups& groups) {
  std::map<std::string_view, XmpGroup> own;
  const auto add = [&](const Scope& where, std::string_view name, const char* value) {
    const std::size_t colon = name.find(':');
    if (colon == std::string_view::npos || *value == '\0') return;
    own[where.space_of(name.substr(0, colon))].properties.emplace(name.substr(colon + 1), value);
  };
  for (const pugi::xml_attribute attribute : element.attributes())
    add(scope, attribute.name(), attribute.value());
  for (const pugi::xml_node child : element.children()) {
    const Scope inner(child, &scope);
    std::string value = child.child_value();
    if (std::string_view(child.first_child().name()).ends_with(":Seq"))
      for (const pugi::xml_node item : child.first_child().children())
        if (*item.child_value() != '\0') value.append(item.child_value()).push_back(' ');
    add(inner, child.name(), value.c_str());
    if (levels_left > 0) collect(child, inner, levels_left - 1, groups);
  }
  for (auto& [space, group] : own) groups.emplace(space, std::move(group));
}

}  // namespace

std::string_view XmpGroup::text(std::string_view name) const {
  const auto found = properties.find(name);
  return found == properties.end() ? std::string_view() : found->second;
}

std::string XmpGroup::decoded(std::string_view name) const {
  std::string bytes(text(name));
  gsize size = 0;
  if (bytes.size() > 1) g_base64_decode_inplace(bytes.data(), &size);
  bytes.resize(size);
  return bytes;
}

std::optional<double> XmpGroup::number(std::string_view name) const {
  const std::string_view digits = text(name);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  const bool whole = error == std::errc() && end == digits.data() + digits.size();
  return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool XmpGroup::is(std::string_view name, std::string_view value) const {
  return lower_case(std::string(text(name))) == lower_case(std::string(value));
}

void Xmp::add(std::string_view packet) {
  // After a fault, such as the padding that some cameras leave, the document holds what came before it.
  pugi::xml_document document;
  document.load_buffer(packet.data(), packet.size(), pugi::parse_default | pugi::parse_trim_pcdata,
                       pugi::encoding_utf8);
  constexpr int deepest = 32;
  collect(document, Scope(document, nullptr), deepest, groups_);
}

std::vector<XmpGroup> Xmp::groups(std::string_view space) const {
  std::vector<XmpGroup> found;
  for (auto [at, end] = groups_.equal_range(space); at != end; ++at) found.push_back(at->second);
  return found;
}

XmpGroup Xmp::merged(std::string_view space) const {
  XmpGroup all;
  for (XmpGroup& group : groups(space)) all.properties.merge(group.properties);
  return all;
}

}  // namespace oriel
