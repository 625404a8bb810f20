#include "job/export.hpp"

#include <fstream>
#include <sstream>

#include "core/staged_file.hpp"
#include "core/text_file.hpp"
#include "io/web/page.hpp"
#include "io/web/preview.hpp"
#include "job/options.hpp"
#include "output/job_files.hpp"
#include "output/web/export_scene.hpp"
#include "source/faces/face_models.hpp"
#include "source/registry.hpp"

namespace oriel {
namespace {

constexpr const char* tracker_folder_name = "oriel-tracker";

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
  for (const auto& [name, original] : companions_of(job)) files.writes.push_back(page.parent_path() / name);
  return files;
}

Result<> check_export(const Job& job, const Path& file) {
  const std::string extension = extension_of(file);
  const bool is_page = extension == ".html" || extension == ".htm";
  if (!is_page && extension != ".glb")
    return fail(Errc::bad_option, "{}: end the name in .html or .glb, or with --tracking give a folder",
                utf8(file));
  if (is_video_name(job.inputs.front()))
    return fail(Errc::bad_option,
                "{}: is a video, which cannot be exported; save one frame of it with `oriel render --time`",
                utf8(job.inputs.front()));
  if (!is_page && job.page.serve)
    return fail(Errc::bad_option, "--serve shows a page; end the name in .html");
  if (is_page && web_player().empty())
    return fail(Errc::unavailable,
                "this build has no web player; export a .glb, or build with -DORIEL_WEB_PLAYER=ON");
  if (std::error_code absent; job.page.tracking && !std::filesystem::exists(installed_tracker(), absent))
    return fail(Errc::unavailable, "{}: is missing; keep share/oriel beside the program's folder",
                utf8(installed_tracker()));
  ORIEL_CHECK(check_options(job, command::export_scene));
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
  Page page{.title = options.title.value_or(""), .glb = scene.glb, .poster = scene.poster};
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

Result<ExportedScene> exported(const Job& job, const Monitor& monitor) {
  ORIEL_TRY(const Source loaded, open_source(job.inputs.front(), job.load, {}, monitor));
  const Source::Impl* const source = &loaded.impl();
  ORIEL_CHECK(check_use(job, command::export_scene, source->info, monitor));
  if (const auto* photo = dynamic_cast<const PhotoSource*>(source)) return export_photo(*photo, job, monitor);
  if (const auto* sphere = dynamic_cast<const PanoramaSource*>(source))
    return export_panorama(sphere->panorama, job, monitor);
  if (const auto* model = dynamic_cast<const ModelSource*>(source)) return export_model(*model, job, monitor);
  return fail(Errc::bad_option, "{}: is a {}, which cannot be exported", source->info.name,
              source->info.kind);
}

Result<> write_export(const Job& job, const Path& path, const Monitor& monitor) {
  ORIEL_TRY(StagedFile file, StagedFile::create(path));
  ORIEL_TRY(const ExportedScene scene, exported(job, monitor));
  ORIEL_CHECK(write_text(file, extension_of(path) == ".glb" ? scene.glb : page_of(job, scene)));
  if (monitor.cancelled()) return fail(Errc::cancelled, "{}: stopped before it was written", utf8(path));
  ORIEL_CHECK(copy_companions(job, path.parent_path()));
  return file.commit();
}

}  // namespace

Result<> export_scene(const Job& job, const Monitor& monitor) {
  std::error_code ignored;  // Staging the file reports a folder that cannot be made.
  const bool to_folder = job.page.tracking &&
                         (!job.output.has_extension() || std::filesystem::is_directory(job.output, ignored));
  const Path path = to_folder ? job.output / "index.html" : job.output;
  ORIEL_CHECK(check_export(job, path));
  const bool made_folder = to_folder && std::filesystem::create_directory(job.output, ignored);
  Result<> written = write_export(job, path, monitor);
  if (!written && made_folder) std::filesystem::remove_all(job.output, ignored);
  if (!written || !job.page.serve) return written;
  return serve_page(path, companions_of(job), job.page.port.value_or(0), monitor);
}

}  // namespace oriel
