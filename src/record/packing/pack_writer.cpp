#include "record/packing/pack_writer.h"

#include <algorithm>
#include <filesystem>

#include "record/keeping/kernel_excerpt.h"
#include "record/packing/archive_writer.h"
#include "record/process/proc_files.h"
#include "sources/jit/jitdump_search.h"
#include "sources/pack/layout.h"
#include "sources/side_folder.h"
#include "symbols/binary_cache.h"
#include "symbols/debug_file_search.h"
#include "symbols/dwarf/split_files.h"

namespace hotlens::record {
namespace {

std::string name_by_build_id(const BuildId& id, std::string_view role) {
  return fmt::format("{}/{}/{}", pack::binaries_folder, build_id_folder(id), role);
}

std::string name_in_binaries(std::string_view name) {
  return fmt::format("{}/{}", pack::binaries_folder, name);
}

class Packer {
 public:
  Packer(const LoadedProfile& loaded, Output& output) : loaded_(loaded), archive_(output) {}

  PackContents run(const std::string& path) {
    archive_.add(pack::format_file, as_bytes(pack::format_line));
    add_recording(path);

    const std::string excerpt = kernel_excerpt(loaded_.profile.locations, loaded_.modules);
    if (!excerpt.empty()) {
      archive_.add(pack::kallsyms_file, as_bytes(excerpt));
    }
    for (const CodeId code : loaded_.profile.used_codes()) {
      add_module(code);
    }
    add_assembly_logs();

    archive_.finish();
    return contents_;
  }

 private:
  void add_recording(const std::string& path) {
    // `perf record --threads` makes a folder, for which its main file may stand.
    const std::string directory(directory_of(path));
    if (std::filesystem::is_directory(path)) {
      add_folder(pack::recording_file, path);
    } else if (file_name_of(path) == "data" && file_status(directory + "/data.0")) {
      add_folder(pack::recording_file, directory);
    } else {
      archive_.add_file(pack::recording_file, path);
    }

    if (!loaded_.side_folder.empty()) {
      add_folder(side_folder::path_for(pack::recording_file), loaded_.side_folder);
    }
  }

  // A link in a folder that came from somebody else could lead to the user's own files.
  void add_folder(const std::string& name, const std::string& path) {
    std::vector<std::string> files = names_in(path);
    std::ranges::sort(files);

    for (const std::string& file : files) {
      const std::string inner = fmt::format("{}/{}", path, file);
      if (std::filesystem::is_regular_file(std::filesystem::symlink_status(inner))) {
        archive_.add_file(fmt::format("{}/{}", name, file), inner);
      }
    }
  }

  void add_module(CodeId id) {
    const Module& module = *loaded_.modules[id];
    const Code& code = module.code();
    if (code.kind == CodeKind::anonymous) {
      add_perf_map(module);
      return;
    }
    if (code.kind == CodeKind::jit && directory_of(code.path) != loaded_.side_folder) {
      archive_.add_file(name_in_binaries(jit::kept_jitdump_name(code.pid)), code.path);
    }

    const std::string name = binary_name(module);
    if (!name.empty()) {
      contents_.binaries += archive_.add(name, module.binary()->view().image()) ? 1 : 0;
    } else if (code.kind == CodeKind::file) {
      contents_.missing.push_back(code.path);
    }

    add_debug_files(id, name);
    module.verify_files();
  }

  // Empty if there is no binary, or a reader could not tell it from another.
  std::string binary_name(const Module& module) const {
    const Code& code = module.code();
    if (module.binary() == nullptr) {
      return "";
    }

    // Two files may share a build id and still differ in their symbols. The second goes by path.
    const bool has_its_id =
        !code.build_id.empty() && !check_build_id(*module.binary(), code.build_id);
    if (has_its_id && !archive_.has(name_by_build_id(code.build_id, "elf"))) {
      return name_by_build_id(code.build_id, "elf");
    }

    const bool is_ambiguous = std::ranges::any_of(loaded_.modules, [&](const auto& other) {
      return !has_its_id && other.get() != &module && other->code().path == code.path;
    });
    const std::string name = pack::sysroot_folder + code.path;
    return code.path.starts_with('/') && pack::stays_inside(name) && !is_ambiguous ? name : "";
  }

  // `name` is that of the binary in the pack.
  void add_debug_files(CodeId code, std::string name) {
    const Module& module = *loaded_.modules[code];
    const ElfFile* file = module.debug_file();
    if (file == nullptr) {
      return;
    }

    if (file != module.binary()) {
      const BuildId& id = file->build_id().empty() ? module.code().build_id : file->build_id();
      name =
          id.empty() ? name_in_binaries(file_name_of(file->path())) : name_by_build_id(id, "debug");
      add_debug_file(name, *file);
    }
    if (!name.empty() && module.dwarf() != nullptr) {
      add_split_files(code, name);
    }
    if (const ElfFilePointer shared = find_supplementary_file(*file, module.context()).file) {
      add_debug_file(name_by_build_id(shared->build_id(), "debug"), *shared);
    }
  }

  // Only those of sampled code: a large program has gigabytes of them.
  void add_split_files(CodeId code, const std::string& debug_name) {
    const Module& module = *loaded_.modules[code];
    const auto package = File::open_regular(module.debug_file()->path() + ".dwp");
    if (const ElfFilePointer elf = package ? ElfFile::map(*package) : nullptr) {
      add_debug_file(debug_name + ".dwp", *elf);
    }

    for (const SplitFile& file : find_split_files(*module.dwarf(), sampled_addresses(code),
                                                  module.context().options.debug_directories)) {
      if (!file.path.empty()) {
        archive_.add_file(fmt::format("{}/{}", directory_of(debug_name), file.confined_name),
                          file.path);
        ++contents_.debug_files;
      } else if (!package) {
        contents_.missing.push_back(file.name);
      }
    }
  }

  std::vector<ElfAddress> sampled_addresses(CodeId code) const {
    const std::vector<Location>& all = loaded_.profile.locations;
    std::vector<ElfAddress> addresses;

    for (auto location = std::ranges::lower_bound(all, code, {}, &Location::code);
         location != all.end() && location->code == code; ++location) {
      if (const auto address = loaded_.modules[code]->address_of(location->lookup())) {
        addresses.push_back(*address);
      }
    }
    std::ranges::sort(addresses);
    return addresses;
  }

  void add_debug_file(const std::string& name, const ElfFile& file) {
    contents_.debug_files += archive_.add(name, file.view().image()) ? 1 : 0;
  }

  // The first module of a perf.data file knows the options that it was read with.
  void add_assembly_logs() {
    if (loaded_.modules.empty()) {
      return;
    }

    const std::vector<std::string>& logs = loaded_.modules.front()->context().options.assembly_logs;
    for (size_t index = 0; index < logs.size(); ++index) {
      archive_.add_file(pack::assembly_log_file(index), logs[index]);
    }
  }

  void add_perf_map(const Module& module) {
    const std::string name = fmt::format("perf-{}.map", module.code().pid);

    for (const Attempt& attempt : module.found_symbols().attempts) {
      const bool is_packed = attempt.path == fmt::format("{}/{}", loaded_.side_folder, name);
      if (attempt.outcome == "used" && attempt.path.ends_with(".map") && !is_packed) {
        archive_.add_file(name_in_binaries(name), attempt.path);
      }
    }
  }

  const LoadedProfile& loaded_;
  ArchiveWriter archive_;
  PackContents contents_;
};

}  // namespace

PackContents write_pack(const std::string& path, const LoadedProfile& loaded, Output& output) {
  return Packer(loaded, output).run(path);
}

}  // namespace hotlens::record
