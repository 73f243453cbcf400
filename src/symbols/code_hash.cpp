#include "symbols/code_hash.h"

#include <elf.h>
#include <xxhash.h>

#include <algorithm>

namespace hotlens {
namespace {

// With a hash of 16 bytes it fills the 20 that perf has for a build id.
constexpr std::string_view prefix = "code";

}  // namespace

BuildId code_hash(const ElfView& binary) {
  std::vector<XXH128_hash_t> parts;

  for (const ElfSegment& segment : binary.segments()) {
    if (segment.is_code()) {
      // Some linkers load the file's header with the code, and it says where the sections are.
      const size_t skipped = segment.offset.value == 0 ? sizeof(Elf64_Ehdr) : 0;
      const Bytes code = slice_from(segment.bytes, skipped);
      parts.push_back(XXH3_128bits_withSeed(code.data(), code.size(), segment.range.start.value));
    }
  }

  XXH128_canonical_t hash;
  XXH128_canonicalFromHash(&hash, XXH3_128bits(parts.data(), parts.size() * sizeof parts[0]));
  return BuildId(as_bytes(std::string(prefix).append(as_text(hash.digest))));
}

bool is_code_hash(const BuildId& id) {
  return id.bytes().size() == prefix.size() + sizeof(XXH128_canonical_t) &&
         as_text(id.bytes()).starts_with(prefix);
}

}  // namespace hotlens
