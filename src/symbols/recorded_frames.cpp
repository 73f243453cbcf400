#include "symbols/recorded_frames.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace hotlens {
namespace {

struct FunctionKey {
  const RecordedFunction* function;

  auto fields() const { return std::tie(function->full_name, function->name, function->namesake); }
  size_t hash() const {
    return Hash()(function->full_name.empty() ? function->name : function->full_name) +
           function->namesake;
  }
  bool operator==(const FunctionKey& other) const { return fields() == other.fields(); }
};

}  // namespace

void add_recorded_frames(std::span<const Location> locations, const Code& code,
                         const InternFile& intern_file, Resolution& resolution) {
  const RecordedNames& names = *code.recorded_names;
  const Tier usual_tier = code.tier();
  std::vector<std::optional<Frame>> known(names.functions.size());
  HashMap<FunctionKey, FunctionId> ids;

  const auto frame_of = [&](const RecordedFrame& recorded) {
    std::optional<Frame>& frame = known[recorded.function];
    if (!frame) {
      const RecordedFunction& function = names.functions[recorded.function];
      const auto [found, is_new] = ids.try_emplace({&function}, resolution.functions.size());
      frame = {found->second, intern_file(function.file)};
      if (is_new) {
        resolution.functions.push_back({.name = function.name,
                                        .linker_name = function.full_name,
                                        .code = locations.front().code,
                                        .is_only_inlined = true});
      }
    }

    resolution.functions[frame->function].is_only_inlined &= recorded.tier == Tier::inlined;
    return Frame{frame->function, frame->file, recorded.line,
                 recorded.tier != Tier::none ? recorded.tier : usual_tier};
  };

  for (const Location& location : locations) {
    const auto start = std::ssize(resolution.frames);
    for (PrefixTree::Node node = RecordedOffset::of(location.offset).chain;
         !names.chains.is_root(node); node = names.chains.parent(node)) {
      resolution.frames.push_back(frame_of(names.frames[names.chains.key(node)]));
    }

    std::reverse(resolution.frames.begin() + start, resolution.frames.end());
    resolution.end_location();
  }
}

std::string_view recorded_name_at(const Code& code, FileOffset offset) {
  if (!code.recorded_names) {
    return {};
  }

  const RecordedNames& names = *code.recorded_names;
  const auto found = names.function_at.find(offset.value);
  return found != names.function_at.end() ? names.functions[found->second].full_name
                                          : std::string_view();
}

}  // namespace hotlens
