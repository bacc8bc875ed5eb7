#include "core/diagnose/replay/findingtext.h"

#include "core/base/stringlist.h"
#include "core/diagnose/numberformat.h"
#include "core/diagnose/trace/ruletext.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rundiff::replay {
namespace {

/// A range of indices must hold this share of the squared error, and at most that share of the axis.
constexpr double minRangeErrorShare = 0.99;
constexpr double maxRangeLengthShare = 0.6;
/// The RMS error of the last quarter of the positions over that of the first.
constexpr double minLateErrorRatio = 2;

double sumSquares(std::span<const double> errors)
{
    return std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0);
}

/// The shortest range of bins that holds nearly all of the error, as its first and one past its last bin.
std::pair<std::size_t, std::size_t> findErrorRange(std::span<const double> errors)
{
    const double minSum = minRangeErrorShare * sumSquares(errors);
    // The range is then widened to the bins with any substantial error, so that it is not cut short.
    const double minError = 0.02 * std::ranges::max(errors);
    for (std::size_t length = 1; length < errors.size(); ++length) {
        for (std::size_t first = 0; first + length <= errors.size(); ++first) {
            const auto isSmall = [&](double error) { return error < minError; };
            if (sumSquares(errors.subspan(first, length)) >= minSum &&
                std::ranges::all_of(errors.first(first), isSmall) &&
                std::ranges::all_of(errors.subspan(first + length), isSmall)) {
                return {first, first + length};
            }
        }
    }
    return {0, errors.size()};
}

std::string describeAxis(const AxisProfile& axis, std::size_t axisIndex)
{
    const std::int64_t binCount = std::ssize(axis.errors);
    if (binCount < 2) {
        return "";
    }
    const auto [firstBin, endBin] = findErrorRange(axis.errors);
    const std::int64_t first = getFirstIndex(static_cast<std::int64_t>(firstBin), binCount, axis.size);
    const std::int64_t length = getFirstIndex(static_cast<std::int64_t>(endBin), binCount, axis.size) - first;
    if (static_cast<double>(length) <= maxRangeLengthShare * static_cast<double>(axis.size)) {
        static constexpr std::array texts{translate("Replay", "indices %1 to %2 of %3 only, along axis %4"),
                                          translate("Replay", "samples %1 to %2 of %3 only (axis %4)"),
                                          translate("Replay", "positions %1 to %2 of %3 only (axis %4)"),
                                          translate("Replay", "channels %1 to %2 of %3 only (axis %4)")};
        const std::string range =
            texts.at(static_cast<std::size_t>(axis.kind)).arg(first, first + length - 1, axis.size, axisIndex);
        const bool isBlock =
            axis.kind == AxisKind::Channel && length > 1 && axis.size % length == 0 && first % length == 0;
        return isBlock ? translate("Replay", "%1, which is block %2 of %3, such as one head")
                             .arg(range, first / length, axis.size / length)
                       : range;
    }
    const std::span errors(axis.errors);
    const std::size_t quarter = errors.size() / 4;
    const double ratio =
        quarter > 0 ? std::sqrt(sumSquares(errors.last(quarter)) / sumSquares(errors.first(quarter))) : 0;
    if (axis.kind != AxisKind::Position || std::isnan(ratio) || ratio < minLateErrorRatio) {
        return "";
    }
    return std::isfinite(ratio)
               ? translate("Replay",
                           "late positions differ most: the error is %1 times as large in the last quarter as "
                           "in the first")
                     .arg(formatSignificant(ratio, 2))
               : translate("Replay", "late positions differ most: the first quarter is equal").str();
}

std::string describeBoundary(const Finding& finding)
{
    static constexpr std::array texts{translate("Replay", "the argument %2 of %1"),
                                      translate("Replay", "the output %2 of %1"),
                                      translate("Replay", "the gradient of the output %2 of %1"),
                                      translate("Replay", "the gradient that %1 computes for its argument %2"),
                                      translate("Replay", "the gradient of the parameter %2 of %1"),
                                      translate("Replay", "the update of the parameter %2 of %1")};
    return texts.at(static_cast<std::size_t>(finding.boundary))
        .arg(rules::formatModuleName(finding.boundaryModule), finding.slot);
}

std::string describeErrors(const Finding& finding, const RunNames& names)
{
    const std::string tensor = describeBoundary(finding);
    const std::string error = formatRelativeError(finding.error);
    if (names.b.empty()) {
        return translate("Replay", "With the same inputs, %1 differs from its fp32 result by %2.").arg(tensor, error);
    }
    if (finding.kind == FindingKind::LessPrecise) {
        return translate("Replay", "With the same inputs, %1 differs from its fp32 result by %2 in %3 and by %4 in %5.")
            .arg(tensor, formatRelativeError(finding.precisionErrorA.value_or(0)), names.a,
                 formatRelativeError(finding.precisionErrorB.value_or(0)), names.b);
    }
    return finding.precisionErrorA && finding.fp32Error && finding.nativeError
               ? translate("Replay",
                           "With the same inputs, %1 differs by %2 in fp32, and by %3 in the recorded precision.")
                     .arg(tensor, formatRelativeError(*finding.fp32Error), formatRelativeError(*finding.nativeError))
               : translate("Replay", "With the same inputs, %1 differs by %2.").arg(tensor, error);
}

