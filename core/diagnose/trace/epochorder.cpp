// epoch_order_repeats: a later epoch has the same batches as the first.
#include "core/compare/trace/invariantchecks.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

namespace rundiff::rules {
namespace {

/// Null if the setting is unknown.
Value getShuffleSetting(const Run& run)
{
    return getSettingOrNull(run.info.settings, run.info.recipe.empty() ? setting::samplerShuffle : setting::shuffle);
}

Cause makeEpochOrderCause(const Run& run, std::int64_t step)
{
    const bool isSequential = getShuffleSetting(run) == Value(false);
    return {.id = cause_id::epochOrderRepeats,
            .summary = translate("Causes", "%1 uses the same sample order in every epoch.").arg(run.info.name),
            .evidence = {translate("Causes", "From step %1 its batches repeat those from step 0.").arg(step)},
            .nextAction =
                (isSequential
                     ? translate("Causes", "Enable shuffling in the DataLoader or its sampler.")
                     : translate("Causes",
                                 "Call sampler.set_epoch(epoch) before each epoch, and do not reseed the generator."))
                    .str(),
            .rerun = suggestRerunWithSetting(run, isSequential ? setting::shuffle : setting::setEpoch, true),
            .location = DivergencePoint{.step = step, .phase = Phase::Data}};
}

} // namespace

std::optional<Cause> detectEpochOrderRepeats(const Run& run)
{
    // A repeated order is intended if shuffling is disabled.
    const auto step =
        run.trace && getShuffleSetting(run) == Value(true) ? tracing::findEpochRepeat(*run.trace) : std::nullopt;
    const bool hasOneBatch = step == 1;
    return step && !hasOneBatch ? std::optional(makeEpochOrderCause(run, *step)) : std::nullopt;
}

std::optional<Cause> detectEpochOrderRepeatsInPair(const DivergenceContext& context)
{
    if (context.divergence.kind != tracing::TraceDivergence::Kind::EpochRepeats) {
        return std::nullopt;
    }
    return makeEpochOrderCause(context.getFaultyRun(), context.step);
}

} // namespace rundiff::rules
