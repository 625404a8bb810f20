#include "prepared_project.hpp"

#include "engine/movement.hpp"
#include "job/project_text.hpp"
#include "job/scenes.hpp"

namespace oriel::studio {

/// The layers that were last made of a photo. Its look, its length and its titles change without new ones.
struct KeptLayers {
  std::string made_for;
  std::shared_ptr<const LayeredImage> scene;
};

namespace {

Size view_size(Size whole, int side_px) {
  const bool is_whole = side_px == 0 || side_px >= std::max(whole.width, whole.height);
  return is_whole ? whole : size_in_shape(extent_of(whole), side_px);
}

std::string signature_of(ImageView<const float> depth, const Coverage& coverage) {
  const std::string_view bytes(reinterpret_cast<const char*>(depth.row(0)),
                               depth.size().area() * sizeof(float));
  const auto& [scaled, crop, margins, lens, shift_px_m] = coverage;
  return formatted("{} {} {} {} {} {} {} {} {} {} {}", std::hash<std::string_view>()(bytes), scaled.width,
                   crop.x, crop.y, crop.width, crop.height, margins.left, margins.top, margins.right,
                   margins.bottom, shift_px_m);
}

Result<PhotoLayers> keep_layers(const std::shared_ptr<KeptLayers>& kept, const ColourSource& colours,
                                ImageView<const float> depth, const Coverage& coverage,
                                const LayerOptions& options, const Context& context, const Monitor& monitor) {
  std::string signature = signature_of(depth, coverage);
  if (signature == kept->made_for) {
    ORIEL_TRY(const RenderContext device, render_context(context, options.backend));
    PhotoLayers layers{.scene = kept->scene,
                       .renderer = std::make_unique<ImageRenderer>(device, options.render)};
    ORIEL_CHECK(layers.renderer->load(*layers.scene));
    return layers;
  }
  ORIEL_TRY(PhotoLayers layers, make_still_layers(colours, depth, coverage, options, context, monitor));
  kept->made_for = std::move(signature);
  kept->scene = layers.scene;
  return layers;
}

Result<OpenedPhoto> open_photo(const Job& job, const Request& request, const PreparedProject& earlier) {
  const std::string name = utf8(job.inputs.front());
  const auto found = request.photos.find(name);
  if (found == request.photos.end())
    return fail(Errc::not_found, "{}: is missing; add the photo again", name);
  const GivenOptions options = given_options({.load = job.load}, command::load);
  for (const std::optional<PreparedShot>& shot : earlier.shots)
    if (shot && shot->opened.photo == found->second && shot->opened.options == options) return shot->opened;

  const LoadOptions& load = job.load;
  ORIEL_TRY(PhotoData data, photo_data_of(found->second->colour, found->second->depth,
                                          {.depth_kind = load.depth_kind.value_or(DepthKind::disparity),
                                           .depth_range = load.depth_range,
                                           .depth_step = 1,
                                           .fov_deg = load.fov_deg,
                                           .repairs = load.repairs}));
  const auto layers = std::make_shared<KeptLayers>();
  data.make_layers = std::bind_front(keep_layers, layers);
  return OpenedPhoto{
      .photo = found->second, .options = options, .source = photo_source(std::move(data)), .layers = layers};
}

Result<PreparedShot> prepare_shot(const Job& job, const Request& request, const PreparedProject& earlier,
                                  const Context& context) {
  ORIEL_TRY(const OpenedPhoto opened, open_photo(job, request, earlier));
  const GivenOptions options = given_options({.scene = job.scene}, command::prepare);
  for (const std::optional<PreparedShot>& shot : earlier.shots)
    if (shot && shot->opened.layers == opened.layers && shot->options == options) return *shot;

  const Source source = with_titles(opened.source, request.letterings);
  ORIEL_TRY(const ScenePlan plan, plan_scene(source, job.scene, context, {}));
  ORIEL_TRY(Scene scene, prepare_scene(source, plan, context, {}));
  return PreparedShot{
      .opened = opened, .options = options, .scene = std::make_shared<const Scene>(std::move(scene))};
}

}  // namespace

Result<PreparedProject> prepare_project(const Request& request, const PreparedProject& earlier,
                                        const Context& context) {
  ORIEL_TRY(const Project project, parse_project(request.text, "the project").and_then(checked));
  std::vector<Job> jobs;
  std::vector<ShotLength> lengths;
  for (const ProjectShot& shot : project.shots) {
    ORIEL_TRY(Job job, job_of_shot(project, shot));
    if (!job.scene.size || !job.scene.duration_s || !job.scene.motion)
      return fail(Errc::bad_option, "{}: needs a size, a duration and a motion", utf8(shot.input));
    job.scene.size = view_size(*job.scene.size, request.side_px);
    job.scene.backend = Backend::cpu;
    job.scene.still = false;
    lengths.push_back({.duration_s = *job.scene.duration_s, .transition = job.sequence.transition});
    jobs.push_back(std::move(job));
  }

  const double fps = jobs.front().video.fps.value_or(default_fps);
  PreparedProject prepared{.size = *jobs.front().scene.size, .cues = cue_shots(lengths, fps)};
  if (!is_sequence(project)) prepared.cues = {{.shown_s = lengths.front().duration_s}};
  prepared.times = clip_times({.path = {.duration_s = prepared.cues.back().end_s()}}, fps);
  prepared.shots.resize(jobs.size());
  for (std::size_t i = request.first; i < std::min(request.end, jobs.size()); ++i) {
    jobs[i].scene.duration_s = prepared.cues[i].shown_s;
    ORIEL_TRY(prepared.shots[i], prepare_shot(jobs[i], request, earlier, context));
  }
  return prepared;
}

Result<Image<Rgba8>> draw_project(const PreparedProject& project, double time_s, int side_px) {
  const auto scene_of = [&](std::size_t index) -> Result<const Scene*> {
    if (!project.shots[index]) return fail(Errc::unavailable, "shot {} has not been prepared", index + 1);
    const Scene& scene = *project.shots[index]->scene;
    // A camera's path holds at any size, so only the layout need change.
    ScenePlan& plan = scene.impl().plan;
    plan.options.size = view_size(project.size, side_px);
    ORIEL_TRY(plan.layout, layout_of(plan, plan.source.size));
    return &scene;
  };
  if (project.cues.empty() || time_s < 0) return fail(Errc::unavailable, "there is nothing to draw");
  const SequenceMoment now = moment_at(project.cues, time_s);
  ORIEL_TRY(const Scene* const current, scene_of(now.index));
  ORIEL_TRY(const Scene* const previous, scene_of(now.index - (now.shows_previous() ? 1 : 0)));
  Image<Rgba8> frame(current->size());
  ORIEL_CHECK(draw_moment(project.cues, time_s, project.times.fps, previous, *current,
                          {frame.view(), ImageView<float>()}, {}));
  return frame;
}

}  // namespace oriel::studio
