// The program: parses the arguments, runs one command, and turns errors into a message and a
// status.
#pragma once

namespace hotlens::cli {

int run(int count, const char* const* arguments);

}  // namespace hotlens::cli
