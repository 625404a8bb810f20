#include "job/export.hpp"

#include <fstream>
#include <sstream>

#include "core/staged_file.hpp"
#include "core/text_file.hpp"
#include "io/web/page.hpp"
#include "io/web/preview.hpp"
#include "job/options.hpp"
#include "job/viewpoints.hpp"
#include "output/job_files.hpp"
#include "output/subject_files.hpp"
#include "output/web/export_scene.hpp"
#include "source/faces/face_models.hpp"
#include "source/registry.hpp"

namespace oriel {
namespace {

constexpr const char* tracker_folder_name = "oriel-tracker";

bool has_move(const Job& job) { return job.scene.motion || !job.path.empty(); }

Path installed_tracker() { return face_models_folder() / "web-tracker"; }

/// Each file that goes beside the page, by its name from there, and the file that it is a copy of.
std::map<Path, Path> companions_of(const Job& job) {
  std::map<Path, Path> files;
  if (job.page.tracking)
    for (const auto& entry : std::filesystem::directory_iterator(installed_tracker()))
      files[Path(tracker_folder_name) / entry.path().filename()] = entry.path();
  return files;
}

JobFiles files_of(const Job& job, const Path& page) {
  JobFiles files{.reads = files_read_for(job.inputs.front(), job.load, {}), .writes = {page}};
  if (!job.path.empty()) files.reads.push_back(job.path);
  for (const auto& [name, original] : companions_of(job)) files.writes.push_back(page.parent_path() / name);
  return files;
}

Result<> check_export(const Job& job, const Path& file) {
  const std::string extension = extension_of(file);
  const bool is_page = extension == ".html" || extension == ".htm";
  if (!is_page && extension != ".glb")
    return fail(Errc::bad_option,
                "{}: end the name in .html or .glb, or with --layers or --tracking give a folder",
                utf8(file));
  if (has_move(job) && (is_page || job.page.tracking))
    return fail(
        Errc::bad_option,
        "a page follows its visitor, so it takes no --motion or --path; for an animated camera, export a "
        ".glb without --tracking");
  if (!is_page && job.page.serve)
    return fail(Errc::bad_option, "--serve shows a page; end the name in .html");
  if (is_page && web_player().empty())
    return fail(Errc::unavailable,
                "this build has no web player; export a .glb, or build with -DORIEL_WEB_PLAYER=ON");
  if (std::error_code absent; job.page.tracking && !std::filesystem::exists(installed_tracker(), absent))
    return fail(Errc::unavailable, "{}: is missing; keep share/oriel beside the program's folder",
                utf8(installed_tracker()));
  return check_spares_inputs(files_of(job, file));
}

Result<> copy_companions(const Job& job, const Path& folder) {
  for (const auto& [name, original] : companions_of(job)) {
    std::error_code ignored;  // Staging a file reports a folder that cannot be made.
    std::filesystem::create_directory((folder / name).parent_path(), ignored);
    // Copying the file would copy its permissions too, and a web server may be unable to read it then.
    std::ostringstream bytes;
    bytes << std::ifstream(original, std::ios::binary).rdbuf();
    ORIEL_CHECK(write_text(folder / name, bytes.view()));
  }
  return {};
}

std::string page_of(const Job& job, const ExportedScene& scene) {
  const PageOptions& options = job.page;
  Page page{.title = options.title.value_or(""),
            .glb = scene.glb,
            .poster = scene.poster,
            .has_gaussians = scene.has_gaussians};
  if (page.title.empty()) page.title = utf8(job.inputs.front().stem());
  page.attributes = {
      {"alt", options.alt.value_or(page.title)},
      {"fit", options.cover ? "cover" : "contain"},
      {"viewpoint", options.viewpoints.empty() ? "pointer tilt drift" : joined(options.viewpoints, ' ')}};
  // These become the attributes of the same names. That of a flag is empty.
  for (const auto& [called, text] : given_options(job, command::export_scene)) {
    if (called == "viewer-eye" || called == "ipd") page.attributes.emplace_back(called, text);
    if (called == "anaglyph" || called == "anchored" || called == "see-through")
      page.attributes.emplace_back(called, "");
  }
  if (options.tracking) page.attributes.emplace_back("tracker", tracker_folder_name);
  return html_of(page);
}

/// The photo that a source holds. `option` is the one that needs it.
Result<const PhotoSource*> photo_for(const char* option, const Source& source) {
  if (const auto* photo = dynamic_cast<const PhotoSource*>(&source.impl())) return photo;
  return fail(Errc::bad_option, "{}: is a {}, and an export with {} takes a flat photo",
              source.impl().info.name, source.kind(), option);
}

Result<ExportedScene> exported_with_move(const Job& given, const Monitor& monitor) {
  ORIEL_TRY(const Job job, with_path_read(given));
  ORIEL_TRY(const Source source, open_source(job.inputs.front(), job.load, {}, monitor));
  ORIEL_TRY(const PhotoSource* photo, photo_for("--motion or --path", source));
  ORIEL_CHECK(check_use(job, command::export_move, photo->info, monitor));
  return export_move(source, *photo, job, monitor);
}

Result<ExportedScene> exported(const Job& job, const Monitor& monitor) {
  ORIEL_TRY(const Source loaded, open_source(job.inputs.front(), job.load, {}, monitor));
  const Source::Impl* const source = &loaded.impl();
  ORIEL_CHECK(check_use(job, command::export_scene, source->info, monitor));
  if (const auto* photo = dynamic_cast<const PhotoSource*>(source)) return export_photo(*photo, job, monitor);
  if (const auto* sphere = dynamic_cast<const PanoramaSource*>(source))
    return export_panorama(sphere->panorama, job, monitor);
  if (const auto* model = dynamic_cast<const ModelSource*>(source)) return export_model(*model, job, monitor);
  if (const auto* cloud = dynamic_cast<const GaussianSource*>(source)) return export_gaussians(*cloud, job);
  return fail(Errc::bad_option, "{}: is a {}, which cannot be exported", source->info.name,
              source->info.kind);
}

Result<> write_export(const Job& job, const Path& path, const Monitor& monitor) {
  ORIEL_TRY(StagedFile file, StagedFile::create(path));
  ORIEL_TRY(const ExportedScene scene, (has_move(job) ? exported_with_move : exported)(job, monitor));
  ORIEL_CHECK(write_text(file, extension_of(path) == ".glb" ? scene.glb : page_of(job, scene)));
  if (monitor.cancelled()) return fail(Errc::cancelled, "{}: stopped before it was written", utf8(path));
  ORIEL_CHECK(copy_companions(job, path.parent_path()));
  return file.commit();
}

Result<> write_layers(const Job& job, const Monitor& monitor) {
  ORIEL_TRY(const Source source, open_source(job.inputs.front(), job.load, {}, monitor));
  ORIEL_TRY(const PhotoSource* photo, photo_for("--layers", source));
  ORIEL_CHECK(check_use(job, command::export_layers, photo->info, monitor));
  return write_subject_files(*photo, job, monitor);
}

/// A folder that is made for `write` goes again if that fails.
Result<> in_folder(const Path& folder, const std::function<Result<>()>& write) {
  std::error_code ignored;  // Staging a file reports a folder that cannot be made.
  const bool is_new = std::filesystem::create_directory(folder, ignored);
  Result<> written = write();
  if (!written && is_new) std::filesystem::remove_all(folder, ignored);
  return written;
}

}  // namespace

Result<> export_scene(const Job& job, const Monitor& monitor) {
  if (is_video_name(job.inputs.front()))
    return fail(Errc::bad_option,
                "{}: is a video, which cannot be exported; save one frame of it with `oriel render --time`",
                utf8(job.inputs.front()));
  ORIEL_CHECK(check_options(job, command::any_export));
  std::error_code absent;
  const bool names_folder = !job.output.has_extension() || std::filesystem::is_directory(job.output, absent);
  if (job.layers) {
    if (!names_folder)
      return fail(Errc::bad_option, "{}: --layers writes several files; give a folder, such as layers/",
                  utf8(job.output));
    const std::array names = subject_file_names(job);
    ORIEL_CHECK(check_spares_inputs(
        {.reads = files_read_for(job.inputs.front(), job.load, {}), .writes = {names.begin(), names.end()}}));
    return in_folder(job.output, [&] { return write_layers(job, monitor); });
  }
  const bool to_folder = job.page.tracking && names_folder;
  const Path path = to_folder ? job.output / "index.html" : job.output;
  ORIEL_CHECK(check_export(job, path));
  const auto write = [&] { return write_export(job, path, monitor); };
  Result<> written = to_folder ? in_folder(job.output, write) : write();
  if (!written || !job.page.serve) return written;
  return serve_page(path, companions_of(job), job.page.port.value_or(0), monitor);
}

}  // namespace oriel
