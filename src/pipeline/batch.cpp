#include "pipeline/batch.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <set>

#include "core/formatted.hpp"
#include "core/reuse.hpp"
#include "core/staged_file.hpp"
#include "infer/sha256.hpp"
#include "io/input_file.hpp"
#include "io/video/numbered_frames.hpp"
#include "pipeline/depth_choice.hpp"

namespace oriel {
namespace {

constexpr std::string_view name_field = "{name}";

/// One text for all the ways to spell a path.
std::string identity_of(const Path& file) {
  std::error_code error;
  const Path resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  return utf8(error ? file : resolved);
}

/// Changes when the file does. Empty if it is not a file.
std::string stamp_of(const Path& file) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) return {};
  return formatted("{} {} {};", identity_of(file), bytes,
                   std::filesystem::last_write_time(file, error).time_since_epoch().count());
}

std::string output_stamp(const Path& output) {
  if (!is_frame_pattern(output)) return stamp_of(output);
  std::string all;
  for (int number = 1;; ++number) {
    const std::string stamp = stamp_of(numbered_frame(output, number));
    if (stamp.empty()) return all;
    all += stamp;
  }
}

// An output's receipt is a digest of how it was left and one of what it was made from. Receipts lie in the
// cache, since losing one only costs time.

Path receipt_file(const Path& output) {
  return cache_folder() / "finished-1" / sha256_of_text(identity_of(output));
}

/// With an empty recipe, whether a batch made it at all.
bool is_finished(const Path& output, const std::string& recipe) {
  return read_bytes(receipt_file(output), 256)
      .value_or("")
      .starts_with(sha256_of_text(output_stamp(output)) + recipe);
}

Result<> write_receipt(const Path& output, const std::string& recipe) {
  const std::string stamp = output_stamp(output);
  if (stamp.empty()) return {};
  std::error_code seen_when_writing;
  std::filesystem::create_directories(receipt_file(output).parent_path(), seen_when_writing);
  ORIEL_TRY(StagedFile file, StagedFile::create(receipt_file(output)));
  std::ofstream(file.path()) << sha256_of_text(stamp) << recipe;
  return file.commit();
}

std::string recipe_of(const Batch& batch, const Path& input) {
  std::string text =
      utf8(input.filename()) + stamp_of(input) + stamp_of(find_neighbour(input).value_or(Path()));
  for (const std::string& setting : batch.settings)
    text += setting + '\n' + stamp_of(std::u8string(setting.begin(), setting.end()));
  return sha256_of_text(text);
}

/// In the order of their names, without hidden files and the outputs of earlier batches.
Result<std::vector<Path>> photos_in(const Path& folder) {
  constexpr auto extensions = std::to_array<std::string_view>(
      {".jpg", ".jpeg", ".png", ".heic", ".heif", ".avif", ".webp", ".jxl", ".tif", ".tiff", ".exr"});
  std::vector<Path> photos;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const Path& file = entry.path();
    std::error_code seen_when_reading;
    if (std::ranges::contains(extensions, extension_of(file)) && !utf8(file.filename()).starts_with('.') &&
        !entry.is_directory(seen_when_reading) && !is_finished(file, ""))
      photos.push_back(file);
  }
  if (error)
    return fail(Errc::io_failed, "{}: cannot be listed ({}); check its permissions", utf8(folder),
                error.message());
  std::ranges::sort(photos);
  return photos;
}

/// Each once, and without the depth maps that belong to others among them.
std::vector<Path> distinct_inputs(std::vector<Path> files) {
  std::set<std::string> stems;
  for (const Path& file : files) stems.insert(identity_of(file.parent_path() / file.stem()));
  std::set<std::string> seen;
  std::erase_if(files, [&](const Path& file) {
    const std::optional<Path> owner = depth_owner(file);
    return (owner && stems.contains(identity_of(*owner))) || !seen.insert(identity_of(file)).second;
  });
  return files;
}

Result<std::string> output_pattern(const Batch& batch) {
  const Path& output = batch.output;
  if (utf8(output).contains(name_field)) return utf8(output);
  std::error_code absent;
  if (output.empty() || is_standard_output(output) ||
      (output.has_extension() && !std::filesystem::is_directory(output, absent)))
    return fail(Errc::bad_option,
                "{}: is one name for several inputs; give -o a folder, or a pattern such as \"out/{}.mp4\"",
                utf8(output), name_field);
  return utf8(output / name_field) + batch.extension;
}

Path output_named(std::string pattern, const std::string& name) {
  for (std::size_t at = 0; (at = pattern.find(name_field, at)) != std::string::npos; at += name.size())
    pattern.replace(at, name_field.size(), name);
  return std::u8string(pattern.begin(), pattern.end());
}

/// Makes the output's folders, and removes them again if nothing comes of it.
Result<> run_in_folder(const RunOne& run_one, const Path& input, const Path& output) {
  std::error_code seen_when_writing;
  std::vector<Path> made;
  for (Path folder = output.parent_path();
       folder.has_relative_path() && !std::filesystem::exists(folder, seen_when_writing);
       folder = folder.parent_path())
    made.push_back(folder);
  std::filesystem::create_directories(output.parent_path(), seen_when_writing);
  Result<> result;
  try {
    result = run_one(input, output);
  } catch (const std::bad_alloc&) {
    result = fail(Errc::too_large, "{}: out of memory; ask for a smaller --size", utf8(input));
  }
  if (!result)
    for (const Path& folder : made)
      if (std::filesystem::is_directory(folder, seen_when_writing))
        std::filesystem::remove(folder, seen_when_writing);
  return result;
}

