#pragma once

// What a job reads and writes, known before it does either, and the one check that keeps the two apart.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/path.hpp"
#include "oriel/context.hpp"
#include "oriel/result.hpp"

namespace oriel {

struct JobFiles {
  std::vector<Path> reads;   ///< Whether or not they exist.
  std::vector<Path> writes;  ///< Files, or patterns of numbered frames.
};

/// One path for all the ways to spell it, whether or not the file exists.
[[nodiscard]] Path resolved_path(const Path& file);

/// The files that these names and patterns would replace now. A pattern stands for frames of any number.
[[nodiscard]] std::vector<Path> existing_outputs(std::span<const Path> writes, const Context& context);

/// Files that no output may replace, under any name or through any link.
class InputFiles {
 public:
  void add(std::span<const Path> reads);

  /// Fails with Errc::bad_option if one of `writes` is among them.
  [[nodiscard]] Result<> check_spared_by(std::span<const Path> writes, const Context& context) const;

 private:
  std::set<std::string> identities_;
};

/// The same for a job that runs alone.
[[nodiscard]] Result<> check_spares_inputs(const JobFiles& files, const Context& context = {});

}  // namespace oriel
