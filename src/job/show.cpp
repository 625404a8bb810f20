#include "job/show.hpp"

#include <mutex>
#include <set>

#include "engine/sequence.hpp"
#include "job/project_files.hpp"
#include "job/viewpoints.hpp"
#include "source/depth/depth_choice.hpp"

namespace oriel {
namespace {

/// Long enough for a visitor to notice that it follows them, and to try that.
constexpr double usual_item_s = 15;

/// Takes out the keys that `oriel view` lacks, or that mean something else to it, and notes their names.
void keep_those_of_a_window(Settings& settings, std::set<std::string>& left_out) {
  std::erase_if(settings, [&](const auto& entry) {
    const Option& option = *option_for_key(entry.first).value();
    // A shape has a row for each command, since only a file's clashes with a size.
    if ((option.commands & command::view) != 0 || option.name == "aspect") return false;
    if (option.name != "sequence") left_out.insert(entry.first);
    return true;
  });
}

}  // namespace

struct Show::Tally {
  std::mutex mutex;
  std::map<std::string, IdleOption> idle;
  std::set<std::string> used;
  std::set<std::size_t> seen;
};

bool is_show(const Job& job) {
  std::error_code seen_when_reading;
  return job.inputs.size() > 1 || std::ranges::any_of(job.inputs, [&](const Path& input) {
           return is_project_name(input) || std::filesystem::is_directory(input, seen_when_reading);
         });
}

double ItemTiming::transition_s() const {
  if (transition.kind == TransitionKind::cut) return 0;
  return std::min(transition.duration_s.value_or(usual_transition_s(duration_s)), duration_s);
}

ItemTiming usual_timing(const Job& job) {
  const bool has_own = is_video_name(job.inputs.front()) || !job.path.empty() || !job.scene.keys.empty();
  return {.duration_s = job.scene.duration_s.value_or(usual_item_s),
          .runs_out = has_own && !job.scene.duration_s,
          .transition = job.sequence.transition};
}

Result<Show> Show::open(const Job& job, const Monitor& monitor) {
  Show show;
  show.tally_ = std::make_shared<Tally>();
  // The window's size is not the size of a clip.
  Job for_items = job;
  for_items.scene.size.reset();
  ORIEL_TRY(show.project_, project_of(for_items, monitor, FolderTakes::any_source));
  Project& project = show.project_;
  std::set<std::string> left_out;
  keep_those_of_a_window(project.options, left_out);
  for (ProjectShot& shot : project.shots) {
    keep_those_of_a_window(shot.options, left_out);
    if (shot.options.erase("viewing_distance") > 0)
      monitor.warn(place_of(project, shot) +
                   "a window has one viewing_distance; set it above the first [[shot]]");
  }
  if (!left_out.empty())
    monitor.note(formatted("{}: these are for `oriel render`, and have no effect in a window: {}",
                           utf8(project.file), joined({left_out.begin(), left_out.end()}, ' ')));

  // Before the opening, and not when its turn comes.
  if (const Result<> found = check_files_exist(project); !found) monitor.warn(found.error().message);

  Job own;
  ORIEL_CHECK(set_settings(own, project.options));
  show.whole_ = job;
  show.whole_.scene.layout.aspect = own.scene.layout.aspect;
  show.whole_.scene.window.viewing_distance_m = own.scene.window.viewing_distance_m;
  for (const ProjectShot& shot : project.shots) {
    ORIEL_TRY(const Job item, job_of_shot(project, shot));
    show.timings_.push_back(usual_timing(item));
  }
  return show;
}

Result<Job> Show::job_with(std::size_t index, const Settings& inherited) const {
  ORIEL_TRY(Job job, job_of_shot(project_, project_.shots[index], inherited));
  // Its motion goes on under the next one's transition.
  if (!timings_[index].runs_out)
    job.scene.duration_s =
        timings_[index].duration_s + (size() > 1 ? timings_[(index + 1) % size()].transition_s() : 0);
  job.tracking = whole_.tracking;
  job.sequence.joins = false;
  return with_path_read(std::move(job));
}

Result<Job> Show::job_of(std::size_t index) const {
  return job_with(index, inherited_by(project_, project_.shots[index]));
}

Result<Job> Show::job_for_source(std::size_t index, const SourceInfo& source, const Monitor& monitor) const {
  Settings inherited = inherited_by(project_, project_.shots[index]);
  ORIEL_TRY(const Job job, job_with(index, inherited));
  const std::scoped_lock lock(tally_->mutex);
  for (const IdleOption& option : idle_options(job, command::view, source))
    if (inherited.erase(column_name(option.name)) > 0)
      tally_->idle.insert_or_assign(column_name(option.name), option);
  for (const auto& [key, setting] : inherited) tally_->used.insert(key);
  if (tally_->seen.insert(index).second && tally_->seen.size() == size())
    for (const auto& [key, option] : tally_->idle)
      if (!tally_->used.contains(key))
        monitor.warn(formatted("--{} has no effect {}", option.name, option.where));
  return job_with(index, inherited);
}

}  // namespace oriel
