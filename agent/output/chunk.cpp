#include "agent/output/chunk.h"

#include "agent/system/kernel.h"
#include "core/jfr/separator.h"

namespace hotlens::agent {

Chunk::Chunk(RecordingFile& file, uint64_t start_ns)
    : file_(file),
      offset_(file.size()),
      start_ns_(start_ns),
      start_since_epoch_ns_(now_ns(CLOCK_REALTIME) - (now_ns() - start_ns)) {}

void Chunk::put_header(jfr::Encoder& out, uint64_t size, uint64_t time_ns) const {
  const uint64_t metadata_offset = jfr::chunk_header_size;

  out.put_bytes(jfr::chunk_magic);
  out.put_big_endian(jfr::major_version);
  out.put_big_endian(uint16_t{0});
  for (const uint64_t field : {size, last_checkpoint_, metadata_offset, start_since_epoch_ns_,
                               time_ns - start_ns_, start_ns_, second_ns}) {
    out.put_big_endian(field);
  }
  out.put_big_endian(jfr::flag_compressed_integers);
}

Failure Chunk::append(const jfr::Encoder& events, ConstantPools& pools) {
  const uint64_t time_ns = now_ns();
  const uint64_t size_before = file_.size() - offset_;

  // A size of zero tells readers that the chunk is not finished.
  block_.clear();
  if (size_before == 0) {
    put_header(block_, 0, time_ns);
    put_metadata_event(block_, start_ns_, start_since_epoch_ns_);
  }
  if (size_before == 0 && offset_ != 0) {
    if (Failure failure = file_.append(jfr::separator_before(as_bytes(block_.bytes())))) {
      return failure;
    }
    offset_ = file_.size();
  }
  block_.put_bytes(events.bytes());

  const uint64_t position = size_before + block_.size();
  checkpoint_.clear();
  checkpoint_.put_long(jfr::checkpoint_event);
  checkpoint_.put_long(time_ns);
  checkpoint_.put_long(0);  // Duration.
  checkpoint_.put_long(last_checkpoint_ != 0 ? last_checkpoint_ - position : 0);
  checkpoint_.put_byte(1);  // It ends a flush.
  pools.take_pending(checkpoint_);
  block_.put_event(checkpoint_);

  if (Failure failure = file_.append(block_.bytes())) {
    return failure;
  }

  last_checkpoint_ = position;
  jfr::Encoder header;
  put_header(header, file_.size() - offset_, time_ns);
  return file_.overwrite(offset_, header.bytes());
}

}  // namespace hotlens::agent
