#include <fmt/format.h>

#include "values.h"
#include "writers.h"

namespace hotlens::manual {
namespace {

std::string fish_quoted(std::string_view text) {
  return fmt::format("'{}'", escaped(text, "\\'"));
}

// As options of `complete`.
std::string offer_for(const Value& value) {
  switch (value.kind) {
    case ValueKind::choice:
      return "-f -a " + fish_quoted(value.choices);
    case ValueKind::file:
      return "-F";
    case ValueKind::folder:
      return "-f -a '(__hotlens_folders)'";
    case ValueKind::process:
      return "-f -a '(__fish_complete_pids)'";
    case ValueKind::event:
      return "-f -a '(__fish_complete_list , __hotlens_events)'";
    case ValueKind::command:
    case ValueKind::free_text:
    case ValueKind::none:
      break;
  }
  return "-f";
}

std::string options_of(const CommandGrammar& command, const std::string& condition) {
  std::string text;

  for (const OptionGrammar& option : command.options) {
    text += "complete -c hotlens -n " + fish_quoted(condition);
    for (const std::string& name : option.names) {
      text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (!option.value_name.empty()) {
      text += " -r " + offer_for(value_of(option));
    }
    text += fmt::format(" -d {}\n", fish_quoted(option.help));
  }
  return text;
}

// The options end where the other command begins. To find it, fish must know which take a value.
std::string lines_for_runner(const CommandGrammar& command, const std::string& condition) {
  std::string names;
  for (const OptionGrammar& option : command.options) {
    names += option.value_name.empty() ? "" : fmt::format(" {}", fmt::join(option.names, " "));
  }

  const std::string find = "__hotlens_other_command" + names;
  return options_of(command, fmt::format("{}; and not {} >/dev/null", condition, find)) +
         fmt::format("complete -c hotlens -n '{}' -a '(__hotlens_complete_other{})'\n", condition,
                     names);
}

std::string lines_for(const CommandGrammar& command) {
  const std::string condition = "__hotlens_is " + command.name;
  const Value arguments = value_of_arguments(command);

  if (arguments.kind == ValueKind::command) {
    return lines_for_runner(command, condition);
  }
  return options_of(command, condition) +
         fmt::format("complete -c hotlens -n '{}' {}\n", condition, offer_for(arguments));
}

}  // namespace

std::string fish_completions(const CommandGrammar& program) {
  std::string text = fmt::format("\nfunction __hotlens_events\n    {}\nend\n\n", list_events);
  text += options_of(program, "__fish_use_subcommand");

  for (const CommandGrammar& command : program.commands) {
    text += fmt::format("\ncomplete -c hotlens -n __fish_use_subcommand -a {} -d {}\n",
                        command.name, fish_quoted(command.summary));
    text += lines_for(command);
  }
  return text;
}

}  // namespace hotlens::manual
