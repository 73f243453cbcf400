// Finds the jitdump that a process has announced, and judges whether its times can be used.
#pragma once

#include "sources/jit/jitdump.h"
#include "support/mapped_file.h"
#include "symbols/search_context.h"

namespace hotlens::jit {

// A JIT announces its dump by mapping it.
bool is_jitdump_path(std::string_view path);

// Under this name a side folder or a pack keeps it. The pid is the one that the recording knows.
std::string kept_jitdump_name(int32_t pid);

struct FoundJitdump {
  std::unique_ptr<MappedFile> file;  // Null if there is none.
  Jitdump dump;
  std::string clock_problem;  // Why its timing is unknown, and the way out.
  Attempts attempts;
};

// `mapped` is the dump as its mapping describes it.
FoundJitdump find_jitdump(const Code& mapped, const SearchContext& context);

}  // namespace hotlens::jit
