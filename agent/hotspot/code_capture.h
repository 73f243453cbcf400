// Turns a piece of generated code into an entry of the storage, and copies it at its first sample.
#pragma once

#include "agent/hotspot/methods.h"
#include "agent/hotspot/nmethod.h"
#include "agent/native/modules.h"

namespace hotlens::agent {

// Code that is on a stack is alive, and so are the methods that it has inlined. Any later they may
// be gone, so the handler makes the copy. All of it is safe there, inside a fault guard.
class CodeCapture {
 public:
  CodeCapture(const Layout& layout, const CodeCache& code, const Modules& modules, Methods& methods)
      : layout_(layout), code_(code), modules_(modules), methods_(methods) {}

  // Each gives the id of a Blob, or zero if the storage is full.
  EntryId compilation(const Nmethod& nmethod, const Trace& trace);
  EntryId stub(const CodeBlob& blob, const Trace& trace);
  EntryId interpreter(const Trace& trace) const;
  static EntryId call_stub(const Trace& trace);

  // For an address in the code cache that no blob holds.
  static EntryId unknown(const Trace& trace);

  static bool has_content(EntryId blob, const Trace& trace);

 private:
  void copy_once(EntryId id, const Blob& blob, const Trace& trace);
  bool copy(EntryId id, const Blob& blob, const Trace& trace);
  std::span<const CallTarget> find_targets(const Blob& blob, const Trace& trace);
  std::optional<CallTarget> describe_target(uint64_t address, const Trace& trace);

  const Layout& layout_;
  const CodeCache& code_;
  const Modules& modules_;
  Methods& methods_;
};

}  // namespace hotlens::agent
