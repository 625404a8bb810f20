#include "job/timeline.hpp"

#include "engine/movement.hpp"
#include "engine/slideshow.hpp"
#include "job/viewpoints.hpp"
#include "source/depth/sphere_placement.hpp"
#include "source/registry.hpp"
#include "view/sphere_shot.hpp"

namespace oriel {
namespace {

constexpr Size usual_frame{.width = 1920, .height = 1080};
constexpr Size usual_sphere{.width = 3840, .height = 1920};
constexpr double usual_fade_s = 2;
/// A video gives the sequence its rate only if photos move smoothly at that, and any format can hold it.
constexpr Bounds borrowed_fps{23, 50};

struct ShotSurvey {
  ShotLength length;
  Size picture = usual_frame;  ///< A panorama or a model fills any frame.
  bool is_flat = false;
  std::optional<VideoSurvey> video;
  std::optional<PlacedSound> sound;  ///< Not yet placed.
};

double usual_length_s(const SceneOptions& scene) {
  if (scene.window.trace) return scene.window.trace->duration_s;
  if (const double keys_s = keyframes_of(scene).end_s(); keys_s > 0) return keys_s;
  return std::max(default_duration_s,
                  easy_turn_s(scene.panorama.sweep_deg.value_or(0), scene.style.loop.value_or(true)));
}

Result<std::optional<PlacedSound>> added_sound(const Job& job) {
  const std::optional<Sound>& sound = job.video.sound;
  if (sound && sound->file.empty())
    return fail(Errc::bad_option, "--audio-start has no meaning without --audio");
  if (!sound) return std::nullopt;
  return PlacedSound{.sound = *sound,
                     .fade_out_s = job.sequence.audio_fade_s.value_or(0),
                     .volume = job.sequence.audio_volume.value_or(1)};
}

Result<ShotSurvey> survey_shot(const Project& project, const ProjectShot& shot, const Context& context,
                               const Monitor& monitor) {
  ORIEL_TRY(const Job job, job_of_shot(project, shot).and_then(with_path_read));
  // Whatever there is to say of the file is said when it is opened.
  ORIEL_TRY(const std::optional<SourceSurvey> found,
            survey_source(shot.input, job.load, {.cancelled = monitor.cancelled}, context));
  if (monitor.cancelled()) return fail(Errc::cancelled, "stopped before anything was written");

  const std::optional<double> asked_s = job.scene.duration_s;
  ShotSurvey survey{.length = {.duration_s = asked_s.value_or(usual_length_s(job.scene)),
                               .transition = job.sequence.transition}};
  ORIEL_TRY(survey.sound, added_sound(job));
  if (!found) return survey;
  const Picture& picture = found->depth.picture;
  survey.is_flat = !picture.is_equirect;
  if (survey.is_flat) survey.picture = shown_part(picture).region.size();
  survey.video = found->video;
  if (!survey.video) return survey;
  survey.length.duration_s = std::min(asked_s.value_or(INFINITY), survey.video->duration_s);
  survey.length.runs_out = !asked_s;
  if (!survey.sound)
    survey.sound = {.sound = {.file = shot.input, .required = false},
                    .volume = job.sequence.video_volume.value_or(1)};
  return survey;
}

std::optional<Size> frame_of(std::span<const ShotSurvey> shots, const SceneOptions& whole) {
  if (whole.size || whole.layout.arrangement == Arrangement::quilt) return whole.size;
  if (whole.panorama.view == Projection::equirect) return usual_sphere;
  std::vector<Size> pictures;
  for (const ShotSurvey& shot : shots) pictures.push_back(shot.picture);
  return frame_for_pictures(pictures, whole.layout.aspect);
}

/// That of the first video, whose frames are then neither dropped nor shown twice.
double rate_of(std::span<const ShotSurvey> shots) {
  for (const ShotSurvey& shot : shots) {
    if (!shot.video || !shot.video->steady) continue;
    const double fps = shot.video->fps / std::ceil(shot.video->fps / borrowed_fps.most);
    if (fps >= borrowed_fps.least) return fps;
  }
  return default_fps;
}

/// A shot's sound comes and goes faster than its picture, so that no word of it is lost.
PlacedSound placed_in(PlacedSound sound, std::span<const Cue> cues, std::size_t index) {
  sound.start_s = cues[index].start_s;
  sound.end_s = cues[index].end_s();
  sound.fade_in_s = cues[index].transition_s / 2;
  if (index + 1 < cues.size())
    sound.fade_out_s = std::max(sound.fade_out_s, cues[index + 1].transition_s / 2);
  return sound;
}

}  // namespace

Result<SequencePlan> plan_sequence(const Project& project, const Job& whole, const Context& context,
                                   const Monitor& monitor) {
  std::vector<ShotSurvey> shots;
  std::vector<ShotLength> lengths;
  for (const ProjectShot& shot : project.shots) {
    ORIEL_TRY(shots.emplace_back(), placed(survey_shot(project, shot, context, monitor), project, shot));
    lengths.push_back(shots.back().length);
  }
  SequencePlan plan{.size = frame_of(shots, whole.scene), .fps = whole.video.fps.value_or(rate_of(shots))};
  plan.cues = cue_shots(lengths, plan.fps);

  ORIEL_TRY(std::optional<PlacedSound> music, added_sound(whole));
  if (music) {
    music->end_s = plan.duration_s();
    music->fade_out_s = whole.sequence.audio_fade_s.value_or(std::min(usual_fade_s, plan.duration_s() / 3));
    music->is_music = true;
    plan.sounds.push_back(*music);
  } else if (whole.sequence.audio_fade_s || whole.sequence.audio_volume) {
    monitor.warn(formatted("--audio-{} has no effect without --audio",
                           whole.sequence.audio_fade_s ? "fade" : "volume"));
  }
  for (std::size_t i = 0; i < shots.size(); ++i) {
    if (shots[i].sound) plan.sounds.push_back(placed_in(*shots[i].sound, plan.cues, i));
    const Transition& asked = lengths[i].transition;
    if (i > 0 && asked.kind != TransitionKind::cut &&
        asked.duration_s > plan.cues[i].transition_s + 1 / plan.fps)
      monitor.warn(formatted("{}the transition to {} is shortened to {:.2f} s, for which its shots have room",
                             place_of(project, project.shots[i]), utf8(project.shots[i].input),
                             plan.cues[i].transition_s));
  }
  // In TOML, a line that is added at the end of the file belongs to the last shot.
  if (!music && plan.sounds.size() == 1 && project.shots.size() > 1 &&
      project.shots.back().options.contains("audio"))
    monitor.note(
        "audio is the last shot's alone; for music over the whole, move it above the first [[shot]]");
  return plan;
}

}  // namespace oriel
