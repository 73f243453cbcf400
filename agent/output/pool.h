// The entries of one constant pool that have not been written yet.
#pragma once

#include "agent/output/metadata.h"

namespace hotlens::agent {

struct Pool {
  // The entry's fields go into the result.
  jfr::Encoder& add(uint64_t key) {
    ++count;
    entries.put_long(key);
    return entries;
  }

  JfrType type;
  uint32_t count = 0;
  jfr::Encoder entries;
};

// Bytes as a string, since some readers cannot pass over an array in a pool that they do not know.
inline void put_packed(jfr::Encoder& out, std::string_view bytes) {
  if (bytes.empty()) {
    return out.put_string(bytes);
  }

  out.put_byte(static_cast<uint8_t>(jfr::StringEncoding::latin1));
  out.put_long(bytes.size());
  out.put_bytes(bytes);
}

}  // namespace hotlens::agent
