// The texts that are made of the command line's grammar. Each continues a file in templates/.
#pragma once

#include <string>

#include "cli/grammar.h"

namespace hotlens::manual {

using cli::CommandGrammar;
using cli::OptionGrammar;

std::string program_page(const CommandGrammar& program);
std::string command_page(const CommandGrammar& command);

std::string bash_completions(const CommandGrammar& program);
std::string zsh_completions(const CommandGrammar& program);
std::string fish_completions(const CommandGrammar& program);

}  // namespace hotlens::manual
