#include "core/compare/singlepair/pairtests.h"

#include "core/compare/align/alignment.h"
#include "core/compare/singlepair/pairthresholds.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace rundiff {
namespace {

using namespace pairthresholds;
using Vector = std::vector<double>;
using Curve = CurvePair::Curve;

double computeLimit(const CurvePair& pair, const ThresholdScale& scale, double allowance)
{
    return std::max(scale.factor * allowance, scale.minRelativeGap * pair.level);
}

/// A candidate jump of `run`, between the windows of `width` bins before and after `bin`.
struct JumpCandidate {
    const Curve& run;
    const Curve& otherRun;
    std::size_t bin = 0;
    std::size_t width = 0;

    /// From the window before the jump to the one that starts at `begin`.
    double computeRise(const Curve& curve, std::size_t begin) const
    {
        return curve.computeMean(begin, width) - curve.computeMean(bin - width, width);
    }

    double computeExcessRise(std::size_t begin) const { return computeRise(run, begin) - computeRise(otherRun, begin); }

    /// The part of the rise, times `sign`, that is absent from the other run and persists in the next window.
    double computeSize(double sign) const
    {
        return std::min({sign * computeRise(run, bin), sign * computeExcessRise(bin),
                         sign * jump::maxDecay * computeExcessRise(bin + width)});
    }

    /// The largest size that the last window supports.
    double computeFinalSize(double sign) const
    {
        return sign * jump::maxDecay * computeExcessRise(run.values.size() - width);
    }

    /// The other run's largest rise within one window of `bin`.
    double findLargestOtherRise() const
    {
        double maxRise = 0;
        for (std::size_t begin = bin - width; begin <= bin + width; ++begin) {
            maxRise =
                std::max(maxRise, otherRun.computeMean(begin, width) - otherRun.computeMean(begin - width, width));
        }
        return maxRise;
    }
};

/// The jump with the largest `computeScore`, which is its size divided by its limit, if that exceeds 1.
std::optional<Onset> findBestJump(const CurvePair& pair, std::size_t widthDivisor,
                                  const std::function<double(const JumpCandidate&)>& computeScore)
{
    const std::size_t width = std::max<std::size_t>(2, pair.table.getBinCount() / widthDivisor);
    std::optional<Onset> onset;
    double bestScore = 1;
    for (std::size_t bin = 2 * width; bin + 2 * width <= pair.table.getBinCount(); ++bin) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (const double candidateScore = computeScore({pair.runs.at(side), pair.runs.at(1 - side), bin, width});
                candidateScore > bestScore) {
                bestScore = candidateScore;
                onset = {pair.getFirstStep(bin),
                         {pair.getFirstStep(bin - width), pair.table.lastSteps[bin + width - 1]}};
            }
        }
    }
    return onset;
}

/// The distance between the runs' value ranges over the largest delay between seeds before `bin`.
double computeGapBeyondDelay(const CurvePair& pair, const ThresholdScale& scale, std::size_t bin)
{
    const double delay = 1 + persistent::maxDelay * scale.factor;
    const std::size_t begin =
        pair.table.findBin(static_cast<std::int64_t>(static_cast<double>(pair.table.lastSteps[bin]) / delay));
    const auto findRange = [&](const Curve& run) {
        return std::ranges::minmax(std::span(run.smoothedValues).first(bin + 1).subspan(std::min(begin, bin)));
    };
    const auto [lowA, highA] = findRange(pair.runs[0]);
    const auto [lowB, highB] = findRange(pair.runs[1]);
    return std::max(lowA - highB, lowB - highA);
}

/// Smoothing spreads a spike over many bins, which a median does not.
double computeMedianGap(const CurvePair& pair, std::size_t begin, std::size_t end)
{
    Vector gaps;
    for (std::size_t bin = begin - std::min(begin, pair.smoothingRadius);
         bin < std::min(pair.table.getBinCount(), end + pair.smoothingRadius); ++bin) {
        gaps.push_back(pair.runs[1].values[bin] - pair.runs[0].values[bin]);
    }
    return std::abs(computeMedian(gaps));
}

