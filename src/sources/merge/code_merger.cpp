#include "sources/merge/code_merger.h"

#include <fmt/core.h>

#include <algorithm>

#include "symbols/binary_search.h"

namespace hotlens {
namespace {

bool is_file(const Code& code) {
  return code.kind == CodeKind::file || code.kind == CodeKind::vdso;
}

// Modules of one kind that agree in this give the same names to the same offsets. Empty for one
// that no other can stand for.
std::optional<std::string> identify_build(const Module& module) {
  const Code& code = module.code();
  const SearchContext& context = module.context();

  if (code.kind == CodeKind::unmapped) {
    return "";
  }
  if (is_file(code) && is_build_id_trusted(code, context.origin)) {
    return code.build_id.hex();
  }
  if (is_file(code) && module.binary() != nullptr) {
    return module.binary()->path();
  }

  // A kernel moves at each boot, and a side folder names only what its own recording sampled.
  if (code.kind == CodeKind::kernel && !code.build_id.empty()) {
    return fmt::format("{} {} {} {} {}", code.build_id.hex(), code.anchor_address.value,
                       context.origin.is_this_boot, context.options.kallsyms,
                       module.debug_file() != nullptr ? "" : context.origin.side_folder);
  }
  return std::nullopt;
}

// A pack, or another path, may have what the earlier recordings of a build lacked.
bool has_more_files(const Module& module, const Module& earlier) {
  if (earlier.binary() == nullptr) {
    return module.binary() != nullptr;
  }
  return earlier.debug_file() == nullptr && module.binary() != nullptr &&
         module.debug_file() != nullptr;
}

}  // namespace

std::vector<LocationId> CodeMerger::add(const LoadedProfile& part) {
  std::vector<LocationId> ids;

  for (std::span<const Location> rest = part.profile.locations; !rest.empty();) {
    const CodeId code = rest.front().code;
    const auto locations =
        rest.first(std::ranges::upper_bound(rest, code, {}, &Location::code) - rest.begin());
    rest = rest.subspan(locations.size());

    if (!has_addresses(part.profile.codes[code].kind)) {
      add_named(part.profile.codes[code], locations, ids);
      continue;
    }

    const CodeId merged_code = add_module(part.modules[code]);
    for (const Location& location : locations) {
      ids.push_back(builder_.locate({location.offset, merged_code, location.role}));
    }
  }
  return ids;
}

void CodeMerger::add_named(const Code& code, std::span<const Location> locations,
                           std::vector<LocationId>& ids) {
  const CodeId merged_code = builder_.named_code(code.path, code.build_id, code.kind);
  const RecordedNames& names = *code.recorded_names;

  std::vector<uint32_t> functions;
  functions.reserve(names.functions.size());
  for (const RecordedFunction& function : names.functions) {
    functions.push_back(builder_.function(merged_code, function));
  }

  std::vector<RecordedFrame> frames;
  for (const Location& location : locations) {
    frames.clear();
    for (PrefixTree::Node node = RecordedOffset::of(location.offset).chain;
         !names.chains.is_root(node); node = names.chains.parent(node)) {
      RecordedFrame& frame = frames.emplace_back(names.frames[names.chains.key(node)]);
      frame.function = functions[frame.function];
    }

    std::ranges::reverse(frames);
    ids.push_back(builder_.locate(merged_code, frames, names.place_at(location.offset)));
  }
}

CodeId CodeMerger::add_module(const std::shared_ptr<const Module>& module) {
  const Code& code = module->code();
  const auto build = identify_build(*module);
  if (!build) {
    return builder_.add_module(module);
  }

  const auto [found, is_new] = builds_.try_emplace({code.kind, *build}, merged_.modules.size());
  const CodeId id = found->second;
  if (is_new) {
    builder_.add_module(module);
  } else if (is_file(code) && has_more_files(*module, *merged_.modules[id])) {
    merged_.modules[id] = module;
    merged_.profile.codes[id] = code;
  }

  if (is_file(code) && code.recorded_names) {
    for (const auto& [offset, function] : code.recorded_names->function_at) {
      builder_.name_offset(id, offset, code.recorded_names->functions[function]);
    }
  }
  return id;
}

}  // namespace hotlens