std::string summarizeUnresolved(const Finding& finding)
{
    const std::string error = formatRelativeError(finding.error);
    switch (finding.unresolvedReason) {
    case UnresolvedReason::RandomNumbers:
        return translate("Replay", "it differs by %1, but draws random numbers that the runs may not share").arg(error);
    case UnresolvedReason::StateNotShared:
        return translate("Replay", "it differs by %1, but has state that could not be copied between the runs")
            .arg(error);
    case UnresolvedReason::DataDiffers:
        return translate("Replay", "it differs by %1, but the runs' data differs").arg(error);
    default:
        return translate("Replay", "it differs by %1 in fp32, slightly more than rounding error explains").arg(error);
    }
}

} // namespace

std::string summarizeFinding(const Finding& finding, const RunNames& names)
{
    const std::string error = formatRelativeError(finding.error);
    if (finding.boundary == Boundary::DropoutProbability) {
        return translate("Replay", "the dropout probability is %1 in %2 and %3 in %4")
            .arg(finding.dropoutProbabilities[0], names.a, finding.dropoutProbabilities[1], names.b);
    }
    switch (finding.kind) {
    case FindingKind::Rounding:
        return translate("Replay", "rounding error of %1").arg(error);
    case FindingKind::Harmless:
        return translate("Replay", "it differs by %1, which has no effect on the loss").arg(error);
    case FindingKind::Unresolved:
        return summarizeUnresolved(finding);
    case FindingKind::LessPrecise:
        return (names.b.empty() ? translate("Replay", "%1 loses far more precision than its dtype explains: %2")
                                : translate("Replay", "%1 is the less accurate, with an error of %2 against fp32"))
            .arg(finding.isBLessPrecise ? names.b : names.a, error);
    default:
        return translate("Replay", "the runs compute different functions, with a relative error of %1").arg(error);
    }
}

std::string describeElements(const Finding& finding)
{
    if (finding.factor) {
        constexpr double minPlainDistance = 5e-3;
        return translate("Replay", "all elements, by a constant factor of %1")
            .arg(formatSignificant(*finding.factor, std::abs(*finding.factor - 1) < minPlainDistance ? 6 : 4));
    }
    if (finding.isPaddingOnly) {
        return translate("Replay", "padding positions only").str();
    }
    std::string text;
    for (std::size_t index = 0; index < finding.axes.size(); ++index) {
        if (const std::string part = describeAxis(finding.axes[index], index); !part.empty()) {
            text.append(text.empty() ? "" : "; ").append(part);
        }
    }
    return text.empty() && !finding.axes.empty() ? translate("Replay", "spread over the whole tensor").str() : text;
}

std::vector<std::string> listFindingEvidence(const Finding& finding, const RunNames& names)
{
    if (finding.boundary == Boundary::DropoutProbability) {
        return {};
    }
    std::vector<std::string> lines{describeErrors(finding, names)};
    if (const std::string elements = describeElements(finding); !elements.empty()) {
        lines.push_back(translate("Replay", "Differing elements: %1.").arg(elements));
    }
    for (const auto& [location, name] :
         {std::pair(&finding.operatorA, &names.a), std::pair(&finding.operatorB, &names.b)}) {
        if (*location) {
            lines.push_back(
                (*location)->location.empty()
                    ? translate("Replay", "First differing operator in %1: %2").arg(*name, (*location)->name)
                    : translate("Replay", "First differing operator in %1: %2 at %3: %4")
                          .arg(*name, (*location)->name, (*location)->location, (*location)->text));
        }
    }
    if (!finding.differingArguments.empty()) {
        lines.push_back(translate("Replay", "These arguments were not shared, since they differ in kind or are passed "
                                            "in one run only: %1.")
                            .arg(joinWithCommas(finding.differingArguments)));
    }
    if (finding.inPlaceCallee) {
        lines.push_back(
            translate("Replay", "%1 overwrites its input in place in one run only.").arg(*finding.inPlaceCallee));
    }
    if (finding.isRegion) {
        lines.push_back(
            translate("Replay", "Its submodules were not replayed, so the fault may be in any of them.").str());
    }
    return lines;
}

std::string formatAxisLabel(const AxisProfile& axis, std::size_t axisIndex)
{
    static constexpr std::array labels{translate("Replay", "axis %1"), translate("Replay", "sample (axis %1)"),
                                       translate("Replay", "position (axis %1)"),
                                       translate("Replay", "channel (axis %1)")};
    return labels.at(static_cast<std::size_t>(axis.kind)).arg(axisIndex);
}

} // namespace rundiff::replay
