#include "sources/text/perf_script_stacks.h"

#include <algorithm>

#include "sources/foreign_names.h"
#include "sources/text/lines.h"
#include "symbols/short_name.h"

namespace hotlens::text {
namespace {

RecordedFunction function_of(const FrameLine& frame, std::string_view path) {
  if (!frame.symbol.empty()) {
    const std::string_view name =
        path == jit_module ? frame.symbol : source_name(frame.symbol).name;
    return {.full_name = std::string(name)};
  }

  return {.name = path == unknown_name
                      ? std::string(unknown_name)
                      : fmt::format("{}+{:#x}", file_name_of(path), frame.address)};
}

}  // namespace

bool ScriptStacks::add_known_frame(std::string_view line) {
  const auto found = entry_of_line_.find(line);
  if (found != entry_of_line_.end()) {
    stack_.push_back(found->second);
  }
  return found != entry_of_line_.end();
}

bool ScriptStacks::add_frame(std::string_view line) {
  if (add_known_frame(line)) {
    return true;
  }

  const auto frame = line.size() <= longest_name ? parse_frame_line(line) : std::nullopt;
  if (frame) {
    entry_of_line_.emplace(line, entries_.size());
    stack_.push_back(entries_.size());
    entries_.push_back({*frame});
  }
  return frame.has_value();
}

void ScriptStacks::add_source(std::string_view text, const SourceLine& source) {
  const uint32_t source_id = source_ids_.try_emplace(text, source_ids_.size()).first->second;
  const auto [found, is_new] =
      entry_with_source_.try_emplace(pair_key(stack_.back(), source_id), entries_.size());

  if (is_new) {
    FrameLine frame = entries_[stack_.back()].frame;
    frame.is_inlined |= source.is_inlined;
    entries_.push_back({frame, source});
  }
  stack_.back() = found->second;
}

StackId ScriptStacks::take_stack(StackEnd end, ThreadId thread) {
  locations_.clear();

  // perf repeats the address for each inlined function, and ends with the one that holds them.
  for (size_t first = 0; first < stack_.size();) {
    size_t last = first;
    while (entries_[stack_[last]].frame.is_inlined && last + 1 < stack_.size() &&
           entries_[stack_[last]].frame.address == entries_[stack_[last + 1]].frame.address) {
      ++last;
    }

    locations_.push_back(locate(std::span(stack_).subspan(first, last + 1 - first)));
    first = last + 1;
  }
  if (locations_.empty()) {
    locations_.push_back(codes_.locate_unknown());
  }

  stack_.clear();
  std::ranges::reverse(locations_);
  return interner_.intern(end, locations_, thread);
}

LocationId ScriptStacks::locate(std::span<const uint32_t> inlined_first) {
  LocationId* location = &entries_[inlined_first.front()].location;

  if (inlined_first.size() > 1) {
    PrefixTree::Node run = 0;
    for (const uint32_t entry : inlined_first) {
      run = runs_.child(run, entry);
    }
    run_locations_.resize(runs_.size(), not_located);
    location = &run_locations_[run];
  }

  if (*location == not_located) {
    *location = locate_anew(inlined_first);
  }
  return *location;
}

LocationId ScriptStacks::locate_anew(std::span<const uint32_t> inlined_first) {
  const std::string_view path = module_path(entries_[inlined_first.back()].frame.module);
  const CodeId code = codes_.named_code(path);
  std::vector<RecordedFrame> frames;

  for (size_t index = inlined_first.size(); index-- > 0;) {
    const Entry& entry = entries_[inlined_first[index]];
    RecordedFunction function = function_of(entry.frame, path);
    function.file = entry.source.file;

    frames.push_back({codes_.function(code, function), entry.source.line,
                      frames.empty() ? Tier::none : Tier::inlined});
  }
  return codes_.locate(code, frames);
}

}  // namespace hotlens::text
