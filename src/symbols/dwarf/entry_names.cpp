#include "symbols/dwarf/entry_names.h"

#include <dwarf.h>

#include <algorithm>

namespace hotlens {
namespace {

// Damaged DWARF can refer in circles.
constexpr unsigned longest_reference_chain = 8;

bool follow(Dwarf_Die& entry, unsigned attribute_name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr(&entry, attribute_name, &attribute), &target) == nullptr) {
    return false;
  }

  entry = target;
  return true;
}

// The entry that stands in the function's namespace or class.
Dwarf_Die declaration_of(Dwarf_Die entry) {
  for (unsigned step = 0; step < longest_reference_chain; ++step) {
    if (!follow(entry, DW_AT_abstract_origin) && !follow(entry, DW_AT_specification)) {
      break;
    }
  }
  return entry;
}

const char* inherited_string(Dwarf_Die& entry, unsigned attribute_name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&entry, attribute_name, &attribute));
}

bool has_scopes(Dwarf_Die& unit) {
  const int language = dwarf_srclang(&unit);
  return language != DW_LANG_C && language != DW_LANG_C89 && language != DW_LANG_C99 &&
         language != DW_LANG_C11 && language != DW_LANG_Go;
}

}  // namespace

uint32_t EntryNames::name_of_call(Dwarf_Die& call) {
  Dwarf_Die function = call;
  if (!follow(function, DW_AT_abstract_origin)) {
    return 0;
  }

  const auto known = name_by_function_.find(function.addr);
  if (known != name_by_function_.end()) {
    return known->second;
  }

  std::string name = function_name(function);
  const uint32_t index = name.empty() ? 0 : names_.size();
  if (!name.empty()) {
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
      return name != nullptr ? name : "{lambda}";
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
