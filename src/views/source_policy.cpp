#include "views/source_policy.h"

#include <algorithm>
#include <filesystem>

#include "symbols/binary_cache.h"

namespace hotlens::views {
namespace {

namespace fs = std::filesystem;

// Each stands between spaces.
constexpr std::string_view source_endings =
    " .c .h .i .cc .hh .cp .cpp .hpp .cxx .hxx .c++ .h++ .C .H .inl .inc .ipp .tcc .tpp .def .ixx "
    ".cppm .cu .cuh .m .mm .s .S .asm .ad .y .yy .l .ll .rs .go .zig .swift .d .nim .f .F .for "
    ".f90 "
    ".F90 .f95 .adb .ads .pas .ml .hs .jl .lua .pyx .java .kt .scala .groovy .clj .js .mjs .cjs "
    ".ts "
    ".jsx .tsx ";

// Empty if it leads nowhere.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error);
}

bool lies_below(const fs::path& real, const fs::path& folder) {
  const fs::path real_folder = real_path(folder);
  return !real_folder.empty() && std::ranges::mismatch(real_folder, real).in1 == real_folder.end();
}

bool lies_below_any(const fs::path& real, std::initializer_list<fs::path> folders) {
  return std::ranges::any_of(folders,
                             [&](const fs::path& folder) { return lies_below(real, folder); });
}

// Where packages put what anybody can download.
bool is_public(const fs::path& real) {
  return lies_below_any(real, {"/usr/include", "/usr/src", "/usr/lib", "/usr/local/go"});
}

// A recording can claim any host and path. It can neither guess an inode, nor put its binary into
// the cache that `record` fills.
bool has_run_here(const Code& code) {
  const auto status = file_status(code.path);
  const bool has_same_inode =
      status && code.inode != 0 &&
      static_cast<uint32_t>(status->inode) == static_cast<uint32_t>(code.inode);

  return has_same_inode || (!code.build_id.empty() && file_status(BinaryCache().directory() + "/" +
                                                                  build_id_folder(code.build_id)));
}

// Whether the names of the sources stem from this machine, and did not come with the recording.
bool is_from_here(const Module& module, const fs::path& source) {
  if (module.debug_file() == nullptr) {
    return module.context().origin.is_this_boot && lies_below(source, ".");
  }

  const fs::path debug_file = real_path(module.debug_file()->path());
  const fs::path folder = fs::path(module.code().path).parent_path();
  const fs::path cache = BinaryCache().directory();

  const bool is_local = debug_file.parent_path() == folder ||
                        debug_file.parent_path() == folder / ".debug" ||
                        lies_below_any(debug_file, {cache / ".build-id", "/usr/lib/debug",
                                                    cache.parent_path() / "debuginfod_client"});
  return is_local && has_run_here(module.code());
}

bool is_allowed_by_user(const fs::path& real, const Setup& setup) {
  const auto holds_file = [&](const std::string& folder) { return lies_below(real, folder); };
  return std::ranges::any_of(setup.source_roots, holds_file) ||
         std::ranges::any_of(setup.sources.roots, holds_file) ||
         std::ranges::any_of(setup.sources.mappings, holds_file, &PathMapping::to);
}

}  // namespace

std::optional<std::string> objection_to_showing(const SourceFile& file, const Module& module,
                                                const Setup& setup) {
  const fs::path real = real_path(file.found_at);

  // Only the JDK's archive is searched, and those that the user names.
  const bool is_in_archive = real.empty() && file.found_at.find("!/") != std::string::npos;

  // Whoever knows the checksum has had the file.
  if (file.state == SourceState::verified || is_in_archive || is_public(real)) {
    return std::nullopt;
  }
  if (source_endings.find(' ' + real.extension().string() + ' ') == std::string_view::npos) {
    return "Not shown: its name is not that of source code.";
  }
  if (is_allowed_by_user(real, setup) || is_from_here(module, real)) {
    return std::nullopt;
  }
  return "Not shown: nothing proves that the program was recorded on this machine. --source-root "
         "DIR allows the files below a folder.";
}

}  // namespace hotlens::views
