// The man page and the shells' completions, all from the commands' own definitions.

#include <algorithm>
#include <iostream>
#include <memory>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "core/text_file.hpp"

namespace oriel::cli {
namespace {

using WriteManual = std::string (*)(const CLI::App& program);

/// `text` with a backslash before each of the characters `special`.
std::string with_escapes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::vector<const CLI::App*> commands_of(const CLI::App& program) {
  return program.get_subcommands([](const CLI::App*) { return true; });
}

std::vector<const CLI::Option*> dashed_options(const CLI::App& command) {
  return command.get_options([](const CLI::Option* option) { return !option->get_positional(); });
}

bool takes_value(const CLI::Option& option) { return option.get_items_expected_max() > 0; }

bool takes_file(const CLI::Option& option) {
  return option.get_type_name().contains("FILE") || option.get_type_name().contains("FOLDER");
}

std::vector<std::string> spellings_of(const CLI::Option& option) {
  std::vector<std::string> spellings;
  for (const std::string& name : option.get_snames()) spellings.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) spellings.push_back("--" + name);
  return spellings;
}

/// The words among a value's forms, with spaces between them: "inf" for METRES|inf.
std::string words_for(const CLI::Option& option) {
  std::vector<std::string> forms = CLI::detail::split(option.get_type_name(), '|');
  std::erase_if(forms, [](const std::string& form) { return form != lower_case(form); });
  return CLI::detail::join(forms, " ");
}

std::string roff(std::string_view text) { return "\\&" + with_escapes(text, "\\-"); }

std::string man_page(const CLI::App& program) {
  std::string page = formatted(
      ".TH ORIEL 1 \"\" \"oriel {}\"\n.nh\n.ad l\n.SH NAME\noriel \\- a parallax engine\n.SH SYNOPSIS\n"
      ".B oriel\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n",
      ORIEL_VERSION, roff(program.get_description()));
  for (const CLI::App* command : commands_of(program)) {
    page += formatted(".SH oriel {}\n{}.\n.PP\n.nf\n", command->get_name(), roff(command->get_description()));
    for (const std::string& line : CLI::detail::split(command->get_usage(), '\n')) page += roff(line) + '\n';
    page += ".fi\n";
    for (const std::string& group : command->get_groups()) {
      if (group != command->get_groups().front()) page += ".SS " + roff(group) + '\n';
      for (const CLI::Option* option : command->get_options()) {
        if (option->get_group() != group || option == command->get_help_ptr()) continue;
        page += formatted(".TP\n\\fB{}\\fR {}\n{}\n",
                          roff(option->get_positional() ? option->get_name()
                                                        : CLI::detail::join(spellings_of(*option), ", ")),
                          roff(takes_value(*option) ? option->get_type_name() : ""),
                          roff(option->get_description()));
      }
    }
  }
  return page + ".SH EXIT STATUS\n0 on success, 1 on failure and 2 on wrong usage.\n";
}

std::string bash_completions(const CLI::App& program) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : commands_of(program)) {
    const std::string& name = command->get_name();
    names += name + ' ';
    std::string all;
    for (const CLI::Option* option : dashed_options(*command)) {
      all += CLI::detail::join(spellings_of(*option), " ") + ' ';
      if (!takes_value(*option)) continue;
      for (const std::string& spelling : spellings_of(*option))
        cases += formatted("    {}:{}:*) words='{}' ;;\n", name, spelling, words_for(*option));
    }
    cases += formatted("    {}:*:-*) words='{}' ;;\n", name, all);
  }
  // With no words the shell offers files.
  return formatted(
      "_oriel() {{\n  local words=\n  case ${{COMP_WORDS[1]}}:$3:$2 in\n{}  esac\n"
      "  if ((COMP_CWORD == 1)); then words='{}--help --version'; fi\n"
      "  COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}}\ncomplete -o default -F _oriel oriel\n",
      cases, names);
}

std::string zsh_completions(const CLI::App& program) {
  const auto text = [](const std::string& plain) {
    return CLI::detail::find_and_replace(with_escapes(plain, "\\[]:"), "'", "'\\''");
  };
  std::string names;
  std::string cases;
  for (const CLI::App* command : commands_of(program)) {
    names += formatted("    '{}:{}'\n", command->get_name(), text(command->get_description()));
    cases += formatted("  {})\n    _arguments \\\n", command->get_name());
    for (const CLI::Option* option : dashed_options(*command)) {
      const std::string action = takes_file(*option) ? "_files" : "(" + words_for(*option) + ")";
      const std::string value =
          takes_value(*option) ? ":" + text(option->get_type_name()) + ":" + action : "";
      for (const std::string& spelling : spellings_of(*option))
        cases += formatted("      '{}[{}]{}' \\\n", spelling, text(option->get_description()), value);
    }
    cases += "      '*:file:_files' ;;\n";
  }
  return formatted(
      "#compdef oriel\nif ((CURRENT == 2)); then\n  local -a names=(\n{}  )\n  _describe command names\n"
      "  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
      names, cases);
}

std::string fish_completions(const CLI::App& program) {
  std::string lines;
  for (const CLI::App* command : commands_of(program)) {
    lines += formatted("complete -c oriel -f -n __fish_use_subcommand -a {} -d '{}'\n", command->get_name(),
                       with_escapes(command->get_description(), "\\'"));
    for (const CLI::Option* option : dashed_options(*command)) {
      lines += formatted("complete -c oriel -n '__fish_seen_subcommand_from {}'", command->get_name());
      for (const std::string& name : option->get_snames()) lines += " -s " + name;
      for (const std::string& name : option->get_lnames()) lines += " -l " + name;
      if (takes_value(*option)) lines += takes_file(*option) ? " -r" : " -x -a '" + words_for(*option) + "'";
      lines += formatted(" -d '{}'\n", with_escapes(option->get_description(), "\\'"));
    }
  }
  return lines;
}

}  // namespace

Run add_manual_command(CLI::App& command) {
  const auto form = std::make_shared<std::string>();
  const auto output = std::make_shared<Path>();
  command.add_option("form", *form, "The man page, or a shell")->required()->type_name("man|bash|zsh|fish");
  command.add_option("-o,--output", *output, "Default: the standard output")
      ->type_name("FILE")
      ->check(not_empty);
  return [form, output, &command](const Monitor&) -> Result<> {
    WriteManual write = man_page;
    ORIEL_CHECK(choice(write, {{"man", man_page},
                               {"bash", bash_completions},
                               {"zsh", zsh_completions},
                               {"fish", fish_completions}})
                    .read(*form));
    const std::string text = write(*command.get_parent());
    if (!output->empty()) return write_text(*output, text);
    std::cout << text;
    return {};
  };
}

}  // namespace oriel::cli
