// The facts about a recording for which pprof has no field, and the keys of their comments.
#pragma once

#include "model/profile.h"

namespace hotlens::pprof {

constexpr std::pair<std::string_view, std::string Metadata::*> metadata_comments[] = {
    {"command", &Metadata::command},
    {"hostname", &Metadata::hostname},
    {"os release", &Metadata::os_release},
    {"architecture", &Metadata::architecture},
    {"cpu", &Metadata::cpu},
};

}  // namespace hotlens::pprof
