#include "agent/hotspot/scope_packer.h"

#include <algorithm>

namespace hotlens::agent {
namespace {

// HotSpot writes a caller's scope before its callee's and shares equal ones, so a chain is a rising
// list of offsets, and neighbouring instructions have most of it in common.
class ScopePacker {
 public:
  ScopePacker(const Nmethod& nmethod, Methods& methods, const Trace& trace)
      : nmethod_(nmethod),
        methods_(methods),
        trace_(trace),
        space_(trace.workspace().capture),
        chain_(trace.workspace().scope_offsets) {}

  // The code up to `end` has this innermost scope.
  bool add_range(uint32_t end, uint32_t scope) {
    if (end <= covered_) {
      return true;
    }

    const auto added = find_new_scopes(scope);
    if (!added || size_ + 15 * (*added + 1) > space_.scopes.size()) {
      return false;
    }

    put(end - std::exchange(covered_, end));
    put(depth_);
    put(*added);

    for (size_t index = chain_.size() - *added; index < chain_.size(); ++index) {
      chain_[depth_] = chain_[index];
      if (!put_scope(nmethod_.read_scope(chain_[depth_++]), index + 1 == chain_.size())) {
        return false;
      }
    }
    return true;
  }

  Bytes packed() const { return {space_.scopes.data(), size_}; }
  std::span<const EntryId> methods() const { return {space_.methods.data(), method_count_}; }

 private:
  // Cuts the chain to the part that stays, and leaves the new scopes at the far end of its array.
  std::optional<size_t> find_new_scopes(uint32_t scope) {
    for (size_t added = 0; depth_ + added < chain_.size(); ++added) {
      while (depth_ != 0 && chain_[depth_ - 1] > scope) {
        --depth_;
      }
      if (scope == 0 || (depth_ != 0 && chain_[depth_ - 1] == scope)) {
        return added;
      }

      chain_[chain_.size() - 1 - added] = scope;
      scope = nmethod_.caller_of(scope);
    }
    return std::nullopt;
  }

  EntryId method_of(const Nmethod::Scope& scope) {
    if (scope.method_number >= space_.methods.size()) {
      return 0;
    }
    for (; method_count_ <= scope.method_number; ++method_count_) {
      space_.methods[method_count_] = 0;
    }

    EntryId& method = space_.methods[scope.method_number];
    if (method == 0) {
      method = methods_.find(scope.method, trace_).value_or(KnownMethod()).entry;
    }
    return method;
  }

  bool put_scope(const Nmethod::Scope& scope, bool is_innermost) {
    const EntryId method = method_of(scope);
    if (method == 0) {
      return false;
    }

    const auto description = MethodDescription::decode(trace_.entries()[method]);
    put(method);
    put(std::max(scope.bytecode_index, 0));
    put(std::max(description.line_at(scope.position(is_innermost)), 0));
    return true;
  }

  void put(uint32_t value) {
    for (; value >= 0x80; value >>= 7) {
      space_.scopes[size_++] = value | 0x80;
    }
    space_.scopes[size_++] = value;
  }

  const Nmethod& nmethod_;
  Methods& methods_;
  const Trace& trace_;
  CaptureSpace& space_;

  std::span<uint32_t> chain_;  // The outermost first.
  size_t depth_ = 0;
  uint32_t covered_ = 0;
  size_t size_ = 0;
  size_t method_count_ = 0;
};

}  // namespace

void pack_scopes(const Nmethod& nmethod, Methods& methods, const Trace& trace,
                 BlobContent& content) {
  ScopePacker packer(nmethod, methods, trace);
  const size_t count = nmethod.pc_desc_count();

  // The prologue belongs to none of the inlined methods.
  if (count == 0 || count > content.code.size() + 16 ||
      !packer.add_range(std::max(nmethod.blob().prologue_size(), 0), 0)) {
    return;
  }

  // The table begins and ends with entries that lie outside the code.
  for (size_t index = 0; index < count; ++index) {
    const Nmethod::PcDesc pc_desc = nmethod.pc_desc(index);
    if (pc_desc.end_offset <= content.code.size() &&
        !packer.add_range(pc_desc.end_offset, pc_desc.scope)) {
      return;
    }
  }

  content.scopes = packer.packed();
  content.methods = packer.methods();
}

}  // namespace hotlens::agent