/// A gradual gap may have begun at any step before `detectedBin`.
Onset estimateGradualOnset(const CurvePair& pair, std::size_t detectedBin)
{
    std::size_t bin = detectedBin;
    while (bin > 0 && pair.smoothedGaps[bin - 1] / pair.smoothedGaps[detectedBin] > persistent::onsetFraction) {
        --bin;
    }
    return {pair.getFirstStep(bin), {pair.getFirstStep(0), pair.table.lastSteps[detectedBin]}};
}

/// The first sequence of bins, of the required duration, in which the gap exceeds the limit for `allowances`.
std::optional<Onset> findFirstPersistentExcess(const CurvePair& pair, const ThresholdScale& scale,
                                               const Vector& allowances)
{
    const std::size_t duration =
        std::max(persistent::minBinCount, pair.table.getBinCount() / persistent::durationDivisor);
    std::size_t count = 0;
    for (std::size_t bin = 0; bin < pair.table.getBinCount(); ++bin) {
        const double limit = computeLimit(pair, scale, allowances[bin]);
        count = computeGapBeyondDelay(pair, scale, bin) > limit ? count + 1 : 0;
        if (count >= duration && computeMedianGap(pair, bin + 1 - duration, bin + 1) > limit / 2) {
            return estimateGradualOnset(pair, bin + 1 - count);
        }
    }
    return std::nullopt;
}

/// How far the generalization gap of both runs has moved from its start at `bin`.
double computeCommonOverfitting(const CurvePair& pair, std::size_t bin)
{
    const auto computeChange = [&](const Curve& run) {
        return std::abs(run.smoothedValues[bin] - run.smoothedValues.front());
    };
    return std::min(computeChange(pair.runs[0]), computeChange(pair.runs[1]));
}

/// In bins from the start of the run, interpolated. The run reaches `target` after its first bin.
double findTimeToReach(const Curve& run, double target)
{
    const auto it = std::find_if(run.smoothedValues.begin() + 1, run.smoothedValues.end() - 1,
                                 [&](double value) { return value <= target; });
    const double previousValue = *(it - 1);
    const double fraction =
        previousValue > *it ? std::clamp((previousValue - target) / (previousValue - *it), 0.0, 1.0) : 0;
    return static_cast<double>(it - run.smoothedValues.begin()) + fraction;
}

/// The least-squares change point of `logRatios`, which have the mean 0 before it.
Onset estimateNoiseOnset(const CurvePair& pair, const Vector& logRatios)
{
    Vector explainedSquares(logRatios.size());
    double sum = 0;
    for (std::size_t index = logRatios.size(); index-- > 0;) {
        sum += logRatios[index];
        explainedSquares[index] = sum * sum / static_cast<double>(logRatios.size() - index);
    }
    const auto maximum = std::ranges::max_element(explainedSquares);
    const auto isPlausible = [&](double value) { return value >= *maximum - noise::intervalDeficit; };
    const std::size_t first = std::ranges::find_if(explainedSquares, isPlausible) - explainedSquares.begin();
    const std::size_t last =
        explainedSquares.rend() - std::find_if(explainedSquares.rbegin(), explainedSquares.rend(), isPlausible) - 1;
    // A second difference spans three bins, and a change in the last of them affects it.
    return {pair.getFirstStep(maximum - explainedSquares.begin() + 1),
            {pair.getFirstStep(first), pair.table.lastSteps[last + 2]}};
}

bool hasStalledRun(const CurvePair& pair)
{
    const auto computeDescent = [](const CurvePair::Curve& run) {
        return run.smoothedValues.front() - run.smoothedValues.back();
    };
    const auto [minDescent, maxDescent] = std::minmax({computeDescent(pair.runs[0]), computeDescent(pair.runs[1])});
    return pair.table.isLogarithmic && maxDescent > std::log(persistent::minLossRatioForStall) &&
           minDescent < persistent::maxStalledProgressFraction * maxDescent;
}

} // namespace

