// The folder beside a recording, for what it needs beyond itself:
//
//   format          the version of this layout, and the recording that the folder belongs to
//   kallsyms        the kernel functions that were sampled
//   vdso            the image of the vdso
//   perf-PID.map    names from a JIT compiler. PID is the one that the recording knows.
//   jit-PID.dump    code from a JIT compiler
//   *.jfr           the recordings of the JVMs that the command started
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotlens::side_folder {

// FILE.files
std::string path_for(const std::string& recording);

// Whether hotlens made this folder, for whichever recording.
bool is_side_folder(const std::string& path);

// `recording_id` is the id of the recording's first event, which the recorder draws at random.
void create(const std::string& recording, uint64_t recording_id);

// Empty if there is none. One that belongs to another recording, or has a later format, also gets
// a warning.
std::string find(const std::string& recording, uint64_t recording_id,
                 std::vector<std::string>& warnings);

}  // namespace hotlens::side_folder
