#include "core/report/bisectreport.h"

#include "core/base/stringlist.h"
#include "core/base/translation.h"
#include "core/report/textreport.h"

namespace rundiff {

std::vector<std::string> formatBisectHistory(const BisectState& state)
{
    std::vector<std::string> lines{
        translate("Bisect", "Candidates (%1): %2")
            .arg(state.candidates.size(), joinWithCommas(state.candidates, &Difference::key))};
    for (const BisectTrial& trial : state.trials) {
        const std::string outcome =
            trial.verdict ? formatVerdictLabel(*trial.verdict) : formatStatusLabel(RunStatus::Failed);
        const TranslatableString line = trial.runName.empty() ? translate("Bisect", "Trial %1 cannot run: %2")
                                        : trial.isReused      ? translate("Bisect", "Trial %1, %2: %3 (%4, reused)")
                                                              : translate("Bisect", "Trial %1, %2: %3 (%4)");
        lines.push_back(line.arg(lines.size(), trial.description, outcome, trial.runName));
    }
    return lines;
}

std::vector<std::string> formatBisectStatus(const BisectState& state)
{
    if (!state.result) {
        return {translate("Bisect", "Running trial %1 of about %2: %3")
                    .arg(state.trials.size() + 1, state.expectedTrialCount, state.currentTrialDescription)};
    }
    const BisectResult& result = *state.result;
    std::vector<std::string> lines{result.summary};
    if (result.divergence) {
        lines.push_back(translate("Bisect", "Run %1 reproduces the divergence at step %2.")
                            .arg(result.reproducingRun, result.divergence->step));
    }
    lines.insert(lines.end(), result.notes.begin(), result.notes.end());
    return lines;
}

} // namespace rundiff
