// resume_mismatch: the runs diverge at the step where one of them resumed, or a run's loss jumps at that step.
#include "core/base/translation.h"
#include "core/compare/align/alignment.h"
#include "core/diagnose/curves/thresholds.h"
#include "core/diagnose/rulehelpers.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

struct ResumePoint {
    /// The first row of the training loss after the resume.
    std::size_t row = 0;
    std::string evidence;
};

/// A wall-time gap much longer than any other. Validation and checkpointing also cause gaps, but recurring ones.
std::optional<ResumePoint> findRestartPause(const Series& loss)
{
    const std::vector<double>& times = loss.points.wallTimes;

    std::size_t row = 0;
    double maxPause = 0;
    double secondMaxPause = 0;
    for (std::size_t index = threshold::warmUpRowCount; index < times.size(); ++index) {
        const double pause = times[index] - times[index - 1];
        secondMaxPause = std::fmax(secondMaxPause, pause > maxPause ? maxPause : pause);
        row = pause > maxPause ? index : row;
        maxPause = std::fmax(maxPause, pause);
    }

    if (times.size() < threshold::minRowCountForPause || maxPause < threshold::minRestartSeconds ||
        maxPause < threshold::minPauseRatio * secondMaxPause) {
        return std::nullopt;
    }
    return ResumePoint{
        row, translate("Causes", "The log has a pause of %1 s before step %2; the next longest is %3 s.")
                 .arg(formatSignificant(maxPause, 3), loss.points.steps[row], formatSignificant(secondMaxPause, 2))};
}

std::vector<ResumePoint> findResumePoints(const Series& loss)
{
    std::vector<ResumePoint> resumes;
    for (const std::int64_t step : findRestartSteps(loss)) {
        // A restart from the first step is not a resume.
        const std::size_t row = std::ranges::lower_bound(loss.points.steps, step) - loss.points.steps.begin();
        if (row > 0 && row < loss.points.size()) {
            resumes.push_back({row, translate("Causes", "The logged step counter rewinds to step %1.").arg(step)});
        }
    }
    if (const auto pause = findRestartPause(loss)) {
        resumes.push_back(*pause);
    }
    return resumes;
}

Cause makeResumeMismatchCause(const Run& run, const Series& loss, const ResumePoint& resume, std::string evidence)
{
    const std::int64_t step = loss.points.steps[resume.row];
    return {.id = cause_id::resumeMismatch,
            .summary =
                translate("Causes", "Suspected: %1 did not restore all training state when it resumed at step %2.")
                    .arg(run.info.name, step),
            .evidence = {resume.evidence, std::move(evidence)},
            .nextAction =
                translate("Causes", "Checkpoint and restore the model, optimizer, learning rate scheduler, GradScaler, "
                                    "RNG state and data loader position.")
                    .str(),
            .location = DivergencePoint{step, loss.name}};
}

/// Whether the runs diverge at `row` of `loss` or shortly after it.
bool divergesAtRow(const Series& loss, std::size_t row, const Comparison& comparison)
{
    const std::vector<std::int64_t>& steps = loss.points.steps;
    const std::int64_t firstStep = row > 0 ? steps[row - 1] + 1 : steps[row];
    const std::int64_t lastStep = steps[std::min(row + threshold::maxResumeDelayRowCount, steps.size() - 1)];
    if (const std::optional<OnsetInterval> onset = getOnset(comparison)) {
        const bool isPrecise =
            row == 0 || onset->latest - onset->earliest < steps.back() / threshold::onsetWidthDivisor;
        return isPrecise && onset->earliest <= lastStep && firstStep <= onset->latest;
    }
    // A small difference may first appear at the size of rounding error.
    const auto isInRange = [&](const std::optional<DivergencePoint>& point) {
        return point && firstStep <= point->step && point->step <= lastStep;
    };
    return comparison.basis != Basis::SinglePair &&
           (isInRange(getDivergencePoint(comparison)) || isInRange(comparison.firstDifference));
}

