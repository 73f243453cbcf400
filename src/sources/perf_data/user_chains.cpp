#include "sources/perf_data/user_chains.h"

namespace hotlens::perf_data {
namespace {

void read_chain(ByteCursor& cursor, perf::SampleRecord& sample) {
  const auto count = cursor.read<uint64_t>();
  const perf::Words chain(cursor.take_array(count, sizeof(uint64_t)));
  const size_t leaf = !chain.empty() && chain[0] == PERF_CONTEXT_USER ? 1 : 0;

  sample.cpu_mode = PERF_RECORD_MISC_USER;
  sample.call_chain = chain;
  sample.ip = leaf < chain.size() ? chain[leaf] : 0;
}

}  // namespace

const perf_event_attr& user_chain_event() {
  static constexpr perf_event_attr attribute = {.sample_type = PERF_SAMPLE_CALLCHAIN};
  return attribute;
}

std::optional<uint64_t> deferral_cookie(const perf::SampleRecord& sample) {
  const perf::Words& chain = sample.call_chain;
  const bool is_deferred =
      chain.size() >= 2 && chain[chain.size() - 2] == perf::context_user_deferred;
  return is_deferred ? std::optional(chain[chain.size() - 1]) : std::nullopt;
}

uint64_t parse_deferred_chain(const RawRecord& record, perf::SampleRecord& sample) {
  ByteCursor cursor = record.body();
  const auto cookie = cursor.read<uint64_t>();

  sample = {};
  read_chain(cursor, sample);
  record.require(cursor, "call chain");
  return cookie;
}

perf::SampleRecord parse_raw_wait(const perf_event_attr& attribute, const RawRecord& record) {
  perf::SampleRecord outer;
  ByteCursor cursor(perf::parse_sample(attribute, record.bytes(), outer) ? outer.raw : Bytes());

  perf::SampleRecord wait;
  wait.time_ns = outer.time_ns;
  wait.cpu = outer.cpu;
  wait.pid = cursor.read<int32_t>();
  wait.tid = cursor.read<int32_t>();
  wait.period = cursor.read<uint64_t>();
  read_chain(cursor, wait);

  record.require(cursor, "off-CPU");
  return wait;
}

}  // namespace hotlens::perf_data
