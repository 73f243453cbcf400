// Redirects the calls that one module makes to a function of another.
#pragma once

#include "agent/native/module.h"

namespace hotlens::agent {

// The module must be fully loaded, and stay so during the call.
void redirect_import(const Module& module, std::string_view name, void* replacement);

}  // namespace hotlens::agent
