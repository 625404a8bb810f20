#include "pipeline/export_job.hpp"

#include <fstream>
#include <sstream>

#include "core/staged_file.hpp"
#include "io/web/page.hpp"
#include "io/web/preview.hpp"
#include "pipeline/export_scene.hpp"
#include "pipeline/face_models.hpp"
#include "pipeline/files_read.hpp"
#include "pipeline/footage.hpp"
#include "pipeline/job_files.hpp"
#include "pipeline/panorama_input.hpp"

namespace oriel {
namespace {

constexpr const char* tracker_folder_name = "oriel-tracker";

Path installed_tracker() { return face_models_folder() / "web-tracker"; }

/// Each file that goes beside the page, by its name from there, and the file that it is a copy of.
std::map<Path, Path> companions_of(const ExportJob& job) {
  std::map<Path, Path> files;
  if (job.tracking)
    for (const auto& entry : std::filesystem::directory_iterator(installed_tracker()))
      files[Path(tracker_folder_name) / entry.path().filename()] = entry.path();
  return files;
}

JobFiles files_of(const ExportJob& job, const Path& page) {
  JobFiles files{.reads = files_read_for(job.input, job.source), .writes = {page}};
  for (const auto& [name, original] : companions_of(job)) files.writes.push_back(page.parent_path() / name);
  return files;
}

Result<> check_export(const ExportJob& job, const Path& file) {
  const std::string extension = extension_of(file);
  const bool is_page = extension == ".html" || extension == ".htm";
  if (!is_page && extension != ".glb")
    return fail(Errc::bad_option, "{}: end the name in .html or .glb, or with --tracking give a folder",
                utf8(file));
  if (is_footage_name(job.input))
    return fail(Errc::bad_option, "{}: is a video, which only `oriel render` takes; export one frame of it",
                utf8(job.input));
  if (!is_page && job.serve_port)
    return fail(Errc::bad_option, "--serve shows a page; end the name in .html");
  if (is_page && web_player().empty())
    return fail(Errc::unavailable,
                "this build has no web player; export a .glb, or build with -DORIEL_WEB_PLAYER=ON");
  if (std::error_code absent; job.tracking && !std::filesystem::exists(installed_tracker(), absent))
    return fail(Errc::unavailable, "{}: is missing; keep share/oriel beside the program's folder",
                utf8(installed_tracker()));
  return check_spares_inputs(files_of(job, file));
}

Result<> write_export_bytes(const StagedFile& file, std::string_view bytes) {
  std::ofstream stream(file.path(), std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream)
    return fail(Errc::io_failed, "{}: cannot be written; is the disk full?", utf8(file.destination()));
  return {};
}

Result<> copy_companions(const ExportJob& job, const Path& folder) {
  for (const auto& [name, original] : companions_of(job)) {
    std::error_code ignored;  // Staging a file reports a folder that cannot be made.
    std::filesystem::create_directory((folder / name).parent_path(), ignored);
    ORIEL_TRY(StagedFile file, StagedFile::create(folder / name));
    // Copying the file would copy its permissions too, and a web server may be unable to read it then.
    std::ostringstream bytes;
    bytes << std::ifstream(original, std::ios::binary).rdbuf();
    ORIEL_CHECK(write_export_bytes(file, bytes.view()));
    ORIEL_CHECK(file.commit());
  }
  return {};
}

std::string page_of(const ExportJob& job, const ExportedScene& scene) {
  Page page{.title = job.title.empty() ? utf8(job.input.stem()) : job.title,
            .glb = scene.glb,
            .poster = scene.poster,
            .attributes = job.attributes};
  // Of two attributes with one name, HTML keeps the first.
  page.attributes.emplace_back("alt", page.title);
  page.attributes.emplace_back("fit", "contain");
  page.attributes.emplace_back("viewpoint", "pointer tilt drift");
  if (job.tracking) page.attributes.emplace_back("tracker", tracker_folder_name);
  return html_of(page);
}

Result<> write_export(const ExportJob& job, const Path& path, const Monitor& monitor) {
  ORIEL_TRY(StagedFile file, StagedFile::create(path));
  const auto exporter = is_model_name(job.input)             ? export_model
                        : is_panorama(job.input, job.source) ? export_panorama
                                                             : export_photo;
  ORIEL_TRY(const ExportedScene scene, exporter(job, monitor));
  ORIEL_CHECK(write_export_bytes(file, extension_of(path) == ".glb" ? scene.glb : page_of(job, scene)));
  if (monitor.cancelled()) return fail(Errc::cancelled, "{}: stopped before it was written", utf8(path));
  ORIEL_CHECK(copy_companions(job, path.parent_path()));
  return file.commit();
}

}  // namespace

Result<> run(const ExportJob& job, const Monitor& monitor) {
  std::error_code ignored;  // Staging the file reports a folder that cannot be made.
  const bool to_folder =
      job.tracking && (!job.output.has_extension() || std::filesystem::is_directory(job.output, ignored));
  const Path path = to_folder ? job.output / "index.html" : job.output;
  ORIEL_CHECK(check_export(job, path));
  const bool made_folder = to_folder && std::filesystem::create_directory(job.output, ignored);
  Result<> written = write_export(job, path, monitor);
  if (!written && made_folder) std::filesystem::remove_all(job.output, ignored);
  if (!written || !job.serve_port) return written;
  return serve_page(path, companions_of(job), *job.serve_port, monitor);
}

}  // namespace oriel
