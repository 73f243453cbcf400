#include "agent/storage/code_entries.h"

#include <algorithm>

namespace hotlens::agent {
namespace {

// The parts follow in this order, which keeps each aligned.
struct alignas(8) ContentHeader {
  EntryId blob;
  uint32_t target_bytes;
  uint32_t method_bytes;
  uint32_t scope_bytes;
};

}  // namespace

BlobContent BlobContent::decode(Bytes record) {
  ByteCursor cursor(record);
  const auto header = cursor.read<ContentHeader>();

  BlobContent content = {.blob = header.blob};
  content.targets = array_in<CallTarget>(cursor.take(header.target_bytes));
  content.methods = array_in<EntryId>(cursor.take(header.method_bytes));
  content.scopes = cursor.take(header.scope_bytes);
  content.code = record.subspan(content.encoded_size());
  return content;
}

void BlobContent::make_void(std::span<uint8_t> record) {
  BlobContent().encode(record);
}

size_t BlobContent::encoded_size() const {
  return sizeof(ContentHeader) + targets.size_bytes() + methods.size_bytes() + scopes.size() +
         code.size();
}

void BlobContent::encode(std::span<uint8_t> record) const {
  const ContentHeader header = {blob, static_cast<uint32_t>(targets.size_bytes()),
                                static_cast<uint32_t>(methods.size_bytes()),
                                static_cast<uint32_t>(scopes.size())};

  uint8_t* end = record.data();
  for (const Bytes part :
       {bytes_of(std::span(&header, 1)), bytes_of(targets), bytes_of(methods), scopes, code}) {
    end = std::copy(part.begin(), part.end(), end);
  }
}

}  // namespace hotlens::agent
