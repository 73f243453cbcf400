// A pack is a tar archive, compressed with zstd, of one folder that holds:
//
//   format             the version of this layout
//   recording          the recording, or for `perf record --threads` a folder
//   recording.files/   its side folder
//   kallsyms           the kernel functions that were sampled
//   binaries/          binaries and debug files by build id, perf maps, jitdumps: a --debug-dir
//   assembly-N.log     each --asm-log, from zero
//   sysroot/           binaries that the recording knows only by path: a --sysroot
#pragma once

#include <string>
#include <string_view>

namespace hotlens::pack {

constexpr std::string_view top_folder = "hotlens-pack/";
constexpr std::string_view format_line = "hotlens pack 1\n";

constexpr const char* format_file = "format";
constexpr const char* recording_file = "recording";
constexpr const char* kallsyms_file = "kallsyms";
constexpr const char* binaries_folder = "binaries";
constexpr const char* sysroot_folder = "sysroot";

inline std::string assembly_log_file(size_t index) {
  return "assembly-" + std::to_string(index) + ".log";
}

// Whether a relative path stays inside the folder that it starts from.
bool stays_inside(std::string_view path);

}  // namespace hotlens::pack
