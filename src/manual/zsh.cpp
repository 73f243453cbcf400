// The specifications are those of _arguments: see zshcompsys(1).
#include <fmt/format.h>

#include "support/text.h"
#include "values.h"
#include "writers.h"

namespace hotlens::manual {
namespace {

std::string action_for(const Value& value) {
  switch (value.kind) {
    case ValueKind::choice:
      return fmt::format("_hotlens_choices {}", escaped(value.choices, ":"));
    case ValueKind::file:
      return "_files";
    case ValueKind::folder:
      return "_files -/";
    case ValueKind::process:
      return "_hotlens_processes";
    case ValueKind::event:
      return "_sequence _hotlens_events";
    case ValueKind::command:
      return "_command_names -e";
    case ValueKind::free_text:
    case ValueKind::none:
      break;
  }
  return " ";
}

std::string value_specification(const OptionGrammar& option) {
  const std::string action = action_for(value_of(option));

  // A space keeps _arguments from putting options of its own before the choices.
  const bool is_choice = value_of(option).kind == ValueKind::choice;
  return fmt::format(":{}:{}{}", escaped(option.value_name, ":"), is_choice ? " " : "", action);
}

std::string option_specification(const OptionGrammar& option, const std::string& name) {
  const std::string repetition =
      option.repeats ? "*" : fmt::format("({})", fmt::join(option.names, " "));
  const std::string help = escaped(option.help, "[]\\");

  if (option.value_name.empty()) {
    return fmt::format("{}{}[{}]", repetition, name, help);
  }
  return fmt::format("{}{}{}[{}]{}", repetition, name, name.starts_with("--") ? "=" : "+", help,
                     value_specification(option));
}

// The arguments of _arguments, each on a line of its own.
std::string specifications_of(const CommandGrammar& command) {
  std::string text;
  const auto add = [&](const std::string& word) { text += " \\\n    " + shell_quoted(word); };

  for (const OptionGrammar& option : command.options) {
    for (const std::string& name : option.names) {
      add(option_specification(option, name));
    }
  }

  for (const OptionGrammar& argument : command.arguments) {
    if (value_of(argument).kind == ValueKind::command) {
      add("(-)" + value_specification(argument));
      add("*::arguments:_normal");
    } else {
      add((argument.repeats ? "*" : "") + value_specification(argument));
    }
  }
  return text;
}

}  // namespace

std::string zsh_completions(const CommandGrammar& program) {
  std::string text = fmt::format("\n_hotlens_list_events() {{\n  {}\n}}\n", list_events);
  std::string commands;

  for (const CommandGrammar& command : program.commands) {
    commands += fmt::format("    {}\n", shell_quoted(command.name + ":" + command.summary));
    text += fmt::format("\n_hotlens-{}() {{\n  _arguments -s -S{}\n}}\n", command.name,
                        specifications_of(command));
  }

  return text + fmt::format(R"(
_hotlens_commands() {{
  local -a commands=(
{}  )
  _describe command commands
}}

_hotlens() {{
  _arguments{} \
    '(-):command:_hotlens_commands' '*::arguments:_hotlens_arguments'
}}

_hotlens "$@"
)",
                            commands, specifications_of(program));
}

}  // namespace hotlens::manual
