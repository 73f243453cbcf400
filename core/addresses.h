// The three kinds of address that a profiler handles, as types that do not mix.
#pragma once

#include <compare>
#include <cstdint>

namespace hotlens {

template <typename Space>
struct Address {
  uint64_t value = 0;

  friend bool operator==(Address left, Address right) = default;
  friend std::strong_ordering operator<=>(Address left, Address right) {
    return left.value <=> right.value;
  }

  friend Address operator+(Address address, uint64_t bytes) { return {address.value + bytes}; }
  friend uint64_t operator-(Address end, Address start) { return end.value - start.value; }
};

// A position in a binary's file. For code that has no file, see CodeKind.
using FileOffset = Address<struct FileSpace>;

// An address as the linker assigned it: what symbol tables, DWARF and objdump use.
using ElfAddress = Address<struct ElfSpace>;

// An address in a running process.
using RuntimeAddress = Address<struct RuntimeSpace>;

template <typename AddressType>
struct Range {
  AddressType start;
  AddressType end;  // One past the last byte.

  uint64_t size() const { return end - start; }
  bool contains(AddressType address) const { return start <= address && address < end; }

  friend bool operator==(const Range& left, const Range& right) = default;
};

using ElfRange = Range<ElfAddress>;
using RuntimeRange = Range<RuntimeAddress>;

enum class AddressRole : uint8_t {
  instruction,     // The sampled instruction, or the one that a signal or the kernel interrupted.
  return_address,  // The byte after a call, which may belong to another line or function.
};

// An address inside the instruction that a frame is executing. This is the only place that steps
// back from a return address.
template <typename Space>
constexpr Address<Space> lookup_address(Address<Space> address, AddressRole role) {
  const bool steps_back = role == AddressRole::return_address && address.value != 0;
  return {address.value - (steps_back ? 1 : 0)};
}

// Where one frame of a running thread is.
struct CodeAddress {
  RuntimeAddress address;
  AddressRole role = AddressRole::instruction;

  RuntimeAddress lookup() const { return lookup_address(address, role); }
};

}  // namespace hotlens
