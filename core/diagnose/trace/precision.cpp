// precision_differs: one run uses a lower-precision format, and the error is within that format's range.
#include "core/diagnose/trace/gradientflow.h"
#include "core/diagnose/trace/rules.h"
#include "core/diagnose/trace/ruletext.h"
#include "core/run/dtypenames.h"
#include "core/settings/settingnames.h"
#include "core/settings/settings.h"

#include <cmath>
#include <map>

namespace rundiff::rules {
namespace {

using tracing::TensorComparison;

/// The largest relative error observed for a single operation in each format.
constexpr double maxFloat16Error = 1e-2;
constexpr double maxBfloat16Error = 5e-2;

std::string describeDtypes(const RuleInput& input, const TraceSite& site, DType a, DType b)
{
    return translate("Causes", "The dtype of %1 is %2 in %3 and %4 in %5.")
        .arg(describeTensor(site), getDTypeName(a), input.a.info.name, getDTypeName(b), input.b.info.name);
}

std::optional<std::string> findDtypeMismatch(const DivergenceContext& context)
{
    for (const TensorComparison& candidate : context.stepComparison.tensors) {
        const auto hasDtype = [&](DType type) { return candidate.a.type == type || candidate.b.type == type; };
        const double maxError = hasDtype(DType::BFloat16)  ? maxBfloat16Error
                                : hasDtype(DType::Float16) ? maxFloat16Error
                                                           : 0;
        if (&candidate <= context.tensor && candidate.a.type != candidate.b.type && isFloatingPoint(candidate.a.type) &&
            isFloatingPoint(candidate.b.type) && !candidate.hasFlag(TensorRecord::NoGradient) &&
            context.divergence.distance.relativeError < maxError) {
            return describeDtypes(context.input, candidate.getSiteInfo().site, candidate.a.type, candidate.b.type);
        }
    }
    return std::nullopt;
}

/// Autocast can change the precision inside a module and leave the dtype of its result.
std::optional<std::string> findAutocastMismatch(const DivergenceContext& context)
{
    const std::string_view a = context.scope.getInheritedText(Side::A, TensorRole::Precision, "autocast");
    const std::string_view b = context.scope.getInheritedText(Side::B, TensorRole::Precision, "autocast");
    // A rounded position or angle causes an error of any size, but a large one may also come from other code.
    if (a.empty() || b.empty() || a == b ||
        (context.divergence.distance.relativeError > maxBfloat16Error &&
         (context.isInPhase(Phase::Backward) || !context.scope.hasEqualCode(*context.scope.getModule())))) {
        return std::nullopt;
    }
    return translate("Causes", "In %1, autocast is %2 in %3 and %4 in %5.")
        .arg(formatModuleName(context.scope.getModule()), a, context.getName(Side::A), b, context.getName(Side::B));
}

/// TF32 is not visible in the dtype, so this reads the state at the call, or else the settings.
std::optional<std::string> findTf32Mismatch(const DivergenceContext& context)
{
    const char* const flag =
        context.divergence.site.className.find("Conv") != std::string::npos ? "cudnn.tf32" : setting::tf32;
    const auto usesTf32 = [&](Side side) {
        const RunInfo& run = context.getRun(side).info;
        const char* const key = run.settings.contains(flag) ? flag : setting::tf32;
        const std::string_view state = context.scope.getInheritedText(side, TensorRole::Precision, "tf32");
        const bool isEnabled = state.empty() || std::string_view(key) != setting::tf32
                                   ? getSettingOrNull(run.settings, key) == Value(true)
                                   : state == "True";
        return isEnabled && getSettingOrNull(run.hardware, "device") != Value(std::string("cpu"));
    };
    if (!context.isInPhase(Phase::Forward) || usesTf32(Side::A) == usesTf32(Side::B) ||
        context.divergence.distance.isScaled || context.divergence.distance.relativeError > maxFloat16Error / 2) {
        return std::nullopt;
    }
    return translate("Causes", "TF32 is enabled only in %1.").arg(context.getName(toSide(usesTf32(Side::B))));
}

/// Without loss scaling, small gradients underflow in float16.
std::optional<std::string> findFloat16Underflow(const DivergenceContext& context)
{
    const TensorComparison& tensor = *context.tensor;
    constexpr double minNormalFloat16 = 6e-5;
    const double rmsValue = tensor.getMaxNorm() / std::sqrt(static_cast<double>(tensor.b.rowCount * tensor.b.width));
    if (!context.isInPhase(Phase::Backward) || tensor.b.type != DType::Float16 || !(rmsValue < minNormalFloat16) ||
        tensor.distance.isScaled) {
        return std::nullopt;
    }
    return translate("Causes", "The gradient values are about %1, which underflows in float16 without loss scaling.")
        .arg(formatSignificant(rmsValue, 1));
}

/// A DDP communication hook may compress the gradients for the all-reduce.
std::optional<std::string> findGradientCompression(const DivergenceContext& context)
{
    const auto fitScale = [&](Side side) {
        const GradientFlowMap flows = collectGradientFlows(context.getTrace(side), context.step);
        return fitGradientScale(context.getTrace(side),
                                findFlowsInSameUpdate(flows, formatParameterName(context.divergence.site.site)));
    };
    for (const Side side : sidesByPriority) {
        if (!context.isInPhase(Phase::Gradient) || context.getTrace(side).rankCount == 1 ||
            context.divergence.distance.isScaled) {
            continue;
        }
        const GradientScaleFit scaleFit = fitScale(side);
        if (scaleFit.relativeResidual > 5e-5 && scaleFit.relativeResidual < maxFloat16Error &&
            fitScale(getOtherSide(side)).relativeResidual < 1e-5 && !context.divergence.location.module) {
            return translate(
                       "Causes",
                       "In %1 the gradient all-reduce adds relative error %2, consistent with 16-bit compression.")
                .arg(context.getName(side), formatRelativeError(scaleFit.relativeResidual, 1));
        }
    }
    return std::nullopt;
}

Cause makePrecisionCause(const RuleInput& input, std::vector<std::string> evidence,
                         std::optional<DivergencePoint> location)
{
    Cause cause{.id = cause_id::precisionDiffers,
                .summary = translate("Causes", "%1 and %2 use different floating-point precision.")
                               .arg(input.a.info.name, input.b.info.name),
                .evidence = std::move(evidence),
                .nextAction =
                    translate("Causes", "Run both at the same precision to check for other differences. To measure the "
                                        "effect of the precision, compare several seeds of each.")
                        .str(),
                .location = std::move(location)};
    addSettingEvidence(cause, input, {"precision", "tf 32", "amp", "fp 16", "bf 16", "dtype"});
    return cause;
}

} // namespace

std::optional<Cause> detectPrecisionDiffers(const DivergenceContext& context)
{
    for (const auto findEvidence :
         {findDtypeMismatch, findAutocastMismatch, findTf32Mismatch, findFloat16Underflow, findGradientCompression}) {
        if (const std::optional<std::string> evidence = context.tensor ? findEvidence(context) : std::nullopt) {
            return makePrecisionCause(context.input, {*evidence, context.describeError()}, context.divergence.location);
        }
    }
    return std::nullopt;
}

std::optional<Cause> detectPrecisionDiffersByDtype(const RuleInput& input)
{
    if (!input.a.trace || !input.b.trace || input.comparison.verdict == Verdict::Diverged) {
        return std::nullopt;
    }
    std::map<TraceSite, DType> types;
    for (const TensorRecord& record : input.a.trace->getTensorRecords(0)) {
        types.emplace(input.a.trace->sites[record.siteIndex].site, record.type);
    }
    const auto isHalfPrecision = [](DType type) { return type == DType::Float16 || type == DType::BFloat16; };
    for (const TensorRecord& record : input.b.trace->getTensorRecords(0)) {
        const TraceSite& site = input.b.trace->sites[record.siteIndex].site;
        const auto entryInA = site.role == TensorRole::Output ? types.extract(site) : decltype(types)::node_type();
        if (entryInA && entryInA.mapped() != record.type && isFloatingPoint(entryInA.mapped()) &&
            isFloatingPoint(record.type) && (isHalfPrecision(entryInA.mapped()) || isHalfPrecision(record.type))) {
            return makePrecisionCause(input, {describeDtypes(input, site, entryInA.mapped(), record.type)},
                                      input.comparison.firstDifference);
        }
    }
    return std::nullopt;
}

} // namespace rundiff::rules
