#pragma once

#include <cstdint>

#include "engine/source.hpp"
#include "job/option_values.hpp"
#include "oriel/jobs.hpp"

namespace oriel {

/// A set of the commands and library calls that take options.
using Commands = std::uint32_t;
namespace command {
inline constexpr Commands render = 1U << 0U;
inline constexpr Commands view = 1U << 1U;
inline constexpr Commands export_scene = 1U << 2U;
inline constexpr Commands depth = 1U << 3U;
inline constexpr Commands info = 1U << 4U;
inline constexpr Commands track = 1U << 5U;
inline constexpr Commands calibrate = 1U << 6U;
inline constexpr Commands models = 1U << 7U;  ///< And `doctor`.
inline constexpr Commands load = 1U << 8U;
inline constexpr Commands prepare = 1U << 9U;
inline constexpr Commands prepare_window = 1U << 10U;
inline constexpr Commands encode = 1U << 11U;
inline constexpr Commands remote = 1U << 15U;  ///< What OSC can set in an open window.
// `export_scene` is a page or its GLB. The same command also makes a GLB with a move, and a folder of layers.
inline constexpr Commands export_move = 1U << 16U;
inline constexpr Commands export_layers = 1U << 17U;
inline constexpr Commands any_export = export_scene | export_move | export_layers;
}  // namespace command

/// What an option is being used for.
struct Use {
  const Job& job;
  Commands command;
  const SourceInfo& source;

  [[nodiscard]] bool in_window() const;
};

/// Something without which an option cannot apply.
struct Need {
  bool (*is_met)(const Use&);
  /// It follows "has no effect", or for a refusal "has no meaning". `{}` stands for the kind of source.
  std::string_view where;
  bool refuses = false;  ///< Going on would give something far from what was asked for.
};

struct Option {
  std::string name;  ///< Without dashes.
  OptionValue value;
  std::string help;
  std::vector<Need> needs;            ///< The first that is not met is reported.
  std::vector<std::string> excludes;  ///< Names of other options.
  Commands commands = 0;              ///< Default: its group's.
  std::string_view group;
};

/// Every option, tied to its member of `job`, in the order of the help. Rows share a name only if no command
/// has both.
[[nodiscard]] std::vector<Option> options_of(Job& job);

}  // namespace oriel
