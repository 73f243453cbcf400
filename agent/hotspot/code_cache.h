// Finds the piece of generated code that holds an address.
#pragma once

#include "agent/hotspot/layout.h"

namespace hotlens::agent {

// A view of a CodeBlob. The JVM frees no blob that has a frame on a stack.
class CodeBlob {
 public:
  CodeBlob(const Layout& layout, uint64_t address) : layout_(layout), address_(address) {}

  uint64_t address() const { return address_; }
  std::string_view name() const;
  bool is_allocated() const;

  // To the end of the blob, so with any data after the instructions.
  RuntimeRange code() const;

  // With the return address. Zero if the blob does not say.
  uint64_t frame_bytes() const;

  // Negative where there is no prologue.
  int32_t prologue_size() const;

  // Whether the address lies before the end of the prologue.
  bool is_in_prologue(uint64_t pc) const;

  bool is_nmethod() const;
  bool is_adapter() const { return name().starts_with("I2C/C2I"); }
  bool finds_exception_handler() const;
  bool replaces_frames() const {
    return name() == "DeoptimizationBlob" || name() == "UncommonTrapBlob";
  }

 private:
  const Layout& layout_;
  uint64_t address_;
};

class CodeCache {
 public:
  // The JVM must have started.
  explicit CodeCache(const Layout& layout);

  bool contains(uint64_t pc) const { return bounds_.contains({pc}); }
  bool is_in_interpreter(uint64_t pc) const { return interpreter_.contains({pc}); }
  RuntimeRange interpreter() const { return interpreter_; }

  // Where Java code returns to when the JVM has called it.
  uint64_t call_stub_return() const { return call_stub_return_; }

  std::optional<CodeBlob> find(uint64_t pc) const;

  // Without the data that follows them. Empty if the blob's header is damaged.
  RuntimeRange instructions_of(const CodeBlob& blob) const;

 private:
  struct Heap {
    RuntimeRange reserved;
    uint64_t memory;  // Its VirtualSpace.
    uint64_t segment_map;
    unsigned segment_shift;
  };

  void add_heap(uint64_t heap);
  std::optional<CodeBlob> find_in(const Heap& heap, uint64_t pc) const;

  const Layout& layout_;
  std::vector<Heap> heaps_;
  RuntimeRange bounds_ = {{UINT64_MAX}, {0}};
  RuntimeRange interpreter_;
  uint64_t call_stub_return_;
};

}  // namespace hotlens::agent
