// Parses any text as the agent's options.
#include "agent/options.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto options = hotlens::agent::parse_options({reinterpret_cast<const char*>(data), size});

  if (!options && options.error().message.empty()) {
    __builtin_trap();
  }
  return 0;
}
