#include "core/compare/matching/agreement.h"

#include "core/compare/trace/distance.h"

#include <algorithm>
#include <cmath>

namespace rundiff::tracing::matching {
namespace {

constexpr double singlePrecisionTolerance = 2e-3;
constexpr double halfPrecisionTolerance = 3e-2;
/// Rounding errors of the elements largely cancel in a norm.
constexpr double normToleranceFraction = 0.02;
/// A few units of the float in which a norm is stored.
constexpr double weightNormTolerance = 1e-6;
/// Unrelated tensors have a relative error of about 1.4, which a sketch underestimates by a factor of up to 3.
constexpr double minUnrelatedError = 0.2;

double computeRelativeGap(double a, double b)
{
    return a == b ? 0 : std::abs(a - b) / std::max(a, b);
}

double computeSketchError(const Fingerprint& a, const Fingerprint& b, Distance::SketchSet sketchSet)
{
    return a.hash == b.hash ? 0 : Distance::fromFingerprints(a, b, sketchSet).relativeError;
}

} // namespace

double computeActivationError(const Activation& a, const Activation& b)
{
    if (a.elementCount != b.elementCount || (a.width != b.width && a.fingerprint.hash != b.fingerprint.hash)) {
        return 1;
    }
    return computeSketchError(a.fingerprint, b.fingerprint, Distance::SketchSet::WithAbsolute);
}

double getAgreementTolerance(const Activation& a, const Activation& b)
{
    const auto isNarrow = [](DType type) { return isFloatingPoint(type) && type > DType::Float64; };
    return isNarrow(a.type) || isNarrow(b.type) ? halfPrecisionTolerance : singlePrecisionTolerance;
}

bool haveCompatibleShapes(const Activation& a, const Activation& b)
{
    return (a.width == b.width || a.elementCount == b.elementCount) &&
           isFloatingPoint(a.type) == isFloatingPoint(b.type);
}

bool haveEqualValues(const Activation& a, const Activation& b)
{
    const double tolerance = getAgreementTolerance(a, b);
    return a.fingerprint.norm > 0 && computeRelativeGap(a.fingerprint.norm, b.fingerprint.norm) <= tolerance &&
           computeActivationError(a, b) <= tolerance;
}

bool haveEqualNorms(const Activation& a, const Activation& b)
{
    return a.elementCount == b.elementCount && a.fingerprint.norm > 0 &&
           computeRelativeGap(a.fingerprint.norm, b.fingerprint.norm) <=
               normToleranceFraction * getAgreementTolerance(a, b);
}

bool havePermutedRows(const Activation& a, const Activation& b)
{
    return computeSketchError(a.fingerprint, b.fingerprint, Distance::SketchSet::WithOrder) > minUnrelatedError;
}

bool areWeightNormsEqual(double a, double b)
{
    return computeRelativeGap(a, b) <= weightNormTolerance;
}

bool isConstantWeight(const TensorRecord& record)
{
    // Each lane is then an integer multiple of that magnitude.
    constexpr double maxRemainder = 0.01;
    const double magnitude = record.fingerprint.norm / std::sqrt(static_cast<double>(record.width));
    return record.fingerprint.norm == 0 || std::ranges::all_of(record.fingerprint.sketch, [&](float lane) {
               return std::abs(std::remainder(lane / magnitude, 1.0)) < maxRemainder;
           });
}

bool mayBeReorderedWeight(const TensorRecord& a, const TensorRecord& b)
{
    return a.width == b.width && areWeightNormsEqual(a.fingerprint.norm, b.fingerprint.norm) &&
           computeSketchError(a.fingerprint, b.fingerprint, Distance::SketchSet::SumOnly) > minUnrelatedError;
}

} // namespace rundiff::tracing::matching
