#pragma once

#include "engine/movement.hpp"
#include "job/option_table.hpp"

// When an option applies: which commands take it, and what it needs. Private to the table of options.

namespace oriel {

// Who takes what.
inline constexpr Commands offline = command::render | command::prepare;
inline constexpr Commands live = command::view | command::prepare_window;
inline constexpr Commands drawn = offline | live;
inline constexpr Commands shown = drawn | command::export_scene;
inline constexpr Commands along_a_path = offline | command::export_move;
inline constexpr Commands timed = along_a_path | command::view;
inline constexpr Commands loading =
    command::render | command::view | command::any_export | command::depth | command::info | command::load;
inline constexpr Commands adjustable = command::view | command::remote;
inline constexpr Commands with_webcam = command::view | command::track | command::calibrate;

namespace need {

inline bool is_whole_sphere(const Use& use) { return use.job.scene.panorama.view == Projection::equirect; }
inline bool has_motion(const Use& use) {
  const SceneOptions& scene = use.job.scene;
  return scene.motion || scene.panorama.sweep_deg ||
         (use.command != command::view && motion_of(use.source, scene));
}

// Of the source.
inline constexpr Need depth_map{[](const Use& use) { return use.source.traits.depth_map; }, "on a {}"};
inline constexpr Need layers{[](const Use& use) { return use.source.traits.layers; }, "on a {}"};
inline constexpr Need filmed{[](const Use& use) { return !use.source.traits.placed; }, "on a {}"};
inline constexpr Need placed{[](const Use& use) { return use.source.traits.placed; }, "on a {}"};
inline constexpr Need mesh{[](const Use& use) { return use.source.traits.mesh; }, "on a {}"};
inline constexpr Need eyes{[](const Use& use) { return use.source.traits.eyes; }, "on a {}"};
inline constexpr Need portrait{
    [](const Use& use) { return use.source.traits.eyes && !use.source.traits.mesh; }, "on a {}"};
inline constexpr Need gaze{[](const Use& use) { return use.job.scene.gaze.target != GazeTarget::off; },
                           "with --gaze off"};
inline constexpr Need flat{[](const Use& use) { return use.source.traits.flat; }, "on a {}"};
inline constexpr Need lens{[](const Use& use) { return !use.source.traits.sphere; },
                           "on a panorama; --view-fov sets the view's angle"};
inline constexpr Need borders{[](const Use& use) { return !use.source.traits.sphere; },
                              "on a panorama; --look turns the view"};
inline constexpr Need shape{[](const Use& use) { return !use.source.traits.sphere; },
                            "for a panorama, which fills any frame; leave it out", true};
inline constexpr Need not_flat{
    [](const Use& use) { return !use.source.traits.flat || (use.command & offline) == 0; },
    "for a flat {}; if it is a panorama, add --projection equirect", true};
inline constexpr Need sphere{[](const Use& use) { return use.source.traits.sphere; },
                             "on a {} that is not a panorama"};
inline constexpr Need estimate{[](const Use& use) { return !use.job.load.depth && !use.job.load.packing; },
                               "on depth that is not estimated"};

// Of the viewpoint.
inline constexpr Need free_look{
    [](const Use& use) {
      return !use.source.traits.flat || !use.in_window() || (use.command & along_a_path) == 0;
    },
    "for a {} in a window, where the eye alone sets the view; leave it out", true};
inline constexpr Need live_look{
    [](const Use& use) { return !use.source.traits.flat || (use.command & along_a_path) != 0; },
    "on a {} in a window, where the eye alone sets the view"};
inline constexpr Need no_window{
    [](const Use& use) { return !use.in_window(); },
    "in a window, which --screen, --strength and a trace ask for; leave out one or the other", true};
inline constexpr Need part_of_sphere{
    [](const Use& use) { return !use.source.traits.sphere || !is_whole_sphere(use); },
    "on a whole sphere; leave out that or --view equirect", true};
inline constexpr Need whole_sphere{
    [](const Use& use) { return is_whole_sphere(use) || use.command == command::export_scene; },
    "without --view equirect"};
inline constexpr Need trace{[](const Use& use) { return use.job.scene.window.trace.has_value(); },
                            "without a trace for --path"};
inline constexpr Need no_trace{[](const Use& use) { return !use.job.scene.window.trace; },
                               "with a trace, which moves the eye itself; leave it out", true};
inline constexpr Need motion{has_motion, "without a motion, which --motion adds to keyframes or to a still"};
inline constexpr Need movement{[](const Use& use) { return has_motion(use) || !use.job.scene.keys.empty(); },
                               "without a motion or keyframes"};

// Of the frame and the output.
inline constexpr Need two_eyes{[](const Use& use) {
                                 const Arrangement views = use.job.scene.layout.arrangement;
                                 return (views != Arrangement::single && !shows_depth(views)) ||
                                        is_whole_sphere(use);
                               },
                               "without --stereo or --quilt"};
inline constexpr Need players_pair{
    [](const Use& use) {
      const Arrangement views = use.job.scene.layout.arrangement;
      return (views != Arrangement::cross_eye && views != Arrangement::spatial) || !is_whole_sphere(use);
    },
    "as cross-eye or spatial on a whole sphere; choose another layout, or leave out --view equirect", true};
inline constexpr Need defocus{[](const Use& use) {
                                return use.job.scene.effects.defocus > 0 ||
                                       use.job.scene.keys.contains("defocus");
                              },
                              "without --defocus"};
inline constexpr Need fog{
    [](const Use& use) { return use.job.scene.effects.fog > 0 || use.job.scene.keys.contains("fog"); },
    "without --fog"};
inline constexpr Need shutter{[](const Use& use) { return (use.command & live) == 0; },
                              "on a live viewpoint"};
inline constexpr Need clip{[](const Use& use) { return use.job.scene.still != true; }, "on a still"};
inline constexpr Need still{[](const Use& use) { return use.job.scene.still != false; },
                            "in a clip, since it picks the moment of a still; end the name in .png or .jpg",
                            true};
inline constexpr Need audio{[](const Use& use) { return !use.job.video.sound->file.empty(); },
                            "without --audio", true};

inline constexpr Need alpha{[](const Use& use) { return use.source.traits.has_alpha(); }, "on a {}"};
inline constexpr Need subject{
    [](const Use& use) { return !use.job.scene.passes.matte || use.source.traits.is_photo(); },
    "as a matte of a {}, since only a photo has a subject; ask for depth alone", true};
inline constexpr Need plain_views{[](const Use& use) {
                                    const Arrangement views = use.job.scene.layout.arrangement;
                                    return views != Arrangement::anaglyph && !shows_depth(views);
                                  },
                                  "for an anaglyph or RGB-D; leave out one or the other", true};
inline constexpr Need opaque{
    [](const Use& use) { return !use.job.scene.colour.alpha || !use.source.traits.has_alpha(); },
    "with --alpha"};

// Of a sequence.
inline constexpr Need sequence{[](const Use& use) { return use.job.sequence.joins; }, "without --sequence"};
inline constexpr Need shots{
    [](const Use& use) { return sequence.is_met(use) || use.command == command::view; }, sequence.where};
inline constexpr Need overlap{
    [](const Use& use) { return use.job.sequence.transition.kind != TransitionKind::cut; }, "on a cut"};
inline constexpr Need dip{
    [](const Use& use) { return use.job.sequence.transition.kind == TransitionKind::dip; },
    "without --transition dip"};
inline constexpr Need music{[](const Use& use) { return use.job.video.sound.has_value(); },
                            "without --audio"};
inline constexpr Need own_sound{[](const Use& use) { return use.source.timeline && !use.job.video.sound; },
                                "on a {} with no sound of its own"};

// Of an export.
inline constexpr Need no_export{[](const Use& use) { return use.command != command::export_scene; },
                                "on an export"};
inline constexpr Need any_method{[](const Use& use) { return (use.command & command::any_export) == 0; },
                                 "in an export, which is always made of layers; leave it out", true};
inline constexpr Need own_scale{
    [](const Use& use) { return no_export.is_met(use) || !use.source.traits.sphere; },
    "on an exported panorama, which is at true scale"};
inline constexpr Need exported_look{
    [](const Use& use) { return no_export.is_met(use) || use.source.traits.sphere; }, "on an exported {}"};
inline constexpr Need no_pins{[](const Use& use) {
                                return any_method.is_met(use) ||
                                       !std::ranges::contains(use.job.load.repairs, RepairKind::pinned,
                                                              &Repair::make);
                              },
                              "as pinned in an export, which has no frame; leave that one out", true};
inline constexpr Need serving{[](const Use& use) { return use.job.page.serve; }, "without --serve", true};

}  // namespace need

}  // namespace oriel
