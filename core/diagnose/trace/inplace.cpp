// inplace_overwrite: a module modifies its input in only one run, and the calling code reads that input again.
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/settings/settingnames.h"

#include <algorithm>

namespace rundiff::rules {

std::optional<Cause> detectInplaceOverwrite(const DivergenceContext& context)
{
    using tracing::TensorComparison;
    const TensorComparison* tensor = context.tensor;
    if (!tensor || !context.isInPhase(Phase::Forward)) {
        return std::nullopt;
    }
    const std::optional<std::uint32_t> producerModule =
        tensor->getRole() == TensorRole::Output ? tensor->moduleIndex : context.tracePair.getCallerModule(*tensor);
    const auto differsInOverwrite = [](const TensorComparison* candidate) {
        return ((candidate->a.flags ^ candidate->b.flags) & TensorRecord::ModifiedInPlace) != 0;
    };
    std::vector<const TensorComparison*> overwritingOutputs = context.selectTensors(Phase::Forward, TensorRole::Output);
    std::erase_if(overwritingOutputs, [&](const TensorComparison* candidate) {
        return candidate > tensor || !differsInOverwrite(candidate);
    });
    const auto isChildOutput = [&](const TensorComparison& candidate) {
        return context.tracePair.getCallerModule(candidate) == producerModule;
    };
    // Only a tensor that the producer passed to a child, or received itself, can be read again by the producer.
    const auto childOutput =
        std::find_if(overwritingOutputs.rbegin(), overwritingOutputs.rend(), [&](const TensorComparison* candidate) {
            return candidate == tensor ? std::ranges::any_of(context.stepComparison.tensors, isChildOutput)
                                       : isChildOutput(*candidate);
        });
    if (childOutput == overwritingOutputs.rend()) {
        return std::nullopt;
    }
    // The flag is also set on every caller that passed the tensor down, and callers are recorded after callees.
    const TensorComparison* writer = *childOutput;
    for (auto innerOutput = childOutput; innerOutput != overwritingOutputs.rend(); ++innerOutput) {
        writer = context.tracePair.getCallerModule(**innerOutput) == writer->moduleIndex ? *innerOutput : writer;
    }
    const Side side = toSide(writer->b.flags & TensorRecord::ModifiedInPlace);
    const std::string name = formatModuleName(writer->getSiteInfo().site.module);
    Cause cause =
        context.makeCause(cause_id::inplaceOverwrite,
                          translate("Causes", "In %1, %2 overwrites in place a tensor that %3 still reads.")
                              .arg(context.getName(side), name, formatModuleName(context.divergence.location.module)));
    cause.evidence = {
        translate("Causes", "%1 modifies its input in place only in %2.").arg(name, context.getName(side)),
        context.describeError()};
    cause.nextAction = translate("Causes", "Set inplace=False on the module, or pass it a clone of the tensor.").str();
    cause.rerun = suggestRerunWithSetting(context.getRun(side), setting::inplace, false);
    return cause;
}

} // namespace rundiff::rules
