// Reads the JFR files in a side folder as a part of the recording that the folder belongs to.
#pragma once

#include "sources/loaded_profile.h"

namespace hotlens::jfr {

// The id of the side folder of a JFR file that `record` has yet to fill from it.
constexpr uint64_t unfinished_recording_id = 0;

// The paths of those that are not empty, oldest first.
std::vector<std::string> recordings_in(const std::string& folder);

// The name of each, in the agent's notation, and the pid that its JVM has put into it.
constexpr std::string_view name_pattern = "jvm-%p-%t.jfr";
std::optional<int32_t> pid_in_name(std::string_view path);

// Where the agent and perf sampled the same event of a process, only the agent's samples stay. The
// profile is left for the caller to finish.
void add_side_recordings(const std::string& folder, const LoadContext& context,
                         LoadedProfile& loaded);

// What the JVMs wrote for a `record` that was killed before it joined their files.
std::optional<LoadedProfile> read_unfinished(const std::string& path, const LoadContext& context);

}  // namespace hotlens::jfr
