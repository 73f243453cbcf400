#include "sources/jfr/chunk.h"

#include <fmt/core.h>

namespace hotlens::jfr {

// The header links to the last checkpoint and that to the others, but a cut chunk has lost the
// last. Walking forwards finds those that remain.
Chunk::Chunk(const ChunkPlace& place) : place_(place) {
  if (place.is_cut) {
    drop_partial_event();
  }

  std::vector<Cursor> checkpoints;
  std::optional<Cursor> metadata;
  for_each_event([&](uint64_t type_id, const Cursor& cursor) {
    if (type_id == checkpoint_event) {
      checkpoints.push_back(cursor);
    } else if (type_id == metadata_event) {
      metadata = cursor;  // The JDK writes it again when it has more types.
    }
  });

  if (!metadata) {
    throw Damage("it has no metadata");
  }
  schema_ = Schema(*metadata);
  string_type_ = &schema_.named("java.lang.String");

  for (const Cursor& checkpoint : checkpoints) {
    index_checkpoint(checkpoint);
  }
}

void Chunk::drop_partial_event() {
  uint64_t whole_size = chunk_header_size;

  try {
    for_each_event([&](uint64_t /*type_id*/, const Cursor& cursor) {
      whole_size = cursor.position() + cursor.remaining();
    });
  } catch (const Damage&) {
    place_.bytes = place_.bytes.first(whole_size);
  }
}

void Chunk::index_checkpoint(Cursor cursor) {
  cursor.skip_integers(3);  // Its time, duration and link.
  cursor.read_byte();

  for (uint64_t pools_left = cursor.read_count(); pools_left > 0; --pools_left) {
    const uint64_t type_id = cursor.read_integer();
    const Type* type = schema_.find(type_id);
    const uint64_t count = cursor.read_count();
    if (type == nullptr && count != 0) {
      throw Damage(fmt::format("it has constants of the undeclared type {}", type_id));
    }

    Pool& pool = pools_[type];
    if (pool.empty()) {
      pool.reserve(count);
    }

    for (uint64_t index = 0; index < count; ++index) {
      const uint64_t key = cursor.read_integer();
      pool[key] = cursor.position();
      skip_value(cursor, *type);
    }
  }
}

const Chunk::Pool& Chunk::pool(const Type& type) const {
  static const Pool empty;

  const auto found = pools_.find(&type);
  return found != pools_.end() ? found->second : empty;
}

std::optional<Record> Chunk::constant(const Type& type, uint64_t key) const {
  const Pool& constants = pool(type);
  const auto found = constants.find(key);
  if (found == constants.end()) {
    return std::nullopt;
  }

  Record record(type);
  Cursor cursor = cursor_at(found->second);
  record.read(cursor);
  return record;
}

std::optional<Record> Chunk::follow(const Record& record, std::string_view field_name) const {
  const Slot slot = record.type().slot(field_name);
  const Field* field = record.type().field(slot);
  return field != nullptr && field->is_key ? constant(*field->type, record[slot]) : std::nullopt;
}

std::string Chunk::text(const Record& record, std::string_view field_name) const {
  // Short ones cannot come to much, and counting them would make the workers wait for each other.
  constexpr size_t shortest_counted = 512;

  const Bytes encoded = TextField(*this, record.type(), field_name).encoded(record);
  if (encoded.size() >= shortest_counted && !text_budget_.spend(encoded.size())) {
    throw Damage(TextBudget::describe_excess());
  }
  return Cursor(encoded).read_string().text;
}

TextField::TextField(const Chunk& chunk, const Type& type, std::string_view field_name)
    : chunk_(chunk) {
  const Slot slot = type.slot(field_name);
  const Field* field = type.field(slot);
  if (field == nullptr || field->is_array) {
    return;
  }

  // A symbol is a structure that holds just a string, so both are written alike.
  const Type& inner = *field->type;
  if ((inner.fields.empty() ? inner.encoding : inner.fields.front().encoding) == Encoding::string) {
    slot_ = slot;
    pool_ = field->is_key ? &chunk.pool(inner) : nullptr;
  }
}

Bytes TextField::encoded(const Record& record) const {
  static constexpr uint8_t null[] = {static_cast<uint8_t>(StringEncoding::null)};
  const auto position_in = [](const Chunk::Pool& pool, uint64_t key) -> uint64_t {
    const auto found = pool.find(key);
    return found != pool.end() ? found->second : 0;
  };
  const auto is_key = [this](uint64_t position) {
    return position != 0 && chunk_.cursor_at(position).read_byte() ==
                                static_cast<uint8_t>(StringEncoding::constant_pool);
  };

  uint64_t position = pool_ != nullptr ? position_in(*pool_, record[slot_]) : record[slot_];
  if (is_key(position)) {
    position = position_in(chunk_.strings(), chunk_.cursor_at(position + 1).read_integer());
  }
  if (position == 0 || is_key(position)) {
    return null;
  }

  Cursor end = chunk_.cursor_at(position);
  end.skip_string();
  return chunk_.cursor_at(position).take(end.position() - position);
}

}  // namespace hotlens::jfr
