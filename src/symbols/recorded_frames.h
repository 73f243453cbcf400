// Resolves the locations of code that has no addresses, from the names in the recording.
#pragma once

#include <functional>
#include <span>

#include "model/resolution.h"

namespace hotlens {

using InternFile = std::function<SourceFileId(std::string_view path)>;

// `locations` are all those of one piece of code.
void add_recorded_frames(std::span<const Location> locations, const Code& code,
                         const InternFile& intern_file, Resolution& resolution);

// The name that the recording gives to a place in a file, or nothing.
std::string_view recorded_name_at(const Code& code, FileOffset offset);

}  // namespace hotlens
