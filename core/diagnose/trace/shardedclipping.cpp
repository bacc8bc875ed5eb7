// gradient_clipping for sharded gradients, whose backward contributions are unknown, so only total norms are evidence.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/settings/settings.h"

#include <algorithm>
#include <cmath>

namespace rundiff::rules {
namespace {

/// Clipping in bfloat16 reaches its limit only this closely.
constexpr double clippedNormTolerance = 8e-3;

/// The total norm of the gradients in the divergent update, in each of up to 40 fully traced steps from the divergence.
std::vector<double> listGradientNorms(const DivergenceContext& context, Side side)
{
    constexpr std::int64_t maxStepCount = 40;
    const Trace& trace = context.getTrace(side);
    std::vector<double> norms;
    for (std::int64_t step = context.step; step < std::min(context.step + maxStepCount, std::ssize(trace.steps));
         ++step) {
        double norm = 0;
        for (const TensorRecord& record : trace.getTensorRecords(step)) {
            const TraceSite& site = trace.sites[record.siteIndex].site;
            if (site.phase == Phase::Gradient && site.role == TensorRole::Gradient && record.rank == 0 &&
                record.updateIndex == context.tensor->updateIndex) {
                norm = std::hypot(norm, record.fingerprint.norm);
            }
        }
        if (step == context.step || (norm > 0 && !(trace.steps[step].flags & StepSummary::UpdateSkipped))) {
            norms.push_back(norm);
        }
    }
    return norms;
}

bool isAtLimit(double norm, double limit)
{
    return std::abs(norm - limit) < clippedNormTolerance * limit;
}

bool isWithinLimit(const std::vector<double>& norms, double limit)
{
    return std::ranges::max(norms) < limit * (1 + clippedNormTolerance);
}

/// Whether the first norm is a limit: no norm exceeds it, and others equal it more closely than chance would.
bool isClippedToFirstNorm(const std::vector<double>& norms)
{
    const auto countNormsWithin = [&](double tolerance) {
        return std::ranges::count_if(norms,
                                     [&](double norm) { return std::abs(norm / norms.front() - 1) < tolerance; });
    };
    return isWithinLimit(norms, norms.front()) &&
           (countNormsWithin(1e-4) > 1 || countNormsWithin(clippedNormTolerance) > 3);
}

/// The number of shards of the divergent gradient.
int countGradientShards(const DivergenceContext& context, Side side)
{
    const Value worldSize = getSettingOrNull(context.getRun(side).info.settings, setting::worldSize);
    const std::int64_t* processCount = std::get_if<std::int64_t>(&worldSize);
    const std::vector<const tracing::TensorComparison*> gradients =
        context.selectTensors(Phase::Gradient, TensorRole::Gradient);
    const bool isSharded = std::ranges::any_of(gradients, [&](const tracing::TensorComparison* gradient) {
        return (selectSide(*gradient, side).flags & TensorRecord::Sharded) != 0;
    });
    return isSharded ? std::max(context.getTrace(side).rankCount, processCount ? static_cast<int>(*processCount) : 1)
                     : 1;
}

/// Whether the gradients of the two runs differ by one factor, as they do if one run does not clip.
bool haveCommonFactor(const DivergenceContext& context, double normRatio)
{
    return std::ranges::all_of(context.selectTensors(Phase::Gradient, TensorRole::Gradient), [&](const auto* gradient) {
        const double expectedNorm = gradient->a.fingerprint.norm * normRatio;
        return expectedNorm == 0 || isAtLimit(gradient->b.fingerprint.norm, expectedNorm);
    });
}

} // namespace

std::optional<Cause> detectGradientClippingOfShards(const DivergenceContext& context)
{
    if (!context.tensor || !context.isInPhase(Phase::Gradient) ||
        std::max(countGradientShards(context, Side::A), countGradientShards(context, Side::B)) == 1) {
        return std::nullopt;
    }
    const PerSide<std::vector<double>> norms{listGradientNorms(context, Side::A), listGradientNorms(context, Side::B)};
    const Side clippedSide = toSide(norms.b.front() < norms.a.front());
    const Side largerSide = getOtherSide(clippedSide);
    const double limit = selectSide(norms, clippedSide).front();
    const std::vector<double>& largerNorms = selectSide(norms, largerSide);
    const int shardCount = countGradientShards(context, largerSide);
    // If each shard is clipped to the limit, the total norm is at most the limit times the root of the shard count.
    const double localLimit = limit * std::sqrt(shardCount);
    const bool isAtLocalLimit = shardCount > 1 && isAtLimit(largerNorms.front(), localLimit);
    if (!(limit > 0) || isAtLimit(largerNorms.front(), limit) ||
        (!isClippedToFirstNorm(selectSide(norms, clippedSide)) &&
         !(isAtLocalLimit && isClippedToFirstNorm(largerNorms)))) {
        return std::nullopt;
    }
    const bool isLocal = shardCount > 1 && isWithinLimit(largerNorms, localLimit) &&
                         (isAtLocalLimit || !haveCommonFactor(context, norms.b.front() / norms.a.front()));
    Cause cause = context.makeCause(
        cause_id::gradientClipping,
        isLocal ? translate("Causes", "%1 clips each rank's gradient shard by its local norm, not by the global norm.")
                      .arg(context.getName(largerSide))
                : translate("Causes", "%1 clips the gradient norm to %2.")
                      .arg(context.getName(clippedSide), formatSignificant(limit, 3)));
    cause.evidence = {translate("Causes", "At step %1 the optimizer receives gradient norm %2 in %3 and %4 in %5.")
                          .arg(context.step, formatSignificant(limit, 4), context.getName(clippedSide),
                               formatSignificant(largerNorms.front(), 4), context.getName(largerSide))};
    if (isLocal) {
        cause.evidence.push_back(
            translate("Causes", "The norm in %1 stays within %2, the limit times the square root of its %3 shards.")
                .arg(context.getName(largerSide), formatSignificant(localLimit, 4), shardCount));
    }
    cause.nextAction = translate("Causes", "Clip by the global norm in both runs: with FSDP1 call the model's "
                                           "clip_grad_norm_(), and with DTensors pass them without to_local().")
                           .str();
    return cause;
}

} // namespace rundiff::rules
