#include "job/sequence.hpp"

#include "core/csv.hpp"
#include "engine/slideshow.hpp"
#include "io/video/numbered_frames.hpp"
#include "io/video/video_format.hpp"
#include "job/render.hpp"
#include "job/timeline.hpp"
#include "job/viewpoints.hpp"
#include "output/output.hpp"
#include "output/stereo_photo.hpp"
#include "source/registry.hpp"

namespace oriel {
namespace {

struct PlannedShot {
  Source source;
  ScenePlan plan;
  bool debug_layers = false;
};

/// Opens, plans and prepares the shots of a sequence, in order, since each move depends on those before it.
class ShotMaker {
 public:
  ShotMaker(const Project& project, const SequencePlan& sequence, Path output, bool is_clip, Context context)
      : project_(&project),
        sequence_(&sequence),
        output_(std::move(output)),
        is_clip_(is_clip),
        context_(std::move(context)) {}

  /// The first shot's plan, which every other shares its layout and colours with. Call it first.
  [[nodiscard]] Result<ScenePlan> plan_first(const Job& whole, const Monitor& monitor) {
    ORIEL_CHECK(plan_next(monitor));
    frame_ = planned_->plan.layout.frame;
    sphere_ = planned_->plan.sphere;
    ScenePlan plan = planned_->plan;
    plan.pixels.alpha = whole.scene.colour.alpha;
    ORIEL_TRY(pixels_, pixels_for(plan, output_, is_clip_, whole.video, monitor));
    plan.pixels = pixels_;
    return plan;
  }

  [[nodiscard]] Result<Scene> prepare_shot(std::size_t index, const Monitor& monitor) {
    while (next_ <= index) ORIEL_CHECK(plan_next(monitor));
    PlannedShot shot = *std::exchange(planned_, std::nullopt);
    shot.plan.pixels.space = pixels_.space;
    shot.plan.pixels.bits = pixels_.bits;
    const auto prepare_it = [&]() -> Result<Scene> {
      if (shot.plan.layout.frame != frame_ || shot.plan.sphere != sphere_)
        return fail(
            Errc::bad_option,
            "{}: its views differ from the first shot's; give both the same layout, or render it alone",
            shot.plan.source.name);
      ORIEL_TRY(Scene scene, prepare_scene(shot.source, shot.plan, context_, monitor));
      if (shot.debug_layers) ORIEL_CHECK(write_debug_pictures(scene, name_for_shot(output_, index), monitor));
      return scene;
    };
    return placed(prepare_it(), *project_, project_->shots[index]);
  }

  /// Of the options for the whole that no shot could use.
  void warn_of_idle_options(const Monitor& monitor) const {
    if (next_ < project_->shots.size()) return;
    for (const auto& [key, option] : idle_)
      if (!used_.contains(key)) monitor.warn(formatted("--{} has no effect {}", option.name, option.where));
  }

 private:
  [[nodiscard]] Result<> plan_next(const Monitor& monitor) {
    const ProjectShot& shot = project_->shots[next_];
    const std::string place = place_of(*project_, shot);
    Monitor own = monitor;
    own.warn = [&](std::string_view line) { monitor.warn(formatted("{}{}", place, line)); };
    planned_.reset();
    ORIEL_TRY(planned_, placed(plan_of(shot, own), *project_, shot));
    ++next_;
    return {};
  }

  [[nodiscard]] Result<Job> job_with(const ProjectShot& shot, const Settings& inherited) const {
    ORIEL_TRY(Job job, job_of_shot(*project_, shot, inherited).and_then(with_path_read));
    job.scene.still = !is_clip_;
    if (!is_clip_) job.scene.time_s = job.scene.time_s.value_or(0);
    return job;
  }

  /// An option of the whole is meant for the shots that it can apply to, as a sweep is for the panoramas.
  [[nodiscard]] Settings those_that_apply(Settings inherited, const Job& job, const SourceInfo& source) {
    for (const IdleOption& option : idle_options(job, command::render, source)) {
      const auto found = inherited.find(column_name(option.name));
      if (found == inherited.end() ||
          (option.refuses && scope_of(found->first, found->second) == Scope::clip))
        continue;
      idle_.insert_or_assign(found->first, option);
      inherited.erase(found);
    }
    for (const auto& [key, setting] : inherited) used_.insert(key);
    return inherited;
  }

  [[nodiscard]] std::optional<Motion> motion_asked_of(std::size_t index) const {
    if (index >= project_->shots.size()) return std::nullopt;
    return job_of_shot(*project_, project_->shots[index]).value_or(Job()).scene.motion;
  }

