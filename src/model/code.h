// The pieces of code that samples land in, and places inside them.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/addresses.h"
#include "core/build_id.h"
#include "model/recorded_names.h"
#include "support/hash_map.h"

namespace hotlens {

using CodeId = uint32_t;
using LocationId = uint32_t;

// Each kind says what the offset of a location in it means.
enum class CodeKind : uint8_t {
  unmapped,       // No mapping is known. The runtime address.
  file,           // An executable or a library. The offset in the file.
  vdso,           // The offset in its image.
  anonymous,      // One process's memory without a file, where JITs put code. The runtime address.
  kernel,         // The runtime address.
  kernel_module,  // The distance from its start.
  kernel_blob,    // A BPF program or a trampoline, named by `path`. The distance from its start.
  java,           // Java methods. A RecordedOffset.
  named,          // Other code that the recording names itself. The same.
  jit,            // What one process has described in a jitdump. The same.
};

constexpr bool has_addresses(CodeKind kind) {
  return kind != CodeKind::java && kind != CodeKind::named && kind != CodeKind::jit;
}

// What a recording says about a piece of code, by which the build that ran is found again.
struct Code {
  CodeKind kind = CodeKind::unmapped;
  std::string path;
  BuildId build_id;
  bool is_build_id_by_path = false;  // perf read it from the path when the recording ended.

  uint64_t inode = 0;  // Zero if not recorded, as is the generation.
  uint64_t inode_generation = 0;

  // The first mapping of it.
  int32_t pid = -1;
  uint64_t mapped_time_ns = 0;  // Zero if it is older than the recording.
  RuntimeRange mapped_range;
  FileOffset mapped_offset;

  // For the kernel: the runtime address of one symbol, which tells how far it was relocated.
  std::string anchor_symbol;
  RuntimeAddress anchor_address;

  std::shared_ptr<const RecordedNames> recorded_names;  // Null if there are none.

  // What tables show: the file's name, or a word in brackets.
  std::string_view name() const;

  // Of its frames, unless they are inlined or have a recorded tier.
  Tier tier() const;

  bool is_in_kernel() const {
    return kind == CodeKind::kernel || kind == CodeKind::kernel_module ||
           kind == CodeKind::kernel_blob;
  }
};

struct Location {
  FileOffset offset;
  CodeId code = 0;
  AddressRole role = AddressRole::instruction;

  FileOffset lookup() const { return lookup_address(offset, role); }

  size_t hash() const {
    return mix_bits((uint64_t{code} << 40) + 2 * offset.value + static_cast<int>(role));
  }
  friend bool operator==(const Location& left, const Location& right) = default;
};

}  // namespace hotlens
