// Reads JFR recordings: our agent's, the JDK's, async-profiler's and java-profiler's.
#pragma once

#include "sources/input.h"
#include "sources/loaded_profile.h"

namespace hotlens::jfr {

bool recognises(const Input& input);

// Throws if the file has a version that is not read.
void check_version(const Input& input);

// The profile is left for the caller to finish and resolve.
LoadedProfile read(const Input& input, const LoadContext& context);

struct NamedBytes {
  std::string name;
  Bytes bytes;
  std::optional<int32_t> outer_pid;  // In place of the one in the file.
  bool is_one_of_many = false;       // Its samples are labelled with its name and host.
};

// If the profile holds a perf.data recording, the files must
// be our agent's, whose ticks are perf's times.
void add_recordings(std::span<const NamedBytes> files, const LoadContext& context,
                    LoadedProfile& loaded);

}  // namespace hotlens::jfr
