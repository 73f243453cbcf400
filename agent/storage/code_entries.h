// How the storage holds generated code: a Blob in the intern table, and its content in the spool.
#pragma once

#include <array>

#include "agent/storage/entries.h"

namespace hotlens::agent {

enum class BlobKind : uint8_t { c1, c2, native_wrapper, interpreter, adapter, stub };

// One life of a piece of generated code. Its note belongs to the handlers: it is set once one of
// them has taken on to copy the content.
struct Blob {
  uint64_t start = 0;
  uint64_t nmethod = 0;  // Its address, to see later whether it is still in use.

  // Tells apart what has lain at one address: a compile id, or the hash of a stub's bytes.
  uint32_t version = 0;

  uint32_t size = 0;
  EntryId method = 0;
  EntryId name = 0;  // A text, if there is no method.
  int32_t osr_bytecode_index = unknown_position;
  uint32_t entry_offset = 0;
  uint32_t stubs_offset = 0;
  uint16_t tier = 0;
  BlobKind kind = BlobKind::stub;

  // It holds many stubs or codelets and is never freed, so the writer copies those that it needs.
  bool is_shared = false;

  RuntimeRange range() const { return {{start}, {start + size}}; }
};

// The memory of this process.
inline Bytes bytes_in(RuntimeRange range) {
  return {reinterpret_cast<const uint8_t*>(range.start.value), range.size()};
}

// An address outside a blob to which its code may go.
struct CallTarget {
  uint64_t address = 0;
  uint64_t method = 0;  // An EntryId, if the address is the entry of a compilation.
};

// A record of the spool.
struct BlobContent {
  EntryId blob = 0;  // Zero if the record is void.
  std::span<const CallTarget> targets;
  std::span<const EntryId> methods;  // Those in `scopes`, among zeros.
  Bytes scopes;                      // Packed as in the file.
  Bytes code;

  static BlobContent decode(Bytes record);
  static void make_void(std::span<uint8_t> record);

  size_t encoded_size() const;
  void encode(std::span<uint8_t> record) const;
};

// Room to prepare a BlobContent. HotSpot's largest compilations need less than half of it.
struct CaptureSpace {
  std::array<CallTarget, 2048> targets;
  std::array<EntryId, 16384> methods;
  std::array<uint8_t, 512 << 10> scopes;
};

}  // namespace hotlens::agent
