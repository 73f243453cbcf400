#include "sources/jfr/sample_details.h"

#include <fmt/core.h>

#include "sources/detail_labels.h"
#include "sources/jfr/java_names.h"

namespace hotlens::jfr {
namespace {

Slot any_slot(const Type& type, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const Slot slot = type.slot(name)) {
      return slot;
    }
  }
  return 0;
}

// Zero unless the field is a structure that is written in place.
Slot structure_slot(const Type& type, std::string_view name) {
  const Field* field = type.field(type.slot(name));
  const bool is_structure =
      field != nullptr && field->encoding == Encoding::structure && !field->is_array;
  return is_structure ? type.slot(name) : 0;
}

}  // namespace

DetailLabels::DetailLabels(const Chunk& chunk, const Type& type)
    : chunk_(&chunk),
      class_(any_slot(type, {"objectClass", "monitorClass", "parkedClass", "task"})),
      old_object_(structure_slot(type, "object")),
      function_(type.slot("function")),
      peer_(any_slot(type, {"port", "remoteAddress"})),
      collections_(any_slot(type, {"collections", "age"})),
      allocation_time_(type.slot("allocationTime")) {}

LabelId DetailLabels::class_label(const Record& sample, LabelTable& table) {
  uint64_t key = sample[class_];
  if (old_object_ != 0) {
    Record object(*sample.type().field(old_object_)->type);
    Cursor cursor = chunk_->cursor_at(sample[old_object_]);
    object.read(cursor);
    key = object.get("type");
  }

  const auto [found, is_new] = classes_.try_emplace(key, absent_label);
  const auto type =
      is_new ? chunk_->constant(chunk_->schema().named("java.lang.Class"), key) : std::nullopt;
  if (const std::string name = type ? chunk_->text(*type, "name") : ""; !name.empty()) {
    found.value() = table.intern(class_key, spell_class(name));
  }
  return found->second;
}

std::string DetailLabels::peer_of(const Record& sample) const {
  if (sample.type().field(peer_)->name != "port") {
    return chunk_->text(sample, "remoteAddress");
  }

  std::string address = chunk_->text(sample, "address");
  if (sample[peer_] == 0) {
    return address;
  }
  const bool needs_brackets = address.find(':') != std::string::npos;
  return fmt::format("{}:{}", needs_brackets ? "[" + address + "]" : address, sample[peer_]);
}

LabelSetId DetailLabels::add_age(LabelSetId set, const Record& sample, const HeldList* list,
                                 LabelTable& table) const {
  const uint64_t allocated = sample[allocation_time_];

  if (collections_ != 0) {
    set = table.with(set, age_key, std::to_string(sample[collections_]));
  } else if (const uint64_t listed = sample.get("startTime"); allocated <= listed) {
    const uint64_t seconds = chunk_->clock().span_ns(listed - allocated) / 1'000'000'000;
    set = table.with(set, age_key, fmt::format("{}s", seconds));
  }

  if (list != nullptr && list->since <= allocated && allocated < list->time) {
    const double position =
        static_cast<double>(allocated - list->since) / (list->time - list->since);
    set = table.with(set, born_key, spell_tenth(static_cast<unsigned>(10 * position)));
  }
  return set;
}

LabelSetId DetailLabels::add_to(LabelSetId set, const Record& sample, const HeldList* list,
                                LabelTable& table) {
  if (class_ != 0 || old_object_ != 0) {
    const LabelId label = class_label(sample, table);
    set = label != absent_label ? table.with(set, label) : set;
  }
  if (function_ != 0) {
    set = table.with(set, allocator_key, chunk_->text(sample, "function"));
  }
  if (const std::string peer = peer_ != 0 ? peer_of(sample) : ""; !peer.empty()) {
    set = table.with(set, peer_key, peer);
  }
  return collections_ != 0 || allocation_time_ != 0 ? add_age(set, sample, list, table) : set;
}

}  // namespace hotlens::jfr
