#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oriel {

/// The simple properties of one namespace that one element holds, whether as attributes or as children.
/// The items of an ordered list are one text, with a space after each.
struct XmpGroup {
  std::map<std::string, std::string, std::less<>> properties;

  /// Empty if the property is absent.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  /// The bytes of a property in base64.
  [[nodiscard]] std::string decoded(std::string_view name) const;
  /// Nothing unless the property is a finite number.
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  /// Whether the property is `value`, in any letter case.
  [[nodiscard]] bool is(std::string_view name, std::string_view value) const;
};

/// XMP by namespace, since prefixes are the writer's choice. Namespaces are named without a closing slash.
class Xmp {
 public:
  /// Adds what can be read of a packet.
  void add(std::string_view packet);

  /// In the order of the document.
  [[nodiscard]] std::vector<XmpGroup> groups(std::string_view space) const;
  /// All groups as one; the first value of a name wins.
  [[nodiscard]] XmpGroup merged(std::string_view space) const;

 private:
  std::multimap<std::string, XmpGroup, std::less<>> groups_;
};

}  // namespace oriel