std::optional<Onset> findJump(const CurvePair& pair, const ThresholdScale& scale)
{
    return findBestJump(pair, jump::widthDivisor, [&](const JumpCandidate& candidate) {
        const auto& [run, otherRun, bin, width] = candidate;
        double size = candidate.computeSize(1);
        if (size < jump::minTransientProgressFraction * pair.progress[bin]) {
            size = std::min(size, candidate.computeFinalSize(1));
        }
        const double pointNoise = std::hypot(run.noise[bin - width], otherRun.noise[bin]) / std::sqrt(width);
        const double noise = std::max(jump::noiseFactor * std::max(pointNoise, pair.drift[bin]),
                                      jump::walkFactor * pair.estimateWalkDistance(bin, width));
        const double limit = computeLimit(
            pair, scale, noise + jump::levelFraction * pair.level + jump::progressFraction * pair.progress[bin]);
        // A rise that both runs have, with a small delay, is a property of the task.
        return size > limit && candidate.findLargestOtherRise() < size ? size / limit : 0;
    });
}

std::optional<Onset> findPersistentGap(const CurvePair& pair, bool isValidation, const ThresholdScale& scale)
{
    const double firstGap = std::abs(pair.smoothedGaps.front());
    // A running mean begins at one batch's value, which decays slowly.
    const bool isDecaying = pair.randomWalk && std::abs(pair.smoothedGaps.back()) < firstGap / 2;
    const double initialOffset = std::min(isDecaying ? HUGE_VAL : persistent::maxInitialGapFraction * pair.level,
                                          persistent::initialGapFactor * firstGap);
    const double plateauFactor = isValidation ? persistent::validationPlateauFactor : persistent::trainingPlateauFactor;
    const double plateauFraction =
        hasStalledRun(pair) ? 0 : plateauFactor * std::pow(pair.plateauIndex, persistent::plateauExponent);
    const double progressFraction = persistent::progressFraction + plateauFraction;
    // As the learning rate decays, each run retains the offset that its earlier noise caused.
    double maxNoise = 0;
    Vector allowances;
    for (std::size_t bin = 0; bin < pair.table.getBinCount(); ++bin) {
        maxNoise = std::max(maxNoise, pair.estimateGapNoise(bin, 2 * pair.smoothingRadius + 1));
        const double noise = std::max(persistent::noiseFactor * maxNoise + persistent::driftFactor * pair.drift[bin],
                                      persistent::walkFactor * pair.estimateWalkDistance(bin, bin + 1));
        allowances.push_back(std::max(initialOffset, noise + persistent::levelFraction * pair.level +
                                                         progressFraction * pair.progress[bin]));
    }
    return findFirstPersistentExcess(pair, scale, allowances);
}

std::optional<Onset> findSlowdown(const CurvePair& pair, const ThresholdScale& scale)
{
    const auto& [a, b] = pair.runs;
    const double start = std::min(a.values.front(), b.values.front());
    const double progress = start - std::max(std::ranges::min(a.smoothedValues), std::ranges::min(b.smoothedValues));
    if (progress <= 0) {
        return std::nullopt;
    }
    const double lag = slowdown::loggingLag * static_cast<double>(pair.table.getBinCount()) /
                       static_cast<double>(pair.table.pointCount);
    std::array minLogRatios{HUGE_VAL, HUGE_VAL};
    for (const double fraction : slowdown::progressFractions) {
        const double timeA = findTimeToReach(a, start - fraction * progress);
        const double timeB = findTimeToReach(b, start - fraction * progress);
        minLogRatios = {std::min(minLogRatios[0], std::log(timeA / (timeB + lag))),
                        std::min(minLogRatios[1], std::log(timeB / (timeA + lag)))};
    }
    const std::size_t bin = pair.table.getBinCount() / slowdown::noiseBinDivisor;
    const double noise =
        std::max(pair.estimateGapNoise(bin, 2 * pair.smoothingRadius + 1), pair.estimateWalkDistance(bin, 1));
    const double firstGap = std::abs(b.values.front() - a.values.front());
    const double allowance = slowdown::minLogRatio + slowdown::plateauFactor * std::pow(pair.plateauIndex, 2) +
                             (slowdown::noiseFactor * noise + slowdown::initialGapFactor * firstGap) / progress;
    if (std::ranges::max(minLogRatios) <= scale.factor * allowance) {
        return std::nullopt;
    }
    const double target = start - slowdown::progressFractions.front() * progress;
    const auto latest = static_cast<std::size_t>(std::max(findTimeToReach(a, target), findTimeToReach(b, target)));
    const std::int64_t first = pair.getFirstStep(0);
    return Onset{
        first,
        {std::min<std::int64_t>(0, first), pair.table.lastSteps[std::min(latest, pair.table.getBinCount() - 1)]}};
}

