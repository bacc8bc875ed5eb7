// What the user must confirm before a rerun starts: trust, overwritten files and masked secrets.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace rundiff {

struct Confirmations {
    /// An untrusted run may execute its stored command.
    bool allowsUntrusted = false;
    /// Any file may be overwritten.
    bool allowsOverwrite = false;
    /// Only these files may be overwritten.
    std::vector<std::string> overwritableFiles;
    /// Secret values by variable name. An empty value leaves the variable unset.
    std::map<std::string, std::string> secrets;
};

struct RequiredConfirmations {
    /// What an untrusted run would execute, one display line per entry.
    std::vector<std::string> untrustedActions;
    /// The baseline's files that the rerun is likely to overwrite.
    std::vector<std::string> overwrittenFiles;
    /// The unset variables that masked secrets must come from, mapped to whether they are required. A variable that
    /// was only in the baseline's environment is optional.
    std::map<std::string, bool> missingSecrets;

    bool empty() const { return untrustedActions.empty() && overwrittenFiles.empty() && missingSecrets.empty(); }
    void merge(const RequiredConfirmations& additional);
};

/// Not called if the user declines.
using ConfirmationCallback = std::function<void(const Confirmations&)>;

/// Throws Error, naming the option or variable to set, if a mandatory confirmation is missing.
void requireConfirmed(const RequiredConfirmations& required);

} // namespace rundiff
