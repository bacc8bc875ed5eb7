#include "core/report/replaysummary.h"

#include "core/base/stringlist.h"
#include "core/compare/replay/replayverdict.h"
#include "core/diagnose/numberformat.h"
#include "core/report/tracesummary.h"

#include <algorithm>
#include <set>

namespace rundiff {
namespace {

constexpr std::size_t maxShownFindingCount = 12;

std::string formatReplayedSteps(const replay::ReplayResult& result)
{
    std::vector<std::string> steps;
    for (const replay::StepResult& step : result.steps) {
        if (!step.selectedModule) {
            steps.push_back(std::to_string(step.step));
        }
    }
    return joinWithCommas(steps);
}

std::string formatFindingLocation(const replay::Finding& finding)
{
    return formatTraceLocation({.phase = finding.phase, .module = finding.module});
}

} // namespace

std::string formatReplayVerdict(const Comparison& comparison)
{
    const replay::ReplayResult& result = *comparison.replay;
    if (comparison.verdict == Verdict::Diverged) {
        const replay::StepFinding fault = replay::listFindings(result).front();
        return translate("Verdict", "Diverged at step %1, %2: %3.")
            .arg(fault.step, formatFindingLocation(*fault.finding),
                 replay::summarizeFinding(*fault.finding, {comparison.a, comparison.b}));
    }
    if (const std::optional<replay::StepFinding> entry = replay::findBorderlineFinding(result)) {
        return translate("Replay", "Undecided at step %1, %2: %3.")
            .arg(entry->step, formatFindingLocation(*entry->finding),
                 replay::summarizeFinding(*entry->finding, {comparison.a, comparison.b}));
    }
    return (comparison.verdict == Verdict::Noise
                ? translate("Replay", "Noise only: %1 and %2 use different random numbers, and otherwise every module "
                                      "and the optimizer compute the same function. Replayed steps: %3.")
                : translate("Replay",
                            "Rounding only: with the same inputs, every module and the optimizer of %1 and %2 "
                            "compute the same function, with similar precision. Replayed steps: %3."))
        .arg(comparison.a, comparison.b, formatReplayedSteps(result));
}

std::vector<std::string> formatReplayCaveats(const Comparison& comparison)
{
    std::vector<std::string> notes;
    if (!comparison.replay) {
        return notes;
    }
    bool isComplete = !formatReplayedSteps(*comparison.replay).empty();
    for (const replay::StepResult& step : comparison.replay->steps) {
        isComplete &= step.omissions.empty();
        for (const Message& omission : step.omissions) {
            notes.push_back(translate("Replay", "The replay of step %1 is incomplete. %2").arg(step.step, omission));
        }
        for (const Message& note : step.notes) {
            if (std::ranges::count(notes, localizeMessage(note)) == 0) {
                notes.push_back(localizeMessage(note));
            }
        }
    }
    if (comparison.basis != Basis::Replay && comparison.verdict == Verdict::Diverged && isComplete &&
        replay::listFindings(*comparison.replay, replay::FindingKind::Unresolved).empty()) {
        notes.push_back(translate("Replay", "In the replay, all modules agree once they share their state and inputs "
                                            "and dropout is off. So the difference is in the state, the data, the "
                                            "random numbers or another step. Replayed steps: %1.")
                            .arg(formatReplayedSteps(*comparison.replay)));
    }
    return notes;
}

std::vector<replay::StepFinding> selectShownFindings(const replay::ReplayResult& result)
{
    std::vector<replay::StepFinding> findings = replay::listFindings(result, replay::FindingKind::Harmless);
    std::ranges::stable_partition(findings, [](const replay::StepFinding& entry) { return entry.finding->isFault(); });
    findings.resize(std::min(findings.size(), maxShownFindingCount));
    return findings;
}

std::string formatFindingLine(const replay::StepFinding& entry, const replay::RunNames& names)
{
    return translate("Replay", "Step %1, %2: %3.")
        .arg(entry.step, formatFindingLocation(*entry.finding), replay::summarizeFinding(*entry.finding, names));
}

std::vector<std::string> formatReplayTotals(const replay::ReplayResult& result)
{
    std::vector<std::string> lines;
    if (const std::size_t count = replay::listFindings(result, replay::FindingKind::Harmless).size();
        count > maxShownFindingCount) {
        lines.push_back(
            translate("Replay", "Further findings, listed by --json: %1.").arg(count - maxShownFindingCount));
    }
    for (const replay::StepResult& step : result.steps) {
        std::set<std::string> modules;
        double maxError = 0;
        for (const replay::Finding& finding : step.findings) {
            if (finding.kind == replay::FindingKind::Rounding && finding.module) {
                modules.insert(*finding.module);
                maxError = std::max(maxError, finding.error);
            }
        }
        lines.push_back(modules.empty()
                            ? translate("Replay", "Step %1: %2 modules replayed.").arg(step.step, step.moduleCount)
                            : translate("Replay", "Step %1: %2 modules replayed, %3 with rounding error of up to %4.")
                                  .arg(step.step, step.moduleCount, modules.size(), formatRelativeError(maxError)));
    }
    return lines;
}

} // namespace rundiff