/// A log that starts mid-training, which is the only sign of a resume into a new directory.
std::optional<ResumePoint> findLateLogStart(const Series& loss, const Series& otherLoss, const Comparison& comparison)
{
    const std::size_t row = findFirstMeasuredRow(loss);
    const std::vector<std::int64_t>& steps = loss.points.steps;
    const bool startsLate =
        comparison.lateStartStep && row + 1 < steps.size() &&
        steps[row] - otherLoss.points.steps.front() > threshold::maxStartDelayIntervals * (steps[row + 1] - steps[row]);
    return startsLate
               ? std::optional(ResumePoint{row, translate("Causes", "The log starts at step %1.").arg(steps[row])})
               : std::nullopt;
}

bool hasCheckpointDifference(const Comparison& comparison)
{
    return std::ranges::any_of(comparison.differences, [](const Difference& difference) {
        return containsTokens(difference.key, {"resume", "resumed", "ckpt", "checkpoint"});
    });
}

} // namespace

std::optional<Cause> detectResumeMismatchLossJump(const Run& run)
{
    const Series* loss = findTrainingLoss(run);
    for (const ResumePoint& resume : loss ? findResumePoints(*loss) : std::vector<ResumePoint>()) {
        const std::span values = loss->points.values;
        const auto valuesBefore =
            values.first(resume.row).last(std::min<std::size_t>(resume.row, threshold::maxWindowBeforeResume));
        const auto valuesAfter = values.subspan(
            resume.row, std::min<std::size_t>(values.size() - resume.row, threshold::maxWindowAfterResume));
        const double meanBefore = computeFiniteMean(valuesBefore);
        double sumOfSquares = 0;
        for (const double value : valuesBefore) {
            sumOfSquares += std::pow(value - meanBefore, 2);
        }
        const double deviation = std::sqrt(sumOfSquares / static_cast<double>(valuesBefore.size()));
        if (valuesBefore.size() >= threshold::minWindowBeforeResume &&
            computeFiniteMean(valuesAfter) - meanBefore >
                threshold::jumpDeviationFactor * deviation + threshold::minJumpFraction * std::abs(meanBefore)) {
            return makeResumeMismatchCause(run, *loss, resume,
                                           translate("Causes", "At the resume step, %1 jumps from %2 to %3.")
                                               .arg(loss->name, formatSignificant(meanBefore, 4),
                                                    formatSignificant(computeFiniteMean(valuesAfter), 4)));
        }
    }
    return std::nullopt;
}

std::optional<Cause> detectResumeMismatch(const RuleInput& input)
{
    const Comparison& comparison = input.comparison;
    for (const Side side : sidesByPriority) {
        const Run& run = selectSide(input, side);
        const Run& otherRun = selectSide(input, getOtherSide(side));
        const Series* loss = findTrainingLoss(run);
        const Series* otherLoss = findTrainingLoss(otherRun);
        if (!loss || !otherLoss || comparison.stepMap) {
            return std::nullopt;
        }
        const std::string divergenceEvidence =
            translate("Causes", "The run diverges from %1 at the resume step.").arg(otherRun.info.name);
        if (const auto lateStart = findLateLogStart(*loss, *otherLoss, comparison);
            lateStart && (divergesAtRow(*loss, lateStart->row, comparison) ||
                          (!hasMatchingPrefix(comparison) && hasCheckpointDifference(comparison)))) {
            return makeResumeMismatchCause(run, *loss, *lateStart, divergenceEvidence);
        }
        const std::vector<ResumePoint> otherResumes = findResumePoints(*otherLoss);
        for (const ResumePoint& resume : findResumePoints(*loss)) {
            const auto isAtSameStep = [&](const ResumePoint& otherResume) {
                return otherLoss->points.steps[otherResume.row] == loss->points.steps[resume.row];
            };
            if (divergesAtRow(*loss, resume.row, comparison) && std::ranges::none_of(otherResumes, isAtSameStep)) {
                return makeResumeMismatchCause(run, *loss, resume, divergenceEvidence);
            }
        }
    }
    // With a matching prefix the divergence step is exact, and it is not at a resume.
    return hasMatchingPrefix(comparison) ? std::nullopt : detectOnOneSide<detectResumeMismatchLossJump>(input);
}

} // namespace rundiff::rules
