// A view of one compilation of a Java method, and of its debug data.
#pragma once

#include <algorithm>

#include "agent/hotspot/code_cache.h"

namespace hotlens::agent {

class Nmethod {
 public:
  // One method of an inline chain.
  struct Scope {
    uint64_t method;
    int32_t bytecode_index;  // Negative before the first bytecode.
    uint32_t caller;         // Zero for the outermost.
    uint32_t method_number;  // The same for all scopes of one method.

    // No call is made before the first bytecode, but JDK 8 says so when it has lost the place.
    int32_t position(bool is_innermost) const {
      return is_innermost ? std::max(bytecode_index, 0) : bytecode_index;
    }
  };

  // It describes the code between the one before and `end_offset`.
  struct PcDesc {
    uint32_t end_offset;
    uint32_t scope;
  };

  Nmethod(const Layout& layout, uint64_t address) : layout_(layout), address_(address) {}

  CodeBlob blob() const { return {layout_, address_}; }
  uint64_t method() const { return layout_.nmethod.method.of(address_); }
  uint32_t compile_id() const { return layout_.nmethod.compile_id.of<uint32_t>(address_); }

  // Tiers 1 to 3 are C1's, 4 is C2's or JVMCI's, and 0 the wrapper of a native method.
  uint8_t tier() const { return layout_.nmethod.level.of<uint8_t>(address_); }
  bool is_c1() const { return tier() >= 1 && tier() <= 3; }

  // The code cache reuses addresses, but never a compile id.
  bool is_still(uint32_t id) const { return blob().is_allocated() && compile_id() == id; }

  // False once the JVM lets no more calls enter it.
  bool is_in_use() const { return layout_.nmethod.state.of<int8_t>(address_) <= 0; }

  // Negative unless it replaces an interpreted frame in the middle of a loop.
  int32_t osr_bytecode_index() const {
    return layout_.nmethod.osr_bytecode_index.of<int32_t>(address_);
  }

  // The entry for callers that need no check of the receiver's class.
  uint64_t entry() const;
  bool is_entered_at(uint64_t pc) const;

  // After the method's own code come trampolines for its calls, and its handlers.
  uint64_t stubs() const { return layout_.nmethod.stubs.of(address_); }
  bool is_in_stubs(uint64_t pc) const { return pc >= stubs(); }

  // A frame that awaits deoptimization returns to a handler. It keeps the address that it lost.
  bool is_deopt_handler(uint64_t pc) const;
  uint64_t original_pc_slot(uint64_t sp) const;

  // Whether the debug data describes a call that returns here.
  bool has_call_before(uint64_t pc) const;

  // The innermost scope of the instruction at the address. Zero if it has none.
  uint32_t find_scope(uint64_t pc) const;
  Scope read_scope(uint32_t scope) const;
  uint32_t caller_of(uint32_t scope) const;

  size_t pc_desc_count() const;
  PcDesc pc_desc(size_t index) const;

 private:
  uint64_t entry_from(const Fact& pointer, const Fact& offset) const;

  // The first PcDesc that lies beyond the address. Each describes the code before it.
  uint64_t pc_desc_after(uint64_t pc) const;
  uint64_t pc_of(uint64_t pc_desc) const;

  const Layout& layout_;
  uint64_t address_;
};

}  // namespace hotlens::agent
