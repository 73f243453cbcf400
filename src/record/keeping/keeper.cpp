#include "record/keeping/keeper.h"

#include "record/keeping/kernel_excerpt.h"
#include "symbols/binary_cache.h"

namespace hotlens::record {

void Keeper::note_exit(int32_t pid) {
  attempt([&] { jit_files_.save(pid); });
}

void Keeper::keep(const Module& module) {
  if (module.code().kind == CodeKind::anonymous) {
    return;
  }

  tasks_.push_back(pool_.submit([this, kept = module.shared_from_this()](unsigned /*worker*/) {
    attempt([&] { keep_now(*kept); });
  }));
}

void Keeper::keep_now(const Module& module) {
  const Code& code = module.code();

  // Reading the kernel's list is slow, and better not left for the moment that the user waits.
  if (code.is_in_kernel()) {
    module.symbols();
    return;
  }
  if (module.binary() == nullptr || code.build_id.empty()) {
    return;
  }
  if (code.kind == CodeKind::vdso) {
    save("vdso", module.binary()->view().image());
    return;
  }

  const BinaryCache cache;
  bool has_added = cache.keep(code.build_id, "elf", *module.binary());

  // A debug file beside the binary is rebuilt along with it. Packages keep theirs by build id.
  const ElfFile* debug_file = module.debug_file();
  if (debug_file != nullptr && debug_file != module.binary() &&
      debug_file->path().find("/.build-id/") == std::string::npos) {
    has_added = cache.keep(code.build_id, "debug", *debug_file) || has_added;
  }
  has_added_to_cache_ = has_added_to_cache_ || has_added;
}

std::vector<std::string> Keeper::finish(std::span<const Location> locations,
                                        const Modules& modules) {
  for (std::future<void>& task : tasks_) {
    pool_.wait(task);
  }

  attempt([&] { jit_files_.save_all(); });
  attempt([&] {
    if (const std::string excerpt = kernel_excerpt(locations, modules); !excerpt.empty()) {
      save("kallsyms", as_bytes(excerpt));
    }
  });
  if (has_added_to_cache_) {
    attempt([] { BinaryCache().trim(); });
  }
  return std::move(warnings_);
}

void Keeper::save(const std::string& name, Bytes content) const {
  const std::string path = side_folder_ + "/" + name;
  if (!file_status(path)) {
    File::create_private(path).write_all(content);
  }
}

void Keeper::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    // One cause, such as a full disk, tends to fail everything.
    const std::lock_guard lock(mutex_);
    if (warnings_.empty()) {
      warnings_.push_back(
          fmt::format("{}. The recording may lose names when its binaries change.", error.what()));
    }
  }
}

}  // namespace hotlens::record
