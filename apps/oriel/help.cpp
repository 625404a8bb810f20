#include "help.hpp"

#include <CLI/App.hpp>

#include <algorithm>
#include <array>

#include "core/formatted.hpp"
#include "job/spelling.hpp"

namespace oriel::cli {
namespace {

struct Example {
  std::string_view line;  ///< After "oriel".
  std::string_view purpose;
  bool on_first_page = false;
};

constexpr auto examples = std::to_array<Example>({
    {"render photo.jpg -o clip.mp4", "A loop of five seconds", true},
    {"render photo.jpg --motion circle --size 640x360 -o loop.gif", "Another motion, as a GIF"},
    {"render photo.jpg --size 1080x1920 --audio song.mp3 -o reel.mp4", "Upright, with sound"},
    {"render photo.jpg --depth depth.png --eye 0.05,0,0 -o right.png", "One new viewpoint"},
    {"render photos -o clips", "Every photo in a folder", true},
    {"render photos --sequence --audio song.mp3 -o show.mp4", "One slideshow of them"},
    {"render show.toml -o show.mp4", "A project, such as --save-project writes"},
    {"studio photo.jpg", "See the move in a browser as you shape it", true},
    {"view photo.jpg", "A window that follows your head", true},
    {"view clip.mp4 --defocus 1", "A video with depth, and an effect"},
    {"view show.toml --kiosk", "An exhibition, from a project or a folder"},
    {"calibrate", "Once for each screen and webcam"},
    {"export photo.jpg -o page.html", "A web page", true},
    {"export photo.jpg -o photo.glb", "A scene for your own page, or any glTF viewer"},
    {"export photo.jpg --tracking -o site --serve", "With head tracking, and a preview"},
    {"export photo.jpg --layers -o layers", "The subject, its clean plate and the depth"},
    {"export photo.jpg --motion circle -o shot.glb", "With an animated camera, for Blender"},
    {"depth photo.jpg -o depth.png", "A 16-bit depth map", true},
    {"track webcam.mp4 -o eyes.csv", "Eye positions from a recording"},
    {"info photo.heic", "Its size, lens and depth"},
    {"models depth-anything-v2-small", "Download it now, to work offline"},
    {"doctor", "The GPU, encoders and models"},
    {"manual bash -o oriel.bash", "Completions, to source from .bashrc"},
});

void open_with_examples(CLI::App& command, const std::vector<Example>& shown) {
  std::size_t width = 0;
  for (const Example& example : shown) width = std::max(width, example.line.size());
  std::string text = shown.empty() ? "" : "Examples:\n";
  for (const Example& example : shown)
    text += formatted("  oriel {:{}}   {}\n", example.line, width, example.purpose);
  // The usage line comes straight after the description, and a list of commands leaves it out.
  std::string usage = command.get_parent() == nullptr ? "oriel COMMAND" : "oriel " + command.get_name();
  for (const CLI::Option* option : command.get_options())
    if (option->get_positional())
      usage += formatted(" {}{}", option->get_name(), option->get_items_expected_max() > 1 ? "..." : "");
  command.usage(text + "\nUsage: " + usage + " [OPTIONS]");
  command.get_formatter()->enable_description_formatting(false);
}

}  // namespace

void add_examples(CLI::App& program) {
  std::vector<Example> first_page;
  for (CLI::App* command : program.get_subcommands({})) {
    std::vector<Example> own;
    for (const Example& example : examples) {
      if (example.line.substr(0, example.line.find(' ')) != command->get_name()) continue;
      own.push_back(example);
      if (example.on_first_page) first_page.push_back(example);
    }
    open_with_examples(*command, own);
  }
  open_with_examples(program, first_page);
}

std::string describe_mistake(const CLI::App& program, const std::string& parser_message) {
  const bool has_command = !program.get_subcommands().empty();
  const CLI::App& command = has_command ? *program.get_subcommands()[0] : program;
  const std::string see = formatted("see `oriel {}--help`", has_command ? command.get_name() + " " : "");
  const std::vector<std::string> left = command.remaining();
  const auto is_option = [](const std::string& word) { return word.starts_with('-') && word != "--"; };
  const auto stray = has_command ? std::ranges::find_if(left, is_option) : left.begin();
  if (stray == left.end()) return formatted("{}; {}", parser_message, see);

  const std::string word = is_option(*stray) ? stray->substr(0, stray->find('=')) : *stray;
  std::vector<std::string> known;
  if (is_option(word)) {
    for (const CLI::Option* option : command.get_options())
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  } else {
    for (const CLI::App* other : program.get_subcommands({})) known.push_back(other->get_name());
  }
  const std::optional<std::string> meant = nearest_word(word, known);
  if (!meant && !is_option(word) && word.contains('.'))
    return formatted("{0} is not a command; to make a clip of it, run `oriel render {0} -o clip.mp4`", word);
  return formatted("{} is not {}; {}", word, is_option(word) ? "an option" : "a command",
                   meant ? "did you mean " + *meant + "?" : see);
}

}  // namespace oriel::cli
