#include "core/folder_listing.hpp"

#include <algorithm>

namespace oriel {

FolderListing::FolderListing(const Path& folder) {
  std::error_code unlisted;
  for (std::filesystem::directory_iterator entry(folder, unlisted), end; entry != end;
       entry.increment(unlisted))
    names_.emplace_back(lower_case(utf8(entry->path().filename())), entry->path().filename());
  std::ranges::sort(names_);
}

std::vector<Path> FolderListing::names_starting_with(std::string_view start) const {
  const std::string wanted = lower_case(std::string(start));
  std::vector<Path> found;
  for (auto name = std::ranges::lower_bound(names_, wanted, {}, &decltype(names_)::value_type::first);
       name != names_.end() && name->first.starts_with(wanted); ++name)
    found.push_back(name->second);
  return found;
}

}  // namespace oriel
