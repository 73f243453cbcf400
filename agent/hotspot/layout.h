// Where this JVM keeps what the agent reads. layout.cpp has HotSpot's name for each member.
#pragma once

#include "agent/hotspot/vm_structs.h"
#include "agent/system/fault_guard.h"
#include "agent/system/result.h"

namespace hotlens::agent {

// An offset, a size, a constant or the address of a static variable. A JVM may lack it.
class Fact {
 public:
  Fact() = default;
  explicit Fact(int64_t value) : value_(value) {}

  bool exists() const { return value_ != absent; }
  uint64_t value() const { return value_; }

  // The field of the object at this address.
  template <typename Value = uint64_t>
  Value of(uint64_t object) const {
    return peek<Value>(object + value());
  }

  // The static variable. Zero if the JVM lacks it.
  template <typename Value = uint64_t>
  Value read() const {
    return exists() ? peek<Value>(value()) : Value{};
  }

 private:
  static constexpr int64_t absent = INT64_MIN;

  int64_t value_ = absent;
};

// A part of a code blob. Some JDKs store a pointer to it, some an offset from the blob, and some an
// offset from a pointer.
struct BlobPart {
  Fact pointer;
  Fact offset;

  uint64_t of(uint64_t blob) const {
    return (pointer.exists() ? pointer.of(blob) : blob) +
           (offset.exists() ? offset.of<int32_t>(blob) : 0);
  }
};

struct Layout {
  // Names the first fact that is needed and missing.
  static Result<Layout> from(const VmStructs& structs);

  // The members that only the symbol table has.
  static std::vector<std::string_view> private_members();

  struct {
    Fact table, count, size, name, address, origin;
  } flag;

  struct {
    Fact anchor, stack_base, stack_size, os_thread, id, deoptimizing;
  } thread;

  struct {
    Fact sp, pc, fp, in_call_wrapper, call_stub_return;
  } anchor;

  struct {
    Fact single, list, list_size, list_data, memory, segment_map, segment_shift, start, end,
        committed_end, block_size, block_is_used;
  } heap;

  struct {
    Fact queue, start, size, used_size;
  } interpreter;

  struct {
    Fact header_size, size, name;
  } codelet;

  struct {
    Fact name, size, frame_words, frame_complete;
    BlobPart code, code_end;
  } blob;

  struct {
    Fact method, compile_id, level, original_pc;
    BlobPart stubs, deopt_handler, method_handle_deopt_handler, metadata, scopes, pcs, pcs_end;
    Fact state, osr_bytecode_index;
  } nmethod;

  // A JVM has either the pointers or the 16-bit offsets from the first instruction.
  struct {
    Fact osr, unverified, verified, unverified_offset, verified_offset;
  } entry;

  struct {
    Fact size, pc_offset, scope_offset, excludes_zero_bytes;
  } pc_desc;

  struct {
    Fact access_flags, constant_part, bytecodes, bytecode_size, flags, pool, name_index,
        signature_index;
  } method;

  struct {
    Fact entries, size, holder, class_name, symbol_size, symbol_text;
  } pool;

  struct {
    Fact frame_count, caller, size, element_size, method, bytecode_index;
  } vframes;

  struct {
    Fact base, shift, safepoint_count;
  } objects;

  struct {
    Fact entry_return, thaw, barrier, exception_barrier, tail, parent, sp, pc, bottom, stack, owner;
  } continuation;

  // `globals` points to a struct of pointers to masks.
  struct ColorMasks {
    Fact globals, bad;
  } generational_z, single_z;
};

}  // namespace hotlens::agent
