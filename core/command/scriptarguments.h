// A script's arguments as `arg.NAME` settings: --NAME value, --NAME=value, NAME=value, lists and bare flags.
#pragma once

#include "core/command/commandline.h"

namespace rundiff {

/// A flag is true, and a list is "[a, b]". Positional arguments are `arg.1`, `arg.2` and so on.
Properties parseScriptArguments(const ArgumentList& argv, const Properties& observedSettings = {});

/// Replaces or adds the argument `key`; a null `value` removes it. `observedSettings` come from a run of the script,
/// and distinguish flags from options and lists from scalars. Throws Error if the argument cannot be set.
void setArgument(ArgumentList& argv, const std::string& key, const Value& value, const Properties& observedSettings);

} // namespace rundiff
