#include "sources/jit/reader.h"

#include <fmt/core.h>

#include "sources/jit/jitdump.h"

namespace hotlens::jit {

bool recognises(const Input& input) {
  return is_jitdump(input.head());
}

LoadedProfile read(const Input& input) {
  const MappedFile file = input.map();
  const Jitdump dump = read_jitdump(file.bytes(), input.name());
  file.verify();

  LoadedProfile loaded;
  Diagnostics& diagnostics = loaded.profile.diagnostics;
  diagnostics.notes.push_back(fmt::format("{}: {}.", input.name(), dump.describe()));
  diagnostics.warnings.push_back(
      input.name() + ": a jitdump holds code, but no samples. Open the recording of its process.");
  return loaded;
}

}  // namespace hotlens::jit
