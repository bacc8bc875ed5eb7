#include "core/diagnose/trace/ruletext.h"

#include "core/base/stringlist.h"
#include "core/settings/settings.h"

#include <format>

namespace rundiff::rules {
namespace {

void addDifferenceEvidence(Cause& cause, const RuleInput& input, const std::vector<Difference>& settings)
{
    for (const Difference& difference : settings) {
        cause.evidence.push_back(describeSettingDifference(difference, input.comparison));
    }
    if (!cause.rerun) {
        cause.rerun = suggestRevertRerun(input, settings);
    }
}

} // namespace

std::string formatModuleName(const std::optional<std::string>& module)
{
    if (!module) {
        return translate("Causes", "the code outside all modules").str();
    }
    if (module->empty()) {
        return translate("Causes", "the root module").str();
    }
    // The children of a Sequential have numeric names, which need a prefix to be readable.
    return module->find_first_not_of("0123456789.") == std::string::npos ? translate("Causes", "module %1").arg(*module)
                                                                         : *module;
}

std::string formatParameterName(const TraceSite& site)
{
    return site.module.empty() ? site.slot : site.module + '.' + site.slot;
}

bool isLabelSite(const TraceSite& site)
{
    return site.role == TensorRole::Input && (site.slot == "labels" || site.slot.starts_with("loss."));
}

std::string describeTensor(const TraceSite& site)
{
    const std::string module = formatModuleName(site.module);
    switch (site.role) {
    case TensorRole::Indices:
        return translate("Causes", "the tensor of sample indices").str();
    case TensorRole::Batch:
        return translate("Causes", "tensor %1 of the batch").arg(site.slot);
    case TensorRole::Input:
        return isLabelSite(site) ? translate("Causes", "the label tensor").str()
                                 : translate("Causes", "the input of %1").arg(module);
    case TensorRole::Output:
        return translate("Causes", "the output of %1").arg(module);
    case TensorRole::Loss:
        return translate("Causes", "the loss").str();
    case TensorRole::GradOutput:
        return translate("Causes", "the output gradient of %1").arg(module);
    case TensorRole::GradInput:
        return translate("Causes", "the input gradient of %1").arg(module);
    case TensorRole::Gradient:
        return translate("Causes", "the gradient of %1").arg(formatParameterName(site));
    default:
        return formatParameterName(site);
    }
}

std::string formatTruncatedList(std::span<const std::string> names)
{
    constexpr std::size_t maxNameCount = 6;
    return names.size() <= maxNameCount
               ? joinWithCommas(names)
               : translate("Causes", "%1 and %2 more")
                     .arg(joinWithCommas(names.first(maxNameCount - 1)), names.size() - maxNameCount + 1);
}

std::optional<RerunSuggestion> suggestRerunWithSetting(const Run& run, const std::string& setting, const Value& value)
{
    if (!isSettingApplicable(run, setting) || getSettingOrNull(run.info.settings, setting) == value ||
        getSettingOrNull(run.info.command.requestedSettings, setting) == value) {
        return std::nullopt;
    }
    return RerunSuggestion{run.info.name, {{setting, value}}};
}

void addSettingEvidence(Cause& cause, const RuleInput& input, std::initializer_list<std::string_view> aliases)
{
    addDifferenceEvidence(cause, input, findSettingDifferences(input.comparison, aliases));
}

void addSettingEvidence(Cause& cause, const RuleInput& input, std::initializer_list<SettingKind> kinds)
{
    addDifferenceEvidence(cause, input, findSettingDifferences(input.comparison, kinds));
}

void setRerunsOfBothSides(Cause& cause, const PerSide<std::optional<RerunSuggestion>>& reruns)
{
    cause.rerun = reruns.b ? reruns.b : reruns.a;
    if (reruns.a && reruns.b) {
        cause.nextAction +=
            ' ' + translate("Causes", "The other run needs it too: %1").arg(formatRerunCommand(*reruns.a));
    }
}

std::optional<RerunSuggestion> suggestRerunWithTraceStep(const Run& run, std::int64_t step)
{
    if (run.trace && !run.trace->getTensorRecords(step).empty()) {
        return std::nullopt;
    }
    return suggestRerunWithSetting(run, setting::traceSteps, std::format("{0}:{0}", step));
}

} // namespace rundiff::rules
