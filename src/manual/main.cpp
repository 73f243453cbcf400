// A tool of the build, which is not installed.
//
//   hotlens_manual write TEMPLATES FOLDER    Writes the man pages and the completions.
//   hotlens_manual check ARGUMENT...         Fails if hotlens could not parse these arguments.
#include <fmt/core.h>

#include "support/error.h"
#include "support/output.h"
#include "writers.h"

namespace hotlens::manual {
namespace {

void save(const std::string& path, const std::string& text) {
  Output output(path);
  output.write(text);
  output.commit();
}

void write_all(const std::string& templates, const std::string& folder) {
  const CommandGrammar program = cli::describe_program();
  const auto fixed = [&](const char* name) {
    return File::open(templates + "/" + name).read_all();
  };

  save(folder + "/hotlens.bash", fixed("hotlens.bash") + bash_completions(program));
  save(folder + "/hotlens.zsh", fixed("hotlens.zsh") + zsh_completions(program));
  save(folder + "/hotlens.fish", fixed("hotlens.fish") + fish_completions(program));

  for (const CommandGrammar& command : program.commands) {
    save(fmt::format("{}/man1/hotlens-{}.1", folder, command.name), command_page(command));
  }
  save(folder + "/man1/hotlens.1", program_page(program) + fixed("hotlens.1"));
}

}  // namespace
}  // namespace hotlens::manual

int main(int count, char** arguments) {
  const std::string_view action = count > 1 ? arguments[1] : "";

  try {
    if (action == "write" && count == 4) {
      hotlens::manual::write_all(arguments[2], arguments[3]);
    } else if (action == "check") {
      hotlens::cli::check_arguments(count - 1, arguments + 1);
    } else {
      throw hotlens::Error("expected `write TEMPLATES FOLDER` or `check ARGUMENT...`");
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
