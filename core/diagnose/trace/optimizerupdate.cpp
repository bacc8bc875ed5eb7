// learning_rate_differs and optimizer_differs: the gradients match, but the updates differ.
#include "core/base/stringlist.h"
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/diagnose/trace/tracequeries.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace rundiff::rules {
namespace {

/// The set of values of each hyperparameter over all optimizers and parameter groups, which may differ in layout.
using OptimizerOptions = std::map<std::string, std::set<float>>;

OptimizerOptions getOptimizerOptions(const DivergenceContext& context, Side side)
{
    OptimizerOptions options;
    for (const auto& [site, value] : getScalarValues(context.getTrace(side), context.step)) {
        if (site.role == TensorRole::Option && site.phase == Phase::Update) {
            options[site.slot.substr(site.slot.rfind('.') + 1)].insert(static_cast<float>(value));
        }
    }
    return options;
}

std::string describeOption(const DivergenceContext& context, const std::string& option, const std::set<float>& a,
                           const std::set<float>& b)
{
    const auto formatValue = [](float value) { return formatSignificant(value, 6); };
    return translate("Causes", "At step %1, %2 is %3 in %4 and %5 in %6.")
        .arg(context.step, option, joinWithCommas(a, formatValue), context.getName(Side::A),
             joinWithCommas(b, formatValue), context.getName(Side::B));
}

bool isUpdateDivergence(const DivergenceContext& context)
{
    return context.divergence.kind == tracing::TraceDivergence::Kind::Option ||
           (context.isInPhase(Phase::Update) && context.divergence.site.site.role != TensorRole::Buffer);
}

/// Detects the algorithm by its hyperparameters: Adam has betas, SGD momentum and RMSprop alpha.
bool hasDifferentAlgorithms(const OptimizerOptions& a, const OptimizerOptions& b)
{
    return std::ranges::any_of(std::array{"betas0", "momentum", "alpha"},
                               [&](const char* option) { return a.contains(option) != b.contains(option); });
}

/// A scheduler that is stepped too often reaches exactly the other run's later learning rates.
std::optional<std::string> describeScheduleLead(const DivergenceContext& context)
{
    for (const Side side : sidesByPriority) {
        const double rate = selectSide(context.divergence.location, side);
        const Trace& laggingTrace = context.getTrace(getOtherSide(side));
        const auto match = std::ranges::find_if(laggingTrace.scalarRecords, [&](const ScalarRecord& record) {
            return record.step > context.step && std::abs(record.value - rate) < 1e-9 * rate &&
                   laggingTrace.sites[record.siteIndex].site == context.divergence.site.site;
        });
        if (match != laggingTrace.scalarRecords.end()) {
            return translate("Causes", "At step %2, %1 has the learning rate that %3 reaches at step %4: its scheduler "
                                       "advances faster.")
                .arg(context.getName(side), context.step, context.getName(getOtherSide(side)), match->step);
        }
    }
    return std::nullopt;
}

/// Parameters that have a gradient in both runs, but are in an optimizer in only one.
std::optional<Cause> detectOptimizerDiffersInParameters(const DivergenceContext& context)
{
    const tracing::TensorComparison* tensor = context.tensor;
    if (!tensor || !context.isInPhase(Phase::Gradient) || (tensor->a.info && tensor->b.info)) {
        return std::nullopt;
    }
    const Side side = toSide(!tensor->b.info);
    std::vector<std::string> names;
    for (const tracing::TensorComparison* gradient : context.selectTensors(Phase::Gradient, TensorRole::Gradient)) {
        if (!selectSide(*gradient, side).info) {
            names.push_back(formatParameterName(gradient->getSiteInfo().site));
        }
    }
    Cause cause = context.makeCause(
        cause_id::optimizerDiffers,
        translate("Causes", "No optimizer of %1 updates %2.").arg(context.getName(side), formatTruncatedList(names)));
    cause.evidence = {
        translate("Causes", "At step %1 these parameters receive a gradient in both runs, but are updated only in %2.")
            .arg(context.step, context.getName(getOtherSide(side)))};
    cause.nextAction =
        translate("Causes", "Create the optimizer after the model is complete, and pass it all of model.parameters().")
            .str();
    return cause;
}

} // namespace

bool hasDifferentOptimizerOptions(const DivergenceContext& context)
{
    const OptimizerOptions a = getOptimizerOptions(context, Side::A);
    const OptimizerOptions b = getOptimizerOptions(context, Side::B);
    return hasDifferentAlgorithms(a, b) || std::ranges::any_of(a, [&](const auto& entry) {
               return b.contains(entry.first) && b.at(entry.first) != entry.second && entry.first != "initial_lr";
           });
}

std::optional<Cause> detectLearningRateDiffersInTrace(const DivergenceContext& context)
{
    if (!isUpdateDivergence(context)) {
        return std::nullopt;
    }
    OptimizerOptions a = getOptimizerOptions(context, Side::A);
    OptimizerOptions b = getOptimizerOptions(context, Side::B);
    const bool isRateDivergence = context.divergence.site.site.slot.ends_with(".lr") && !context.tensor;
    if (hasDifferentAlgorithms(a, b) || a["lr"].empty() || b["lr"].empty() ||
        (a["lr"] == b["lr"] && !isRateDivergence)) {
        return std::nullopt;
    }
    Cause cause = context.makeCause(cause_id::learningRateDiffers,
                                    translate("Causes", "The learning rate differs from step %1.").arg(context.step));
    const DivergencePoint& rates = context.divergence.location;
    cause.evidence = {isRateDivergence
                          ? describeOption(context, "lr", {static_cast<float>(rates.a)}, {static_cast<float>(rates.b)})
                          : describeOption(context, "lr", a["lr"], b["lr"])};
    if (const std::optional<std::string> scheduleLead =
            isRateDivergence ? describeScheduleLead(context) : std::nullopt) {
        cause.evidence.push_back(*scheduleLead);
    }
    cause.nextAction =
        translate("Causes", "Compare the base learning rate, the schedule length and how often scheduler.step() "
                            "is called.")
            .str();
    cause.rerun = suggestRevertRerun(
        context.input, findSettingDifferences(context.input.comparison,
                                              {SettingKind::LearningRate, SettingKind::LearningRateSchedule}));
    return cause;
}

std::optional<Cause> detectOptimizerDiffers(const DivergenceContext& context)
{
    if (!isUpdateDivergence(context)) {
        return detectOptimizerDiffersInParameters(context);
    }
    Cause cause = context.makeCause(
        cause_id::optimizerDiffers,
        translate("Causes", "At step %1 the gradients match, but the optimizers compute different updates.")
            .arg(context.step));
    const OptimizerOptions a = getOptimizerOptions(context, Side::A);
    const OptimizerOptions b = getOptimizerOptions(context, Side::B);
    for (const auto& [option, values] : a) {
        if (b.contains(option) && b.at(option) != values && option != "initial_lr") {
            cause.evidence.push_back(describeOption(context, option, values, b.at(option)));
        }
    }
    const bool hasSameOptions = !hasDifferentOptimizerOptions(context);
    if (context.isInPhase(Phase::Update)) {
        const tracing::Distance& distance = context.divergence.distance;
        cause.evidence.push_back(!context.tensor ? context.describeError()
                                                 : translate("Causes", "The update of %1 has relative error %2.")
                                                       .arg(formatParameterName(context.divergence.site.site),
                                                            formatRelativeError(distance.relativeError)));
    } else if (hasSameOptions) {
        cause.evidence.push_back(
            translate("Causes", "The same hyperparameters are assigned to different parameter groups.").str());
    }
    cause.nextAction =
        (hasSameOptions
             ? translate("Causes", "Compare the optimizer classes and parameter groups, and check for optimizer state "
                                   "that is lost when an optimizer is recreated or reloaded.")
             : translate("Causes", "Use the same optimizer and hyperparameters in both runs."))
            .str();
    cause.rerun =
        suggestRevertRerun(context.input, findSettingDifferences(context.input.comparison,
                                                                 {"optimizer", "momentum", "weight decay", "wd"}));
    addSettingEvidence(cause, context.input, {"optimizer", "optimizer class"});
    return suggestFullTraceRerun(context, cause);
}

} // namespace rundiff::rules
