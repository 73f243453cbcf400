#include "sources/perf_data/data_file.h"

#include <algorithm>

#include "support/error.h"
#include "support/memory_cap.h"

namespace hotlens::perf_data {

DataFile::DataFile(File file, bool may_stream) : size_(file.status().size) {
  if (may_stream && size_ > address_space_cap().value_or(UINT64_MAX) / 4) {
    file_ = std::move(file);
  } else {
    size_ = mapping_.emplace(file).bytes().size();
  }
}

std::string DataFile::read(perf::FileSection section) const {
  if (!holds(section)) {
    return "";
  }
  if (mapping_) {
    return std::string(as_text(mapping_->bytes().subspan(section.offset, section.size)));
  }

  file_.seek(section.offset);
  return file_.read_up_to(section.size);
}

std::unique_ptr<ByteSource> DataFile::open(perf::FileSection section, BlockStore& blocks) const {
  const uint64_t start = std::min(section.offset, size_);
  const uint64_t end = start + std::min(section.size, size_ - start);
  if (mapping_) {
    return std::make_unique<MappedSource>(mapping_->bytes(), start, end, blocks);
  }

  const auto fill = [this, next = start, end](std::span<uint8_t> space) mutable {
    file_.seek(next);
    const size_t size = file_.read_some(space.first(std::min<uint64_t>(space.size(), end - next)));
    next += size;
    return size;
  };
  return std::make_unique<BufferedSource>(fill, start, blocks);
}

void DataFile::verify() const {
  if (mapping_) {
    mapping_->verify();
  } else if (const uint64_t size = file_.status().size; size < size_) {
    throw Error("{}: at offset {}: the file shrank while it was being read", file_.name(), size);
  }
}

}  // namespace hotlens::perf_data
