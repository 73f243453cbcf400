#include "symbols/dwarf/dwarf_handle.h"

#include <dlfcn.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "support/file.h"

namespace hotlens {
namespace {

void replace_content(Elf_Scn* section, Bytes content) {
  GElf_Shdr header;
  if (gelf_getshdr(section, &header) == nullptr) {
    return;
  }
  header.sh_flags &= ~uint64_t{SHF_COMPRESSED};
  gelf_update_shdr(section, &header);

  // Versions of libdw differ in which of the two they ask for.
  for (Elf_Data* data : {elf_rawdata(section, nullptr), elf_getdata(section, nullptr)}) {
    if (data != nullptr) {
      data->d_buf = const_cast<uint8_t*>(content.data());
      data->d_size = content.size();
    }
  }
}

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
  if (is_dwarf && is_compressed(known)) {
    replace_content(section, image.section(index));
  }
}

// Each string keeps its place, so other strings that share the end of a name may be spoilt.
std::string with_split_files_renamed(std::string strings, SplitNaming naming) {
  constexpr std::string_view ending = {".dwo\0", 5};

  for (size_t end = 0; (end = strings.find(ending, end)) != std::string::npos;) {
    const size_t start = strings.rfind('\0', end) + 1;
    end += ending.size();
    const std::string name = name_in_folder(strings.substr(start, end - start), naming);
    strings.replace(start, name.size(), name);
  }
  return strings;
}

}  // namespace

std::string name_in_folder(std::string_view name, SplitNaming naming) {
  std::string result(naming == SplitNaming::flat ? file_name_of(name) : name);
  if (naming != SplitNaming::confined) {
    return result;
  }

  for (size_t found = 0; (found = result.find("../", found)) != std::string::npos;) {
    result.replace(found, 2, "__");
  }
  if (result.starts_with('/')) {
    result.front() = '_';
  }
  return result;
}

DwarfHandle::DwarfHandle(const DwarfImage& image, bool with_lines, const SplitPlace& place) {
  // libdw needs a real file, beside which it looks for .dwo and .dwp files.
  const MappedFile* mapping = image.file().mapping();
  auto opened = File::open_regular(image.file().path());
  if (mapping == nullptr || !opened || opened->status().inode != mapping->status().inode) {
    return;
  }
  file_ = std::move(*opened);

  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  errno = 0;
  elf_ = elf_begin(file_.descriptor(), ELF_C_READ_MMAP_PRIVATE, nullptr);

  // Without its mapping libelf would go on, and later take a lack of memory for damage.
  if (errno == ENOMEM) {
    elf_end(elf_);
    throw std::bad_alloc();
  }

  for (size_t index = 0; index < image.file().view().sections().size(); ++index) {
    prepare_section(image, elf_, index, with_lines);
  }

  const ElfView& view = image.file().view();
  const bool renames = place.naming != SplitNaming::as_compiled;
  if (const ElfSection* strings = renames ? view.find_section(".debug_str") : nullptr) {
    const size_t index = strings - view.sections().data();
    strings_ = with_split_files_renamed(std::string(as_text(image.section(index))), place.naming);
    replace_content(elf_getscn(elf_, index), as_bytes(strings_));
  }

  // libdw takes the folder from the descriptor, which libelf no longer reads once it has mapped it.
  if (const std::string& neighbour = place.neighbour; !neighbour.empty()) {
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
