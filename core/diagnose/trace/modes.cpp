// train_eval_mode and batchnorm_per_rank: modules whose output for one input depends on their mode or on the batch.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

namespace rundiff::rules {
namespace {

/// The training flag of each module, keyed by its name in A.
std::map<std::string, bool> getTrainingModes(const DivergenceContext& context, Side side, Phase phase)
{
    std::map<TraceSite, TraceSite> sitesOfB;
    for (std::uint32_t site = 0; side == Side::B && site < context.getTrace(Side::B).sites.size(); ++site) {
        if (const std::uint32_t siteInA = context.tracePair.mapSiteOfB(site);
            siteInA < context.getTrace(Side::A).sites.size()) {
            sitesOfB[context.getTrace(Side::A).sites[siteInA].site] = context.getTrace(Side::B).sites[site].site;
        }
    }
    const std::map<TraceSite, double> scalarValues = getScalarValues(context.getTrace(side), context.step);
    std::map<std::string, bool> modes;
    for (const SiteInfo& info : context.getTrace(Side::A).sites) {
        const auto entry = scalarValues.find(side == Side::B ? sitesOfB[info.site] : info.site);
        if (info.site.role == TensorRole::Mode && info.site.phase == phase && entry != scalarValues.end()) {
            modes[info.site.module] = entry->second != 0;
        }
    }
    return modes;
}

} // namespace

std::optional<Cause> detectTrainEvalMode(const DivergenceContext& context)
{
    const tracing::TraceDivergence& divergence = context.divergence;
    const bool isInBuffer = context.isInPhase(Phase::Update) && divergence.site.site.role == TensorRole::Buffer;
    const bool isModeDivergence = divergence.kind == tracing::TraceDivergence::Kind::Mode;
    if (!isModeDivergence && !context.isInPhase(Phase::Forward) && !context.isInPhase(Phase::Eval) && !isInBuffer) {
        return std::nullopt;
    }
    const Phase phase = isInBuffer ? Phase::Eval : *divergence.location.phase;
    const std::map<std::string, bool> modesA = getTrainingModes(context, Side::A, phase);
    const std::map<std::string, bool> modesB = getTrainingModes(context, Side::B, phase);
    // An output belongs to its own module; any other tensor may depend on any module called before it.
    const bool belongsToOneModule =
        context.tensor && context.tensor->a.info && (isInBuffer || context.tensor->getRole() == TensorRole::Output);
    std::vector<std::string> names;
    std::optional<bool> isTrainingInB = isModeDivergence ? std::optional(divergence.location.b > 0) : std::nullopt;
    for (const auto& [module, isTraining] : modesB) {
        if (modesA.contains(module) && modesA.at(module) != isTraining) {
            names.push_back(formatModuleName(module));
            const bool isProducer = belongsToOneModule ? module == context.tensor->a.info->site.module
                                                       : !context.tensor || module == divergence.location.module;
            isTrainingInB = isTrainingInB || !isProducer ? isTrainingInB : isTraining;
        }
    }
    if (!isTrainingInB) {
        return std::nullopt;
    }
    const bool isEvaluation = phase == Phase::Eval;
    Cause cause = context.makeCause(cause_id::trainEvalMode,
                                    (isEvaluation ? translate("Causes", "%1 evaluates with %2 in training mode.")
                                                  : translate("Causes", "%1 trains with %2 in eval mode."))
                                        .arg(context.getName(toSide(*isTrainingInB == isEvaluation)),
                                             divergence.location.module ? formatModuleName(divergence.location.module)
                                                                        : formatTruncatedList(names)));
    cause.evidence = {translate("Causes", "At step %1 the training flag differs for %2.")
                          .arg(context.step, formatTruncatedList(names))};
    if (!isModeDivergence) {
        cause.evidence.push_back(context.describeError());
    }
    cause.nextAction =
        translate("Causes", "Call model.eval() before each evaluation, and model.train() after it and after "
                            "loading a pretrained model.")
            .str();
    return suggestFullTraceRerun(context, cause);
}

std::optional<Cause> detectTrainEvalModeByRng(const DivergenceContext& context)
{
    const tracing::TensorComparison* tensor = context.tensor;
    if (!tensor || !context.isInPhase(Phase::Eval) || !((tensor->a.flags ^ tensor->b.flags) & TensorRecord::UsesRng)) {
        return std::nullopt;
    }
    const std::string& name = context.getName(toSide(tensor->b.flags & TensorRecord::UsesRng));
    Cause cause = context.makeCause(cause_id::trainEvalMode,
                                    translate("Causes", "%1 evaluates with dropout or noise still active in %2.")
                                        .arg(name, context.describeModule()));
    cause.evidence = {
        translate("Causes", "The training flags match, but only %1 consumes random numbers in that module.").arg(name),
        context.describeError()};
    cause.nextAction =
        translate("Causes", "Pass training=self.training to F.dropout, set attention's dropout_p to 0 in eval "
                            "mode, and do not construct modules inside forward().")
            .str();
    return cause;
}

std::optional<Cause> detectBatchNormPerRank(const DivergenceContext& context)
{
    const tracing::TensorComparison* tensor = context.tensor;
    if (!tensor || !context.isInPhase(Phase::Forward) || tensor->getRole() != TensorRole::Output ||
        context.divergence.site.className.find("BatchNorm") == std::string::npos ||
        !getTrainingModes(context, Side::A, Phase::Forward)[tensor->a.info->site.module]) {
        return std::nullopt;
    }
    const auto isSynced = [&](Side side) {
        const Value settingValue = getSettingOrNull(context.getRun(side).info.settings, setting::syncBatchnorm);
        return settingValue != Value() ? settingValue == Value(true)
                                       : selectSide(*tensor, side).info->className.starts_with("Sync");
    };
    const auto countNormalizedSamples = [&](Side side) {
        return selectSide(*tensor, side).records.front()->rowCount *
               (isSynced(side) ? context.getTrace(side).rankCount : 1);
    };
    // Ranks get interleaved samples and micro-batches get contiguous ones, so equal sizes still differ in content.
    const auto countRankGroups = [&](Side side) { return isSynced(side) ? 1 : context.getTrace(side).rankCount; };
    if (countNormalizedSamples(Side::A) == countNormalizedSamples(Side::B) &&
        countRankGroups(Side::A) == countRankGroups(Side::B)) {
        return std::nullopt;
    }
    const Side smallerSide = toSide(countNormalizedSamples(Side::B) <= countNormalizedSamples(Side::A));
    Cause cause = context.makeCause(
        cause_id::batchnormPerRank,
        translate("Causes", "BatchNorm computes its statistics over different shards of the batch.").str());
    cause.evidence = {translate("Causes", "%1 normalizes over %2 samples in %3 and %4 in %5.")
                          .arg(formatModuleName(context.divergence.location.module), countNormalizedSamples(Side::A),
                               context.getName(Side::A), countNormalizedSamples(Side::B), context.getName(Side::B)),
                      context.describeError()};
    if (countRankGroups(smallerSide) > 1) {
        cause.nextAction = translate("Causes", "Use SyncBatchNorm to compute the statistics across all ranks.").str();
        cause.rerun = suggestRerunWithSetting(context.getRun(smallerSide), setting::syncBatchnorm, true);
    } else {
        cause.nextAction =
            translate("Causes", "BatchNorm statistics are per micro-batch. Use the same micro-batch size, or switch "
                                "to GroupNorm or LayerNorm.")
                .str();
        addSettingEvidence(cause, context.input, {SettingKind::AccumulationSteps});
    }
    return cause;
}

} // namespace rundiff::rules