  [[nodiscard]] Result<PlannedShot> plan_of(const ProjectShot& shot, const Monitor& monitor) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "{}: cancelled", utf8(output_));
    const Cue& cue = sequence_->cues[next_];
    monitor.note(formatted("[{}/{}] {} at {:.2f} s", next_ + 1, project_->shots.size(), utf8(shot.input),
                           cue.start_s));
    const Settings inherited = inherited_by(*project_, shot);
    ORIEL_TRY(Job job, job_with(shot, inherited));
    job.load.until_s = cue.shown_s;
    ORIEL_TRY(const Source source, open_source(shot.input, job.load, context_, monitor));
    const SourceInfo& info = source.impl().info;
    ORIEL_TRY(job, job_with(shot, those_that_apply(inherited, job, info)));
    // Only a photo has a subject, and any other shot is black in the matte.
    Job checked = job;
    checked.scene.passes.matte &= info.traits.is_photo();
    ORIEL_CHECK(check_use(checked, command::render, info, monitor));

    // Even a still is a moment of the whole clip.
    SceneOptions& options = job.scene;
    options.still = false;
    options.time_s.reset();
    options.size = sequence_->size;
    options.duration_s = cue.shown_s;
    ORIEL_TRY(const Subject subject, source.impl().subject(context_));
    const bool is_fitted =
        job.typed.contains("fit") || options.layout.contain || options.crop_at || options.zoom;
    if (info.traits.flat && options.size && !is_fitted)
      options.layout.contain = is_better_contained(info.size, subject, *options.size);
    options = moves_.with_move(options, info, subject, motion_asked_of(next_ + 1));
    ORIEL_TRY(ScenePlan plan, plan_scene(source, options, context_, monitor));
    return PlannedShot{.source = source, .plan = std::move(plan), .debug_layers = job.debug_layers};
  }

  const Project* project_;
  const SequencePlan* sequence_;
  Path output_;
  bool is_clip_;
  Context context_;

  std::size_t next_ = 0;
  std::optional<PlannedShot> planned_;
  MoveChooser moves_;
  Size frame_;
  PixelFormat pixels_;
  std::optional<EyeLayout> sphere_;
  std::map<std::string, IdleOption> idle_;
  std::set<std::string> used_;
};

/// Gives the options the sequence's sound, in a file that lasts as long as the result.
Result<std::optional<StagedFile>> add_sound(const SequencePlan& sequence, const Path& output,
                                            VideoOptions& options, const Monitor& monitor) {
  options.sound.reset();
  const VideoFormat* const format = is_frame_pattern(output) ? nullptr : video_format_of(output);
  if (format == nullptr || format->sound_encoder == nullptr) {
    // The writer then says that this format holds none.
    for (const PlacedSound& each : sequence.sounds)
      if (each.sound.required) options.sound = each.sound;
    return std::nullopt;
  }
  ORIEL_TRY(StagedFile mix, StagedFile::create(output));
  ORIEL_TRY(const bool is_heard, mix_sounds(sequence.sounds, sequence.duration_s(), mix, monitor));
  if (is_heard) options.sound = Sound{.file = mix.path()};
  return mix;
}

}  // namespace

Result<> render_sequence(const Project& project, const Path& output, const Context& context,
                         const Monitor& monitor) {
  Job whole;
  ORIEL_CHECK(set_settings(whole, project.options));
  const Path file = tagged_output(whole, output, monitor);
  ORIEL_CHECK(check_stereo_photo_name(file, whole.scene.layout.arrangement));
  const std::optional<double> time_s = whole.scene.time_s;
  ORIEL_TRY(const bool is_clip, is_clip_name(file, time_s.has_value()));
  ORIEL_TRY(const SequencePlan sequence, plan_sequence(project, whole, context, monitor));
  if (time_s >= sequence.duration_s())
    return fail(Errc::bad_option, "the sequence is {:.2f} s long; give an earlier --time",
                sequence.duration_s());

  VideoOptions video = whole.video;
  video.fps = sequence.fps;
  ORIEL_TRY(const std::optional<StagedFile> mix, add_sound(sequence, file, video, monitor));
  if (!is_clip && whole.video.sound) monitor.warn("--audio has no effect on a still");

  // To its output, a sequence is one long scene with the first shot's views.
  ShotMaker shots(project, sequence, file, is_clip, context);
  ORIEL_TRY(ScenePlan plan, shots.plan_first(whole, monitor));
  plan.source.timeline.reset();
  plan.path = {.duration_s = sequence.duration_s()};
  plan.options.time_s = time_s;
  ORIEL_TRY(const Output opened, (is_clip ? open_clip_output(plan, file, video, monitor)
                                          : open_still_output(plan, file, video, monitor)));
  ORIEL_CHECK(play_sequence(
      sequence.cues, [&](std::size_t index, const Monitor& own) { return shots.prepare_shot(index, own); },
      opened.times, plan.pixels, *opened.sink, monitor));
  shots.warn_of_idle_options(monitor);
  return opened.sink->finish();
}

}  // namespace oriel
