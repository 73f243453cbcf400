// The options of `record` for a continuous recording.
#pragma once

#include "cli/command.h"
#include "record/jvm/agent_options.h"

namespace hotlens::cli {

// As the user typed them.
struct LoopArguments {
  std::string period;
  std::string max_size;
  std::string max_age;
};

void add_loop_options(Command& command, LoopArguments& arguments);

// Empty without --loop.
std::optional<jvm::Loop> parse_loop(const LoopArguments& arguments);

// `output` is the value of -o, or empty.
std::string loop_folder_for(const std::string& output);

}  // namespace hotlens::cli
