#include "agent/output/method_pools.h"

#include "agent/output/modified_utf8.h"
#include "core/demangle.h"

namespace hotlens::agent {
namespace {

constexpr uint16_t native_modifier = 0x100;
constexpr std::string_view no_arguments = "()V";

}  // namespace

MethodPools::MethodPools(InternTable& entries, CodeNames& names)
    : entries_(entries), names_(names) {
  // jfrconv takes symbols only in UTF-8, in which the empty one must not come first.
  use_symbol(no_arguments);
  use_symbol("");
}

MethodPools::Symbol& MethodPools::use_symbol(std::string_view text) {
  if (const auto known = symbol_keys_.find(text); known != symbol_keys_.end()) {
    return known.value();
  }

  const auto key = static_cast<uint32_t>(symbol_keys_.size() + 1);
  symbols_.add(key).put_utf8(to_utf8(text));
  const bool lasts = entries_.holds(text.data());
  return symbol_keys_[lasts ? text : std::string_view(symbol_texts_.emplace_back(text))] = {
             .key = key};
}

uint32_t MethodPools::use_class(std::string_view name) {
  Symbol& symbol = use_symbol(name);

  if (!std::exchange(symbol.is_class, true)) {
    jfr::Encoder& out = classes_.add(symbol.key);
    out.put_long(0);  // Loader.
    out.put_long(symbol.key);
    out.put_long(0);  // Package.
    out.put_int(0);   // Modifiers.
  }
  return symbol.key;
}

uint64_t MethodPools::use_module(const Module& module) {
  const uint64_t key = module.index() + 1;
  is_module_used_.resize(std::max(is_module_used_.size(), key + 1));

  if (!is_module_used_[key]) {
    is_module_used_[key] = true;
    jfr::Encoder& out = modules_.add(key);
    out.put_string(module.path());
    out.put_string(module.file().build_id().hex());
    out.put_long(module.inode());
  }
  return key;
}

MethodPools::MethodNames MethodPools::use_names(const MethodDescription& method) {
  return {use_class(method.class_name), use_symbol(method.name).key,
          use_symbol(method.signature).key};
}

// A function has a method for each of its sampled addresses, all under the same names.
MethodPools::MethodNames MethodPools::use_names(const CodeDescription& code) {
  if (code.function == nullptr) {
    return use_names(MethodDescription{code.class_name, code.name, no_arguments});
  }

  MethodNames& names = function_names_[code.function];
  if (names.name_key == 0) {
    const std::string name = demangle(code.function->name, NameDetail::qualified);
    names = use_names(MethodDescription{code.class_name, name, no_arguments});
  }
  return names;
}

void MethodPools::add_method(EntryId key, const MethodNames& names, uint16_t modifiers) {
  jfr::Encoder& out = methods_.add(key);
  out.put_long(names.class_key);
  out.put_long(names.name_key);
  out.put_long(names.signature_key);
  out.put_int(modifiers);
  out.put_byte(0);  // Not hidden.
}

void MethodPools::use_method(EntryId id) {
  if (id != 0 && std::exchange(entries_.note(id), 1) == 0) {
    const auto method = MethodDescription::decode(entries_[id]);
    add_method(id, use_names(method), method.modifiers);
  }
}

void MethodPools::add_code(EntryId id) {
  const auto frame = entries_.get<Frame>(id);
  const CodeDescription code = names_.describe(frame, entries_);
  add_method(id, use_names(code), native_modifier);

  jfr::Encoder& out = code_.add(id);
  out.put_string(code.kind);
  out.put_long(code.module != nullptr ? use_module(*code.module) : 0);
  out.put_long(code.address);
  out.put_byte(frame.role == AddressRole::return_address ? 1 : 0);
}

}  // namespace hotlens::agent
