#include "sources/jfr/chunk_finder.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/jfr/wire_format.h"
#include "sources/jfr/cursor.h"

namespace hotlens::jfr {
namespace {

struct Header {
  uint64_t size = 0;
  Clock clock;
};

// Strict enough that the content of a chunk is not taken for a header.
std::optional<Header> header_at(Bytes file, uint64_t offset) {
  constexpr uint64_t largest_offset = uint64_t{1} << 48;

  const Bytes bytes = slice(file, offset, chunk_header_size);
  if (!as_text(bytes).starts_with(chunk_magic)) {
    return std::nullopt;
  }

  Cursor cursor(bytes, chunk_magic.size());
  const auto major = cursor.read_big_endian<uint16_t>();
  cursor.read_big_endian<uint16_t>();

  Header header;
  header.size = cursor.read_big_endian<uint64_t>();
  const auto checkpoint_offset = cursor.read_big_endian<uint64_t>();
  const auto metadata_offset = cursor.read_big_endian<uint64_t>();
  header.clock.start_ns = cursor.read_big_endian<uint64_t>();
  header.clock.duration_ns = cursor.read_big_endian<uint64_t>();
  header.clock.start_ticks = cursor.read_big_endian<uint64_t>();
  const auto frequency = cursor.read_big_endian<int64_t>();

  if (major == 0 || major > major_version || frequency <= 0 ||
      std::max({header.size, checkpoint_offset, metadata_offset}) > largest_offset) {
    return std::nullopt;
  }
  header.clock.tick_ns = 1e9 / static_cast<double>(frequency);
  return header;
}

// The end of the file if there is none.
uint64_t next_header(Bytes file, uint64_t offset) {
  size_t found = as_text(file).find(chunk_magic, offset);
  while (found != std::string_view::npos && !header_at(file, found)) {
    found = as_text(file).find(chunk_magic, found + 1);
  }
  return std::min(found, file.size());
}

ChunkPlace place_chunk(Bytes file, uint64_t offset, const Header& header) {
  const uint64_t end = offset + header.size;
  const bool has_size = header.size > chunk_header_size;
  const bool fits = has_size && (end == file.size() || header_at(file, end));

  const uint64_t room = fits ? header.size : next_header(file, offset + chunk_header_size) - offset;
  const bool is_cut = !has_size || room < header.size;
  return {offset, file.subspan(offset, is_cut ? room : header.size), is_cut, header.clock};
}

}  // namespace

uint64_t to_amount(double value) {
  constexpr double largest = 0x1p60;
  return value > 0 ? std::llround(std::min(value, largest)) : 0;
}

uint64_t Clock::span_ns(uint64_t ticks) const {
  return to_amount(static_cast<double>(static_cast<int64_t>(ticks)) * tick_ns);
}

uint64_t Clock::time_ns(uint64_t ticks) const {
  // An event may have begun before its chunk. One of the two spans is zero.
  return start_ns + span_ns(ticks - start_ticks) - span_ns(start_ticks - ticks);
}

FileLayout find_chunks(Bytes file) {
  FileLayout layout;

  for (uint64_t offset = 0; offset < file.size();) {
    if (const auto header = header_at(file, offset)) {
      layout.chunks.push_back(place_chunk(file, offset, *header));
      offset += layout.chunks.back().bytes.size();
    } else {
      const uint64_t next = next_header(file, offset);
      layout.stray_bytes += next - offset;
      offset = next;
    }
  }
  return layout;
}

}  // namespace hotlens::jfr
