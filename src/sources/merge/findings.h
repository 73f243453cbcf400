// Adds up what several recordings say about themselves.
#pragma once

#include "model/profile.h"

namespace hotlens {

// The metadata keeps what all parts agree on.
void merge_findings(const Profile& part, bool is_first, Profile& merged);

}  // namespace hotlens
