#include "job/option_table.hpp"

#include <limits>

#include "engine/movement.hpp"
#include "io/video/video_format.hpp"
#include "job/option_forms.hpp"
#include "job/option_needs.hpp"
#include "job/parts.hpp"

namespace oriel {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double day_s = 86'400;
constexpr Bounds frame_sides_px{1, 1e6};
constexpr Bounds shares{0, 1};
constexpr std::string_view shares_hint = "; these are shares of the photo, and 0.5,0.5 is its middle";

// The rows. They are laid out by hand, so that each reads as a row.
// clang-format off
using Rows = std::vector<Option>;

Rows depth_rows(LoadOptions& load) {
  DepthRange& range = load.depth_range;
  return {
    {"depth", name(load.depth, "FILE"), "Depth map, stretched over the photo", {}, {"packing", "depth-model"}},
    {"packing", choice(load.packing, {{"side-by-side", Packing::depth_right}, {"over-under", Packing::depth_below},
                                      {"depth-left", Packing::depth_left}, {"depth-above", Packing::depth_above}}),
     "Half of the picture is its depth: the right, lower, left or upper", {}, {"depth-model"}},
    {"depth-model", name(load.depth_model, "NAME|FILE"), "Estimate the depth with this model; see `oriel models`"},
    {"depth-model-kind", choice(load.depth_model_kind, {{"depth-anything-v2", NetworkKind::depth_anything_v2},
         {"depth-anything-v3", NetworkKind::depth_anything_v3}, {"dpt", NetworkKind::dpt}, {"midas", NetworkKind::midas}}),
     "The model's family (told from its input and its name)", {need::estimate}},
    {"model-dir", name(load.model_folder, "FOLDER"), "Where models are kept (ORIEL_MODEL_DIR, or the user's cache)",
     {}, {}, loading | command::models},
    {"depth-kind", choice(load.depth_kind, {{"disparity", DepthKind::disparity}, {"distance", DepthKind::distance},
                                            {"relative-distance", DepthKind::relative_distance}}),
     "Larger is nearer (the default), distances, or distances from --near to --far"},
    {"depth-encoding", choice(load.depth_encoding, {{"grey", DepthEncoding::grey}, {"unity-rgba", DepthEncoding::unity_rgba}}),
     "How the depth map stores a number"},
    {"invert-depth", flag(range.invert), "Swap near and far, for a map where dark is near"},
    {"depth-scale", number(range.metres_per_unit, {1e-9, 1e9}, "METRES"), "Metres to one unit of a distance map (1)"},
    {"near", number(range.near_m, {1e-3, 1e6}, "METRES"), "Distance of the nearest value in the map (1)"},
    {"far", number(range.far_m, {1e-3, infinity}, "METRES|inf"), "Distance of the farthest value in the map (10)"},
    {"fov", number(load.fov_deg, {0.1, 170}, "DEG"),
     "The photo's horizontal field of view (from EXIF, or 60 on the long side)", {need::lens}},
    {"projection", choice(load.projection, {{"perspective", InputProjection::perspective},
         {"equirect", InputProjection::equirect}, {"vr180", InputProjection::vr180}}),
     "A photo, a 360 panorama or its front half (from its tags)"},
    {"input-stereo", choice(load.input_stereo, {{"over-under", EyeLayout::over_under}, {"side-by-side", EyeLayout::side_by_side}}),
     "The picture holds two eyes, the left first"},
    {"input-baseline", number(load.input_baseline_m, {1e-4, 1e4}, "METRES"),
     "The distance between the input's two eyes (the file's, or 0.063)"},
  };
}

Rows repair_rows(LoadOptions& load) {
  return {
    {"matte", mask_value(load.matte), "The subject's alpha, as a grey picture or a cut-out"},
    {"repair", repairs_value(load.repairs),
     "Make a region rigid, sky, nearer, farther, level, smooth or pinned, as in 'rigid stroke=0.5,0.3,0.5,0.9'", {need::no_pins}},
  };
}

Rows overlay_rows(SceneOptions& scene) {
  return {
    {"title", title_value(scene.overlays), "Set this text in the scene, behind the subject"},
    {"overlay", overlays_value(scene.overlays),
     "A title or a picture with its place and time, as in 'text=Lemur at=0.5,0.2 fade-in=1' or 'picture=logo.png'"},
  };
}

Rows photo_rows(Job& job) {
  SceneOptions& scene = job.scene;
  return {
    {"focus", number(scene.focus_m, {1e-4, infinity}, "METRES|inf"),
     "The distance that stays still, and lies on a stereo screen (default: the subject's)", {need::own_scale}},
    {"focus-at", numbers(scene.focus_at, "X,Y", shares, shares_hint),
     "The point that stays still; 0,0 is the top left, 1,1 the bottom right", {need::borders}, {"focus"}, shown | command::any_export},
    {"zoom", number(scene.zoom, {0.1, 100}), "1 is no crop (default: the least that hides the borders)", {need::lens}},
    {"strength", number(scene.window.strength, {0, 100}),
     "Depth in a window; 1 is true scale (default: 15 cm slides 6% of the width, from 55 cm)", {need::own_scale}},
    {"method", choice(scene.method, {{"layers", Method::layers}, {"splat", Method::splat}, {"shift", Method::shift},
                                     {"search", Method::search}}),
     "How the photo is warped (default: layers)", {need::depth_map, need::any_method}},
    {"fill", choice(scene.fill, {{"patches", Fill::patches}, {"smooth", Fill::smooth}, {"lama", Fill::learned},
                                 {"holes", Fill::holes}}),
     "Colour hidden surfaces from copied patches (the default), a blur or a model, or mark them as holes", {need::layers}, {}, shown | command::any_export},
    {"show-holes", flag(scene.show_holes), "Paint in magenta what the photo never saw", {need::depth_map}},
    {"debug", choice(job.debug_layers, {{"layers", true}}), "Also write the edges, matte and hidden layers as pictures",
     {need::layers, need::flat}, {}, command::render},
  };
}

Rows model_rows(ModelOptions& model) {
  return {
    {"place", choice(model.place, {{"fit", Placement::fit}, {"bust", Placement::bust}, {"as-is", Placement::as_is}}),
     "Fit it into a lit box (the default), fit its head, or keep its coordinates"},
    {"turn", turn_value(model), "Turn it by these degrees: to face the viewer's right, to face up, and clockwise (0)"},
    {"scale", number(model.scale, {1e-6, 1e6}, "FACTOR"), "Multiply the size that --place gives it (1)"},
    {"offset", numbers(model.offset_m, "X,Y,Z", {-1e4, 1e4}), "Then move it by these metres: right, up and towards the viewer"},
    {"box", choice(model.box, {{"on", true}, {"off", false}}), "Draw the box (default: unless it is placed as-is)",
     {need::mesh, need::opaque}},
    {"lights", choice(model.own_lights, {{"studio", false}, {"file", true}}),
     "Light it as in a studio (the default), or with the lights in its file", {need::mesh}},
    {"arms", choice(model.lowers_arms, {{"down", true}, {"as-is", false}}),
     "Lower the arms of a character in a T-pose (the default), or leave them", {need::mesh}},
    {"background", colour(model.background), "The colour of the box, or of empty space", {need::opaque}},
    {"animation", name(model.animation, "NAME|NUMBER|none"), "Which one plays (default: the first)", {need::mesh}},
  };
}

Rows gaze_rows(GazeOptions& gaze) {
  return {
    {"gaze", gaze_value(gaze), "What eyes follow (default: the viewer for a model, and off for a photo)"},
    {"eye-marks", eye_marks_value(gaze.marks),
     "Eyes in a photo, by four points each: the corners and the middle of each lid; 1,1 is the bottom right",
     {need::portrait, need::gaze}},
    {"gaze-seed", number(gaze.seed, {std::numeric_limits<int>::min(), std::numeric_limits<int>::max()}, "N"),
     "Chooses when eyes blink and wander (0)"},
  };
}

Rows rig_rows(GazeOptions& gaze) {
  const Choices<bool> on_off{{"on", true}, {"off", false}};
  return {
    {"eye-kind", choice(gaze.kind, {{"rotating", EyeKind::rotating}, {"painted", EyeKind::painted}}),
     "How the eyes move (default: as the model allows)"},
    {"eye-nodes", names(gaze.eye_nodes, "LEFT,RIGHT"), "The nodes or joints that rotate"},
    {"head-node", name(gaze.head_node, "NAME"), "The node or joint of the head"},
    {"pupil-material", names(gaze.pupil_materials, "NAME,..."), "The materials whose textures slide"},
    {"gaze-forward", numbers(gaze.forward, "X,Y,Z"), "Where the eyes look at rest, in the model's axes"},
    {"gaze-limits", numbers(gaze.reach_deg, "SIDE,UP,DOWN", {0, 90}), "How far eyes rotate, in degrees (default: while the irises show, up to 35,25,25)"},
    {"gaze-range", choice(gaze.vrm_ranges, {{"contact", false}, {"vrm", true}}),
     "Meet the target (the default), or follow a VRM's range maps", {need::no_export}},
    {"pupil-limits", numbers(gaze.painted.reach, "SIDE,UP,DOWN", {0, 10}),
     "How far pupils slide, in texture units (0.2,0.15,0.2)"},
    {"pupil-rest", numbers(gaze.painted.rest, "X,Y"), "Where pupils go with nothing to follow (0,0)"},
    {"head-radius", number(gaze.painted.head_radius, {1e-6, 1e9}, "LENGTH"), "From the head's centre to painted eyes (0.3)"},
    {"gaze-near", number(gaze.least_depth, {0, 1e9}, "LENGTH"), "Ignore a target no farther ahead (0.25 if painted, else 0)"},
    {"gaze-far", number(gaze.greatest_distance, {0, 1e9}, "LENGTH"), "Ignore a target that is farther away"},
    {"converge", choice(gaze.converge, on_off), "Aim each eye on its own (default: those that rotate)"},
    {"head-follow", number(gaze.head_share, shares, "0..1"), "How much of the turn the head makes (0, or 0.6 with no eyes to move)"},
    {"blink", choice(gaze.blinks, on_off), "Blink, if the model can (on)"},
  };
}

Rows motion_rows(Job& job) {
  SceneOptions& scene = job.scene;
  MotionStyle& style = scene.style;
  return {
    {"motion", choice(scene.motion, motion_names()), "The camera's move (default: sway for a clip)", {need::no_trace}},
    {"intensity", number(scene.intensity, {0, 10}), "The size of the motion, up to 10 (default: 1)", {need::no_trace, need::motion}},
    {"amplitude", numbers(style.amplitude, "X,Y,Z", {-10, 10}), "Its size right, up and forward; sway has 1,0,0", {need::motion}},
    {"phase", numbers(style.phase, "X,Y,Z", {-1, 1}), "How far each axis runs ahead; 0.25 is a quarter of a loop", {need::motion}},
    {"easing", choice(style.easing, {{"in-out", Easing::in_out}, {"in", Easing::in}, {"out", Easing::out}, {"linear", Easing::linear}}),
     "Which ends of the move are slow (default: in-out, but round motions keep their pace)", {need::motion}},
    {"loop", flag(style.loop, true), "Move there and back (default: as the motion does)", {need::motion}},
    {"one-way", flag(style.loop, false), "Go from one end to the other", {need::motion}, {"loop"}},
    {"reverse", flag(style.reverse), "Run the motion or the keyframes backwards", {need::movement}},
    {"duration", number(scene.duration_s, {0.001, day_s}, "SECONDS"),
     "The length of the move (default: 5, or to fit a video, a path or an animation)"},
    {"time", number(scene.time_s, {0, day_s}, "SECONDS"), "Make a still of this moment; past the end a loop repeats", {need::still}, {}, offline},
    {"path", name(job.path, "FILE"), "Keyframes as TOML or CSV, or a trace from `oriel track`"},
  };
}

Rows camera_rows(SceneOptions& scene) {
  return {
    {"eye", numbers(scene.eye_m, "X,Y,Z"), "One exact viewpoint in metres: right, up and back", {need::no_trace}, {}, along_a_path},
    {"look", numbers(scene.look, "YAW,PITCH[,ROLL]"), "Degrees to the right, up and clockwise",
     {need::exported_look, need::free_look, need::live_look}, {}, shown | command::export_move | command::remote},
  };
}

Rows panorama_rows(PanoramaOptions& panorama) {
  return {
    {"view-fov", number(panorama.fov_deg, {1, 170}, "DEG"), "The view's horizontal angle (default: 90 on the long side)",
     {need::part_of_sphere}, {}, shown},
    {"view", choice(panorama.view, {{"perspective", Projection::perspective}, {"equirect", Projection::equirect}}),
     "An ordinary view (the default), or the whole sphere", {need::no_window}},
    {"sweep", number(panorama.sweep_deg, {-3600, 3600}, "DEG"),
     "How far a clip turns right; 360 is a full turn (default: 40, or 0 with another move)", {need::no_window}},
    {"mono", flag(panorama.mono), "Keep only the left eye of a stereo panorama, in a sphere or an export", {need::whole_sphere}, {},
     offline | command::export_scene},
  };
}

Rows window_rows(Job& job) {
  ViewerOptions& viewer = job.viewer;
  return {
    {"screen", screen_value(job.scene.window.screen_m),
     "Look through a screen of this size in metres; --eye counts from its centre", {}, {}, offline},
    {"screen", screen_value(job.tracking.monitor_m), "The whole monitor's size in metres (default: from the profile or the display)",
     {}, {}, command::view | command::calibrate},
    {"viewing-distance", number(job.scene.window.viewing_distance_m, viewing_distance_bounds_m, "METRES"),
     "Where the eye rests (default: 0.55)", {}, {}, drawn | command::calibrate},
    {"full-screen", flag(viewer.full_screen), "Fill the monitor"},
    {"monitor", name(viewer.monitor, "NUMBER|NAME"), "Open on this one; they count from 1 (default: the main one)",
     {}, {}, command::view | command::calibrate},
    {"screen-pose", screen_pose_value(viewer.screen_pose),
     "The monitor's centre in the room, and the way that one looks through it; a table has pitch -90"},
    {"size", numbers(job.scene.size, "WxH", frame_sides_px), "The window's size (default: most of the monitor)", {}, {}, live},
    {"show", choice(viewer.mode, {{"illusion", ViewerMode::illusion}, {"camera", ViewerMode::camera}, {"world", ViewerMode::world}}),
     "Which view to start in"},
    {"stereo", choice(viewer.stereo, {{"off", ViewerStereo::off}, {"anaglyph", ViewerStereo::anaglyph},
                                      {"sequential", ViewerStereo::sequential},
                                      {"side-by-side", ViewerStereo::side_by_side}}),
     "For red-cyan or shutter glasses, or a 3D display"},
    {"follow-light", flag(viewer.follow_light), "Light a model as the viewer's face is lit", {need::mesh}},
    {"timing", flag(viewer.show_timing), "Show frame time and latency"},
    {"fps", number(viewer.most_fps, {1, 1000}), "The most frames a second (default: the display's)"},
    {"render-scale", number(viewer.render_scale, {0.1, 2}), "Draw at this share of the window's resolution (default: what keeps up)"},
    {"head-turn", number(viewer.head_turn, {-10, 10}), "Turn a panorama by opentrack's angles, times this (default: 0)", {need::sphere}},
  };
}

Rows exhibition_rows(Job& job) {
  ViewerOptions& viewer = job.viewer;
  return {
    {"kiosk", flag(viewer.kiosk), "Fill the monitor, show no words and lock the keys; Ctrl+Shift+Q quits",
     {}, {"timing"}, command::view},
    {"hold", flag(viewer.hold), "Keep each item of a show until the key N, OSC or another window asks for the next"},
    {"wander", number(viewer.wander, {0, 10}), "How far the view moves by itself with nobody there; 0 is still (default: 1)"},
    {"wander-after", number(viewer.wander_after_s, {0, day_s}, "SECONDS"), "How long it waits before that (default: 3)"},
    {"osc", name(viewer.osc, "[HOST:]PORT"), "Take the eye, the scene and settings there over OSC (host: 127.0.0.1)",
     {}, {}, command::view},
    {"osc-out", names(job.tracking.osc_out, "[HOST:]PORT", /*repeats=*/true),
     "Send the eye, and whether anyone is there, over OSC; it may be given several times", {}, {}, command::view | command::track},
  };
}

Rows tracking_rows(TrackingOptions& tracking) {
  EyeTrackerOptions& tracker = tracking.tracker;
  const Choices<ViewerEye> eyes(viewer_eye_names.begin(), viewer_eye_names.end());
  const char* const eye_help = "Which to draw for (right); auto: the open one";
  const char* const offset_help = "Draw for a point this many metres from the eye: right, up and back";
  constexpr Commands seated = command::view | command::calibrate;
  return {
    {"track", name(tracking.input, "SOURCE"),
     "A camera's number or device, a video, a trace (.csv), opentrack[:[HOST:]PORT] or mouse", {}, {}, seated},
    {"duration", number(tracking.duration_s, {0.001, 1e9}, "SECONDS"), "Stop after this long (default: at the end, or on Ctrl-C)",
     {}, {}, command::track},
    {"viewer-eye", choice(tracking.viewer_eye, eyes), eye_help, {}, {}, seated | command::remote},
    {"viewer-eye", choice(tracking.viewer_eye, eyes), eye_help, {need::trace}, {}, offline},
    {"eye-offset", offset_value(tracking.eye_offset_m), offset_help, {}, {}, seated | command::remote},
    {"eye-offset", offset_value(tracking.eye_offset_m), offset_help, {need::trace}, {}, offline},
    {"profile", name(tracker.profile, "FILE"), "Use this in place of the one that calibrate saved", {}, {}, with_webcam},
    {"ipd", ipd_value(tracker.ipd_mm), "Between the pupils (64); auto measures it"},
    {"camera-fov", number(tracker.camera_fov_deg, camera_fov_bounds_deg, "DEG"), "The webcam's horizontal field of view (60)"},
    {"camera-offset", offset_value(tracker.camera_offset_m), "Its place in metres from the screen's centre (just above the screen)"},
    {"camera-tilt", number(tracker.camera_tilt_deg, camera_angle_bounds_deg, "DEG"),
     "How far it looks up from straight out of the screen (0)"},
    {"camera-pan", number(tracker.camera_pan_deg, camera_angle_bounds_deg, "DEG"), "How far it looks to the viewer's right (0)"},
    {"camera-roll", number(tracker.camera_roll_deg, camera_angle_bounds_deg, "DEG"),
     "How far it is turned clockwise, as the viewer sees it (0)"},
    {"opentrack-out", names(tracking.send_to, "[HOST:]PORT", /*repeats=*/true),
     "Send the head's position there over UDP; it may be given several times", {}, {}, with_webcam},
  };
}

Rows effect_rows(Effects& effects) {
  Rows rows;
  for (const EffectNumber& effect : effect_numbers) {
    Option& row = rows.emplace_back(std::string(effect.name),
        number(effects.*effect.value, {effect.least, effect.most}, effect.is_distance ? "METRES|inf" : "FLOAT"),
        std::string(effect.meaning));
    if (effect.is_of_lens) row.needs = {need::part_of_sphere};
    if (effect.value == &Effects::sharp_at_m) row.needs = {need::defocus};
    if (effect.value == &Effects::motion_blur) row.needs = {need::shutter};
    if (effect.value == &Effects::motion_blur) row.commands = drawn;
  }
  rows.emplace_back("fog-colour", colour(effects.fog_colour), "The fog's colour (default: c8d0d8)", std::vector{need::fog});
  rows.emplace_back("supersample", number(effects.supersample, {1, max_supersample}, "N"),
                    "Draw N by N samples for each pixel, up to 4 (default: 1)");
  return rows;
}

Rows output_rows(Job& job) {
  VideoOptions& video = job.video;
  OptionValue preset = word(video.encoder_preset, {encoder_presets.begin(), encoder_presets.end()});
  preset.form = "NAME";
  return {
    {"size", numbers(job.scene.size, "WxH", frame_sides_px), "The frame's size (default: the picture's own, and for a clip at most 1920 long)",
     {}, {}, offline},
    {"size", numbers(job.scene.size, "WxH", frame_sides_px), "The largest sharp view (default: 2 MP), or a whole sphere (4096x2048)",
     {need::depth_map}, {}, command::any_export},
    {"fps", number(video.fps, {0.1, 1000}), "Frames a second (default: 30, or a video's own)", {}, {},
     command::render | command::encode | command::export_move},
    {"codec", choice(video.codec, {{"h264", CodecId::h264}, {"h265", CodecId::h265}, {"av1", CodecId::av1}, {"vp9", CodecId::vp9},
                                   {"prores", CodecId::prores}, {"prores-4444", CodecId::prores_4444}}),
     "The video's codec (default: h264; h265 for 10 bits; vp9 for .webm)", {need::clip}},
    {"crf", number(video.crf, {-1e6, 1e6}), "Video quality; lower is better (default: 18 for h264, 20 for h265, 26 for av1, 24 for vp9)", {need::clip}},
    {"encoder-preset", preset, "From ultrafast to veryslow (default: veryfast for h264 and h265, and otherwise fast)", {need::clip}},
    {"hardware-encoder", word(video.hardware, {"nvenc", "qsv", "vaapi"}), "Encode on the graphics card", {need::clip}},
    {"audio", sound_value(video.sound, [](Sound& sound) { return name(sound.file, "FILE"); }),
     "Add the sound of this song or video, cut to the clip's length", {need::clip}},
    {"audio-start", sound_value(video.sound, [](Sound& sound) { return number(sound.start_s, {0, day_s}, "SECONDS"); }),
     "Begin this far into the sound (default: 0)", {need::audio, need::clip}},
    {"backend", choice(job.scene.backend, {{"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"gpu", Backend::gpu}}),
     "auto takes a real GPU if there is one", {}, {}, drawn},
    {"force", flag(job.force), "For several inputs: also render what is finished, and replace files that no batch wrote",
     {}, {}, command::render},
    {"preview", flag(job.depth_preview), "Write it in false colour, for looking at", {}, {}, command::depth},
    {"refine", flag(job.refine_depth), "Write it at the photo's size, with its edges on the photo's outlines", {}, {}, command::depth},
    {"layers", flag(job.layers), "Write the subject, the plate behind it and the depth into a folder", {}, {}, command::export_layers},
  };
}

Rows colour_rows(SceneOptions& scene) {
  using enum OutputColour;
  return {
    {"colour", choice(scene.colour.space, {{"srgb", srgb}, {"p3", p3}, {"pq", pq}, {"hlg", hlg}, {"keep", keep}}),
     "Of the output (default: srgb); keep is the source's gamut, range and bits", {}, {}, offline | command::export_layers},
    {"bits", choice(scene.colour.bits, {{"8", 8}, {"10", 10}, {"16", 16}}),
     "For each channel (default: 8, or what the colour and the format need)", {}, {}, offline | command::export_layers},
    {"alpha", flag(scene.colour.alpha), "Keep a photo's transparency, or show a model before nothing", {need::alpha}},
    {"passes", passes_value(scene.passes), "Also write these: as an EXR's channels, or as NAME_depth and NAME_matte",
     {need::subject, need::plain_views}},
  };
}

Rows sequence_rows(Job& job) {
  using enum TransitionKind;
  SequenceOptions& sequence = job.sequence;
  Transition& transition = sequence.transition;
  return {
    {"sequence", flag(sequence.joins), "Make one clip of all the inputs, each with a move of its own"},
    {"transition", choice(transition.kind, {{"dissolve", dissolve}, {"cut", cut}, {"dip", dip}, {"depth", depth}}),
     "How each shot arrives (default: dissolve)", {need::shots}, {}, command::render | command::view},
    {"transition-duration", number(transition.duration_s, {0, 3600}, "SECONDS"), "How long that takes (default: 1)",
     {need::shots, need::overlap}, {}, command::render | command::view},
    {"transition-colour", colour(transition.colour), "What a dip goes through (default: 000000)", {need::shots, need::dip},
     {}, command::render | command::view},
    {"audio-volume", number(sequence.audio_volume, {0, 10}), "In a sequence, a factor on --audio (default: 1)", {need::sequence, need::music}},
    {"audio-fade", number(sequence.audio_fade_s, {0, 3600}, "SECONDS"), "In a sequence, how long --audio takes to fade out (default: 2)",
     {need::sequence, need::music}},
    {"video-volume", number(sequence.video_volume, {0, 10}), "A factor on a video's own sound; 0 mutes it (default: 1)",
     {need::sequence, need::own_sound}},
    {"save-project", name(job.save_project, "FILE"), "Write this command as a .toml project, to edit and render again"},
  };
}

Rows framing_rows(SceneOptions& scene) {
  LayoutOptions& layout = scene.layout;
  const char* const aspect_help = "The frame's shape, such as 9:16, 1:1 or 2.39:1";
  return {
    {"aspect", aspect_value(layout.aspect), aspect_help, {need::part_of_sphere}, {"size"}, along_a_path},
    {"aspect", aspect_value(layout.aspect), aspect_help, {}, {}, command::view},
    {"fit", choice(layout.contain, {{"cover", false}, {"contain", true}}),
     "Crop round the subject (the default), or show all on a ground", {need::shape}},
    {"ground", ground_value(layout), "Show the whole picture on this colour; it implies --fit contain", {need::shape}},
    {"crop-at", numbers(scene.crop_at, "X,Y", shares, shares_hint), "Centre the crop on this point (default: the subject)",
     {need::borders, need::flat}, {}, drawn | command::export_move},
  };
}

Rows stereo_rows(LayoutOptions& layout) {
  using enum Arrangement;
  return {
    {"stereo", choice(layout.arrangement, {{"side-by-side", side_by_side}, {"half-side-by-side", half_side_by_side},
         {"over-under", over_under}, {"half-over-under", half_over_under}, {"cross-eye", cross_eye}, {"anaglyph", anaglyph},
         {"spatial", spatial}}),
     "Draw both eyes; --size is one eye's", {need::players_pair}, {"quilt", "rgbd", "half-rgbd"}},
    {"quilt", quilt_value(layout), "A grid of views for a Looking Glass display", {need::part_of_sphere}, {"rgbd", "half-rgbd"}},
    {"rgbd", flag(layout.arrangement, colour_and_depth), "Colour, with its depth on the right", {}, {"half-rgbd"}},
    {"half-rgbd", flag(layout.arrangement, half_colour_and_depth), "The same, with each squeezed to half its width"},
    {"stereo-depth", number(layout.stereo_depth, {0, 10}), "A factor on the eyes' separation (default: 1)", {need::two_eyes}},
    {"baseline", number(layout.baseline_m, {0, 1000}, "METRES"), "The distance between the outermost eyes",
     {need::two_eyes}, {"stereo-depth"}},
  };
}

Rows page_rows(Job& job) {
  PageOptions& page = job.page;
  return {
    {"quality", number(page.quality, {1, 100}, "INT"), "The quality of the pictures inside, from 1 to 100 (default: 77, and 90 for a model)"},
    {"title", free_text(page.title), "The page's title (default: the input's name)"},
    {"alt", free_text(page.alt), "What the picture shows, for those who cannot see it (default: the title)"},
    {"fit", choice(page.cover, {{"contain", false}, {"cover", true}}), "Show all of a photo (the default), or crop it to cover the page"},
    {"viewer-eye", choice(job.tracking.viewer_eye, {{"right", ViewerEye::right}, {"left", ViewerEye::left}, {"centre", ViewerEye::centre}}),
     "The tracked eye (default: right)"},
    {"ipd", number(page.ipd_mm, {20, 150}, "MM"), "The distance between the pupils (default: 64)"},
    {"viewpoint", names(page.viewpoints, "WAY,...", /*repeats=*/true, {"pointer", "tilt", "drift", "scroll", "none"}),
     "What moves the view: pointer, tilt, drift, scroll or none (default: the first three)"},
    {"anaglyph", flag(page.anaglyph), "Draw for red and cyan glasses"},
    {"anchored", flag(page.anchored), "Hold the scene still in the room as the device turns"},
    {"see-through", flag(page.see_through), "Offer the rear camera behind a model", {need::mesh}},
    {"tracking", flag(page.tracking), "Offer head tracking, and put its files beside the page"},
    {"serve", flag(page.serve), "Then show the page on this machine"},
    {"port", number(page.port, {1, 65'535}, "INT"), "For --serve (default: any that is free)", {need::serving}},
  };
}
// clang-format on

}  // namespace

bool Use::in_window() const { return (command & along_a_path) == 0 || is_in_window(source, job.scene); }

std::vector<Option> options_of(Job& job) {
  std::vector<Option> all;
  const auto add = [&](std::string_view group, Commands commands, const std::vector<Need>& needs, Rows rows) {
    for (Option& row : rows) {
      row.group = group;
      if (row.commands == 0) row.commands = commands;
      row.needs.insert(row.needs.begin(), needs.begin(), needs.end());
      all.push_back(std::move(row));
    }
  };
  SceneOptions& scene = job.scene;
  add("Output", command::render | command::encode, {}, output_rows(job));
  add("Output", offline, {}, colour_rows(scene));
  add("Page", command::export_scene, {}, page_rows(job));
  add("Window", adjustable, {}, window_rows(job));
  add("Exhibitions and other programs", adjustable, {}, exhibition_rows(job));
  add("Motion", timed, {}, motion_rows(job));
  add("Sequences and projects", command::render, {}, sequence_rows(job));
  add("Camera", shown | command::export_move, {}, camera_rows(scene));
  add("Framing", drawn, {}, framing_rows(scene));
  add("Effects", drawn | command::remote, {}, effect_rows(scene.effects));
  add("Stereo", offline | command::prepare_window, {}, stereo_rows(scene.layout));
  add("Photo and depth", loading, {need::depth_map}, depth_rows(job.load));
  add("Repairs", loading & ~command::info, {need::layers}, repair_rows(job.load));
  add("Titles", drawn, {}, overlay_rows(scene));
  add("Photo rendering", shown | command::export_move, {need::filmed}, photo_rows(job));
  add("Panoramas", offline, {need::not_flat, need::sphere}, panorama_rows(scene.panorama));
  add("3D models", shown, {need::placed}, model_rows(scene.model));
  add("Eyes", shown, {need::eyes}, gaze_rows(scene.gaze));
  add("3D models' eyes", shown, {need::mesh}, rig_rows(scene.gaze));
  add("Tracking", with_webcam | command::remote, {}, tracking_rows(job.tracking));
  return all;
}

}  // namespace oriel
