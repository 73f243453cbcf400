#include "symbols/dwarf/entry_names.h"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/byte_cursor.h"

namespace hotlens {
namespace {

// Damaged DWARF can refer in circles.
constexpr unsigned longest_reference_chain = 8;

Dwarf_Die* target_of(Dwarf_Attribute* reference, Dwarf_Die& target) {
  // libdw 0.188 looks for the target of DWARF 5's form in the wrong file.
  if (reference != nullptr && reference->form == DW_FORM_ref_sup4) {
    Dwarf* supplement = dwarf_getalt(dwarf_cu_getdwarf(reference->cu));
    return dwarf_offdie(supplement, load<uint32_t>(reference->valp), &target);
  }
  return dwarf_formref_die(reference, &target);
}

bool follow(Dwarf_Die& entry, unsigned attribute_name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (target_of(dwarf_attr(&entry, attribute_name, &attribute), target) == nullptr) {
    return false;
  }

  entry = target;
  return true;
}

// Goes from a copy of a function to its definition and on to its declaration, which stands in its
// namespace or class. It stops early at an entry that has the attribute, if one is given.
Dwarf_Die declaration_of(Dwarf_Die entry, unsigned wanted_attribute = 0) {
  for (unsigned step = 0; step < longest_reference_chain; ++step) {
    if (dwarf_hasattr(&entry, wanted_attribute) != 0 ||
        (!follow(entry, DW_AT_abstract_origin) && !follow(entry, DW_AT_specification))) {
      break;
    }
  }
  return entry;
}

Dwarf_Attribute* inherited(const Dwarf_Die& entry, unsigned name, Dwarf_Attribute& attribute) {
  Dwarf_Die holder = declaration_of(entry, name);
  return dwarf_attr(&holder, name, &attribute);
}

const char* inherited_string(const Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(inherited(entry, name, attribute));
}

uint32_t inherited_number(const Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(inherited(entry, name, attribute), &number);
  return number;
}

bool is_external(const Dwarf_Die& entry) {
  Dwarf_Attribute attribute;
  return inherited(entry, DW_AT_external, attribute) != nullptr;
}

uint32_t place_of(const Dwarf_Die& entry) {
  return inherited_number(entry, DW_AT_decl_line) << 8 ^ inherited_number(entry, DW_AT_decl_column);
}

// As the demangler has it, with the line and column in place of a number.
std::string lambda_name(const Dwarf_Die& type) {
  const uint32_t line = inherited_number(type, DW_AT_decl_line);
  return line != 0
             ? fmt::format("{{lambda:{}:{}}}", line, inherited_number(type, DW_AT_decl_column))
             : "{lambda}";
}

bool has_scopes(Dwarf_Die& unit) {
  const int language = dwarf_srclang(&unit);
  return language != DW_LANG_C && language != DW_LANG_C89 && language != DW_LANG_C99 &&
         language != DW_LANG_C11 && language != DW_LANG_Go;
}

}  // namespace

uint32_t EntryNames::name_of_call(Dwarf_Die& call) {
  return dwarf_hasattr(&call, DW_AT_abstract_origin) != 0 ? name_of_function(call) : 0;
}

uint32_t EntryNames::name_of_function(Dwarf_Die function) {
  // All copies of a function, inlined or not, refer to one entry.
  follow(function, DW_AT_abstract_origin);

  const auto known = name_by_function_.find(function.addr);
  if (known != name_by_function_.end()) {
    return known->second;
  }

  std::string name = function_name(function);
  const uint32_t index = name.empty() ? 0 : names_.size();
  if (!name.empty()) {
    const bool is_unique = is_external(function) && name.find("::") == std::string::npos;
    declarations_.push_back(is_unique ? 0 : place_of(function));
    names_.push_back(std::move(name));
  }
  name_by_function_.emplace(function.addr, index);
  return index;
}

std::string EntryNames::function_name(Dwarf_Die function) {
  // In C, a linker name is an assembler label such as glibc's `__GI_strlen`.
  for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    const char* name = inherited_string(function, attribute);
    if (name != nullptr &&
        (std::string_view(name).starts_with("_Z") || std::string_view(name).starts_with("_R"))) {
      return name;
    }
  }

  // gcc gives none to lambdas, or to anything else that other files cannot refer to.
  return inherited_string(function, DW_AT_name) != nullptr
             ? qualified_name(declaration_of(function), 0)
             : "";
}

// DWARF has no links to parents, so descend from the unit through the entries that enclose this
// one.
std::string EntryNames::qualified_name(Dwarf_Die declaration, unsigned depth) {
  const char* own_name = inherited_string(declaration, DW_AT_name);
  std::string scopes;

  Dwarf_Die scope;
  bool is_enclosed =
      dwarf_diecu(&declaration, &scope, nullptr, nullptr) != nullptr && has_scopes(scope);
  while (is_enclosed) {
    const std::vector<Dwarf_Die>& children = children_of(scope);
    const auto after = std::ranges::upper_bound(children, declaration.addr, {}, &Dwarf_Die::addr);

    is_enclosed = after != children.begin() && std::prev(after)->addr != declaration.addr;
    if (is_enclosed) {
      scope = *std::prev(after);
      const std::string name = scope_name(scope, depth);

      // A function's name comes with its own scopes.
      scopes = dwarf_tag(&scope) == DW_TAG_subprogram ? "" : scopes;
      scopes += name.empty() ? "" : name + "::";
    }
  }
  return scopes + (own_name != nullptr ? own_name : "");
}

std::string EntryNames::scope_name(Dwarf_Die scope, unsigned depth) {
  const char* name = inherited_string(scope, DW_AT_name);

  switch (dwarf_tag(&scope)) {
    case DW_TAG_namespace:
      return name != nullptr ? name : "(anonymous namespace)";
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
      return name != nullptr ? name : lambda_name(scope);
    case DW_TAG_subprogram:
      return depth < longest_reference_chain ? qualified_name(declaration_of(scope), depth + 1)
                                             : "";
    default:
      return "";
  }
}

const std::vector<Dwarf_Die>& EntryNames::children_of(Dwarf_Die parent) {
  const auto [found, is_new] = children_.try_emplace(parent.addr);

  Dwarf_Die child;
  if (is_new && dwarf_child(&parent, &child) == 0) {
    do {
      found->second.push_back(child);
    } while (dwarf_siblingof(&child, &child) == 0);
  }
  return found->second;
}

}  // namespace hotlens
