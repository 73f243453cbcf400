#include "symbols/dwarf/dwarf_handle.h"

#include <dlfcn.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

namespace hotlens {
namespace {

// Changes libelf's private copy of a section header, so that libdw finds a compressed section
// already unpacked and does not see the others. It would unpack them all, again for each handle,
// with a slower library, and before 0.189 not at all from zstd.
void prepare_section(const DwarfImage& image, Elf* elf, size_t index, bool with_lines) {
  const ElfSection& known = image.file().view().sections()[index];
  Elf_Scn* section = elf_getscn(elf, index);
  GElf_Shdr header;
  if (gelf_getshdr(section, &header) == nullptr) {
    return;
  }

  // Without the link, libdw cannot pick a supplement of another build by its path alone.
  const bool is_dwarf = known.name.starts_with(".debug_") || known.name.starts_with(".zdebug_");
  if (known.name == ".gnu_debugaltlink" ||
      (is_dwarf && !DwarfImage::is_needed(known.name, with_lines))) {
    header.sh_type = SHT_NOBITS;
    gelf_update_shdr(section, &header);
    return;
  }
  if (!is_dwarf || !is_compressed(known)) {
    return;
  }

  header.sh_flags &= ~uint64_t{SHF_COMPRESSED};
  gelf_update_shdr(section, &header);

  // Versions of libdw differ in which of the two they ask for.
  const Bytes content = image.section(index);
  for (Elf_Data* data : {elf_rawdata(section, nullptr), elf_getdata(section, nullptr)}) {
    if (data != nullptr) {
      data->d_buf = const_cast<uint8_t*>(content.data());
      data->d_size = content.size();
    }
  }
}

}  // namespace

DwarfHandle::DwarfHandle(const DwarfImage& image, bool with_lines, const std::string& neighbour) {
  // libdw needs a real file, beside which it looks for .dwo and .dwp files.
  const MappedFile* mapping = image.file().mapping();
  auto opened = File::open_regular(image.file().path());
  if (mapping == nullptr || !opened || opened->status().inode != mapping->status().inode) {
    return;
  }
  file_ = std::move(*opened);

  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  elf_ = elf_begin(file_.descriptor(), ELF_C_READ_MMAP_PRIVATE, nullptr);
  for (size_t index = 0; index < image.file().view().sections().size(); ++index) {
    prepare_section(image, elf_, index, with_lines);
  }

  // libdw takes the folder from the descriptor, which libelf no longer reads once it has mapped it.
  if (!neighbour.empty()) {
    const File other(open(neighbour.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC), neighbour);
    dup3(other.descriptor(), file_.descriptor(), O_CLOEXEC);
  }

  dwarf_ = dwarf_begin_elf(elf_, DWARF_C_READ, nullptr);
  if (dwarf_ != nullptr && image.supplement() != nullptr) {
    supplement_ = std::make_unique<DwarfHandle>(*image.supplement(), with_lines);
    dwarf_setalt(dwarf_, supplement_->get());
  }
}

DwarfHandle::~DwarfHandle() {
  dwarf_end(dwarf_);
  elf_end(elf_);
}

bool libdw_reads_packages() {
  return dlsym(RTLD_DEFAULT, "dwarf_cu_dwp_section_info") != nullptr;
}

}  // namespace hotlens
