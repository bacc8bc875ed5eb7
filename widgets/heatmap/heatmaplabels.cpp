#include "widgets/heatmap/heatmaplabels.h"

#include "core/base/message.h"
#include "core/report/textreport.h"
#include "widgets/plaintext.h"

namespace rundiff {
namespace {

TranslatableString getRoleFormat(TensorRole role)
{
    switch (role) {
    case TensorRole::Indices:
        return translate("HeatMap", "sample indices %1");
    case TensorRole::Batch:
        return translate("HeatMap", "batch %1");
    case TensorRole::Input:
        return translate("HeatMap", "input %1");
    case TensorRole::Output:
        return translate("HeatMap", "output %1");
    case TensorRole::Loss:
        return translate("HeatMap", "loss %1");
    case TensorRole::GradOutput:
        return translate("HeatMap", "gradient of output %1");
    case TensorRole::GradInput:
        return translate("HeatMap", "gradient of input %1");
    case TensorRole::Gradient:
        return translate("HeatMap", "gradient of %1");
    case TensorRole::LossScale:
        return translate("HeatMap", "loss scale %1");
    default:
        return translate("HeatMap", "%1");
    }
}

} // namespace

QString formatUntracedNotes(const HeatMap& map)
{
    std::string sentences;
    for (const std::string& sentence : map.getNotes()) {
        sentences += (sentences.empty() ? "" : " ") + sentence;
    }
    return sentences.empty() ? QString() : toQString(translate("HeatMap", "Not traced: %1").arg(sentences));
}

QString formatHeatMapCaption(const Comparison& comparison, const HeatMap& map, PhaseFilter phase)
{
    const std::string description =
        phase ? translate("HeatMap", "Relative error of %1 against %2 in the %3 phase.")
                    .arg(comparison.b, comparison.a, getPhaseLabel(*phase))
              : translate("HeatMap", "Relative error of %1 against %2, maximum over all phases.")
                    .arg(comparison.b, comparison.a);
    return (toQString(formatVerdict(comparison) + '\n' + description + ' ') + formatUntracedNotes(map)).trimmed();
}

QString formatTensorName(const CellTensor& tensor, const std::optional<std::string>& module)
{
    std::string name(getPhaseLabel(tensor.phase));
    if (tensor.site) {
        name = translate("HeatMap", "%1: %2").arg(name, getRoleFormat(tensor.site->role).arg(tensor.site->slot));
        if (const std::string& ownerModule = tensor.site->module; !ownerModule.empty() && ownerModule != module) {
            name = translate("HeatMap", "%1 of %2").arg(name, ownerModule);
        }
    }
    return toQString(tensor.updateIndex > 0 ? translate("HeatMap", "%1, after update %2").arg(name, tensor.updateIndex)
                                            : name)
        .trimmed();
}

} // namespace rundiff
