#include <algorithm>

#include "io/web/glb.hpp"
#include "output/web/export_scene.hpp"

namespace oriel {
namespace {

GlbJson expression_json(const Model3d& model, const Expression& expression) {
  GlbJson json{{"morphs", GlbJson::array()}, {"textures", GlbJson::array()}};
  for (const Expression::MorphBind& bind : expression.morphs) {
    int holder = glb_mesh_node(model, bind.node);
    for (const int mesh : model.nodes[bind.node].meshes) {
      if (bind.morph < std::ssize(model.meshes[mesh].morphs))
        json["morphs"].push_back({{"node", holder}, {"morph", bind.morph}, {"weight", bind.weight}});
      ++holder;
    }
  }
  for (const Expression::TextureBind& bind : expression.textures)
    json["textures"].push_back(
        {{"material", bind.material},
         {"shift", json_numbers(bind.offset - model.materials[bind.material].maps[colour_map].offset)}});
  return json;
}

GlbJson gaze_json(const Model3d& model, const gaze::Rig& rig) {
  const GazeOptions& options = rig.options;
  GlbJson json{
      {"head", rig.head},
      {"axes", json_numbers(rig.axes)},
      {"origin", json_numbers(rig.origin)},
      {"headFromModel", json_numbers(rig.head_from_model)},
      {"rotating", GlbJson::array()},
      {"painted", GlbJson::array()},
      {"expressions", GlbJson::array()},
      {"reachDeg", json_numbers(rig.reach_deg)},
      {"pupilReach", json_numbers(options.painted.reach)},
      {"pupilRest", json_numbers(vector_of(options.painted.rest))},
      {"headRadius", options.painted.head_radius},
      {"blink", expression_json(model, options.blinks ? rig.blink : Expression{})},
      {"headShare", rig.head_share},
      {"converge", options.converge.value_or(rig.painted.empty())},
      {"leastDepth", options.least_depth.value_or(rig.painted.empty() ? 0 : gaze::painted_least_depth)}};
  if (options.greatest_distance) json["greatestDistance"] = *options.greatest_distance;
  json.update(gaze_target_json(options));
  for (const gaze::RotatingEye& eye : rig.rotating)
    json["rotating"].push_back({{"node", eye.node}, {"pivot", json_numbers(eye.pivot)}});
  for (const gaze::PaintedEye& eye : rig.painted)
    json["painted"].push_back({{"material", eye.material},
                               {"centre", json_numbers(eye.centre)},
                               {"alongX", json_numbers(eye.along_x)},
                               {"alongY", json_numbers(eye.along_y)}});
  if (rig.by_expression)
    for (const auto way : {&LookAt::look_left, &LookAt::look_right, &LookAt::look_up, &LookAt::look_down})
      json["expressions"].push_back(expression_json(model, *rig.look_at.*way));
  return json;
}

GlbJson lamp_json(const NodeLamp& held) {
  const Lamp& lamp = held.lamp;
  return {{"node", held.node},
          {"distant", lamp.distant},
          {"position", json_numbers(lamp.position)},
          {"axis", json_numbers(lamp.axis)},
          {"colour", json_numbers(lamp.colour)},
          {"inverseRange", lamp.inverse_range},
          {"cone", json_numbers(lamp.cone)},
          {"castsShadow", lamp.casts_shadow}};
}

}  // namespace

GlbJson gaze_target_json(const GazeOptions& options) {
  GlbJson json = GlbJson::object();
  if (options.target == GazeTarget::point) json["point"] = json_numbers(vector_of(options.point_m));
  if (options.target == GazeTarget::mouse) json["followsPointer"] = true;
  return json;
}

std::vector<vec2> exported_glass_shapes_m() {
  std::vector<vec2> shapes_m;
  for (const float aspect : {0.4f, 0.55f, 0.75f, 1.0f, 1.3f, 1.7f, 2.3f})
    shapes_m.push_back(0.5f * vec2(aspect, 1) / std::max(aspect, 1.0f));
  return shapes_m;
}

Result<ExportedScene> export_model(const ModelSource& source, const Job& job, const Monitor& monitor) {
  ORIEL_TRY(const ModelScene scene, source.arranged(job.scene, monitor));

  GlbJson settings;
  for (const vec2 glass_m : exported_glass_shapes_m()) {
    const ModelPlacement placement = scene.placement(glass_m);
    settings.push_back(
        {{"glass", json_numbers(glass_m)}, {"matrix", json_numbers(placement.world_from_model)}});
    if (placement.room && job.scene.model.box != false)
      settings.back()["room"] = {{"depthM", placement.room->size_m().z},
                                 {"borderM", placement.room->border_m}};
  }
  const Rgba8 ground = job.scene.model.background.value_or(
      settings[0].contains("room") ? default_room_colour : scene.lighting.background);
  GlbJson extras{{"version", export_format_version},
                 {"kind", "model"},
                 {"settings", settings},
                 {"background", json_numbers(vec3(ground.r, ground.g, ground.b) / 255.0f)},
                 {"towardsLight", json_numbers(scene.lighting.key.towards)},
                 {"light", json_numbers(scene.lighting.key.colour)},
                 {"sky", json_numbers(scene.lighting.sky)},
                 {"ground", json_numbers(scene.lighting.ground)}};
  Model3d& model = *scene.model;
  if (scene.rig) extras["gaze"] = gaze_json(model, *scene.rig);
  for (const NodeLamp& lamp : model.lamps) extras["lamps"].push_back(lamp_json(lamp));
  model.animations = scene.animation != nullptr ? std::vector{*scene.animation} : std::vector<Animation>();
  return to_glb(model, {.extras = {{"oriel", extras}}, .quality = std::max(job.page.quality, 90)})
      .transform([](std::string glb) { return ExportedScene{.glb = std::move(glb)}; });
}

}  // namespace oriel
