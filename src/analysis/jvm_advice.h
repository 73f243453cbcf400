// The advice for what is missing from a JFR recording, which depends on what made it.
#pragma once

#include "analysis/trust.h"

namespace hotlens {

std::string fix_for_jvm_stacks(StackEnd reason, const Code& code, JvmRecorder recorder);
std::string_view fix_for_lost_jvm_samples(JvmRecorder recorder);

// For code of which the recording holds only names.
UnnamedSamples explain_recorded_code(const Code& code);

}  // namespace hotlens
