#include "agent/native/module.h"

#include <sys/auxv.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "agent/system/fault_guard.h"

namespace hotlens::agent {
namespace {

std::span<const Elf64_Phdr> segments_of(const dl_phdr_info& loaded) {
  return {loaded.dlpi_phdr, loaded.dlpi_phnum};
}

Bytes loaded_bytes(const dl_phdr_info& loaded, const Elf64_Phdr& segment) {
  return {reinterpret_cast<const uint8_t*>(loaded.dlpi_addr + segment.p_vaddr), segment.p_filesz};
}

bool is_constant(const Elf64_Phdr& segment) {
  return segment.p_type == PT_LOAD && (segment.p_flags & (PF_R | PF_W)) == PF_R;
}

// The kernel maps all of the vDSO's file, which ends with the section headers.
Bytes vdso_image(const dl_phdr_info& loaded) {
  const uint64_t start = getauxval(AT_SYSINFO_EHDR);
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(start);

  if (start == 0 || start + header->e_phoff != reinterpret_cast<uint64_t>(loaded.dlpi_phdr)) {
    return {};
  }
  return {reinterpret_cast<const uint8_t*>(start),
          header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr)};
}

// The program headers and the notes, which hold the build id, must be those that were loaded.
bool is_file_of(const dl_phdr_info& loaded, Bytes file) {
  const uint64_t headers_offset = ByteCursor(file).read<Elf64_Ehdr>().e_phoff;
  const Bytes headers = {reinterpret_cast<const uint8_t*>(loaded.dlpi_phdr),
                         segments_of(loaded).size_bytes()};

  const auto is_unchanged = [&](const Elf64_Phdr& segment) {
    return segment.p_type != PT_NOTE ||
           std::ranges::equal(slice(file, segment.p_offset, segment.p_filesz),
                              loaded_bytes(loaded, segment));
  };
  return std::ranges::equal(slice(file, headers_offset, headers.size()), headers) &&
         std::ranges::all_of(segments_of(loaded), is_unchanged);
}

// For a file that has been deleted or replaced. The copy has unwind tables but no symbols.
Mapping copy_from_memory(const dl_phdr_info& loaded) {
  uint64_t size = 0;
  for (const Elf64_Phdr& segment : segments_of(loaded)) {
    size = std::max(size, is_constant(segment) ? segment.p_offset + segment.p_filesz : 0);
  }

  Mapping copy = Mapping::zeroed(size);
  for (const Elf64_Phdr& segment : segments_of(loaded)) {
    for (uint64_t index = 0; copy && is_constant(segment) && index < segment.p_filesz; ++index) {
      copy.data()[segment.p_offset + index] =
          peek<uint8_t>(loaded.dlpi_addr + segment.p_vaddr + index);
    }
  }
  return copy;
}

std::string real_path(const std::string& name) {
  std::array<char, PATH_MAX> path;
  return realpath(name.c_str(), path.data()) != nullptr ? path.data() : name;
}

// The end of the build id, or else the header's offset of the section table.
ElfAddress find_fingerprint(const ElfView& file) {
  const BuildId build_id = file.build_id();

  for (const ElfSegment& segment : file.segments()) {
    const size_t found = segment.type == PT_NOTE && build_id.bytes().size() >= 8
                             ? as_text(segment.bytes).find(as_text(build_id.bytes()))
                             : std::string_view::npos;
    if (found != std::string_view::npos) {
      return segment.range.start + found;
    }
  }
  return file.find_segment(PT_LOAD)->range.start + offsetof(Elf64_Ehdr, e_shoff);
}

}  // namespace

std::unique_ptr<Module> Module::open(const dl_phdr_info& loaded, uint32_t index) {
  auto module = std::make_unique<Module>();
  module->index_ = index;
  module->loader_name_ = loaded.dlpi_name;

  Bytes image = vdso_image(loaded);
  module->path_ = "[vdso]";

  if (image.empty()) {
    const std::string name = *loaded.dlpi_name != '\0' ? loaded.dlpi_name : "/proc/self/exe";
    module->path_ = real_path(name);
    const Descriptor file = Descriptor::open_to_read(name);
    module->image_ = Mapping::of_file(file);
    module->is_image_of_file_ = is_file_of(loaded, module->image_.bytes());

    struct stat status = {};
    if (!module->is_image_of_file_) {
      module->image_ = copy_from_memory(loaded);
    } else if (fstat(file.number(), &status) == 0) {
      module->inode_ = status.st_ino;
    }
    image = module->image_.bytes();
  }
  return module->use_image(image) ? std::move(module) : nullptr;
}

bool Module::use_image(Bytes image) {
  auto file = ElfView::parse(image);
  if (!file || file->find_segment(PT_LOAD) == nullptr) {
    return false;
  }

  file_ = std::move(*file);
  frames_ = FrameTable::from_eh_frame(file_);
  fingerprint_address_ = find_fingerprint(file_);
  fingerprint_ = ByteCursor(file_.bytes_at(fingerprint_address_)).read<uint64_t>();

  code_ = {{UINT64_MAX}, {0}};
  for (const ElfSegment& segment : file_.segments()) {
    if (segment.is_code()) {
      code_ = {std::min(code_.start, segment.range.start), std::max(code_.end, segment.range.end)};
    }
  }
  return true;
}

bool Module::is(const dl_phdr_info& loaded) const {
  const auto holds_fingerprint = [this](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD && fingerprint_address_.value >= segment.p_vaddr &&
           fingerprint_address_.value + 8 <= segment.p_vaddr + segment.p_filesz;
  };

  return loader_name_ == loaded.dlpi_name &&
         std::ranges::any_of(segments_of(loaded), holds_fingerprint) &&
         peek(loaded.dlpi_addr + fingerprint_address_.value) == fingerprint_;
}

bool Module::holds_code_at(RuntimeAddress address) const {
  const uint64_t bias = load_bias();
  return bias != not_loaded && code_.contains({address.value - bias});
}

bool Module::is_still_at(uint64_t bias) const {
  return bias == load_bias() && peek(bias + fingerprint_address_.value) == fingerprint_;
}

void Module::release_pages() const {
  if (is_image_of_file_) {
    image_.release_pages();
  }
}

}  // namespace hotlens::agent
