// Builds curves with one value per step from the values of one metric in one line kind.
#pragma once

#include "core/import/formats/textlog/stepassigner.h"

namespace rundiff {

/// A heuristic choice between several interpretations of a log, which is reported as a warning.
struct Ambiguity {
    enum class Type {
        /// Several values at one step: they are numbered in file order.
        Numbered,
        /// Several values at one step: the later ones form a separate series.
        Separated,
        /// Several values at one step: the last is used.
        LastValue,
        /// The batches of an evaluation without a mean: the last is used.
        LastBatch,
        /// Unlabeled batches with a different total: they are read as an evaluation.
        OtherTotal,
        /// A counter is reset, and the log lacks the epoch or its length: the steps continue from the last count.
        EstimatedSteps,
        /// Each line precedes one with a step: it takes that step.
        FollowingStep,
    };

    Type type = Type::Numbered;
    std::uint32_t firstLine = 0;
    std::uint32_t secondLine = 0;
};

struct LineCurve {
    /// The kind of its first line.
    const LineKind* kind = nullptr;
    const KindPositions* positions = nullptr;
    std::vector<std::int64_t> steps;
    std::vector<double> values;
    /// Indices into the store's rows.
    std::vector<std::uint32_t> rows;
    PrintPrecision printPrecision;
    /// Empty if the points are numbered.
    std::string axis;
    bool isOnEpochs = false;
    std::uint32_t firstLine = 0;
    std::uint32_t lastLine = 0;
    std::optional<Ambiguity> ambiguity;

    void append(std::int64_t step, double value, std::uint32_t row)
    {
        steps.push_back(step);
        values.push_back(value);
        rows.push_back(row);
    }
};

/// The index of a kind, and of a metric in its format.
struct MetricSource {
    std::size_t kindIndex = 0;
    std::size_t metricIndex = 0;
};

/// `sources` are one line kind, or all kinds that one pattern matched. Returns several curves if an evaluation is
/// repeated at the same steps, and none if the values have no step and are no loss or quality metric.
std::vector<LineCurve> buildCurves(const LineStore& store, std::span<const KindPositions> positions,
                                   std::span<const MetricSource> sources);

} // namespace rundiff
