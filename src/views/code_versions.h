// The versions of a function's code: its own and its inlined copies, or each compilation by a JIT.
#pragma once

#include "analysis/annotation/subject.h"
#include "views/answer.h"

namespace hotlens::views {

std::string version_id(const CodeBlob& blob);

// Each as a version, with its lifetime and the samples that landed in it.
Json describe_blobs(const BlobList& blobs, const LocationCosts& costs);

// Narrows the subject to the wanted version, or else to the one with the most samples. Sets
// `versions` and `version` in the answer.
Subject choose_version(const Subject& subject, const std::string& wanted,
                       const LocationCosts& costs, Json& answer);

}  // namespace hotlens::views