struct Tally {
  int written = 0;
  int skipped = 0;
  std::vector<std::string> failed;
  bool only_usage_failed = true;

  [[nodiscard]] Result<> report(const Monitor& monitor) const {
    const std::string done = formatted("{} written, {} already finished", written, skipped);
    if (failed.empty()) {
      monitor.note(done);
      return {};
    }
    constexpr std::size_t most_named = 20;
    return fail(only_usage_failed && written + skipped == 0 ? Errc::bad_option : Errc::bad_file,
                "{}, {} failed: {:n:s}{}; the causes are above", done, failed.size(),
                std::span(failed).first(std::min(failed.size(), most_named)),
                failed.size() > most_named ? " and more" : "");
  }
};

Result<std::vector<Path>> files_of(const Batch& batch, const Monitor& monitor) {
  std::vector<Path> files;
  for (const Path& input : batch.inputs) {
    std::error_code seen_when_reading;
    if (!std::filesystem::is_directory(input, seen_when_reading)) {
      files.push_back(input);
      continue;
    }
    ORIEL_TRY(const std::vector<Path> photos, photos_in(input));
    if (photos.empty() && batch.inputs.size() == 1)
      return fail(Errc::not_found, "{}: holds no photo; videos and folders inside it are left out",
                  utf8(input));
    if (photos.empty()) monitor.warn(utf8(input) + ": holds no photo");
    files.append_range(photos);
  }
  return files;
}

}  // namespace

Result<std::vector<Path>> inputs_in(const Path& folder) {
  return files_of({.inputs = {folder}}, {}).transform(distinct_inputs);
}

std::vector<std::string> distinct_names(const std::vector<Path>& inputs) {
  const auto name_at = [&](std::size_t i, int level) {
    const Path& input = inputs[i];
    std::string name = utf8(level == 1 ? input.filename() : input.stem());
    if (level == 1 && input.has_extension()) name[name.rfind('.')] = '_';
    if (level == 2)
      name = utf8(std::filesystem::absolute(input).lexically_normal().parent_path().filename()) + '_' + name;
    if (level > 2) name += formatted("_{}", i + 1 + (level - 3) * inputs.size());
    std::ranges::replace(name, ':', '_');
    std::ranges::replace(name, '%', '_');  // Or it could be taken for the place of a frame's number.
    return name;
  };
  std::vector<std::string> names(inputs.size());
  std::set<std::string> taken;
  for (int level = 0; taken.size() < inputs.size(); ++level) {
    std::map<std::string, std::vector<std::size_t>> claims;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      if (names[i].empty()) claims[lower_case(name_at(i, level))].push_back(i);
    for (const auto& [name, claimants] : claims)
      if (claimants.size() == 1 && !name.empty() && taken.insert(name).second)
        names[claimants[0]] = name_at(claimants[0], level);
  }
  return names;
}

bool is_batch(const Batch& batch) {
  std::error_code absent;
  return batch.inputs.size() != 1 || std::filesystem::is_directory(batch.inputs[0], absent) ||
         utf8(batch.output).contains(name_field) || (!batch.output.empty() && !batch.output.has_filename());
}

Result<> run_batch(const Batch& batch, const RunOne& run_one, const Monitor& monitor) {
  ORIEL_TRY(const std::string pattern, output_pattern(batch));
  ORIEL_TRY(const std::vector<Path> files, files_of(batch, monitor));
  std::set<std::string> protected_files;
  for (const Path& file : files) protected_files.insert(identity_of(file));
  const std::vector<Path> inputs = distinct_inputs(files);
  const std::vector<std::string> names = distinct_names(inputs);

  Tally tally;
  const ReuseScope reuse;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Path output = output_named(pattern, names[i]);
    const std::string recipe = recipe_of(batch, inputs[i]);
    if (!batch.force && is_finished(output, recipe)) {
      ++tally.skipped;
      continue;
    }
    monitor.note(formatted("[{}/{}] {} -> {}", i + 1, inputs.size(), utf8(inputs[i]), utf8(output)));
    const Result<> result =
        protected_files.contains(identity_of(output))
            ? fail(Errc::bad_option, "{}: is also an input; choose another folder for the outputs",
                   utf8(output))
            : run_in_folder(run_one, inputs[i], output);
    if (result) {
      ++tally.written;
      if (const Result<> noted = write_receipt(output, recipe); !noted)
        monitor.warn("a rerun will not skip this: " + noted.error().message);
    } else if (result.error().code != Errc::cancelled) {
      monitor.note("failed: " + result.error().message);
      tally.failed.push_back(utf8(inputs[i]));
      tally.only_usage_failed &= result.error().code == Errc::bad_option;
    }
    if (monitor.cancelled())
      return fail(Errc::cancelled, "stopped with {} of {} finished; run the same command to go on",
                  tally.written + tally.skipped, inputs.size());
  }
  return tally.report(monitor);
}

}  // namespace oriel
