// Turns a Method* into an entry that holds its names and lines.
#pragma once

#include "agent/hotspot/layout.h"
#include "agent/storage/lossy_cache.h"
#include "agent/storage/trace.h"

namespace hotlens::agent {

struct KnownMethod {
  EntryId entry = 0;
  uint32_t bytecode_size = 0;
  uint64_t bytecodes = 0;
};

// A method that is on a stack is alive, so the handler copies its description then, and no name is
// ever lost. Its address may be given to another method later, but only after a pause of the JVM.
// So what is cached for an address holds until the next pause.
class Methods {
 public:
  Methods(const Layout& layout, const std::atomic<uint32_t>& collections)
      : layout_(layout), collections_(collections) {}

  // Empty if there is no method at the address. Safe in a signal handler, inside a fault guard.
  std::optional<KnownMethod> find(uint64_t method, const Trace& trace);

  // For a method that may be about to be freed, so its address must not be cached.
  std::optional<KnownMethod> find_once(uint64_t method, const Trace& trace) const;

  // What is cached about a method's address holds while this stays the same.
  uint64_t stamp(const Trace& trace) const;

  // Empty if there is no method at the address.
  std::string_view name_of(uint64_t method) const;

 private:
  std::string_view symbol_text(uint64_t symbol) const;
  std::string_view pool_text(uint64_t pool, uint16_t index) const;
  std::optional<KnownMethod> copy(uint64_t method, const Trace& trace) const;

  const Layout& layout_;
  const std::atomic<uint32_t>& collections_;
  LossyCache<KnownMethod, 13> cache_;
};

}  // namespace hotlens::agent
