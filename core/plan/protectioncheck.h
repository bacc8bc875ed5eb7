// Checks, before a rerun starts, that file protection can cover its command.
#pragma once

#include "core/base/message.h"
#include "core/plan/jobspec.h"

namespace rundiff {

/// The error for a program that was not started because its writes cannot be intercepted.
Message describeUnprotectedProgram(const std::string& name);

/// Throws Error if the writes of `command` cannot be intercepted, as for a container launcher.
void requireProtectable(const CommandSpec& command);

} // namespace rundiff
