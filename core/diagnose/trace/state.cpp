// state_differs: weights, buffers, optimizer state or cached casts differ, and no optimizer step computed that.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/run/dtypenames.h"

#include <algorithm>
#include <map>

namespace rundiff::rules {
namespace {

using tracing::Distance;
using tracing::TensorComparison;

/// Whether the run evaluates `tensor` with other bits than its optimizer step left.
bool isReplacedForEvaluation(const DivergenceContext& context, Side side)
{
    const TensorComparison::Side& evaluated = selectSide(*context.tensor, side);
    const std::vector<const TensorComparison*> updatedTensors =
        context.selectTensors(Phase::Update, context.tensor->getRole());
    const auto updated = std::ranges::find(updatedTensors, context.tensor->tensorIndex, &TensorComparison::tensorIndex);
    return updated != updatedTensors.end() &&
           selectSide(**updated, side).fingerprint.hash != evaluated.fingerprint.hash;
}

Cause makeEvaluatedStateCause(const DivergenceContext& context)
{
    const bool isWeight = context.divergence.site.site.role == TensorRole::Weight;
    Cause cause = context.makeCause(cause_id::stateDiffers,
                                    (isWeight ? translate("Causes", "%1 and %2 are evaluated with different weights.")
                                              : translate("Causes", "%1 and %2 are evaluated with different buffers."))
                                        .arg(context.getName(Side::A), context.getName(Side::B)));
    cause.evidence = {context.describeError()};
    for (const Side side : {Side::A, Side::B}) {
        if (context.tensor && isReplacedForEvaluation(context, side)) {
            cause.evidence.push_back(
                translate("Causes", "%1 replaces %2 between the optimizer step and the evaluation.")
                    .arg(context.getName(side), formatParameterName(context.divergence.site.site)));
        }
    }
    cause.nextAction = translate("Causes", "Compare the code that swaps in averaged (EMA) or loaded weights for the "
                                           "evaluation, and how that average is updated.")
                           .str();
    return cause;
}

Cause makeModifiedStateCause(const DivergenceContext& context)
{
    Cause cause = context.makeCause(
        cause_id::stateDiffers, translate("Causes", "After the optimizer step of step %1, %2 is modified differently.")
                                    .arg(context.step, formatParameterName(context.divergence.site.site)));
    cause.evidence = {context.describeError()};
    cause.nextAction =
        translate("Causes",
                  "Check for manual weight decay, clamping, EMA or a checkpoint load outside optimizer.step().")
            .str();
    return cause;
}

Cause makeInitialBufferCause(const DivergenceContext& context)
{
    Cause cause =
        context.makeCause(cause_id::stateDiffers, translate("Causes", "The buffer %1 differs before step 0.")
                                                      .arg(formatParameterName(context.divergence.site.site)));
    cause.evidence = {context.describeError()};
    cause.nextAction = translate("Causes", "Compare how the buffer is computed, cast and loaded. A non-persistent "
                                           "buffer is in no checkpoint, and to_empty() leaves it uninitialized.")
                           .str();
    return cause;
}

/// Rank 0's optimizer state at the first update of `step`, by key, for the divergent parameter.
using OptimizerState = std::map<std::string, const TensorRecord*>;

OptimizerState collectOptimizerState(const DivergenceContext& context, Side side, std::int64_t step)
{
    const std::string& module = context.divergence.site.site.module;
    const std::string prefix = context.divergence.site.site.slot + '.';
    const Trace& trace = context.getTrace(side);
    OptimizerState state;
    for (const TensorRecord& record : trace.getTensorRecords(step)) {
        const TraceSite& site = trace.sites[record.siteIndex].site;
        if (site.role == TensorRole::OptimizerState && record.rank == 0 && site.slot.starts_with(prefix) &&
            site.module == context.scope.mapModuleName(side, module)) {
            state.try_emplace(site.slot.substr(prefix.size()), &record);
        }
    }
    return state;
}

double measureStateError(const TensorRecord& a, const TensorRecord& b)
{
    return Distance::fromFingerprints(a.fingerprint, b.fingerprint, Distance::SketchSet::SumOnly).relativeError;
}

/// Describes how the optimizer state of the divergent parameter differs, if it does.
std::optional<std::string> findOptimizerStateDifference(const DivergenceContext& context)
{
    // The state must change by far more than accumulated rounding error does.
    constexpr double minErrorRatio = 10;
    constexpr double minStateError = 1e-3;
    const auto collectStates = [&](std::int64_t step) {
        return PerSide<OptimizerState>{collectOptimizerState(context, Side::A, step),
                                       collectOptimizerState(context, Side::B, step)};
    };
    const PerSide<OptimizerState> states = collectStates(context.step);
    PerSide<OptimizerState> previousStates;
    for (std::int64_t step = context.step - 1; step >= 0 && (previousStates.a.empty() || previousStates.b.empty());
         --step) {
        previousStates = collectStates(step);
    }
    const std::string parameter = formatParameterName(context.divergence.site.site);
    const PerSide<OptimizerState> nextStates = collectStates(context.step + 1);
    // The probe records the state in the same steps of both runs, and also when it was replaced or cleared.
    const auto isInOneRun = [](const PerSide<OptimizerState>& pair) { return pair.a.empty() != pair.b.empty(); };
    const PerSide<OptimizerState> firstStates = collectStates(1);
    const bool isNextStepTraced = std::ranges::binary_search(context.tracePair.getFullTraceSteps(), context.step + 1);
    if (!firstStates.a.empty() && !firstStates.b.empty() &&
        (isInOneRun(states) || (isNextStepTraced && isInOneRun(nextStates)))) {
        return translate("Causes",
                         "At step %1, the optimizer state of %2 is loaded, cleared or recreated in only one run.")
            .arg(context.step, parameter);
    }
    // State is created by the first update, so the dtype with which that computed is recorded in the next step.
    const PerSide<OptimizerState>& typedStates = states.a.empty() ? nextStates : states;
    for (const auto& [key, record] : typedStates.a) {
        if (typedStates.b.contains(key) && typedStates.b.at(key)->type != record->type) {
            return translate("Causes", "The optimizer state %1 of %2 has the dtype %3 in %4 and %5 in %6.")
                .arg(key, parameter, getDTypeName(record->type), context.getName(Side::A),
                     getDTypeName(typedStates.b.at(key)->type), context.getName(Side::B));
        }
    }
    for (const auto& [key, record] : states.a) {
        const double error = states.b.contains(key) ? measureStateError(*record, *states.b.at(key)) : 0;
        const bool hasPrevious = previousStates.a.contains(key) && previousStates.b.contains(key);
        const double previousError =
            hasPrevious ? measureStateError(*previousStates.a.at(key), *previousStates.b.at(key)) : 0;
        if ((hasPrevious || context.step == 0) &&
            error > std::max(minStateError, minErrorRatio * std::max(previousError, context.divergence.inputError))) {
            return translate("Causes",
                             "Before the update of step %1, the optimizer state %2 of %3 has relative error %4.")
                .arg(context.step, key, parameter, formatRelativeError(error));
        }
    }
    return std::nullopt;
}

std::optional<Cause> explainByOptimizerState(const DivergenceContext& context)
{
    const TensorComparison& weight = *context.tensor;
    const std::string parameter = formatParameterName(context.divergence.site.site);
    // Transposed or fused weights have unrelated sketches.
    if (weight.isNormOnly) {
        return std::nullopt;
    }
    const bool hasSameDtype = weight.a.type == weight.b.type;
    const std::optional<std::string> difference =
        hasSameDtype ? findOptimizerStateDifference(context)
                     : translate("Causes", "The dtype of %1 is %2 in %3 and %4 in %5.")
                           .arg(parameter, getDTypeName(weight.a.type), context.getName(Side::A),
                                getDTypeName(weight.b.type), context.getName(Side::B));
    if (!difference || hasDifferentOptimizerOptions(context)) {
        return std::nullopt;
    }
    Cause cause = context.makeCause(
        cause_id::stateDiffers,
        (hasSameDtype ? translate("Causes", "At step %1 the gradients match, but the optimizer state differs.")
                      : translate("Causes", "At step %1 the gradients match, but the weights have different dtypes."))
            .arg(context.step));
    cause.evidence = {*difference, translate("Causes", "The update of %1 has relative error %2.")
                                       .arg(parameter, formatRelativeError(context.divergence.distance.relativeError))};
    cause.nextAction = translate("Causes", "Check whether the optimizer is recreated or reloaded, and keep its state "
                                           "and the weights that it updates in the same dtype in both runs.")
                           .str();
    return cause;
}

} // namespace

std::optional<Cause> detectStateDiffersInAutocastCache(const DivergenceContext& context)
{
    const auto getCacheState = [&](Side side) {
        return context.scope.getInheritedText(side, TensorRole::Precision, "autocast_cache");
    };
    const Side side = toSide(getCacheState(Side::B) == "stale");
    if (!context.tensor || (!context.isInPhase(Phase::Forward) && !context.isInPhase(Phase::Eval)) ||
        getCacheState(side) != "stale" || getCacheState(getOtherSide(side)) == "stale") {
        return std::nullopt;
    }
    Cause cause = context.makeCause(
        cause_id::stateDiffers,
        translate("Causes", "%1 computes with stale weights from autocast's cache.").arg(context.getName(side)));
    cause.evidence = {context.describeError(),
                      translate("Causes", "In %1 one autocast context spans an optimizer step, so it reuses the casts "
                                          "of earlier weights.")
                          .arg(context.getName(side))};
    cause.nextAction = translate("Causes", "Enter torch.autocast once per forward pass, pass cache_enabled=False, or "
                                           "call torch.clear_autocast_cache() after optimizer.step().")
                           .str();
    return cause;
}

std::optional<Cause> detectStateDiffers(const DivergenceContext& context)
{
    const TraceSite& site = context.divergence.site.site;
    if (context.divergence.kind != tracing::TraceDivergence::Kind::Tensor ||
        (site.role != TensorRole::Weight && site.role != TensorRole::Buffer)) {
        return std::nullopt;
    }
    if (context.isInPhase(Phase::Eval)) {
        return makeEvaluatedStateCause(context);
    }
    if (context.isInPhase(Phase::Init)) {
        return site.role == TensorRole::Buffer ? std::optional(makeInitialBufferCause(context)) : std::nullopt;
    }
    // A change between two updates is first recorded at the start of the second.
    if (site.phase == Phase::Init) {
        return makeModifiedStateCause(context);
    }
    return context.tensor && site.role == TensorRole::Weight ? explainByOptimizerState(context) : std::nullopt;
}

} // namespace rundiff::rules
