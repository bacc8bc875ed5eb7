// batch_size_differs and validation_padding: the sample count of a step or of an evaluation.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"
#include "core/settings/settingnames.h"

namespace rundiff::rules {
namespace {

Cause makeValidationPaddingCause(const Run& run, std::int64_t step, std::string evidence)
{
    return {.id = cause_id::validationPadding,
            .summary =
                translate("Causes", "%1 evaluates some samples twice, because its sampler pads the validation set to a "
                                    "multiple of %2 ranks.")
                    .arg(run.info.name, run.trace->rankCount),
            .evidence = {std::move(evidence)},
            .nextAction =
                translate("Causes", "Evaluate on one rank, or drop the padding samples before averaging.").str(),
            .rerun = suggestRerunWithSetting(run, setting::padValidation, false),
            .location = DivergencePoint{.step = step, .phase = Phase::Eval}};
}

} // namespace

std::optional<Cause> detectBatchSizeDiffersInTrace(const DivergenceContext& context)
{
    const DivergencePoint& sizes = context.divergence.location;
    if (context.divergence.kind != tracing::TraceDivergence::Kind::BatchSize) {
        return std::nullopt;
    }
    Cause cause = context.makeCause(cause_id::batchSizeDiffers,
                                    translate("Causes", "The global batch size is %1 in %2 and %3 in %4.")
                                        .arg(sizes.b, context.getName(Side::B), sizes.a, context.getName(Side::A)));
    for (const Side side : {Side::A, Side::B}) {
        const int rankCount = context.getTrace(side).rankCount;
        const int passCount = countBackwardPasses(context.getTrace(side), 0);
        cause.evidence.push_back(
            translate("Causes", "%1: ranks × micro-batches × samples = %2 × %3 × %4.")
                .arg(context.getName(side), rankCount, passCount, selectSide(sizes, side) / rankCount / passCount));
    }
    cause.nextAction =
        translate("Causes", "A DataLoader's batch_size is per rank and per micro-batch. Divide the global batch "
                            "size by the world size and the gradient accumulation steps.")
            .str();
    addSettingEvidence(cause, context.input, {SettingKind::BatchSize, SettingKind::AccumulationSteps});
    return cause;
}

std::optional<Cause> detectValidationPaddingInPair(const DivergenceContext& context)
{
    const tracing::TraceDivergence& divergence = context.divergence;
    if (divergence.kind != tracing::TraceDivergence::Kind::ValidationSize) {
        return std::nullopt;
    }
    return makeValidationPaddingCause(
        context.getFaultyRun(), context.step,
        translate("Causes", "After step %1, with the same weights, %2 evaluates %3 samples and %4 evaluates %5.")
            .arg(context.step, context.getName(Side::B), formatNumber(divergence.location.b), context.getName(Side::A),
                 formatNumber(divergence.location.a)));
}

std::optional<Cause> detectValidationPadding(const Run& run)
{
    for (const ScalarRecord& record :
         run.trace ? std::span(run.trace->scalarRecords) : std::span<const ScalarRecord>()) {
        const TraceSite& site = run.trace->sites[record.siteIndex].site;
        if (site.phase == Phase::Eval && site.role == TensorRole::Option && site.slot == "padding" &&
            record.value > 0) {
            return makeValidationPaddingCause(
                run, record.step, translate("Causes", "Padding samples added by the sampler: %1.").arg(record.value));
        }
    }
    return std::nullopt;
}

} // namespace rundiff::rules
