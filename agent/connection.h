// The agent's one connection to the JVM, whichever way the library was loaded.
#pragma once

#include "agent/controller.h"

namespace hotlens::agent {

// The controller is made by the first call, and never destroyed: the JVM's threads go on while the
// process exits.
Result<Controller*> connect(JavaVM* vm);

// A launch is answered again once the JVM has started. Unless it `is_optional`, a failure then ends
// the JVM.
void expect_launch(const std::string& reply_path, bool is_optional);

// To the file, or without one to standard error.
void answer(Result<std::string> result, const std::string& reply_path);

}  // namespace hotlens::agent
