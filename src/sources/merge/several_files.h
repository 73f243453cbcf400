// Reads several files as one profile.
#pragma once

#include "sources/loaded_profile.h"
#include "sources/merge/file_list.h"

namespace hotlens {

// Any log whose lines end in numbers reads as folded stacks, but only as stacks of one frame.
bool is_like_a_log(const Profile& profile);

// A file that the user named must be readable. One from a folder is skipped with a warning if it is
// not. `name` is for messages. The profile is left for the caller to finish and resolve.
LoadedProfile read_several_files(std::span<const ListedFile> files, const std::string& name,
                                 const LoadContext& context);

}  // namespace hotlens
