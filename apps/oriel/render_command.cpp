#include <memory>

#include "commands.hpp"
#include "io/image/still.hpp"
#include "options.hpp"

namespace oriel::cli {

Run add_render_command(CLI::App& command) {
  struct Arguments {
    Path input, output;
    SourceOptions source;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("input", arguments->input, "The photo")->required()->type_name("FILE");
  command.add_option("-o,--output", arguments->output, "A .png or .jpg")->required()->type_name("FILE");
  add_source_options(command, arguments->source);

  return [arguments](const Monitor& monitor) -> Result<> {
    if (!is_still_name(arguments->output))
      return fail(Errc::bad_option, "{}: must end in .png or .jpg", utf8(arguments->output));
    ORIEL_TRY(StagedFile file, StagedFile::create(arguments->output));
    ORIEL_TRY(const Source source, open_source(arguments->input, arguments->source, monitor));
    ORIEL_CHECK(check_not_an_input(arguments->output, source));
    const Rect all{.width = source.size.width, .height = source.size.height};
    ORIEL_TRY(const Image<Rgba8> colour, read_colour(source, source.size, all));
    ORIEL_CHECK(write_still(file, colour));
    return file.commit();
  };
}

}  // namespace oriel::cli
