// One ELF file that the process has loaded.
#pragma once

#include <link.h>

#include <atomic>
#include <memory>

#include "agent/system/handles.h"
#include "core/elf/elf_view.h"
#include "core/unwind/frame_table.h"

namespace hotlens::agent {

// A library can be closed at any time, so a module reads from an image of its own.
class Module {
 public:
  static constexpr uint64_t not_loaded = UINT64_MAX;

  // Call inside dl_iterate_phdr(), which keeps the library mapped. Null if it is no ELF image.
  static std::unique_ptr<Module> open(const dl_phdr_info& loaded, uint32_t index);

  // Whether the loaded library is this module, wherever it lies now.
  bool is(const dl_phdr_info& loaded) const;

  uint32_t index() const { return index_; }
  const std::string& path() const { return path_; }
  uint64_t inode() const { return inode_; }  // Zero if the file is gone.
  const ElfView& file() const { return file_; }
  const FrameTable& frames() const { return frames_; }

  uint64_t load_bias() const { return load_bias_.load(std::memory_order_relaxed); }
  void set_load_bias(uint64_t load_bias) { load_bias_ = load_bias; }

  // Safe in a signal handler.
  bool holds_code_at(RuntimeAddress address) const;

  // False if another library has taken the module's place. Needs a fault guard.
  bool is_still_at(uint64_t load_bias) const;

  // Releases the pages of the image that have been read.
  void release_pages() const;

 private:
  bool use_image(Bytes image);

  uint32_t index_ = 0;
  std::string loader_name_;
  std::string path_;
  uint64_t inode_ = 0;
  Mapping image_;
  bool is_image_of_file_ = false;
  ElfView file_;
  FrameTable frames_;
  ElfRange code_;

  // Eight loaded bytes that tell this build from others.
  ElfAddress fingerprint_address_;
  uint64_t fingerprint_ = 0;

  std::atomic<uint64_t> load_bias_ = not_loaded;
};

}  // namespace hotlens::agent
