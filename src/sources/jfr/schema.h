// The types that a chunk's metadata declares, and the decoding of values by them.
#pragma once

#include <string>
#include <vector>

#include "sources/jfr/cursor.h"
#include "support/hash_map.h"

namespace hotlens::jfr {

enum class Encoding : uint8_t { integer, byte, float32, float64, string, structure };

struct Type;

struct Field {
  std::string_view name;
  const Type* type = nullptr;
  Encoding encoding = Encoding::integer;  // A key into a pool is an integer.
  bool is_key = false;
  bool is_array = false;
};

// A field's place among the values of a Record. What a type lacks has slot zero, and reads as zero.
using Slot = uint32_t;

struct Type {
  uint64_t id = 0;
  std::string_view name;
  Encoding encoding = Encoding::structure;
  std::vector<Field> fields;
  bool has_only_integers = false;

  Slot slot(std::string_view field_name) const;
  const Field* field(Slot slot) const { return slot != 0 ? &fields[slot - 1] : nullptr; }
};

class Schema {
 public:
  Schema() = default;
  Schema(Schema&&) = default;
  Schema& operator=(Schema&&) = default;

  // The cursor is after the type id of a metadata event.
  explicit Schema(Cursor cursor);

  const std::vector<Type>& types() const { return types_; }
  const Type* find(uint64_t id) const;

  // A type without fields if there is none.
  const Type& named(std::string_view name) const;

 private:
  std::vector<std::string> strings_;
  std::vector<Type> types_;
  HashMap<uint64_t, const Type*> by_id_;
};

void skip_value(Cursor& cursor, const Type& type, unsigned depth = 0);

// The fields of one event or constant. A string, an array or a structure is kept as its position.
class Record {
 public:
  explicit Record(const Type& type) : type_(&type), values_(type.fields.size() + 1) {}

  const Type& type() const { return *type_; }

  void read(Cursor& cursor) {
    if (!type_->has_only_integers) {
      read_fields(cursor, type_->fields.size());
      return;
    }
    for (size_t slot = 1; slot < values_.size(); ++slot) {
      values_[slot] = cursor.read_integer();
    }
  }

  // Leaves the cursor at the last field, for a caller that decodes that itself.
  void read_all_but_last(Cursor& cursor) { read_fields(cursor, type_->fields.size() - 1); }

  uint64_t operator[](Slot slot) const { return values_[slot]; }
  uint64_t get(std::string_view field_name) const { return values_[type_->slot(field_name)]; }

  // For a field that some producers write as an integer and others as a float.
  double number(Slot slot) const;

 private:
  void read_fields(Cursor& cursor, size_t count);

  const Type* type_;
  std::vector<uint64_t> values_;
};

}  // namespace hotlens::jfr
