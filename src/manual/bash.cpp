#include <fmt/format.h>

#include "support/text.h"
#include "values.h"
#include "writers.h"

namespace hotlens::manual {
namespace {

// As _hotlens_offer takes it.
std::string offer_for(const Value& value) {
  switch (value.kind) {
    case ValueKind::choice:
      return "words " + value.choices;
    case ValueKind::file:
      return "file";
    case ValueKind::folder:
      return "folder";
    case ValueKind::process:
      return "process";
    case ValueKind::event:
      return "event";
    case ValueKind::command:
      return "command";
    case ValueKind::free_text:
      return "nothing";
    case ValueKind::none:
      break;
  }
  return "";
}

std::string branch_for(const CommandGrammar& command, std::string_view pattern,
                       const Value& arguments) {
  std::string text = fmt::format("    {})\n      arguments={}\n      options=(\n", pattern,
                                 shell_quoted(offer_for(arguments)));

  for (const OptionGrammar& option : command.options) {
    for (const std::string& name : option.names) {
      text += fmt::format("        [{}]='{}'\n", name, offer_for(value_of(option)));
    }
  }
  return text + "      )\n      ;;\n";
}

}  // namespace

std::string bash_completions(const CommandGrammar& program) {
  std::string text = fmt::format("\n_hotlens_events() {{\n  {}\n}}\n", list_events);
  text += "\n_hotlens_grammar() {\n  case $1 in\n";

  Value commands = {ValueKind::choice};
  for (const CommandGrammar& command : program.commands) {
    commands.choices += command.name + " ";
    text += branch_for(command, command.name, value_of_arguments(command));
  }
  return text + branch_for(program, "''", commands) + "  esac\n}\n";
}

}  // namespace hotlens::manual
