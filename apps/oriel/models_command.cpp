#include <iostream>
#include <memory>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "options.hpp"

namespace oriel::cli {
namespace {

struct ModelsArguments {
  std::vector<std::string> names;
  ModelStore store = ModelStore::from_environment();
};

void list_models(const ModelStore& store) {
  const auto print_row = [](const auto&... cells) {
    std::cout << formatted("{:26}{:17}{:>6}  {:25}{}\n", cells...);
  };
  print_row("NAME", "JOB", "SIZE", "LICENCE", "DOWNLOADED");
  for (const Model& model : model_catalogue()) {
    const std::string job = model.kind == ModelKind::lama ? "inpainting" : "depth";
    print_row(model.name, model.name == default_depth_model ? job + " (default)" : job,
              formatted("{} MB", model.size_mb), model.licence, store.holds(model) ? "yes" : "no");
  }
  std::cout << formatted("\nModels are kept in {}. `oriel models NAME` downloads one.\n", utf8(store.folder));
}

Result<> run_models(const ModelsArguments& arguments, const Monitor& monitor) {
  if (arguments.names.empty()) list_models(arguments.store);
  for (const std::string& name : arguments.names) {
    ORIEL_TRY(const Model model, find_model(name));
    ORIEL_TRY(const Path file, arguments.store.fetch(model, monitor));
    std::cout << utf8(file) << '\n';
  }
  return {};
}

}  // namespace

Run add_models_command(CLI::App& command) {
  const auto arguments = std::make_shared<ModelsArguments>();
  command.add_option("names", arguments->names, "Models to download now, for use offline")
      ->type_name("NAME")
      ->take_all();
  add_model_folder_option(command, arguments->store);
  return [arguments](const Monitor& monitor) { return run_models(*arguments, monitor); };
}

}  // namespace oriel::cli
