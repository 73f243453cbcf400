// One chunk, opened: its types, its events, and its constants by key.
#pragma once

#include <algorithm>
#include <optional>

#include "core/jfr/wire_format.h"
#include "sources/jfr/chunk_finder.h"
#include "sources/jfr/schema.h"
#include "sources/limits.h"

namespace hotlens::jfr {

// Constants are only indexed here, and decoded when somebody asks. Any thread may ask.
class Chunk {
 public:
  // Throws Damage. Of a chunk that is cut, it keeps the events that are whole.
  explicit Chunk(const ChunkPlace& place);

  const Schema& schema() const { return schema_; }
  const Clock& clock() const { return place_.clock; }
  bool is_cut() const { return place_.is_cut; }

  // Calls visit(type id, cursor at the first field) for each event.
  template <typename Visit>
  void for_each_event(Visit visit) const {
    for (uint64_t offset = chunk_header_size; offset < place_.bytes.size();) {
      Cursor cursor = event_at(offset);
      offset = cursor.position() + cursor.remaining();

      const uint64_t type_id = cursor.read_integer();
      visit(type_id, cursor);
    }
  }

  Cursor cursor_at(uint64_t position) const { return Cursor(place_.bytes, position); }

  // GCC drops calls to a function that does nothing but this, unless they are inlined first.
  [[gnu::always_inline]] void prefetch(uint64_t position) const {
#pragma GCC unroll 6
    for (uint64_t line = 0; line < 6; ++line) {
      __builtin_prefetch(&place_.bytes[std::min(position + 64 * line, place_.bytes.size() - 1)]);
    }
  }

  // Where the constants of one type start, by key.
  using Pool = HashMap<uint64_t, uint64_t>;
  const Pool& pool(const Type& type) const;
  const Pool& strings() const {
    return pool(*string_type_);
  }

  std::optional<Record> constant(const Type& type, uint64_t key) const;

  // The constant whose key is in a field.
  std::optional<Record> follow(const Record& record, std::string_view field_name) const;

  // A field that is a string or a symbol, inline or by key. Empty if it is null or missing.
  std::string text(const Record& record, std::string_view field_name) const;

 private:
  // After the size, and limited to the event.
  Cursor event_at(uint64_t offset) const {
    Cursor cursor = cursor_at(offset);
    const uint64_t size = cursor.read_integer();
    if (size > place_.bytes.size() - offset || size <= cursor.position() - offset) {
      throw Damage("an event has an impossible size");
    }
    return Cursor(place_.bytes.first(offset + size), cursor.position());
  }

  void drop_partial_event();
  void index_checkpoint(Cursor cursor);

  ChunkPlace place_;
  TextBudget text_budget_{place_.bytes.size()};
  Schema schema_;
  const Type* string_type_ = nullptr;
  HashMap<const void*, Pool> pools_;
};

// Finds the string in one field of many records.
class TextField {
 public:
  TextField(const Chunk& chunk, const Type& type, std::string_view field_name);

  // As Cursor::read_string() takes it, and never a key. What is missing is null.
  Bytes encoded(const Record& record) const;

 private:
  const Chunk& chunk_;
  Slot slot_ = 0;
  const Chunk::Pool* pool_ = nullptr;  // If the field is a key.
};

}  // namespace hotlens::jfr
