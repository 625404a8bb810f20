#include "core/folder_listing.hpp"

#include <algorithm>
#include <utility>

#include "core/reuse.hpp"

namespace oriel {
namespace {

/// Each name in lower case and as it is, in order.
using Listing = std::vector<std::pair<std::string, Path>>;

Listing listing_of(const Path& folder) {
  Listing names;
  std::error_code unlisted;
  for (std::filesystem::directory_iterator entry(folder, unlisted), end; entry != end;
       entry.increment(unlisted))
    names.emplace_back(lower_case(utf8(entry->path().filename())), entry->path().filename());
  std::ranges::sort(names);
  return names;
}

}  // namespace

std::vector<Path> files_starting_with(const Path& folder, std::string_view start) {
  std::error_code unlisted;
  const Path whole = std::filesystem::absolute(folder / ".", unlisted);
  const std::shared_ptr<const Listing> names =
      *reused<Listing>("listing of " + utf8(whole), [&] { return Result<Listing>(listing_of(whole)); });
  const std::string wanted = lower_case(std::string(start));
  std::vector<Path> found;
  for (auto name = std::ranges::lower_bound(*names, wanted, {}, &Listing::value_type::first);
       name != names->end() && name->first.starts_with(wanted); ++name)
    found.push_back(folder / name->second);
  return found;
}

}  // namespace oriel
