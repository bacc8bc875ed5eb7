// Two runs' values of one metric, at the steps that both logged.
#pragma once

#include "core/compare/comparison.h"

#include <optional>
#include <span>

namespace rundiff {

/// The first row that is not a placeholder, or the row count if there is none. Placeholders are Lightning's
/// hp_metric of -1 and leading NaN values.
std::size_t findFirstMeasuredRow(const Series& series);

/// The sorted names of the metrics that have at least one measured value.
std::vector<std::string> listMeasuredMetrics(const Run& run);

/// Whether `steps` count epochs. Validation does not run after every update, so consecutive steps imply epochs.
bool isEpochAxis(std::string_view metric, std::span<const std::int64_t> steps);

/// The mean of the finite values; NaN if there are none.
double computeFiniteMean(std::span<const double> values);

/// The upper median. `values` must be non-empty and free of NaN.
double computeMedian(std::vector<double> values);

struct AlignedSeries {
    std::string name;
    std::string nameInB;
    MetricRole role = MetricRole::Other;
    std::vector<std::int64_t> steps;
    std::vector<double> a;
    std::vector<double> b;
    /// |a - b| / getMagnitude() for each row: 0 for equal values, at most `maxRelativeGap`.
    std::vector<double> relativeGaps;
    /// The last step of the baseline's series, even if B did not log it.
    std::int64_t lastStepInA = 0;
    PrintPrecision printPrecisionA;
    PrintPrecision printPrecisionB;
    /// The relative spacing of the values where they were logged in half precision, else 0.
    double halfPrecisionEpsilon = 0;
    /// At least one row is equal only within the print precision of a text log.
    bool isEqualToPrintPrecision = false;
    /// The runs logged at different steps, so the values are linearly interpolated.
    bool isInterpolated = false;
    /// Whether the metric is evidence for the verdict.
    bool isDeciding = false;

    /// The gap between x and -x, also used between a finite and a non-finite value.
    static constexpr double maxRelativeGap = 2;

    std::size_t size() const { return steps.size(); }
    DivergencePoint getDivergencePoint(std::size_t row) const { return {steps[row], name, a[row], b[row]}; }
    double getMagnitude(std::size_t row) const;
    /// The smallest relative gap that the logs can represent at `row`; 0 at full precision.
    double getRelativeResolution(std::size_t row) const;
    /// The first row from `firstRow` on whose gap exceeds `tolerance` plus the relative resolution.
    std::optional<std::size_t> findFirstRowAbove(double tolerance, std::size_t firstRow = 0) const;
    std::optional<std::size_t> findFirstDifferingRow() const;
};

AlignedSeries alignSeries(const Series& a, const Series& b);

/// For series without common steps: interpolates at the steps of the sparser one, within the range of both.
AlignedSeries alignByInterpolation(const Series& a, const Series& b);

} // namespace rundiff
