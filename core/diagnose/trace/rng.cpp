// init_differs, data_differs and rng_consumed: the runs differ in initial weights, input data or RNG state.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/run/fingerprintops.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <algorithm>

namespace rundiff::rules {
namespace {

bool isRngMismatch(const DivergenceContext& context)
{
    const std::optional<tracing::TraceDivergence>& rngMismatch = context.input.comparison.trace->rngMismatch;
    return rngMismatch && &*rngMismatch == &context.divergence;
}

bool hasDifferentSampleIndices(const DivergenceContext& context)
{
    const FingerprintSummary& a = context.getStep(Side::A).indices;
    const FingerprintSummary& b = context.getStep(Side::B).indices;
    return a.hash != 0 && b.hash != 0 && computeRelativeDistance(a, b) > 1e-6;
}

/// With drop_last, a run skips the last partial batch and starts the next epoch one step earlier.
bool hasDropLastDifference(const DivergenceContext& context)
{
    return !findSettingDifferences(context.input.comparison, {"drop last"}).empty();
}

/// Whether a data loader setting differs, which by itself changes how the RNG is consumed.
bool hasLoaderDifference(const DivergenceContext& context)
{
    return hasDropLastDifference(context) ||
           std::ranges::any_of(context.input.comparison.differences, [](const Difference& difference) {
               return difference.key.starts_with("sampler.") || difference.key == setting::seed ||
                      difference.key == setting::shuffle || difference.key == setting::sameBatches ||
                      difference.key == "loader.samples" || difference.key == "loader.num_workers";
           });
}

/// Whether only one run consumes random numbers for each batch, as with one-sided augmentation.
bool usesDataRngOnOneSide(const DivergenceContext& context)
{
    constexpr std::int64_t windowSize = 20;
    std::int64_t oneSidedCount = 0;
    const std::int64_t endStep = std::min(context.tracePair.getStepCount(), context.step + windowSize);
    for (std::int64_t step = context.step; step < endStep; ++step) {
        oneSidedCount += ((context.getTrace(Side::A).steps[step].flags ^ context.getTrace(Side::B).steps[step].flags) &
                          StepSummary::RngUsedBeforePass) != 0;
    }
    return 2 * oneSidedCount > endStep - context.step;
}

/// Reruns A's command twice with `setting`: as the baseline, and with the changes that turn it into B.
std::optional<RerunSuggestion> suggestRerunOfBothSides(const RuleInput& input, const std::string& setting,
                                                       const Value& value)
{
    std::optional<RerunSuggestion> rerun =
        input.a.info.recipe.empty() ? suggestRerunWithSetting(input.a, setting, value) : std::nullopt;
    if (!rerun) {
        return std::nullopt;
    }
    for (const Difference& difference : input.comparison.differences) {
        if (difference.key.starts_with(setting::script) || difference.key == "folder") {
            return std::nullopt;
        }
        if (difference.key == setting::python ||
            (difference.key == setting::worldSize && isSettingApplicable(input.a, difference.key)) ||
            difference.key.starts_with(argumentPrefix) || difference.key.starts_with(environmentPrefix)) {
            rerun->changes[difference.key] = difference.b;
        }
    }
    // Without another change, only the baseline would be rerun.
    return rerun->changes.size() > 1 ? rerun : std::nullopt;
}

void suggestSameBatches(const DivergenceContext& context, Cause& cause)
{
    const auto isShuffled = [](const Run& run) {
        return getSettingOrNull(run.info.settings, setting::samplerShuffle) == Value(true);
    };
    const bool isAtEpochEnd = context.step > 0 && hasDropLastDifference(context);
    if (hasDifferentSampleIndices(context) && isShuffled(context.input.a) && isShuffled(context.input.b) &&
        !isAtEpochEnd) {
        cause.nextAction +=
            ' ' + translate("Causes", "Set same_batches=true to give both runs the same sample order.").str();
        cause.rerun = suggestRerunOfBothSides(context.input, setting::sameBatches, true);
    }
}

} // namespace

std::optional<Cause> detectInitDiffers(const DivergenceContext& context)
{
    if (!context.isInPhase(Phase::Init)) {
        return std::nullopt;
    }
    const std::vector<const tracing::TensorComparison*> weights =
        context.selectTensors(Phase::Init, TensorRole::Weight);
    Cause cause = context.makeCause(cause_id::initDiffers,
                                    (isRngMismatch(context)
                                         ? translate("Causes", "%1 and %2 start from different random initial weights.")
                                         : translate("Causes", "%1 and %2 use different weight initialization."))
                                        .arg(context.getName(Side::A), context.getName(Side::B)));
    std::vector<std::string> names;
    for (const tracing::TensorComparison* weight : weights) {
        if (!weight->isBitIdentical) {
            names.push_back(formatParameterName(weight->getSiteInfo().site));
        }
    }
    cause.evidence = {translate("Causes", "Before step 0, %1 of %2 parameters differ: %3.")
                          .arg(names.size(), weights.size(), formatTruncatedList(names))};
    if (!isRngMismatch(context)) {
        const DivergencePoint& norms = context.divergence.location;
        cause.evidence.push_back(translate("Causes", "The norm of %1 is %2 in %3 and %4 in %5.")
                                     .arg(formatParameterName(context.divergence.site.site),
                                          formatSignificant(norms.a, 4), context.getName(Side::A),
                                          formatSignificant(norms.b, 4), context.getName(Side::B)));
        cause.nextAction =
            translate("Causes",
                      "Compare how these parameters are initialized, or which checkpoint they are loaded from.")
                .str();
        return cause;
    }
    cause.nextAction =
        translate("Causes", "To compare step by step, use the same seed in both runs and build the model before "
                            "any other code consumes random numbers.")
            .str();
    if (const Value seed = getSettingOrNull(context.input.a.info.settings, setting::seed); seed != Value()) {
        cause.rerun = suggestRerunWithSetting(context.input.b, setting::seed, seed);
    } else {
        cause.rerun = suggestRerunOfBothSides(context.input, setting::seed, std::int64_t{0});
    }
    addSettingEvidence(cause, context.input, {"seed"});
    return cause;
}

std::optional<Cause> detectRngConsumed(const DivergenceContext& context)
{
    const bool isInData = context.isInPhase(Phase::Data);
    const bool hasSameRankCount = context.getTrace(Side::A).rankCount == context.getTrace(Side::B).rankCount;
    const auto hasDifferentRngState = [&](std::int64_t step) {
        return context.getTrace(Side::A).steps[step].rngStateHash != context.getTrace(Side::B).steps[step].rngStateHash;
    };
    if (isInData && (!hasSameRankCount || !hasDifferentRngState(context.step) || hasLoaderDifference(context) ||
                     (!hasDifferentSampleIndices(context) && usesDataRngOnOneSide(context)))) {
        return std::nullopt;
    }
    const TranslatableString summary =
        isInData
            ? translate("Causes",
                        "%1 and %2 have the same weights, but their RNG states give different batches from step %3.")
            : translate("Causes",
                        "%1 and %2 have the same weights, but sample different dropout masks or noise from step %3.");
    Cause cause = context.makeCause(cause_id::rngConsumed,
                                    summary.arg(context.getName(Side::A), context.getName(Side::B), context.step));
    if (!hasSameRankCount || !context.input.comparison.trace->sameSharding) {
        cause.evidence = {translate("Causes",
                                    "The runs use different rank or micro-batch counts, and each shard samples its own "
                                    "random numbers.")
                              .str()};
        cause.nextAction =
            translate("Causes", "Disable dropout and noise in both runs to compare them numerically.").str();
        return cause;
    }
    std::int64_t firstStep = context.step;
    while (firstStep > 0 && hasDifferentRngState(firstStep - 1)) {
        --firstStep;
    }
    if (hasDifferentRngState(firstStep)) {
        cause.evidence = {translate("Causes", "The RNG states differ at the start of step %1.").arg(firstStep)};
    } else {
        cause.evidence = {
            translate("Causes",
                      "The RNG states match at the start of step %1, but the sampled values differ within it.")
                .arg(firstStep)};
    }
    cause.nextAction =
        translate("Causes", "Look for code that consumes random numbers in only one run: a sanity check, an "
                            "evaluation, an extra DataLoader iteration or a second model. Wrap it in "
                            "torch.random.fork_rng(), or give the DataLoader its own generator.")
            .str();
    suggestSameBatches(context, cause);
    addSettingEvidence(cause, context.input, {"seed", "sanity val steps", "eval every", "val check interval"});
    return cause;
}

std::optional<Cause> detectDataDiffers(const DivergenceContext& context)
{
    // An Input with a caller was computed by a module.
    const SiteInfo& info = context.divergence.site;
    const bool isInEvaluation =
        context.isInPhase(Phase::Eval) &&
        (info.site.role == TensorRole::Batch || (info.site.role == TensorRole::Input && !info.hasCaller));
    if (!context.isInPhase(Phase::Data) && !isInEvaluation) {
        return std::nullopt;
    }
    const bool hasDifferentSamples = !isInEvaluation && hasDifferentSampleIndices(context);
    const TranslatableString summary =
        hasDifferentSamples ? translate("Causes", "%1 and %2 load different samples from step %3.")
        : isRngMismatch(context)
            ? translate("Causes", "%1 and %2 sample or augment their data with different random numbers from step %3.")
        : isInEvaluation ? translate("Causes", "%1 and %2 are evaluated on different input values at step %3.")
                         : translate("Causes", "%1 and %2 receive different input values from step %3.");
    Cause cause = context.makeCause(cause_id::dataDiffers,
                                    summary.arg(context.getName(Side::A), context.getName(Side::B), context.step));
    cause.evidence = {context.describeError()};
    if (hasDifferentSamples) {
        cause.nextAction = translate("Causes", "Compare the samplers, their seeds and the datasets.").str();
        suggestSameBatches(context, cause);
    } else {
        if (!isInEvaluation && context.getStep(Side::A).indices.hash != 0 &&
            context.getStep(Side::B).indices.hash != 0) {
            cause.evidence.push_back(translate("Causes", "The sample indices are identical.").str());
        }
        cause.nextAction =
            translate("Causes", "Compare the preprocessing, the augmentation and its seeds, and the labels.").str();
    }
    addSettingEvidence(cause, context.input, {"shuffle", "sampler class", "seed", "drop last", "num workers", "data"});
    return cause;
}

} // namespace rundiff::rules
