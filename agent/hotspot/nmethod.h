// A view of one compilation of a Java method, and of its debug data.
#pragma once

#include "agent/hotspot/code_cache.h"

namespace hotlens::agent {

class Nmethod {
 public:
  // One method of an inline chain.
  struct Scope {
    uint64_t method;
    int32_t bytecode_index;
    uint32_t caller;  // Zero for the outermost.
  };

  Nmethod(const Layout& layout, uint64_t address) : layout_(layout), address_(address) {}

  CodeBlob blob() const { return {layout_, address_}; }
  uint64_t method() const { return layout_.nmethod.method.of(address_); }
  uint32_t compile_id() const { return layout_.nmethod.compile_id.of<uint32_t>(address_); }

  // Tiers 1 to 3 are C1's, 4 is C2's or JVMCI's, and 0 the wrapper of a native method.
  bool is_c1() const;

  // After the method's own code come trampolines for its calls, and its handlers.
  bool is_in_stubs(uint64_t pc) const { return pc >= layout_.nmethod.stubs.of(address_); }

  // A frame that awaits deoptimization returns to a handler. It keeps the address that it lost.
  bool is_deopt_handler(uint64_t pc) const;
  uint64_t original_pc_slot(uint64_t sp) const;

  // Whether the debug data describes a call that returns here.
  bool has_call_before(uint64_t pc) const;

  // The innermost scope of the instruction at the address. Zero if it has none.
  uint32_t find_scope(uint64_t pc) const;
  Scope read_scope(uint32_t scope) const;

 private:
  // The first PcDesc that lies beyond the address. Each describes the code before it.
  uint64_t pc_desc_after(uint64_t pc) const;
  uint64_t pc_of(uint64_t pc_desc) const;

  const Layout& layout_;
  uint64_t address_;
};

}  // namespace hotlens::agent
