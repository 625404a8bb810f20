#include "job/options.hpp"

#include <cmath>

#include "core/arguments.hpp"
#include "job/parts.hpp"

namespace oriel {
namespace {

/// The rows of any command in which the job differs from one that was given no option.
std::vector<Option> options_set_in(Job& job) {
  Job blank;
  const std::vector<Option> usual = options_of(blank);
  std::vector<Option> all = options_of(job);
  std::vector<Option> set;
  for (std::size_t i = 0; i < all.size(); ++i)
    if (const std::string text = all[i].value.text(); !text.empty() && text != usual[i].value.text())
      set.push_back(std::move(all[i]));
  return set;
}

Result<const Option*> option_called(const std::vector<Option>& options, const std::string& called) {
  if (const auto found = std::ranges::find(options, called, &Option::name); found != options.end())
    return &*found;
  std::vector<std::string> known;
  known.reserve(options.size());
  for (const Option& option : options) known.push_back("--" + option.name);
  const std::optional<std::string> meant = nearest_word(called, known);
  return fail(Errc::bad_option, "--{} is not an option{}", called,
              meant ? "; did you mean " + *meant + "?" : "");
}

Result<> check_keys(const KeyCurves& keys) {
  for (const auto& [called, curve] : keys) {
    const auto channel = std::ranges::find(keyframe_channels(), called, &Channel::name);
    if (channel == keyframe_channels().end() || curve.empty())
      return fail(Errc::bad_option, "{} is not a value that a key can set, or it has no key", called);
    for (double last_s = -1; const Keyframe& key : curve) {
      ORIEL_CHECK(check_between("a key's time_s", key.time_s, 0, 86'400));
      ORIEL_CHECK(check_between(called, key.value, channel->least, channel->most));
      if (key.time_s <= std::exchange(last_s, key.time_s))
        return fail(Errc::bad_option, "the keys of {} are out of order; sort them by time", called);
    }
  }
  return {};
}

template <class Part>
Result<> check_parts(std::string_view called, const std::vector<Part>& parts) {
  for (const Part& part : parts)
    if (const Result<> checked = check_part(part); !checked)
      return fail(Errc::bad_option, "--{}: {}", called, checked.error().message);
  return {};
}

/// Keys and the eye mean less in a window, and on a whole sphere, than elsewhere.
Result<> check_viewpoint(const Use& use) {
  constexpr float nearest_eye_m = 0.001f;
  const SceneOptions& scene = use.job.scene;
  const bool is_whole_sphere = use.source.traits.sphere && scene.panorama.view == Projection::equirect;
  for (const Channel& channel : keyframe_channels()) {
    if (!scene.keys.contains(channel.name)) continue;
    if (use.in_window() && !channel.in_window)
      return fail(Errc::bad_option,
                  "the keyframes' {} has no meaning in a window, where the eye alone sets the view",
                  channel.name);
    if (is_whole_sphere && channel.is_of_lens)
      return fail(Errc::bad_option,
                  "the keyframes' {} has no meaning on a whole sphere; leave out that or --view equirect",
                  channel.name);
  }
  if (!use.in_window()) return {};
  if (scene.eye_m && scene.eye_m->z < nearest_eye_m)
    return fail(
        Errc::bad_option,
        "in a window --eye counts from the screen's centre, so its z must be above 0, as in 0.1,0,0.55");
  if (const auto z = scene.keys.find("z"); z != scene.keys.end())
    for (const Keyframe& key : z->second)
      if (key.value < nearest_eye_m)
        return fail(
            Errc::bad_option,
            "the key at {:g} s has z = {:g}; in a window z counts from the screen and must be above 0",
            key.time_s, key.value);
  return {};
}

/// Where an option that `command` lacks has no effect. Only a typed call, or an export of another kind, sets
/// one.
std::string_view where_lacking(Commands command) {
  if (command == command::export_scene) return "on an export without --motion or --path";
  if (command == command::export_move) return "on a GLB with a move";
  return command == command::export_layers ? "with --layers" : "in this call";
}

}  // namespace

std::vector<Option> options_of(Job& job, Commands command) {
  std::vector<Option> options = options_of(job);
  std::erase_if(options, [=](const Option& option) { return (option.commands & command) == 0; });
  return options;
}

Result<> set_options(Job& job, Commands command, const GivenOptions& given) {
  const std::vector<Option> options = options_of(job, command);
  for (const auto& [called, text] : given) {
    ORIEL_TRY(const Option* option, option_called(options, called));
    if (const Result<> read = option->value.read(text); !read)
      return fail(Errc::bad_option, "--{}: {}", called, read.error().message);
    job.typed[called] = text;
    for (const std::string& other : option->excludes)
      if (std::ranges::contains(given, other, &GivenOptions::value_type::first))
        return fail(Errc::bad_option, "give only one of --{} and --{}", called, other);
  }
  return {};
}

Result<Job> with_words(Job job, Commands command, const std::vector<std::string>& words) {
  const std::vector<Option> options = options_of(job, command);
  GivenOptions given;
  for (auto each = words.begin(); each != words.end(); ++each) {
    if (!each->starts_with('-')) {
      job.inputs.push_back(path_of(*each));
      continue;
    }
    const std::size_t equals = each->find('=');
    const std::string called = each->substr(0, equals).substr(each->starts_with("--") ? 2 : 1);
    ORIEL_TRY(const Option* option, option_called(options, called));
    const bool is_flag = option->value.form.empty();
    if (is_flag ? equals != std::string::npos : equals == std::string::npos && each + 1 == words.end())
      return fail(Errc::bad_option, "--{} takes {}", called, is_flag ? "no value" : option->value.form);
    given.emplace_back(called, is_flag                       ? ""
                               : equals == std::string::npos ? *++each
                                                             : each->substr(equals + 1));
  }
  ORIEL_CHECK(set_options(job, command, given));
  return job;
}

GivenOptions given_options(Job job, Commands command) {
  GivenOptions given;
  for (const Option& option : options_set_in(job))
    if ((option.commands & command) != 0) given.emplace_back(option.name, option.value.text());
  return given;
}

Result<> check_options(Job job, Commands command) {
  ORIEL_CHECK(check_parts("repair", job.load.repairs));
  ORIEL_CHECK(check_parts("overlay", job.scene.overlays));
  // A typed value is in range if its own spelling would be taken.
  Job scratch;
  ORIEL_CHECK(set_options(scratch, command, given_options(job, command)));

  const DepthRange& range = job.load.depth_range;
  if (range.near_m >= range.far_m)
    return fail(Errc::bad_option, "--near ({}) must be less than --far ({})", range.near_m, range.far_m);
  if (job.load.depth_kind == DepthKind::relative_distance && std::isinf(range.far_m))
    return fail(Errc::bad_option, "--depth-kind relative-distance needs a --far that is not inf");
  if (const std::optional<Vec3> forward = job.scene.gaze.forward;
      forward && std::hypot(forward->x, forward->z) < 1e-6f)
    return fail(Errc::bad_option, "--gaze-forward needs an X or a Z, as in 0,0,-1");
  if (job.scene.size && command != command::view) ORIEL_CHECK(check_frame_size(*job.scene.size));
  return check_keys(job.scene.keys);
}

std::vector<IdleOption> idle_options(Job job, Commands command, const SourceInfo& source) {
  const Use use{job, command, source};
  const std::vector<Option> taken = options_of(job, command);
  std::vector<IdleOption> idle;
  for (const Option& option : options_set_in(job)) {
    if ((option.commands & command) == 0) {
      if (!std::ranges::contains(taken, option.name, &Option::name))
        idle.push_back({option.name, std::string(where_lacking(command))});
      continue;
    }
    const auto unmet =
        std::ranges::find_if(option.needs, [&](const Need& need) { return !need.is_met(use); });
    if (unmet == option.needs.end()) continue;
    idle.push_back(
        {option.name, formatted_from(unmet->where, std::make_format_args(source.kind)), unmet->refuses});
  }
  return idle;
}

Result<> check_use(const Job& job, Commands command, const SourceInfo& source, const Monitor& monitor) {
  for (const IdleOption& option : idle_options(job, command, source)) {
    if (option.refuses)
      return fail(Errc::bad_option, "{}: --{} has no meaning {}", source.name, option.name, option.where);
    monitor.warn(formatted("--{} has no effect {}", option.name, option.where));
  }
  return check_viewpoint({job, command, source});
}

}  // namespace oriel
