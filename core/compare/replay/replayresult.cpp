#include "core/compare/replay/replayresult.h"

#include <set>
#include <utility>

namespace rundiff::replay {

std::vector<StepFinding> listFindings(const ReplayResult& result, FindingKind minKind)
{
    std::vector<StepFinding> findings;
    std::set<std::pair<std::optional<std::string>, Phase>> listedKeys;
    for (const StepResult& step : result.steps) {
        for (const Finding& finding : step.findings) {
            if (finding.kind >= minKind && listedKeys.emplace(finding.module, finding.phase).second) {
                // The evaluations that precede a step's training belong to the step before.
                const bool isEvaluation = finding.phase == Phase::Eval && step.step > 0;
                findings.push_back({step.step - (isEvaluation ? 1 : 0), &finding});
            }
        }
    }
    return findings;
}

} // namespace rundiff::replay
