// A suggested rerun and its command line.
#pragma once

#include "core/base/value.h"

namespace rundiff {

/// A rerun that would test a cause or resolve an undecided verdict.
struct RerunSuggestion {
    /// The name of the run to repeat.
    std::string runName;
    /// A null value removes an argument or an environment variable.
    Properties changes;
    int seedCount = 1;
    /// Runs both sides concurrently, each step starting from the leader's weights.
    bool lockstep = false;
    /// The lockstep leader. Empty: `runName` without the changes.
    std::string leaderName;
    /// The run was imported from logs, so its command is unknown.
    bool needsCommand = false;
};

/// The `rundiff rerun` line, quoted for a shell.
std::string formatRerunCommand(const RerunSuggestion& suggestion);

/// NAME=VALUE, as `--set` takes it.
std::string formatAssignment(const std::string& name, const Value& value);

/// Quotes `argument` if it is empty or contains shell metacharacters.
std::string shellQuote(const std::string& argument);

} // namespace rundiff
