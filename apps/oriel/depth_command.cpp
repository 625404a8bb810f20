#include <memory>

#include "commands.hpp"
#include "io/depth/depth_output.hpp"
#include "io/image/still.hpp"
#include "options.hpp"
#include "pipeline/files_read.hpp"
#include "pipeline/job_files.hpp"

namespace oriel::cli {
namespace {

struct DepthArguments {
  Path input;
  Path output;
  bool preview = false;
  SourceOptions source;
};

Result<> save_depth(const DepthArguments& arguments, const Monitor& monitor) {
  if (arguments.preview ? !is_still_name(arguments.output) : !is_depth_name(arguments.output))
    return fail(Errc::bad_option, "{}: end the name in .png, .tif or .npy, or with --preview in .png or .jpg",
                utf8(arguments.output));
  ORIEL_CHECK(check_spares_inputs(
      {.reads = files_read_for(arguments.input, arguments.source), .writes = {arguments.output}}));
  ORIEL_TRY(StagedFile file, StagedFile::create(arguments.output));
  ORIEL_TRY(const Source source, open_stored_source(arguments.input, arguments.source, monitor));
  ORIEL_CHECK(arguments.preview ? write_still(file, depth_preview(source.inverse_depth))
                                : write_depth(file, source.inverse_depth));
  if (monitor.cancelled()) return fail(Errc::cancelled, "cancelled");
  return file.commit();
}

}  // namespace

Run add_depth_command(CLI::App& command) {
  const auto arguments = std::make_shared<DepthArguments>();
  add_photo_argument(command, arguments->input);
  command
      .add_option("-o,--output", arguments->output,
                  "A 16-bit .png, near bright; or floats in 1/m as .tif or .npy")
      ->required()
      ->type_name("FILE");
  command.add_flag("--preview", arguments->preview, "Write a .png or .jpg in false colour, for looking at");
  add_source_options(command, arguments->source);
  return [arguments](const Monitor& monitor) { return save_depth(*arguments, monitor); };
}

}  // namespace oriel::cli
