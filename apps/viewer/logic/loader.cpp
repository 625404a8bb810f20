#include "logic/loader.hpp"

#include <utility>

#include "core/formatted.hpp"
#include "engine/window_plan.hpp"
#include "job/options.hpp"
#include "source/registry.hpp"

namespace oriel::viewer {
namespace {

Result<Scene> prepare_live(const Source& source, SceneOptions options, Size frame, const Monitor& monitor) {
  options.size = frame;
  // Only a panorama goes by the glass's true size, for its angle.
  if (!source.impl().info.traits.sphere) options.window.screen_m.reset();
  ORIEL_TRY(const ScenePlan plan, plan_live_window(source, options));
  // Each scene has a context of its own, so that one that is too much for the GPU cannot spoil the one on
  // show.
  ORIEL_TRY(Scene scene, prepare_scene(source, plan, {}, monitor));
  // A driver compiles its shaders for the first frame, which would freeze the window. A fault shows again
  // there.
  Image<Rgba8> first({.width = 16, .height = 16});
  std::ignore = scene.impl().drawable->draw(plan.path.at(0, 0), first);
  return scene;
}

/// Whatever one file does, the window stays open.
Result<Scene> load_guarded(const SceneOrder& order, Size frame, const Monitor& monitor) try {
  return order.load(frame, monitor);
} catch (const std::bad_alloc&) {
  return fail(Errc::too_large, "{}: out of memory; close other programs", utf8(order.input));
} catch (const std::exception& error) {
  return fail(Errc::bad_file, "{}: cannot be shown ({})", utf8(order.input), error.what());
}

}  // namespace

Job job_for(const Path& input, const Job& like) {
  Job job = like;
  job.inputs = {input};
  job.load = {.depth_model = like.load.depth_model,
              .depth_model_kind = like.load.depth_model_kind,
              .model_folder = like.load.model_folder};
  SceneOptions& scene = job.scene;
  scene.focus_m.reset();
  scene.focus_at.reset();
  scene.crop_at.reset();
  scene.look.reset();
  scene.model.animation.clear();
  GazeOptions& gaze = scene.gaze;
  gaze.kind.reset();
  gaze.eye_nodes.clear();
  gaze.head_node.clear();
  gaze.pupil_materials.clear();
  gaze.forward.reset();
  gaze.marks.clear();
  return job;
}

SceneOrder order_for(const Job& job, bool checks) {
  const auto load = [=](Size frame, const Monitor& monitor) -> Result<Scene> {
    ORIEL_TRY(const Source source, open_source(job.inputs.front(), job.load, {}, monitor));
    if (checks) ORIEL_CHECK(check_use(job, command::view, source.impl().info, monitor));
    return prepare_live(source, job.scene, frame, monitor);
  };
  return {.input = job.inputs.front(), .load = load, .timing = usual_timing(job)};
}

SceneOrder order_for(const std::shared_ptr<const Show>& show, std::size_t index, const Job& window) {
  const auto load = [=, seat = window.scene.window](Size frame, const Monitor& monitor) -> Result<Scene> {
    ORIEL_TRY(Job job, show->job_of(index));
    ORIEL_TRY(const Source source, open_source(job.inputs.front(), job.load, {}, monitor));
    ORIEL_TRY(job, show->job_for_source(index, source.impl().info, monitor));
    ORIEL_CHECK(check_use(job, command::view, source.impl().info, monitor));
    job.scene.window.viewing_distance_m = seat.viewing_distance_m;
    job.scene.window.screen_m = seat.screen_m;
    return prepare_live(source, job.scene, frame, monitor);
  };
  return {.input = show->project().shots[index].input, .load = load, .timing = show->timing(index)};
}

void Loader::request(const SceneOrder& order, Size frame) {
  waiting_ = std::bind_front(load_guarded, order, frame);
  cancelled_ = true;
  if (!busy()) start_waiting();
}

void Loader::start_waiting() {
  const auto into = [this](std::vector<std::string>& lines) {
    return [this, &lines](std::string_view line) {
      const std::scoped_lock lock(mutex_);
      lines.emplace_back(line);
    };
  };
  const Monitor monitor{.note = into(report_.notes),
                        .warn = into(report_.warnings),
                        .progress =
                            [this](std::string_view task, double done) {
                              const std::scoped_lock lock(mutex_);
                              report_.task = done < 1 ? formatted("{} {:.0f}%", task, 100 * done) : "";
                            },
                        .cancelled = [this] { return cancelled_.load(); }};
  cancelled_ = false;
  report_.task.clear();
  running_ = std::async(std::launch::async, std::exchange(waiting_, nullptr), monitor);
}

std::optional<Result<Scene>> Loader::poll() {
  if (!busy() || running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
  if (!waiting_) return running_.get();
  running_ = {};
  start_waiting();
  return std::nullopt;
}

Loader::Report Loader::take_report() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(report_, {.task = report_.task});
}

}  // namespace oriel::viewer
