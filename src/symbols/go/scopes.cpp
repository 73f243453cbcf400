#include "symbols/go/scopes.h"

#include <algorithm>

#include "support/hash_map.h"

namespace hotlens::go {
namespace {

// Adds each text to a list once. The list begins with the empty one.
class Numbering {
 public:
  explicit Numbering(std::vector<std::string>& texts) : texts_(texts) {}

  uint32_t operator()(std::string_view text) {
    const auto [found, is_new] = numbers_.try_emplace(text, texts_.size());
    if (is_new) {
      texts_.emplace_back(text);
    }
    return found->second;
  }

 private:
  std::vector<std::string>& texts_;
  HashMap<std::string_view, uint32_t> numbers_ = {{"", 0}};
};

class ScopeReader {
 public:
  ScopeReader(const Program& program, bool with_lines)
      : program_(program), with_lines_(with_lines) {}

  SourceScopes read(std::span<const ElfAddress> addresses) {
    for (const ElfAddress address : addresses) {
      enter(program_.find(address).value_or(Function()));
      scopes_.holders.push_back(names_(function_.name));
      scopes_.chains.push_back(chain_at(address - function_.start));
    }

    // A name includes its package, so no two functions share one.
    scopes_.declarations.resize(scopes_.names.size());
    return std::move(scopes_);
  }

 private:
  void enter(const Function& function) {
    if (function.start == function_.start) {
      return;
    }

    function_ = function;
    inline_indexes_ = program_.values(function.inline_indexes);
    if (with_lines_) {
      file_numbers_ = program_.values(function.files);
      lines_ = program_.values(function.lines);
    }
  }

  std::vector<SourceFrame> chain_at(uint64_t offset) {
    std::vector<SourceFrame> chain;

    // A call comes after the one that it is in, so this ends on damaged tables too.
    for (int32_t limit = INT32_MAX;;) {
      const int32_t index = inline_indexes_.at(offset);
      const InlinedCall call = program_.inlined_call(function_, index < limit ? index : -1);
      chain.push_back({.name = names_(call.name),
                       .file = files_(program_.file_name(function_, file_numbers_.at(offset))),
                       .line = static_cast<uint32_t>(std::max(lines_.at(offset), 0))});
      if (call.name.empty()) {
        break;
      }
      offset = call.site;
      limit = index;
    }

    std::ranges::reverse(chain);
    return chain;
  }

  const Program& program_;
  bool with_lines_;

  SourceScopes scopes_;
  Numbering names_{scopes_.names};
  Numbering files_{scopes_.files};

  Function function_;
  ValueTable inline_indexes_;
  ValueTable file_numbers_;
  ValueTable lines_;
};

}  // namespace

SourceScopes read_source_scopes(const Program& program, std::span<const ElfAddress> addresses,
                                bool with_lines) {
  return ScopeReader(program, with_lines).read(addresses);
}

std::vector<ElfAddress> find_inlined_calls(const Program& program, std::string_view name) {
  std::vector<ElfAddress> places;

  for (size_t index = 0; index < program.size(); ++index) {
    const Function function = program[index];
    const ValueTable indexes = program.values(function.inline_indexes);
    uint64_t start = 0;

    for (const ValueTable::Row& row : indexes.rows()) {
      if (program.inlined_call(function, row.value).name == name) {
        places.push_back(function.start + start);
      }
      start = row.end;
    }
  }
  return places;
}

}  // namespace hotlens::go
