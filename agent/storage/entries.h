// What the entries of the intern table hold. They refer to each other and never to the JVM's
// memory, so they stay true when code is freed or a class is unloaded.
#pragma once

#include <type_traits>

#include "agent/storage/intern_table.h"
#include "core/addresses.h"

namespace hotlens::agent {

enum class FrameKind : uint8_t {
  // For these three, the Scopes follow, innermost first. `owner` is a Blob, or zero if the frame
  // has no runtime `address`.
  interpreted,
  c1,
  optimized,
  native,      // `owner` is the module's index, `address` an ELF address.
  kernel,      // `address` is a runtime address.
  stub,        // `owner` is a Blob, `address` a runtime address.
  gap,         // Stands for native frames that could not be walked.
  incomplete,  // `owner` is the StackEnd.
};

// One physical frame. A stack is an array of their ids, leaf first.
struct Frame {
  FrameKind kind = FrameKind::gap;
  AddressRole role = AddressRole::instruction;
  bool is_call_target = false;  // It is on no stack, and only names an address.
  uint8_t unused = 0;
  uint32_t owner = 0;
  uint64_t address = 0;

  bool is_java() const { return kind <= FrameKind::optimized; }
};

constexpr int32_t unknown_position = -1;

struct Scope {
  EntryId method;
  int32_t bytecode_index;
};

struct LineStart {
  uint16_t bytecode_index;
  uint16_t line;
};

// Followed by the LineStarts and then by the three texts.
struct MethodHeader {
  uint16_t modifiers;
  uint16_t line_count;
  uint16_t class_name_size;
  uint16_t name_size;
  uint16_t signature_size;
};

constexpr std::string_view unloaded_method_name = "<unloaded>";

// The texts are in the JVM's modified UTF-8.
struct MethodDescription {
  std::string_view class_name;
  std::string_view name;
  std::string_view signature;
  uint16_t modifiers = 0;
  std::span<const LineStart> lines;

  static MethodDescription decode(Bytes entry);

  // The part of `buffer` that holds the entry. It needs at most `largest_method_entry` bytes.
  Bytes encode(std::span<uint8_t> buffer) const;

  int32_t line_at(int32_t bytecode_index) const;
};

// A method with more lines has none.
constexpr size_t most_lines = 8192;
constexpr size_t largest_method_entry =
    sizeof(MethodHeader) + most_lines * sizeof(LineStart) + 3 * UINT16_MAX;

template <typename Value>
Bytes bytes_of(std::span<const Value> values) {
  static_assert(std::has_unique_object_representations_v<Value>, "padding would spoil the hash");
  return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

template <typename Value>
std::span<const Value> array_in(Bytes bytes) {
  return {reinterpret_cast<const Value*>(bytes.data()), bytes.size() / sizeof(Value)};
}

inline std::span<const Scope> scopes_of(Bytes frame) {
  return array_in<Scope>(frame.subspan(sizeof(Frame)));
}

}  // namespace hotlens::agent
