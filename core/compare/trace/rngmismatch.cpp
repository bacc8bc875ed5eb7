#include "core/compare/trace/rngmismatch.h"

#include "core/compare/trace/tracethresholds.h"
#include "core/run/fingerprintops.h"

#include <algorithm>
#include <cmath>

namespace rundiff::tracing {
namespace {

/// Whether the data norms have different means. Different samples from one distribution have the same mean.
bool hasDataNormShift(const TracePair& pair, std::int64_t firstStep)
{
    constexpr std::int64_t maxStepCount = 200;
    constexpr double minStepCount = 8;
    double count = 0;
    double sum = 0;
    double sumOfSquares = 0;
    for (std::int64_t step = firstStep; step < std::min(pair.getStepCount(), firstStep + maxStepCount); ++step) {
        const StepSummary& a = pair.getTraceA().steps[step];
        const StepSummary& b = pair.getTraceB().steps[step];
        const double ratio = std::log(b.getPhase(Phase::Data).norm / a.getPhase(Phase::Data).norm);
        if (std::isfinite(ratio) && a.sampleCount == b.sampleCount) {
            ++count;
            sum += ratio;
            sumOfSquares += ratio * ratio;
        }
    }
    const double mean = sum / count;
    const double standardError = std::sqrt(std::max(0.0, sumOfSquares / count - mean * mean) / (count - 1));
    return count >= minStepCount && std::abs(mean) > std::max(0.005, 10 * standardError);
}

bool isScaledInSomeShard(const TensorComparison& tensor)
{
    bool isScaled = tensor.distance.isScaled && tensor.distance.relativeError > dataTolerance;
    for (std::size_t shard = 0; shard < std::min(tensor.a.records.size(), tensor.b.records.size()); ++shard) {
        const Distance distance =
            Distance::fromFingerprints(tensor.a.records[shard]->fingerprint, tensor.b.records[shard]->fingerprint,
                                       Distance::SketchSet::WithAbsolute);
        isScaled |= distance.isScaled && distance.relativeError > dataTolerance &&
                    tensor.a.records.size() == tensor.b.records.size();
    }
    return isScaled;
}

/// Whether the data summaries cover the same tensors, so that their norms are comparable.
bool hasSameDataTensors(const TracePair& pair, std::int64_t step, std::span<const TensorComparison> tensors)
{
    const auto countDataRecords = [&](const Trace& trace) {
        return std::ranges::count_if(trace.getTensorRecords(step), [&](const TensorRecord& record) {
            return trace.sites[record.siteIndex].site.phase == Phase::Data;
        });
    };
    std::int64_t matchedCount = 0;
    for (const TensorComparison& tensor : tensors) {
        matchedCount +=
            tensor.getPhase() == Phase::Data ? std::ssize(tensor.a.records) + std::ssize(tensor.b.records) : 0;
    }
    return tensors.empty() || matchedCount == countDataRecords(pair.getTraceA()) + countDataRecords(pair.getTraceB());
}

} // namespace

bool isDataRngMismatch(const TracePair& pair, std::int64_t step, std::span<const TensorComparison> tensors)
{
    const StepSummary& a = pair.getTraceA().steps[step];
    const StepSummary& b = pair.getTraceB().steps[step];
    const bool hasIndices = a.indices.hash != 0 && b.indices.hash != 0;
    if (a.sampleCount != b.sampleCount ||
        (hasIndices && computeRelativeDistance(a.indices, b.indices) > dataTolerance / 10)) {
        return true;
    }
    bool floatsDiffer = tensors.empty();
    bool hasFloats = false;
    for (const TensorComparison& tensor : tensors) {
        if (tensor.getPhase() == Phase::Data && tensor.getRole() != TensorRole::Indices) {
            // Other random numbers are uncorrelated, but a cast to another dtype keeps the values.
            const bool isCast = tensor.a.type != tensor.b.type && tensor.distance.relativeError > dataTolerance &&
                                tensor.distance.relativeError < bfloat16Rounding.tolerance;
            if (isCast || isScaledInSomeShard(tensor) || tensor.distance.relativeError == Distance::nonFiniteError) {
                return false;
            }
            hasFloats |= isFloatingPoint(tensor.b.type);
            floatsDiffer |= isFloatingPoint(tensor.b.type) &&
                            (!tensor.isComparable || tensor.distance.relativeError > dataTolerance);
        }
    }
    const bool bothUsedRng = a.flags & b.flags & (StepSummary::RngUsedBeforePass | StepSummary::NewEpoch);
    const bool rngStateDiffers = a.rngStateHash != b.rngStateHash && bothUsedRng;
    // The inputs are equal and only the labels differ.
    if (hasFloats && !floatsDiffer && !rngStateDiffers) {
        return false;
    }
    // Untraced generators may differ from step 0, but data that matched in earlier steps had the same seed.
    return (step == 0 || rngStateDiffers) && !(hasSameDataTensors(pair, step, tensors) && hasDataNormShift(pair, step));
}

bool isPassRngMismatch(const TracePair& pair, std::int64_t step, const TensorComparison& tensor, bool isInOpaqueRegion,
                       bool sameSharding, const NumericContext& context)
{
    const StepSummary& a = pair.getTraceA().steps[step];
    const StepSummary& b = pair.getTraceB().steps[step];
    const bool sameRandomNumbers = sameSharding && context.sameGenerator && a.rngStateHash == b.rngStateHash;
    if (tensor.distance.isScaled || tensor.distance.relativeError == Distance::nonFiniteError) {
        return false;
    }
    // RNG use has no recorded site inside a compiled region.
    if (isInOpaqueRegion && (a.flags & b.flags & StepSummary::RngUsedInPass)) {
        return !sameRandomNumbers;
    }
    if (tensor.hasFlag(TensorRecord::UsesRng)) {
        return (tensor.a.flags & tensor.b.flags & TensorRecord::UsesRng) &&
               !(sameRandomNumbers && pair.hasSameRngSites());
    }
    // Noise sampled before the pass is an input from outside the modules. RNG use that begins after step 0 has no
    // recorded site.
    const bool isExternalInput = !tensor.getSiteInfo().hasCaller && tensor.getRole() != TensorRole::Output;
    const std::uint32_t commonFlags = a.flags & b.flags;
    const bool isRngUseLate = (commonFlags & StepSummary::RngUsedInPass) &&
                              !(pair.getTraceA().steps.front().flags & StepSummary::RngUsedInPass);
    // Initialization always uses the RNG before step 0, so use the flags of step 1.
    const std::int64_t typicalStep = step == 0 && pair.getStepCount() > 1 ? 1 : step;
    const std::uint32_t typicalFlags =
        pair.getTraceA().steps[typicalStep].flags & pair.getTraceB().steps[typicalStep].flags;
    return !sameRandomNumbers && ((isExternalInput && (typicalFlags & StepSummary::RngUsedBeforePass) &&
                                   (typicalStep == 0 || !(typicalFlags & StepSummary::NewEpoch))) ||
                                  isRngUseLate);
}

} // namespace rundiff::tracing
