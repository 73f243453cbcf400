#include "record/keeping/jit_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <vector>

#include "record/process/proc_files.h"
#include "sources/jit/jitdump_search.h"

namespace hotlens::record {
namespace {

File open_temporary_folder(int32_t pid) {
  const std::string path = fmt::format("/proc/{}/root/tmp", pid);
  const int descriptor = open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  return {descriptor >= 0 ? descriptor : open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC), path};
}

void copy(const File& from, const File& to) {
  std::vector<uint8_t> buffer(256 << 10);
  while (const size_t size = from.read_some(buffer)) {
    to.write_all({buffer.data(), size});
  }
}

}  // namespace

JitFiles::Process& JitFiles::process(int32_t pid, bool is_new) {
  const auto [found, is_added] = processes_.try_emplace(pid);
  if (is_added) {
    found->second = {open_temporary_folder(pid), inner_pid_of(pid).value_or(pid), is_new};
  }
  return found->second;
}

void JitFiles::note_mapping(const perf_data::MmapRecord& mmap, bool is_new) {
  if (jit::is_jitdump_path(mmap.path)) {
    auto dump = File::open_regular(fmt::format("/proc/{}/root{}", mmap.pid, mmap.path));
    process(mmap.pid, is_new).dump =
        dump ? std::move(dump) : File::open_regular(std::string(mmap.path));
  } else if (mmap.pid > 0 && perf_data::is_anonymous(mmap) && mmap.path != "[vsyscall]") {
    process(mmap.pid, is_new);
  }
}

void JitFiles::save(int32_t pid) {
  const auto entry = processes_.extract(pid);
  if (entry.empty()) {
    return;
  }

  save_perf_map(pid, entry.mapped());
  if (const std::optional<File>& dump = entry.mapped().dump) {
    copy(*dump, create(jit::kept_jitdump_name(pid)));
  }
}

void JitFiles::save_perf_map(int32_t pid, const Process& ended) const {
  // Anybody can write to /tmp, so a link there must not lead the recorder elsewhere.
  const std::string name = fmt::format("perf-{}.map", ended.inner_pid);
  const File map(openat(ended.temporary_folder.descriptor(), name.c_str(),
                        O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
                 name);
  if (map.descriptor() < 0 || !map.status().is_regular) {
    return;
  }

  // An earlier process with this pid may have left it. An empty copy keeps readers away from that.
  // The times of files lag by up to a tick.
  const bool is_stale =
      ended.is_new && map.status().modified < started_ - std::chrono::milliseconds(20);
  const File kept = create(fmt::format("perf-{}.map", pid));
  if (!is_stale) {
    copy(map, kept);
  }
}

void JitFiles::save_all() {
  while (!processes_.empty()) {
    save(processes_.begin()->first);
  }
}

File JitFiles::create(const std::string& name) const {
  const std::string path = side_folder_ + "/" + name;
  unlink(path.c_str());
  return File::create_private(path);
}

}  // namespace hotlens::record
