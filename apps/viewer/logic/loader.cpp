#include "logic/loader.hpp"

#include <utility>

#include "core/formatted.hpp"

namespace oriel::viewer {
namespace {

Result<LoadedScene> load_model(const SceneRequest& request, const Monitor& monitor) {
  // Each scene opens the GPU for itself, so that one that is too much for it cannot spoil the one on show.
  ORIEL_TRY(const Processor processor, open_processor(request.backend));
  ORIEL_TRY(ModelStage model, open_model_stage(request.input, request.model, processor, monitor));
  // A driver compiles its shaders for the first frame, which would freeze the window.
  Image<Rgba8> first({.width = 16, .height = 9});
  const WindowView from_rest{.screen_m = vec2(1, 9.f / 16) * usual_screen_side_m,
                             .eye_m = {0, 0, default_viewing_distance_m}};
  ORIEL_CHECK(model.stage->draw({.view = from_rest}, first));
  return LoadedScene{.stage = std::move(model.stage),
                     .files = std::move(model.files),
                     .animated = model.loop_s > 0 || model.watches};
}

Result<LoadedScene> load_photo(const SceneRequest& request, Size frame, const Monitor& monitor) {
  ORIEL_TRY(Source source, open_source(request.input, request.source, monitor));
  LoadedScene scene{.files = {request.input}};
  if (source.depth_file) scene.files.push_back(*source.depth_file);
  if (source.picture.is_equirect) {
    ORIEL_TRY(std::unique_ptr<PanoramaStage> stage,
              PanoramaStage::open(source, {.frame = frame}, request.photo, request.panorama, request.backend,
                                  request.source.models, monitor));
    scene.panorama = stage.get();
    scene.stage = std::move(stage);
    return scene;
  }
  ORIEL_TRY(std::unique_ptr<PhotoStage> stage,
            PhotoStage::open(source, {.frame = frame}, request.photo, request.backend, request.source.models,
                             monitor));
  if (request.model.gaze.is_asked_for())
    ORIEL_CHECK(stage->follow_with_eyes(source, request.model.gaze, monitor));
  scene.photo = stage.get();
  scene.animated = stage->watches();
  scene.stage = std::move(stage);
  return scene;
}

Result<LoadedScene> load_scene(const SceneRequest& request, Size frame, const Monitor& monitor) try {
  return is_model_name(request.input) ? load_model(request, monitor) : load_photo(request, frame, monitor);
} catch (const std::bad_alloc&) {
  return fail(Errc::too_large, "{}: out of memory; close other programs", utf8(request.input));
}

}  // namespace

SceneRequest request_for(const Path& input, const SceneRequest& like) {
  SceneRequest request = like;
  request.input = input;
  request.source = {.depth_model_kind = like.source.depth_model_kind, .models = like.source.models};
  request.source.depth_model = like.source.depth_model;
  request.photo.focus_m.reset();
  request.photo.focus_at.reset();
  request.panorama.look.reset();
  request.model.animation.clear();
  GazeOptions& gaze = request.model.gaze;
  gaze.kind.reset();
  gaze.eye_nodes.clear();
  gaze.head_node.clear();
  gaze.pupil_materials.clear();
  gaze.forward.reset();
  return request;
}

void Loader::request(const SceneRequest& scene, Size frame) {
  waiting_ = {scene, frame};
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
  running_ = std::async(std::launch::async, load_scene, waiting_->first, waiting_->second, monitor);
  waiting_.reset();
}

std::optional<Result<LoadedScene>> Loader::poll() {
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
