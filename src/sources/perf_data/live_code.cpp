#include "sources/perf_data/live_code.h"

#include <sys/uio.h>

#include <array>

#include "symbols/frame_tracing.h"

namespace hotlens::perf_data {

const UnwindRule* LiveCode::rule_at(RuntimeAddress address, LocationId location) {
  has_no_rule_.resize(std::max<size_t>(has_no_rule_.size(), location + 1));
  if (pid_ == 0 || has_no_rule_[location]) {
    return nullptr;
  }

  // A read ends early at the end of the mapping.
  std::array<uint8_t, 128> code;
  const iovec local = {code.data(), code.size()};
  const iovec remote = {reinterpret_cast<void*>(address.value), code.size()};
  const ssize_t size = process_vm_readv(pid_, &local, 1, &remote, 1, 0);

  const auto rule = look_ahead_for_frame(Bytes(code).first(std::max<ssize_t>(size, 0)));
  has_no_rule_[location] = !rule;
  if (!rule) {
    return nullptr;
  }

  has_given_rule_ = true;
  rule_ = *rule;
  return &rule_;
}

}  // namespace hotlens::perf_data
