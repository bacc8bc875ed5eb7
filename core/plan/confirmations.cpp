#include "core/plan/confirmations.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"

#include <algorithm>
#include <span>

namespace rundiff {

void RequiredConfirmations::merge(const RequiredConfirmations& additional)
{
    if (std::ranges::search(untrustedActions, additional.untrustedActions).empty()) {
        untrustedActions.insert(untrustedActions.end(), additional.untrustedActions.begin(),
                                additional.untrustedActions.end());
    }
    overwrittenFiles.insert(overwrittenFiles.end(), additional.overwrittenFiles.begin(),
                            additional.overwrittenFiles.end());
    std::ranges::sort(overwrittenFiles);
    overwrittenFiles.erase(std::ranges::unique(overwrittenFiles).begin(), overwrittenFiles.end());
    for (const auto& [variable, isRequired] : additional.missingSecrets) {
        missingSecrets[variable] |= isRequired;
    }
}

void requireConfirmed(const RequiredConfirmations& required)
{
    if (!required.untrustedActions.empty()) {
        throw Error(
            defineMessage(
                "launch.untrusted_run",
                "%1 is not in the trust store, and a run file can contain any command. Pass --trust to execute it.")
                .arg(required.untrustedActions.front()));
    }
    for (const auto& [variable, isRequired] : required.missingSecrets) {
        if (isRequired) {
            throw Error(defineMessage("launch.secret_missing",
                                      "The baseline has a masked secret. Set the variable %1 to its value.")
                            .arg(variable));
        }
    }
    if (!required.overwrittenFiles.empty()) {
        constexpr std::size_t maxListedFiles = 3;
        const auto listedFiles =
            std::span(required.overwrittenFiles).first(std::min(maxListedFiles, required.overwrittenFiles.size()));
        throw Error(
            defineMessage(
                "launch.overwrite_unconfirmed",
                "The rerun would overwrite its baseline's files: %1%2. Change the output path with --set arg.NAME=PATH, or pass --overwrite.")
                .arg(joinWithCommas(listedFiles), required.overwrittenFiles.size() > maxListedFiles ? ", …" : ""));
    }
}

} // namespace rundiff
