#include "analysis/annotation/function_parts.h"

#include <algorithm>
#include <set>

#include "symbols/short_name.h"

namespace hotlens {
namespace {

bool is_part(const Symbol& symbol) {
  return source_name(symbol.name).is_part;
}

// Without aliases, which share the range of another symbol.
std::vector<Symbol> find_namesakes(const SymbolTable& symbols, std::string_view name) {
  std::vector<Symbol> namesakes;
  std::set<ElfAddress> starts;

  for (size_t index = 0; index < symbols.size(); ++index) {
    const Symbol& symbol = symbols[index];
    if (symbol.name.starts_with(name) && source_name(symbol.name).name == name &&
        *symbols.find(symbol.range.start) == symbol && starts.insert(symbol.range.start).second) {
      namesakes.push_back(symbol);
    }
  }
  return namesakes;
}

bool are_of_one_function(std::span<const Symbol> namesakes) {
  std::set<std::string_view> names;

  for (const Symbol& symbol : namesakes) {
    if (!names.insert(is_part(symbol) ? symbol.name : "").second) {
      return false;
    }
  }
  return true;
}

// A call of a whole function ties nothing: a static function may well call its namesake.
bool branches_to(const CodeImage& image, const Symbol& from, const Symbol& to) {
  return std::ranges::any_of(decode_flow(image, from.range), [&](const Instruction& instruction) {
    return instruction.target && to.range.contains({*instruction.target}) &&
           (is_part(to) || *instruction.target != to.range.start.value);
  });
}

void add_tied_parts(std::vector<Symbol>& parts, std::vector<Symbol> others,
                    const CodeImage& image) {
  for (size_t index = 0; index < parts.size(); ++index) {
    const Symbol known = parts[index];

    std::erase_if(others, [&](const Symbol& other) {
      const bool may_join = is_part(other) || std::ranges::all_of(parts, is_part);
      const bool is_tied =
          may_join && (branches_to(image, known, other) || branches_to(image, other, known));
      if (is_tied) {
        parts.push_back(other);
      }
      return is_tied;
    });
  }
}

}  // namespace

void complete_parts(FunctionCode& function, const Module& module, const CodeImage& image) {
  std::vector<Symbol>& parts = function.parts;
  const std::string_view name = source_name(parts.front().name).name;
  if (name.empty()) {
    return;
  }

  std::vector<Symbol> others = find_namesakes(module.symbols(), name);
  const bool is_unique = are_of_one_function(others);
  std::erase_if(
      others, [&](const Symbol& other) { return std::ranges::find(parts, other) != parts.end(); });

  if (is_unique) {
    parts.insert(parts.end(), others.begin(), others.end());
  } else {
    add_tied_parts(parts, std::move(others), image);
  }

  std::ranges::sort(parts, {}, [](const Symbol& part) {
    const bool is_cold = part.name.find(".cold") != std::string_view::npos;
    return std::tuple(is_part(part), is_cold, part.range.start);
  });
}

FunctionCode sampled_parts(const LoadedProfile& loaded, FunctionId function) {
  const Function& named = loaded.resolution.functions[function];
  const Module& module = *loaded.modules[named.code];
  FunctionCode found = {named.code, named.name};

  for (auto [location, end] = locations_of(loaded.profile, named.code); location < end;
       ++location) {
    if (loaded.resolution.frames_of(location).front().function != function) {
      continue;
    }

    const auto address = module.address_of(loaded.profile.locations[location].lookup());
    const auto part = address ? function_at(module, *address) : std::nullopt;
    if (part && std::ranges::find(found.parts, *part) == found.parts.end()) {
      found.parts.push_back(*part);
    }
  }
  return found;
}

std::optional<FunctionCode> function_code_at(const Modules& modules, CodeId code,
                                             ElfAddress address) {
  const auto part = function_at(*modules[code], address);
  if (!part) {
    return std::nullopt;
  }

  const bool is_jit = modules[code]->code().kind == CodeKind::anonymous;
  const Symbol whole = {is_jit ? part->name : source_name(part->name).name, part->range};
  return FunctionCode{code, readable_name(whole, modules[code]->code()), {*part}};
}

std::vector<FunctionCode> functions_holding(std::span<const CodePlace> places,
                                            const Modules& modules, CodeImages& images) {
  std::vector<FunctionCode> holders;
  for (const auto& [code, address] : places) {
    if (auto holder = function_code_at(modules, code, address)) {
      holders.push_back(std::move(*holder));
    }
  }

  // A symbol that lies inside another is listed as a stretch of it.
  std::ranges::stable_sort(holders, std::greater(), [](const FunctionCode& holder) {
    return holder.parts.front().range.size();
  });

  std::vector<FunctionCode> functions;
  const auto is_listed = [&](CodeId code, ElfRange range) {
    return std::ranges::any_of(functions, [&](const FunctionCode& function) {
      return function.code == code && function.encloses(range);
    });
  };

  for (FunctionCode& holder : holders) {
    if (!is_listed(holder.code, holder.parts.front().range)) {
      complete_parts(holder, *modules[holder.code], *images[holder.code].image);
      std::erase_if(holder.parts,
                    [&](const Symbol& part) { return is_listed(holder.code, part.range); });
      functions.push_back(std::move(holder));
    }
  }
  return functions;
}

}  // namespace hotlens
