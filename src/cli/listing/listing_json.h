// The parts of the JSON that `annotate` and `regions` share.
#pragma once

#include <functional>

#include "analysis/annotation/listed_sources.h"
#include "cli/json.h"
#include "support/output.h"

namespace hotlens::cli {

Json describe_events(std::span<const Measure> measures);

// One entry for each event, with shares of the whole profile.
Json describe_costs(CostRow costs, std::span<const Measure> measures);

Json describe_blob(const CodeBlob& blob);
Json describe_chain(std::span<const SourceFrame> chain, const Listing& listing);
Json describe_loops(const Listing& listing, const std::function<bool(Site)>& counts,
                    std::span<const Measure> measures);

// Prints the member `instructions`. They are written one at a time, since there can be millions.
void print_instructions(const Listing& listing, std::span<const Site> sites,
                        std::span<const Measure> measures, Output& output,
                        std::span<const uint32_t> compilation_of_function = {});

}  // namespace hotlens::cli
