#include "sources/perf_data/record_stream.h"

#include "support/cache_hint.h"

namespace hotlens::perf_data {
namespace {

constexpr size_t header_size = sizeof(perf_event_header);
constexpr size_t records_ahead = 6;

bool is_compressed(const RawRecord& record) {
  return record.header.type == perf::record_compressed ||
         record.header.type == perf::record_compressed_aligned;
}

// Each header tells where the next one is, so a plain scan waits for memory at every record.
// Neighbours tend to be of one size, which allows a guess.
void prefetch_later_header(const RawRecord& record) {
  const uintptr_t guess =
      reinterpret_cast<uintptr_t>(record.start) + records_ahead * record.header.size;

  for (const uintptr_t address : {guess - 64, guess, guess + 64}) {
    hint_read(reinterpret_cast<const void*>(address));
  }
}

// Takes one whole record. Otherwise it takes nothing, and `record` has as much as there is.
bool take_record(ByteSource& source, RawRecord& record) {
  const Bytes head = source.peek(header_size);
  record.header = ByteCursor(head).read<perf_event_header>();
  if (record.header.size < header_size) {
    return false;
  }

  const Bytes bytes = source.peek(record.header.size);
  record.start = bytes.data();
  if (bytes.size() < record.header.size) {
    return false;
  }

  source.consume(record.header.size);
  return true;
}

void reject_impossible_size(const RawRecord& record, size_t available) {
  if (available >= header_size && record.header.size < header_size) {
    throw record.position.error(
        fmt::format("damaged data: a record claims a size of {} bytes", record.header.size));
  }
}

}  // namespace

bool RecordStream::next(RawRecord& record) {
  for (;;) {
    if (decompressor_) {
      record.position = decompressor_->position();
      if (take_record(decompressor_->output(), record)) {
        decompressor_->count_record();
        return true;
      }
      reject_impossible_size(record, decompressor_->output().peek(0).size());
    }

    if (stopped_at_ || !next_from_file(record)) {
      // What was there of a last compressed record may still hold whole samples.
      return decompressor_ && stopped_at_ && take_record(decompressor_->output(), record);
    }

    // A round is not over while one of its records is still in the zstd stream.
    const bool is_early = record.header.type == perf::record_finished_round && decompressor_ &&
                          decompressor_->output().has_unread();
    if (is_compressed(record)) {
      feed_decompressor(record, record.header.size);
    } else if (!is_early) {
      return true;
    }
  }
}

bool RecordStream::next_from_file(RawRecord& record) {
  record.position = {&name_, source_->position()};
  if (payload_to_skip_ != 0 && !source_->skip(std::exchange(payload_to_skip_, 0))) {
    record.header = {};
    return stop_inside_record(record, 0);
  }

  record.position.offset = source_->position();
  if (!take_record(*source_, record)) {
    return source_->has_unread() && stop_inside_record(record, source_->peek(0).size());
  }

  prefetch_later_header(record);
  skip_payload(record);
  return true;
}

// Two kinds of record are followed by data that their size does not include.
void RecordStream::skip_payload(const RawRecord& record) {
  if (record.header.type == perf::record_tracing_data) {
    payload_to_skip_ = record.body().read<uint32_t>();
  } else if (record.header.type == perf::record_auxtrace) {
    payload_to_skip_ = record.body().read<uint64_t>();
  }
}

bool RecordStream::stop_inside_record(const RawRecord& record, size_t available) {
  // After a crash, a file system may fill the unwritten end of a file with zeros.
  if (ending_ != Ending::unfinished || record.header.type != 0) {
    reject_impossible_size(record, available);
  }
  if (ending_ == Ending::exact) {
    throw record.position.error("damaged data: a record runs past the end of the data");
  }

  stopped_at_ = record.position.offset;
  if (is_compressed(record)) {
    feed_decompressor(record, available);
  }
  return false;
}

void RecordStream::feed_decompressor(const RawRecord& record, size_t available) {
  if (!decompressor_) {
    decompressor_ = std::make_unique<Decompressor>(blocks_);
  }
  decompressor_->feed(record, available);
}

std::optional<std::string> RecordStream::warning() const {
  const bool ends_inside_record =
      stopped_at_ || (decompressor_ && decompressor_->output().has_unread());
  if (!ends_inside_record && (ending_ == Ending::exact || ending_ == Ending::unknown)) {
    return std::nullopt;
  }

  const char* cause =
      ending_ == Ending::unfinished
          ? "the recording is unfinished (the recorder was killed, or is still running)"
          : "the file is cut short";
  return fmt::format("{}: {}; using the whole records before offset {}", name_, cause,
                     stopped_at_.value_or(position()));
}

}  // namespace hotlens::perf_data
