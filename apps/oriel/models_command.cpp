#include <iostream>
#include <memory>

#include "commands.hpp"
#include "core/formatted.hpp"
#include "infer/network_store.hpp"

namespace oriel::cli {
namespace {

void list_models(const NetworkStore& store) {
  const auto print_row = [](const auto&... cells) {
    std::cout << formatted("{:26}{:17}{:>6}  {:25}{}\n", cells...);
  };
  print_row("NAME", "JOB", "SIZE", "LICENCE", "DOWNLOADED");
  for (const NetworkSpec& model : network_catalogue()) {
    const std::string job = model.kind == NetworkKind::lama ? "inpainting" : "depth";
    print_row(model.name, model.name == default_depth_model ? job + " (default)" : job,
              formatted("{} MB", model.size_mb), model.licence, store.holds(model) ? "yes" : "no");
  }
  std::cout << formatted("\nModels are kept in {}. `oriel models NAME` downloads one.\n", utf8(store.folder));
}

Result<> run_models(const std::vector<std::string>& names, const NetworkStore& store,
                    const Monitor& monitor) {
  if (names.empty()) list_models(store);
  for (const std::string& name : names) {
    ORIEL_TRY(const NetworkSpec model, find_network(name));
    ORIEL_TRY(const Path file, store.fetch(model, monitor));
    std::cout << utf8(file) << '\n';
  }
  return {};
}

}  // namespace

Run add_models_command(CLI::App& command) {
  const auto names = std::make_shared<std::vector<std::string>>();
  command.add_option("names", *names, "Models to download now, for use offline")
      ->type_name("NAME")
      ->take_all();
  return with_table(command, command::models, std::make_shared<Job>(),
                    [names](const Job& job, const Monitor& monitor) {
                      return run_models(*names, network_store(job.load), monitor);
                    });
}

}  // namespace oriel::cli
