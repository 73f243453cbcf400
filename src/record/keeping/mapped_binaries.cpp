#include "record/keeping/mapped_binaries.h"

#include <sys/resource.h>

#include "record/existing_state.h"
#include "symbols/code_hash.h"
#include "symbols/running_kernel.h"

namespace hotlens::record {
namespace {

using perf_data::MmapRecord;

constexpr size_t longest_recorded_id = 20;

std::string key_of(const BuildId& id) {
  return std::string(as_text(id.bytes()).substr(0, longest_recorded_id));
}

// The first is right in a container. The last two reach a deleted file, the first of them only for
// a privileged user.
Paths candidate_paths(const MmapRecord& mmap) {
  return {
      fmt::format("/proc/{}/root{}", mmap.pid, mmap.path),
      std::string(mmap.path),
      fmt::format("/proc/{}/map_files/{:x}-{:x}", mmap.pid, mmap.range.start.value,
                  mmap.range.end.value),
      fmt::format("/proc/{}/exe", mmap.pid),
  };
}

// Devices cannot be compared: overlayfs and btrfs report another one than the kernel records.
bool is_file_of(const MmapRecord& mmap, uint64_t time_ns, const File& file) {
  const FileStatus status = file.status();
  const WallTime now = std::chrono::system_clock::now();
  const WallTime mapped = now - std::chrono::nanoseconds(now_ns() - time_ns);

  const bool is_rewritten = time_ns != 0 && status.modified > mapped && status.modified <= now;
  return static_cast<uint32_t>(status.inode) == static_cast<uint32_t>(mmap.inode) && !is_rewritten;
}

size_t share_of_descriptors() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::min<size_t>(limit.rlim_cur / 8, 4096);
}

}  // namespace

MappedBinaries::MappedBinaries() : most_held_(share_of_descriptors()) {
  if (const ElfFilePointer vdso = running_kernel::vdso()) {
    vdso_id_ = vdso->build_id();
  }
}

BuildId MappedBinaries::identify(const MmapRecord& mmap, uint64_t time_ns) {
  // A 32-bit process has another vdso, below 4 GB.
  if (mmap.path == "[vdso]") {
    return mmap.range.end.value > UINT32_MAX ? vdso_id_ : BuildId();
  }

  const bool has_id = !mmap.build_id.empty();
  const bool is_file = mmap.cpu_mode == PERF_RECORD_MISC_USER && (has_id || mmap.inode != 0);
  if (!is_file || (has_id && !paths_of(mmap.build_id).empty())) {
    return mmap.build_id;
  }

  for (const std::string& path : candidate_paths(mmap)) {
    auto file = File::open_regular(path);
    if (!file || (!has_id && !is_file_of(mmap, time_ns, *file))) {
      continue;
    }

    BuildId id = id_of(*file);
    if (!id.empty() && (!has_id || id.matches(mmap.build_id))) {
      hold(id, std::move(*file));
      return id;
    }
  }
  return mmap.build_id;
}

BuildId MappedBinaries::id_of(const File& file) {
  const FileStatus status = file.status();
  const auto [entry, is_new] =
      ids_.try_emplace({status.device, status.inode, status.size, status.changed});

  if (const ElfFilePointer binary = is_new ? ElfFile::map(file) : nullptr) {
    entry->second = binary->build_id().empty() ? code_hash(binary->view()) : binary->build_id();
  }
  return entry->second;
}

void MappedBinaries::hold(const BuildId& id, File file) {
  const std::lock_guard lock(mutex_);
  if (held_.try_emplace(key_of(id), std::move(file)).second) {
    held_in_order_.push_back(key_of(id));
  }

  // By then the oldest has been sampled and mapped, or is unlikely ever to be.
  if (held_.size() > most_held_) {
    held_.erase(held_in_order_.front());
    held_in_order_.pop_front();
  }
}

Paths MappedBinaries::paths_of(const BuildId& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = held_.find(key_of(id));
  return found != held_.end() ? Paths{fmt::format("/proc/self/fd/{}", found->second.descriptor())}
                              : Paths();
}

}  // namespace hotlens::record
