#include "sources/code_builder.h"

#include "support/text.h"

namespace hotlens {
namespace {

uint64_t hash_of(const RecordedFunction& function) {
  uint64_t hash = function.namesake;
  for (const std::string* text : {&function.name, &function.full_name, &function.file}) {
    hash = mix_bits(hash + Hash()(*text));
  }
  return hash;
}

}  // namespace

bool is_placeholder_name(std::string_view name, std::string_view module) {
  if (name == unknown_name || name == "<unloaded>") {
    return true;
  }

  // `main+0x1c` is a function and a place in it. A module has a dot or a bracket, as a rule.
  const size_t plus = name.rfind("+0x");
  return plus != std::string_view::npos && parse_integer<uint64_t>(name.substr(plus + 1), 16) &&
         (name.starts_with('[') || name.find(".so") < plus || name.substr(0, plus) == module);
}

std::optional<StackEnd> parse_incomplete_mark(std::string_view name) {
  constexpr std::string_view opening = "[incomplete: ";
  if (!name.starts_with(opening) || !name.ends_with(']')) {
    return std::nullopt;
  }

  const std::string_view reason = name.substr(opening.size(), name.size() - opening.size() - 1);
  for (StackId root = 1; root < stack_end_count; ++root) {
    if (describe(StackTree::end_of_root(root)) == reason) {
      return StackTree::end_of_root(root);
    }
  }
  return std::nullopt;
}

CodeId CodeBuilder::named_code(std::string_view path, const BuildId& build_id, CodeKind kind) {
  const auto key = std::tuple(kind, std::string(path), build_id.hex());
  if (const auto found = named_codes_.find(key); found != named_codes_.end()) {
    return found->second;
  }

  const Code code = {.kind = kind, .path = std::string(path), .build_id = build_id};
  const CodeId id = add_module(std::make_shared<Module>(code, std::make_shared<SearchContext>()));
  named_codes_.emplace(key, id);
  names_.try_emplace(id);
  return id;
}

uint32_t CodeBuilder::function(CodeId code, const RecordedFunction& function) {
  Names& names = names_[code];
  std::vector<RecordedFunction>& functions = names.recorded->functions;

  const auto fields = [](const RecordedFunction& entry) {
    return std::tie(entry.name, entry.full_name, entry.file, entry.namesake);
  };

  // The map holds no second copy of the names. One whose hash is taken tries the next.
  for (uint64_t hash = hash_of(function);; ++hash) {
    const auto [found, is_new] = names.functions.try_emplace(hash, functions.size());
    if (is_new) {
      functions.push_back(function);
    }
    if (is_new || fields(functions[found->second]) == fields(function)) {
      return found->second;
    }
  }
}

LocationId CodeBuilder::locate(CodeId code, std::span<const RecordedFrame> frames,
                               const BlobPlace* place) {
  Names& names = names_[code];
  PrefixTree::Node chain = 0;

  for (const RecordedFrame& frame : frames) {
    const auto [found, is_new] = names.frames.try_emplace(frame, names.frames.size());
    if (is_new) {
      names.recorded->frames.push_back(frame);
    }
    chain = names.recorded->chains.child(chain, found->second);
  }

  RecordedOffset offset = {chain};
  if (place != nullptr) {
    names.recorded->places.push_back(*place);
    offset.place = names.recorded->places.size();
  }
  return locate({offset.packed(), code});
}

LocationId CodeBuilder::locate_unknown() {
  const CodeId code = named_code(unknown_name);
  const RecordedFrame frame = {function(code, {.name = std::string(unknown_name)})};
  return locate(code, {&frame, 1});
}

CodeId CodeBuilder::add_module(std::shared_ptr<const Module> module) {
  loaded_.profile.codes.push_back(module->code());
  loaded_.modules.push_back(std::move(module));
  return loaded_.modules.size() - 1;
}

void CodeBuilder::name_offset(CodeId code, uint64_t offset, const RecordedFunction& function) {
  const uint32_t index = this->function(code, function);
  names_[code].recorded->function_at.try_emplace(offset, index);
}

LocationId CodeBuilder::locate(const Location& location) {
  std::vector<Location>& locations = loaded_.profile.locations;

  const auto [found, is_new] = locations_.try_emplace(location, locations.size());
  if (is_new) {
    locations.push_back(location);
  }
  return found->second;
}

void CodeBuilder::finish() {
  for (auto& [id, names] : names_) {
    names.recorded->chains.freeze();
    Code& code = loaded_.profile.codes[id];
    code.recorded_names = std::move(names.recorded);

    std::shared_ptr<const Module>& module = loaded_.modules[id];
    module = std::make_shared<Module>(code, std::make_shared<SearchContext>(module->context()));
  }
  names_.clear();
}

}  // namespace hotlens
