#include "record/keeping/jit_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <vector>

#include "record/process/proc_files.h"

namespace hotlens::record {
namespace {

// A JIT compiler announces its dump by mapping it (perf's jitdump-specification.txt).
bool is_jitdump(std::string_view path) {
  return file_name_of(path).starts_with("jit-") && path.ends_with(".dump");
}

File open_temporary_folder(int32_t pid) {
  const std::string path = fmt::format("/proc/{}/root/tmp", pid);
  const int descriptor = open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  return {descriptor >= 0 ? descriptor : open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC), path};
}

}  // namespace

JitFiles::Process& JitFiles::process(int32_t pid) {
  const auto [found, is_new] = processes_.try_emplace(pid);
  if (is_new) {
    found->second = {open_temporary_folder(pid), inner_pid_of(pid).value_or(pid)};
  }
  return found->second;
}

void JitFiles::note_mapping(const perf_data::MmapRecord& mmap) {
  if (is_jitdump(mmap.path)) {
    auto dump = File::open_regular(fmt::format("/proc/{}/root{}", mmap.pid, mmap.path));
    process(mmap.pid).dump = dump ? std::move(dump) : File::open_regular(std::string(mmap.path));
  } else if (mmap.cpu_mode == PERF_RECORD_MISC_USER && perf_data::is_anonymous(mmap)) {
    process(mmap.pid);
  }
}

void JitFiles::save(int32_t pid) {
  const auto entry = processes_.extract(pid);
  if (entry.empty()) {
    return;
  }

  // Anybody can write to /tmp, so a link there must not lead the recorder elsewhere.
  const Process& ended = entry.mapped();
  const std::string name = fmt::format("perf-{}.map", ended.inner_pid);
  const File map(openat(ended.temporary_folder.descriptor(), name.c_str(),
                        O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
                 name);

  if (map.descriptor() >= 0 && map.status().is_regular) {
    copy(map, fmt::format("perf-{}.map", pid));
  }
  if (ended.dump) {
    copy(*ended.dump, fmt::format("jit-{}.dump", pid));
  }
}

void JitFiles::save_all() {
  while (!processes_.empty()) {
    save(processes_.begin()->first);
  }
}

void JitFiles::copy(const File& from, const std::string& name) const {
  const std::string path = side_folder_ + "/" + name;
  unlink(path.c_str());

  const File to = File::create_private(path);
  std::vector<uint8_t> buffer(256 << 10);
  while (const size_t size = from.read_some(buffer)) {
    to.write_all({buffer.data(), size});
  }
}

}  // namespace hotlens::record
