#include "core/jfr/separator.h"

#include "core/jfr/encoder.h"

namespace hotlens::jfr {

std::string separator_before(Bytes next) {
  constexpr size_t field_size = sizeof(uint64_t);
  const auto header_fields = [&](size_t first, size_t count) {
    return as_text(slice(next, first * field_size, count * field_size));
  };

  const uint64_t metadata_size = ByteCursor(next, chunk_header_size).read_uleb128();
  const Bytes metadata = slice(next, chunk_header_size, metadata_size);

  // After its type, all zeros: time, duration, link, kind and number of pools.
  Encoder fields;
  fields.put_long(checkpoint_event);
  fields.put_bytes({"\0\0\0\0\0", 5});
  Encoder checkpoint;
  checkpoint.put_event(fields);

  Encoder chunk;
  chunk.put_bytes(header_fields(0, 1));  // The magic and the version.
  chunk.put_big_endian(chunk_header_size + metadata.size() + checkpoint.size());
  chunk.put_big_endian(chunk_header_size + metadata.size());
  chunk.put_big_endian(chunk_header_size);
  chunk.put_bytes(header_fields(4, 1));  // The start.
  chunk.put_big_endian(uint64_t{0});     // The duration.
  chunk.put_bytes(header_fields(6, 2));  // The ticks.
  chunk.put_big_endian(flag_compressed_integers);

  chunk.put_bytes(as_text(metadata));
  chunk.put_bytes(checkpoint.bytes());
  return std::string(chunk.bytes());
}

}  // namespace hotlens::jfr
