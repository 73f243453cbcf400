// One life of a piece of generated code: a compilation, a stub or an interpreter codelet.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "core/architecture.h"
#include "model/code.h"

namespace hotlens {

enum class BlobKind : uint8_t {
  c1,
  c2,
  compiled,  // By a compiler that is not known to be one of those.
  native_wrapper,
  interpreter,
  adapter,
  stub,
};

// A function in the inline chain of an instruction. As in a Frame, the positions in the outer ones
// are those of the calls.
struct BlobScope {
  static constexpr uint32_t none = UINT32_MAX;

  uint32_t caller = none;  // An earlier scope.
  uint32_t function = 0;
  uint32_t line = 0;
  int32_t bytecode_index = -1;
};

struct TargetName {
  std::string name;  // Empty if it is not known.
  uint64_t offset = 0;
};

// Offsets count from the start of the blob.
struct BlobContent {
  // It begins where the one before ends.
  struct ScopeRange {
    uint32_t end = 0;
    uint32_t innermost = BlobScope::none;
  };

  struct Gap {
    uint32_t start = 0;
    uint32_t end = 0;
  };

  // It ends where the next begins.
  struct PrintedInstruction {
    uint32_t offset = 0;
    std::string text;
    std::string comment;
  };

  // A source has the bytes of the code, or else its text, or neither. All lists are in order.
  std::string bytes;
  std::vector<Gap> gaps;  // Where the bytes are not known.
  std::vector<PrintedInstruction> printed;

  std::shared_ptr<const std::vector<RecordedFunction>> functions;
  std::vector<BlobScope> scopes;
  std::vector<ScopeRange> ranges;
  uint32_t scope_slack = 0;  // A range may end up to this many bytes early.

  // What the code calls, jumps to or refers to at a runtime address.
  std::function<TargetName(uint64_t address)> name_target;

  bool has_code() const { return !bytes.empty() || !printed.empty(); }

  // From the outside in. Empty where there is no debug data.
  std::vector<BlobScope> chain_at(uint64_t offset, AddressRole role) const;
};

struct CodeBlob {
  BlobKind kind = BlobKind::compiled;
  std::string name;
  int32_t pid = -1;
  RuntimeRange range;
  Architecture architecture = Architecture::other;

  // For HotSpot's compilations.
  uint8_t level = 0;  // 1 to 3 for C1, and 4 for C2.
  uint32_t compile_id = 0;
  std::optional<uint32_t> osr_bytecode_index;

  // On the clock of the samples, if known. Retired code is replaced, moved, or no longer entered.
  std::optional<uint64_t> created_ns;
  std::optional<uint64_t> retired_ns;

  bool is_moved = false;     // Its bytes are those that it had at an earlier address.
  std::string unwind_table;  // An .eh_frame, as if it followed the code at a multiple of 8 bytes.
  std::shared_ptr<const BlobContent> content;  // Null if it was not sampled, or not captured.

  bool is_compilation() const {
    return kind == BlobKind::c1 || kind == BlobKind::c2 || kind == BlobKind::compiled;
  }
  bool has_method() const { return is_compilation() || kind == BlobKind::native_wrapper; }
};

// Null unless the recording tells where in generated code the location is.
const BlobPlace* place_of(const Code& code, const Location& location);

// An order that does not depend on where the blobs lie in memory.
bool comes_before(const CodeBlob& left, const CodeBlob& right);

}  // namespace hotlens
