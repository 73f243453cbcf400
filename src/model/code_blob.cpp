#include "model/code_blob.h"

#include <algorithm>
#include <tuple>

namespace hotlens {

std::vector<BlobScope> BlobContent::chain_at(uint64_t offset, AddressRole role) const {
  // The range of a call ends with it, or with slack a little before.
  const uint64_t slack = role == AddressRole::return_address ? scope_slack : 0;
  const uint64_t inside = lookup_address(FileOffset{offset - std::min(offset, slack)}, role).value;

  const auto range = std::ranges::upper_bound(ranges, inside, {}, &ScopeRange::end);
  std::vector<BlobScope> chain;
  for (uint32_t scope = range != ranges.end() ? range->innermost : BlobScope::none;
       scope != BlobScope::none; scope = scopes[scope].caller) {
    chain.push_back(scopes[scope]);
  }

  std::ranges::reverse(chain);
  return chain;
}

const BlobPlace* place_of(const Code& code, const Location& location) {
  return has_addresses(code.kind) ? nullptr : code.recorded_names->place_at(location.offset);
}

bool comes_before(const CodeBlob& left, const CodeBlob& right) {
  const auto key = [](const CodeBlob& blob) {
    return std::tie(blob.pid, blob.range.start.value, blob.range.end.value, blob.compile_id,
                    blob.created_ns, blob.name);
  };
  return key(left) < key(right);
}

}  // namespace hotlens
