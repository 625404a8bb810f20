#include "job/batch.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/formatted.hpp"

#include "io/video/video_format.hpp"
#include "job/receipts.hpp"
#include "source/depth/depth_choice.hpp"

namespace oriel {
namespace {

constexpr std::string_view name_field = "{name}";

/// All that an output is made from.
std::string fingerprint_of(const Batch& batch, const JobFiles& files) {
  std::string text = utf8(files.reads.front().filename());
  for (const Path& file : files.reads) text += stamp_of(file);
  for (const std::string& setting : batch.settings) text += setting + '\n';
  return text;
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
        !entry.is_directory(seen_when_reading) && !Receipt(file).covers(file))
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
  files = without_depth_maps(std::move(files));
  std::set<Path> seen;
  std::erase_if(files, [&](const Path& file) { return !seen.insert(resolved_path(file)).second; });
  return files;
}

Result<std::string> output_pattern(const Batch& batch) {
  const Path& output = batch.output;
  if (utf8(output).contains(name_field)) return utf8(output);
  std::error_code absent;
  if (output.empty() || is_standard_output(output) ||
      (output.has_extension() && !std::filesystem::is_directory(output, absent)))
    return fail(Errc::bad_option,
                "{}: is one name for several inputs; add --sequence to make one clip of them, or give -o a "
                "folder, or a pattern such as \"out/{}.mp4\"",
                utf8(output), name_field);
  return utf8(output / name_field) + batch.extension;
}

Path output_named(std::string pattern, const std::string& name) {
  for (std::size_t at = 0; (at = pattern.find(name_field, at)) != std::string::npos; at += name.size())
    pattern.replace(at, name_field.size(), name);
  return path_of(pattern);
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

Result<std::vector<Path>> files_given_to(const Batch& batch, const Monitor& monitor) {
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

struct PlannedOutput {
  Path input;
  Path output;
  JobFiles files;
};

/// Runs one job of a batch, unless it would replace a file that is not the batch's to replace.
Result<> run_planned(const PlannedOutput& job, const Batch& batch, const RunOne& run_one,
                     const Monitor& monitor) {
  const std::string fingerprint = fingerprint_of(batch, job.files);
  const Receipt receipt(job.output);
  std::map<Path, std::string> foreign;
  for (const Path& file : existing_outputs(job.files.writes, batch.context))
    if (const std::string stamp = stamp_of(file); !stamp.empty() && !receipt.covers(file))
      foreign[file] = stamp;
  if (!foreign.empty() && !batch.force)
    return fail(Errc::io_failed,
                "{}: was not written by a batch, or has changed since; move it, choose another -o, or pass "
                "--force to replace it",
                utf8(foreign.begin()->first));

  ORIEL_CHECK(run_in_folder(run_one, job.input, job.output));
  std::vector<Path> made = existing_outputs(job.files.writes, batch.context);
  // A file may have a frame's name and lie past the clip's end.
  std::erase_if(made,
                [&](const Path& file) { return foreign.contains(file) && foreign[file] == stamp_of(file); });
  if (const Result<> noted = Receipt(job.output).replace(made, fingerprint); !noted)
    monitor.warn("a rerun will neither skip nor replace this: " + noted.error().message);
  return {};
}

bool is_finished(const PlannedOutput& job, const Batch& batch) {
  const Receipt receipt(job.output);
  std::vector<Path> made = existing_outputs(job.files.writes, batch.context);
  // A pipe has no stamp, so it is never finished.
  std::erase_if(made, [&](const Path& file) { return !receipt.covers(file); });
  return receipt.is_for(made, fingerprint_of(batch, job.files));
}

}  // namespace

std::vector<Path> without_depth_maps(std::vector<Path> files) {
  std::set<Path> stems;
  for (const Path& file : files) stems.insert(resolved_path(file.parent_path() / file.stem()));
  std::erase_if(files, [&](const Path& file) {
    const std::optional<Path> owner = depth_owner(file);
    return owner && stems.contains(resolved_path(*owner));
  });
  return files;
}

Result<std::vector<Path>> inputs_in(const Path& folder) {
  return files_given_to({.inputs = {folder}}, {}).transform(distinct_inputs);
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

Result<> run_batch(const Batch& batch, const FilesOfOne& files_of_one, const RunOne& run_one,
                   const Monitor& monitor) {
  ORIEL_TRY(const std::string pattern, output_pattern(batch));
  ORIEL_TRY(const std::vector<Path> files, files_given_to(batch, monitor));
  const std::vector<Path> inputs = distinct_inputs(files);
  const std::vector<std::string> names = distinct_names(inputs);

  InputFiles spared;
  spared.add(files);
  std::vector<PlannedOutput> jobs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (monitor.cancelled()) return fail(Errc::cancelled, "stopped before anything was written");
    const Path output = output_named(pattern, names[i]);
    spared.add(jobs.emplace_back(inputs[i], output, files_of_one(inputs[i], output)).files.reads);
  }

  Tally tally;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const PlannedOutput& job = jobs[i];
    if (!batch.force && is_finished(job, batch)) {
      ++tally.skipped;
      continue;
    }
    monitor.note(formatted("[{}/{}] {} -> {}", i + 1, inputs.size(), utf8(job.input), utf8(job.output)));
    const Result<> result = spared.check_spared_by(job.files.writes, batch.context).and_then([&] {
      return run_planned(job, batch, run_one, monitor);
    });
    if (result) {
      ++tally.written;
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