std::optional<Onset> findGeneralizationJump(const CurvePair& pair, const ThresholdScale& scale)
{
    return findBestJump(pair, generalization::jumpWidthDivisor, [&](const JumpCandidate& candidate) {
        const auto& [run, otherRun, bin, width] = candidate;
        const double sign = std::copysign(1, candidate.computeRise(run, bin));
        const double size = std::min(candidate.computeSize(sign), candidate.computeFinalSize(sign));
        const double noise = std::max(generalization::jumpNoiseFactor * pair.estimateGapNoise(bin, width),
                                      jump::walkFactor * pair.estimateWalkDistance(bin, width));
        // A difference that was already growing is not a jump.
        const double priorChange = std::abs(candidate.computeExcessRise(bin - 2 * width));
        const double overfitting =
            generalization::jumpOverfittingFraction * computeCommonOverfitting(pair, bin + width);
        return size / computeLimit(pair, scale, std::max(generalization::minJump, overfitting) + noise + priorChange);
    });
}

std::optional<Onset> findGeneralizationDifference(const CurvePair& pair, const ThresholdScale& scale)
{
    Vector allowances;
    for (std::size_t bin = 0; bin < pair.table.getBinCount(); ++bin) {
        const double overfitting = computeCommonOverfitting(pair, bin);
        const double noise =
            std::max(generalization::noiseFactor * pair.estimateGapNoise(bin, 2 * pair.smoothingRadius + 1),
                     persistent::walkFactor * pair.estimateWalkDistance(bin, bin + 1));
        allowances.push_back(generalization::minDifference + generalization::overfittingFraction * overfitting + noise);
    }
    return findFirstPersistentExcess(pair, scale, allowances);
}

std::optional<NoiseChange> findNoiseChange(const CurvePair& pair, const ThresholdScale& scale)
{
    const Vector noiseA = computePointNoise(pair.table, 0);
    const Vector noiseB = computePointNoise(pair.table, 1);
    std::optional<double> ratio;
    double bestScore = 1;
    for (std::size_t count = noise::minCount; count <= noiseA.size(); ++count) {
        // Medians, so that a loss spike in one run does not count.
        const auto computeTailMedian = [&](const Vector& values) {
            return computeMedian({values.end() - static_cast<std::ptrdiff_t>(count), values.end()});
        };
        const double candidateRatio = computeTailMedian(noiseB) / computeTailMedian(noiseA);
        const double limit = scale.factor * (noise::minLogRatio + noise::samplingFactor / std::sqrt(count));
        if (const double score = std::abs(std::log(candidateRatio)) / limit; score > bestScore) {
            bestScore = score;
            ratio = candidateRatio;
        }
    }
    if (!ratio) {
        return std::nullopt;
    }
    Vector logRatios(noiseA.size());
    std::ranges::transform(noiseB, noiseA, logRatios.begin(), [](double b, double a) { return std::log(b / a); });
    return NoiseChange{estimateNoiseOnset(pair, logRatios), *ratio};
}

} // namespace rundiff
