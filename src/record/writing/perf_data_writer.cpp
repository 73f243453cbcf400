#include "record/writing/perf_data_writer.h"

#include <unistd.h>
#include <zstd.h>

#include <array>

#include "record/writing/record_encoding.h"
#include "support/error.h"

namespace hotlens::record {
namespace {

constexpr int compression_level = 1;
constexpr size_t most_unwritten = 1 << 20;
constexpr size_t largest_payload = UINT16_MAX - sizeof(perf_event_header);

static_assert(ZSTD_COMPRESSBOUND(largest_record) <= largest_payload);

std::string compression_section() {
  constexpr uint32_t zstd = 1;

  // Version, method, level, ratio, and the room that perf needs to unpack one record.
  const std::array<uint32_t, 5> fields = {0, zstd, compression_level, 1, 2 * largest_record};
  return std::string(as_text(bytes_of(fields)));
}

}  // namespace

PerfDataWriter::PerfDataWriter(File file, const std::vector<StoredEvent>& events,
                               HeaderSections sections, bool compresses)
    : file_(std::move(file)), compressor_(compresses ? ZSTD_createCCtx() : nullptr, ZSTD_freeCCtx) {
  if (compressor_) {
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, compression_level);
    sections[perf::feature_compression] = compression_section();
  }
  write_front(events, sections);

  // A size of zero would mean a file without sections.
  unwritten_.add<perf_event_header>({perf::record_finished_round, 0, sizeof(perf_event_header)});
  flush();
}

void PerfDataWriter::write_front(const std::vector<StoredEvent>& events,
                                 const HeaderSections& sections) {
  ByteBuilder front;
  front.add_zeros(sizeof header_);
  for (const StoredEvent& event : events) {
    front.add<uint64_t>(event.id);
  }

  perf::file_magic.copy(header_.magic.data(), header_.magic.size());
  header_.size = sizeof header_;
  header_.attribute_size = PERF_ATTR_SIZE_VER7 + sizeof(perf::FileSection);
  header_.attributes = {front.size(), events.size() * header_.attribute_size};
  for (size_t index = 0; index < events.size(); ++index) {
    front.add_text(attribute_bytes(events[index].attribute));
    front.add<perf::FileSection>({sizeof header_ + index * sizeof(uint64_t), sizeof(uint64_t)});
  }

  for (const auto& [feature, content] : sections) {
    table_[feature] = {front.size(), content.size()};
    header_.features[0] |= uint64_t{1} << feature;
    front.add_text(content);
  }

  front.add_zeros(-front.size() % sizeof(uint64_t));
  times_offset_ = front.size();
  front.add_zeros(2 * sizeof(uint64_t));

  header_.data.offset = front.size();
  front.set<perf::FileHeader>(0, header_);
  write_at(0, front.bytes());
}

void PerfDataWriter::add(Bytes record) {
  if (round_.size() + record.size() > largest_record) {
    end_round();
  }
  round_.add_bytes(record);

  if (unwritten_.size() >= most_unwritten) {
    flush();
  }
}

// The mark of a round lets a reader work on what it has, instead of holding all records to sort
// them.
void PerfDataWriter::end_round() {
  if (round_.empty()) {
    return;
  }

  if (compressor_) {
    compress_round();
  } else {
    unwritten_.add_bytes(round_.bytes());
  }
  unwritten_.add<perf_event_header>({perf::record_finished_round, 0, sizeof(perf_event_header)});
  round_.clear();
}

// All rounds are one stream, so that a stack can refer to its like in an earlier one.
void PerfDataWriter::compress_round() {
  payload_.resize(largest_payload);
  ZSTD_inBuffer input = {round_.bytes().data(), round_.size(), 0};
  ZSTD_outBuffer output = {payload_.data(), payload_.size(), 0};

  const size_t result = ZSTD_compressStream2(compressor_.get(), &output, &input, ZSTD_e_flush);
  if (result != 0) {
    throw Error("{}: cannot compress the samples: {}", file_.name(), ZSTD_getErrorName(result));
  }

  const auto size = static_cast<uint16_t>(sizeof(perf_event_header) + output.pos);
  unwritten_.add<perf_event_header>({perf::record_compressed, 0, size});
  unwritten_.add_bytes({payload_.data(), output.pos});
}

void PerfDataWriter::flush() {
  end_round();
  if (unwritten_.empty()) {
    return;
  }

  const uint64_t whole_size = header_.data.size;
  try {
    append(unwritten_.bytes());
    unwritten_.clear();
  } catch (const Error&) {
    header_.data.size = whole_size;
    append({});
    throw;
  }
}

// In this order, a kill at any point leaves a file that reads as cut short, never as damaged.
void PerfDataWriter::append(Bytes data) {
  const uint64_t start = data_end();
  if (ftruncate(file_.descriptor(), start) != 0) {
    throw Error("{}: cannot write to it: {}", file_.name(), describe_errno());
  }

  header_.data.size += data.size();
  write_at(0, bytes_of(header_));
  write_at(start, data);
  write_table();
}

void PerfDataWriter::write_table() {
  ByteBuilder table;
  for (const auto& [feature, section] : table_) {
    table.add<perf::FileSection>(section);
  }
  write_at(data_end(), table.bytes());
}

// The section with the times also tells a reader that the recording was finished.
void PerfDataWriter::finish(uint64_t start_ns, uint64_t end_ns) {
  flush();

  const std::array<uint64_t, 2> times = {start_ns, end_ns};
  write_at(times_offset_, bytes_of(times));
  table_[perf::feature_sample_times] = {times_offset_, sizeof times};
  header_.features[0] |= uint64_t{1} << perf::feature_sample_times;
  append({});
}

void PerfDataWriter::write_at(uint64_t offset, Bytes bytes) const {
  lseek(file_.descriptor(), offset, SEEK_SET);
  file_.write_all(bytes);
}

}  // namespace hotlens::record
