#include "sources/jfr/method_table.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace hotlens::jfr {
namespace {

// A type without fields, unless the field is a key.
const Type& type_of_key(const Type& owner, std::string_view field_name) {
  static const Type absent;

  const Field* field = owner.field(owner.slot(field_name));
  return field != nullptr && field->is_key ? *field->type : absent;
}

}  // namespace

MethodTable::View::View(MethodTable& table, const Chunk& chunk)
    : table_(table),
      chunk_(chunk),
      reader_(chunk),
      methods_(chunk, chunk.schema().named("jdk.types.Method")),
      classes_(chunk, type_of_key(methods_.record.type(), "type")),
      codes_(chunk, chunk.schema().named("hotlens.types.Code")),
      name_(chunk, methods_.record.type(), "name"),
      descriptor_(chunk, methods_.record.type(), "descriptor"),
      class_name_(chunk, classes_.record.type(), "name"),
      kind_(chunk, codes_.record.type(), "kind"),
      class_slot_(methods_.record.type().slot("type")),
      module_slot_(codes_.record.type().slot("module")),
      address_slot_(codes_.record.type().slot("address")),
      role_slot_(codes_.record.type().slot("returnAddress")) {}

const Method& MethodTable::View::find(uint64_t key, bool is_in_kernel) {
  spelling_.assign(1, is_in_kernel ? 'k' : 'u');

  if (read(methods_, key)) {
    spell(name_, methods_.record);
    read(codes_, key) ? spell_code() : spell_java_method();
  }

  const XXH128_hash_t digest = XXH3_128bits(spelling_.data(), spelling_.size());
  const Method*& method = table_.by_spelling_[{digest.low64, digest.high64}];
  if (method == nullptr) {
    method = &table_.methods_.emplace_back(reader_.read(key, is_in_kernel));
  }
  return *method;
}

bool MethodTable::View::read(Constants& constants, uint64_t key) const {
  const auto found = constants.pool.find(key);
  if (found == constants.pool.end()) {
    return false;
  }

  Cursor cursor = chunk_.cursor_at(found->second);
  constants.record.read(cursor);
  return true;
}

void MethodTable::View::spell(const TextField& field, const Record& record) {
  spelling_ += as_text(field.encoded(record));
}

void MethodTable::View::spell_code() {
  const Record& code = codes_.record;
  const uint64_t place[] = {code[address_slot_], code[role_slot_]};

  spelling_ += 'c';
  spelling_ += as_text(bytes_of(place));
  spell(kind_, code);

  const auto [known, is_new] = modules_.try_emplace(code[module_slot_]);
  if (const auto module = is_new ? chunk_.follow(code, "module") : std::nullopt) {
    known.value() = fmt::format("{} {} {}", module->get("inode"), chunk_.text(*module, "buildId"),
                                chunk_.text(*module, "path"));
  }
  spelling_ += known->second;
}

void MethodTable::View::spell_java_method() {
  spelling_ += 'j';
  spell(descriptor_, methods_.record);

  if (read(classes_, methods_.record[class_slot_])) {
    spell(class_name_, classes_.record);
  }
}

}  // namespace hotlens::jfr
