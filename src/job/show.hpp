#pragma once

#include "job/project.hpp"

// A project as the live window plays it: one item after another, for ever.

namespace oriel {

/// Whether `oriel view` was given a project, a folder or several files.
[[nodiscard]] bool is_show(const Job& job);

/// What is known of an item's time before its file is opened.
struct ItemTiming {
  double duration_s = 0;
  bool runs_out = false;  ///< A video, keys or a trace gives the duration instead.
  Transition transition;  ///< How it arrives.

  [[nodiscard]] double transition_s() const;
};

/// For one that says nothing of its own.
[[nodiscard]] ItemTiming usual_timing(const Job& job);

class Show {
 public:
  /// Opens no item. Warns of the project's options that a window lacks.
  [[nodiscard]] static Result<Show> open(const Job& job, const Monitor& monitor);

  /// The command's job, with what the project says of the window as a whole.
  [[nodiscard]] const Job& whole() const { return whole_; }
  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] std::size_t size() const { return project_.shots.size(); }
  [[nodiscard]] const ItemTiming& timing(std::size_t index) const { return timings_[index]; }

  /// For opening an item's source.
  [[nodiscard]] Result<Job> job_of(std::size_t index) const;
  /// For preparing it: without the options of the whole that cannot apply to it. When all have been seen it
  /// warns, once, of those that none could use. Any thread may call it.
  [[nodiscard]] Result<Job> job_for_source(std::size_t index, const SourceInfo& source,
                                           const Monitor& monitor) const;

 private:
  struct Tally;
  [[nodiscard]] Result<Job> job_with(std::size_t index, const Settings& inherited) const;

  Job whole_;
  Project project_;
  std::vector<ItemTiming> timings_;
  std::shared_ptr<Tally> tally_;
};

}  // namespace oriel
