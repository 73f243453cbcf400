// Reads memory that may be unmapped, without ending the process.
#pragma once

#include <cstdint>

namespace hotlens::agent {

// Call after the JVM has installed its handlers, so that it never sees these faults.
void install_fault_guard();

namespace detail {
bool run_guarded(void (*body)(void*), void* argument);
}

// False if the body faulted. It is then left in mid-run, so it must own nothing and hold no lock.
// Safe in a signal handler.
template <typename Body>
bool run_guarded(Body body) {
  return detail::run_guarded([](void* argument) { (*static_cast<Body*>(argument))(); }, &body);
}

// Reads at any alignment. Other threads may be changing or freeing the memory, so the sanitizers
// have nothing to say about it. Unless the address is known to be mapped, use it in a guard.
template <typename Value = uint64_t>
__attribute__((no_sanitize("address", "thread", "undefined"))) Value peek(uint64_t address) {
  struct __attribute__((packed, may_alias)) Unaligned {
    Value value;
  };
  return reinterpret_cast<const volatile Unaligned*>(address)->value;
}

}  // namespace hotlens::agent
