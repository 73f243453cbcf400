// The command line as plain data, for the man pages and the shell completions.
#pragma once

#include <string>
#include <vector>

namespace hotlens::cli {

struct OptionGrammar {
  std::vector<std::string> names;  // With their dashes, short ones first. None for an argument.
  std::string value_name;          // FILE, or the choices as `text|json`. Empty for a flag.
  std::string help;
  std::string group;
  bool repeats = false;
};

struct CommandGrammar {
  std::string name;
  std::string summary;
  std::string footer;  // Begins with the examples.
  std::vector<OptionGrammar> arguments;
  std::vector<OptionGrammar> options;
  std::vector<CommandGrammar> commands;
};

CommandGrammar describe_program();

// Runs nothing. Throws if the program would refuse a command, an option or a choice.
void check_arguments(int count, const char* const* arguments);

}  // namespace hotlens::cli
