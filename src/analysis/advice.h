// The words that say why a part of a profile is missing, and which command would supply it.
#pragma once

#include "analysis/trust.h"

namespace hotlens {

// `module` is where most of these stacks broke.
std::string fix_for(StackEnd reason, const Module& module, const Metadata& metadata);

std::string fix_for_missing_binary(const Code& code);

// Every path that was tried for a module, with what became of it.
Attempts all_attempts(const Module& module);

// These leave the module's id and its samples for the caller to fill in.
UnnamedSamples explain_unnamed(const Module& module);
std::vector<ModuleRemark> remarks_on(const Module& module);

std::string_view fix_for_lost_samples(const Profile& profile);

constexpr std::string_view fix_for_throttling =
    "Lower the rate (-F 499), or raise the limit: sudo sysctl "
    "kernel.perf_event_max_sample_rate=100000";

}  // namespace hotlens
