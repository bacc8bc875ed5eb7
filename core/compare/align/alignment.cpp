#include "core/compare/align/alignment.h"

#include "core/compare/align/resampling.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace rundiff {
namespace {

/// Decimal resolutions are inexact in binary, so comparisons with them allow this factor.
constexpr double resolutionMargin = 1.001;

double detectHalfPrecisionEpsilon(const std::vector<double>& values)
{
    constexpr int doubleBits = 52;
    constexpr int bfloatBits = 7;
    constexpr int halfBits = 10;
    std::uint64_t usedBits = std::uint64_t{1} << doubleBits;
    for (const double value : values) {
        usedBits |= std::isfinite(value) ? std::bit_cast<std::uint64_t>(value) : 0;
    }
    const int mantissaBits = doubleBits - std::countr_zero(usedBits);
    return mantissaBits > halfBits ? 0 : std::ldexp(1, mantissaBits > bfloatBits ? -halfBits : -bfloatBits);
}

double getPrintResolution(const AlignedSeries& curve, std::size_t row)
{
    return std::max(curve.printPrecisionA.getResolution(curve.a[row]),
                    curve.printPrecisionB.getResolution(curve.b[row]));
}

void computeRelativeGaps(AlignedSeries& curve)
{
    curve.relativeGaps.resize(curve.size());
    for (std::size_t row = 0; row < curve.size(); ++row) {
        const double a = curve.a[row];
        const double b = curve.b[row];
        if (a == b || (std::isnan(a) && std::isnan(b))) {
            continue;
        }
        if (!std::isfinite(a - b)) {
            curve.relativeGaps[row] = AlignedSeries::maxRelativeGap;
        } else if (std::abs(a - b) <= resolutionMargin * getPrintResolution(curve, row) / 2) {
            curve.isEqualToPrintPrecision = true;
        } else {
            curve.relativeGaps[row] = std::abs(a - b) / curve.getMagnitude(row);
        }
    }
}

} // namespace

std::size_t findFirstMeasuredRow(const Series& series)
{
    const std::vector<double>& values = series.points.values;
    const bool isLightningMetric = series.name == "hp_metric" || series.name.ends_with("/hp_metric");
    const auto first = std::ranges::find_if_not(
        values, [&](double value) { return std::isnan(value) || (isLightningMetric && value == -1); });
    // A loss that is NaN in every row is a training that failed at its first step, not a placeholder.
    if (first == values.end() && classifyMetric(series.name) == MetricRole::Loss) {
        return 0;
    }
    return first - values.begin();
}

std::vector<std::string> listMeasuredMetrics(const Run& run)
{
    std::vector<std::string> names;
    for (const Series& series : run.series) {
        if (findFirstMeasuredRow(series) < series.points.size()) {
            names.push_back(series.name);
        }
    }
    return names;
}

bool isEpochAxis(std::string_view metric, std::span<const std::int64_t> steps)
{
    return steps.size() > 1 && steps[0] + 1 == steps[1] &&
           (isValidationMetric(metric) || std::ranges::count(tokenizeName(metric), "epoch") > 0);
}

double computeFiniteMean(std::span<const double> values)
{
    double sum = std::reduce(values.begin(), values.end());
    std::size_t count = values.size();
    if (!std::isfinite(sum)) {
        sum = 0;
        for (const double value : values) {
            sum += std::isfinite(value) ? value : 0;
            count -= !std::isfinite(value);
        }
    }
    return count > 0 ? sum / static_cast<double>(count) : std::nan("");
}

double computeMedian(std::vector<double> values)
{
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

double AlignedSeries::getMagnitude(std::size_t row) const
{
    const double magnitude = std::max(std::abs(a[row]), std::abs(b[row]));
    // A value near a zero crossing results from cancellation, and has the rounding error of the larger terms.
    const bool crossesZero = row > 0 && std::isfinite(a[row - 1]) && (a[row - 1] * a[row] <= 0 || a[row] * b[row] <= 0);
    return crossesZero ? std::max(magnitude, std::abs(a[row - 1])) : magnitude;
}

double AlignedSeries::getRelativeResolution(std::size_t row) const
{
    const double magnitude = getMagnitude(row);
    if (relativeGaps[row] == maxRelativeGap || !std::isfinite(magnitude) || magnitude == 0) {
        return halfPrecisionEpsilon;
    }
    return std::max(halfPrecisionEpsilon, getPrintResolution(*this, row) / magnitude);
}

std::optional<std::size_t> AlignedSeries::findFirstRowAbove(double tolerance, std::size_t firstRow) const
{
    for (std::size_t row = firstRow; row < size(); ++row) {
        if (relativeGaps[row] > tolerance &&
            relativeGaps[row] > tolerance + resolutionMargin * getRelativeResolution(row)) {
            return row;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> AlignedSeries::findFirstDifferingRow() const
{
    const auto it = std::ranges::find_if(relativeGaps, [](double gap) { return gap > 0; });
    return it == relativeGaps.end() ? std::nullopt : std::optional(it - relativeGaps.begin());
}

AlignedSeries alignSeries(const Series& a, const Series& b)
{
    AlignedSeries curve{.name = a.name,
                        .nameInB = b.name,
                        .role = classifyMetric(a.name),
                        .lastStepInA = a.points.steps.back(),
                        .printPrecisionA = a.printPrecision,
                        .printPrecisionB = b.printPrecision};
    const std::size_t maxRowCount = std::min(a.points.size(), b.points.size());
    curve.steps.reserve(maxRowCount);
    curve.a.reserve(maxRowCount);
    curve.b.reserve(maxRowCount);
    for (std::size_t i = findFirstMeasuredRow(a), j = findFirstMeasuredRow(b);
         i < a.points.size() && j < b.points.size();) {
        const std::int64_t stepA = a.points.steps[i];
        const std::int64_t stepB = b.points.steps[j];
        if (stepA == stepB) {
            curve.steps.push_back(stepA);
            curve.a.push_back(a.points.values[i]);
            curve.b.push_back(b.points.values[j]);
        }
        i += stepA <= stepB;
        j += stepB <= stepA;
    }
    if (curve.role == MetricRole::Loss) {
        curve.halfPrecisionEpsilon = std::max(detectHalfPrecisionEpsilon(curve.a), detectHalfPrecisionEpsilon(curve.b));
    }
    computeRelativeGaps(curve);
    return curve;
}

AlignedSeries alignByInterpolation(const Series& a, const Series& b)
{
    const std::span<const std::int64_t> steps = findCommonSteps(std::array{&a, &b});
    AlignedSeries curve{.name = a.name,
                        .nameInB = b.name,
                        .role = classifyMetric(a.name),
                        .steps = {steps.begin(), steps.end()},
                        .lastStepInA = a.points.steps.back(),
                        .isInterpolated = true};
    for (const auto& [series, values] : {std::pair(&a, &curve.a), std::pair(&b, &curve.b)}) {
        std::vector<double> resampledValues;
        std::ranges::copy(resampleValues(series->points, steps, resampledValues), std::back_inserter(*values));
    }
    computeRelativeGaps(curve);
    return curve;
}

} // namespace rundiff
