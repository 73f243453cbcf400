#include "record/jvm/launch.h"

#include <filesystem>

#include "record/jvm/attached_agent.h"
#include "sources/jfr/side_recordings.h"
#include "sources/side_folder.h"
#include "support/error.h"
#include "symbols/elf_file.h"

namespace hotlens::jvm {
namespace {

constexpr const char* options_variable = "JAVA_TOOL_OPTIONS";

// A JVM may have any working directory.
std::string folder_of(const std::string& recording) {
  return std::filesystem::absolute(side_folder::path_for(recording));
}

// The JVM splits the variable at spaces outside quotes. It has no escapes, but joins quoted pieces.
std::string quoted_for_jvm(std::string_view word) {
  if (word.find_first_of(" \t\n\v\f\r'\"") == std::string_view::npos) {
    return std::string(word);
  }

  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? std::string(R"('"'"')") : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace

bool is_jvm_program(const std::string& path) {
  const auto file = File::open_regular(path);
  const ElfFilePointer program = file ? ElfFile::map(*file) : nullptr;
  const std::string_view names = program ? as_text(program->view().section_bytes(".dynstr")) : "";

  return names.find("libjli.so") != std::string_view::npos;
}

void add_agent(record::Launch& launch, const Request& request, const std::string& recording,
               bool is_required) {
  const std::string library = find_agent();
  if (library.find('=') != std::string::npos) {
    throw Error("{}: a JVM cannot load an agent whose path holds `=`. Move hotlens.", library);
  }

  // Every JVM that inherits the variable gets the agent, however it is started.
  const std::string option = quoted_for_jvm(
      fmt::format("-agentpath:{}={},{},file={}/{}", library, start_options(request),
                  is_required ? "optional=folder" : "optional", escape_option(folder_of(recording)),
                  request.loop ? loop_name_pattern : jfr::name_pattern));

  const char* existing = std::getenv(options_variable);
  launch.environment[options_variable] =
      existing != nullptr && *existing != '\0' ? fmt::format("{} {}", existing, option) : option;
}

std::vector<std::string> release_survivors(const std::string& recording) {
  const std::string folder = folder_of(recording);
  std::vector<std::string> warnings;

  for (const std::string& path : jfr::recordings_in(folder)) {
    const auto process = TargetProcess::find(jfr::pid_in_name(path).value_or(-1));
    if (!process || !process->has_open(path)) {
      continue;
    }

    try {
      AttachedAgent(*process).stop_writing_into(folder);
    } catch (const Error& error) {
      if (!process->ends_within(std::chrono::seconds(1))) {
        warnings.push_back(
            fmt::format("the agent goes on in a JVM that outlived the command: {}", error.what()));
      }
    }
  }
  return warnings;
}

}  // namespace hotlens::jvm
