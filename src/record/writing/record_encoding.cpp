#include "record/writing/record_encoding.h"

#include <sys/mman.h>
#include <sys/sysmacros.h>

#include "core/perf/extensions.h"
#include "record/events/event_plan.h"
#include "support/hash_map.h"
#include "symbols/code_hash.h"

namespace hotlens::record {
namespace {

constexpr size_t word_size = sizeof(uint64_t);
constexpr size_t build_id_size = 20;

// Leaves room for the other fields, and for a tracepoint's data, which is at most 8 KB.
constexpr size_t most_stored_frames = (largest_record - (9 << 10)) / word_size;

// Writes the header at once, and its size when the record ends.
class RecordScope {
 public:
  RecordScope(ByteBuilder& out, uint32_t type, uint16_t misc) : out_(out), start_(out.size()) {
    out.add<perf_event_header>({type, misc, 0});
  }

  ~RecordScope() {
    out_.set<uint16_t>(start_ + offsetof(perf_event_header, size), out_.size() - start_);
  }

 private:
  ByteBuilder& out_;
  size_t start_;
};

void add_task(const perf::SampleId& id, ByteBuilder& out) {
  out.add<uint64_t>(pair_key(id.tid, id.pid));
}

void add_task_time_and_cpu(const perf::SampleId& id, ByteBuilder& out) {
  add_task(id, out);
  out.add<uint64_t>(id.time_ns);
  out.add<uint64_t>(static_cast<uint32_t>(id.cpu));
}

void add_trailing_id(const perf::SampleId& id, ByteBuilder& out) {
  add_task_time_and_cpu(id, out);
  out.add<uint64_t>(id.id);
}

// A reader takes all but the first address of a part for return addresses. So the address at which
// a signal interrupted a frame is stored plus one.
void add_chain_part(uint64_t context, std::span<const perf_data::StackFrame> frames,
                    ByteBuilder& out) {
  if (frames.empty()) {
    return;
  }

  out.add<uint64_t>(context);
  out.add<uint64_t>(frames.front().address.address.value);
  for (const perf_data::StackFrame& frame : frames.subspan(1)) {
    out.add<uint64_t>(frame.address.lookup().value + 1);
  }
}

void add_file_identity(const perf_data::MmapRecord& mmap, bool has_build_id, ByteBuilder& out) {
  if (has_build_id) {
    const Bytes id = mmap.build_id.bytes();
    const Bytes kept = id.first(std::min(id.size(), build_id_size));
    out.add<uint32_t>(kept.size());
    out.add_bytes(kept);
    out.add_zeros(build_id_size - kept.size());
    return;
  }

  out.add<uint32_t>(major(mmap.device));
  out.add<uint32_t>(minor(mmap.device));
  out.add<uint64_t>(mmap.inode);
  out.add<uint64_t>(mmap.inode_generation);
}

}  // namespace

perf_event_attr stored_attribute(const perf_event_attr& recorded) {
  perf_event_attr stored = recorded;

  stored.sample_type = id_fields | PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN |
                       PERF_SAMPLE_TRANSACTION | (recorded.sample_type & PERF_SAMPLE_RAW);
  stored.read_format = PERF_FORMAT_ID;
  stored.exclude_callchain_user = 0;
  stored.sample_regs_user = 0;
  stored.sample_stack_user = 0;
  stored.mmap = stored.mmap2 = stored.comm = stored.comm_exec = stored.task = 1;
  return stored;
}

void encode_sample(const perf::SampleRecord& sample, const Stack& stack, bool has_raw,
                   ByteBuilder& out) {
  const RecordScope record(out, PERF_RECORD_SAMPLE, sample.cpu_mode);
  out.add<uint64_t>(sample.id);
  out.add<uint64_t>(sample.ip);
  add_task_time_and_cpu(sample, out);
  out.add<uint64_t>(sample.period);

  const auto frames = stack.frames.first(std::min(stack.frames.size(), most_stored_frames));
  const size_t count_position = out.size();
  out.add<uint64_t>(0);
  add_chain_part(PERF_CONTEXT_KERNEL, frames.first(stack.kernel_frames), out);
  add_chain_part(PERF_CONTEXT_USER, frames.subspan(stack.kernel_frames), out);
  out.set<uint64_t>(count_position, (out.size() - count_position) / word_size - 1);

  // The kernel has padded the data so that the next field is aligned.
  if (has_raw) {
    out.add<uint32_t>(sample.raw.size());
    out.add_bytes(sample.raw);
  }

  const bool is_cut = frames.size() < stack.frames.size();
  out.add<uint64_t>(perf::encode_stack_end(is_cut ? StackEnd::depth_limit : stack.end));
}

void encode_mmap(const perf_data::MmapRecord& mmap, const perf::SampleId& id, ByteBuilder& out) {
  const bool has_code_hash = is_code_hash(mmap.build_id);
  const bool has_build_id = !mmap.build_id.empty() && !has_code_hash;

  const RecordScope record(out, PERF_RECORD_MMAP2,
                           mmap.cpu_mode | (has_build_id ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0));
  add_task(id, out);
  out.add<uint64_t>(mmap.range.start.value);
  out.add<uint64_t>(mmap.range.size());
  out.add<uint64_t>(mmap.offset.value);
  add_file_identity(mmap, has_build_id, out);
  out.add<uint32_t>(PROT_READ | PROT_EXEC);
  out.add<uint32_t>(MAP_PRIVATE);
  out.add_c_string(mmap.path, word_size);

  if (has_code_hash) {
    out.add_text(perf::code_hash_tag);
    out.add_bytes(mmap.build_id.bytes());
    out.add_zeros(-build_id_size % word_size);
  }
  add_trailing_id(id, out);
}

void encode_thread(std::string_view name, const perf::SampleId& id, ByteBuilder& out) {
  const RecordScope record(out, PERF_RECORD_COMM, 0);
  add_task(id, out);
  out.add_c_string(name, word_size);
  add_trailing_id(id, out);
}

void encode_switch_out(const perf::SampleId& id, ByteBuilder& out) {
  const RecordScope record(out, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT);
  add_trailing_id(id, out);
}

void encode_loss(uint64_t count, const perf::SampleId& id, ByteBuilder& out) {
  const RecordScope record(out, PERF_RECORD_LOST, 0);
  out.add<uint64_t>(id.id);
  out.add<uint64_t>(count);
  add_trailing_id(id, out);
}

void encode_copy(Bytes record, uint64_t event_id, ByteBuilder& out) {
  const size_t start = out.size();
  out.add_bytes(record);
  out.set<uint64_t>(out.size() - word_size, event_id);

  if (load<perf_event_header>(record.data()).type == PERF_RECORD_LOST) {
    out.set<uint64_t>(start + sizeof(perf_event_header), event_id);
  }
}

}  // namespace hotlens::record
