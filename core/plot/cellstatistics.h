// The tensor statistics of both runs for one heat map cell.
#pragma once

#include "core/plot/heatmap.h"

namespace rundiff {

struct TensorStatistics {
    struct Side {
        double norm = 0;
        std::int64_t nonFiniteCount = 0;
        /// `type` and `rowCount` are unset for a per-phase summary.
        std::optional<DType> type;
        std::optional<std::int64_t> rowCount;
    };

    /// Unset for a run that does not have the tensor.
    std::optional<Side> a;
    std::optional<Side> b;
    /// Unset if the tensors are not comparable.
    std::optional<bool> isBitwiseEqual;
    std::optional<double> distance;
    /// The least-squares scale factor from A to B.
    std::optional<double> ratio;
};

struct CellTensor {
    Phase phase = Phase::Init;
    /// Unset for a per-phase summary.
    std::optional<TraceSite> site;
    /// Index of the optimizer update within the step.
    int updateIndex = 0;
    TensorStatistics overall;
    /// Empty for a per-phase summary, and if both runs have one rank.
    std::vector<TensorStatistics> ranks;
};

/// Sorted by phase. Returns per-phase summaries for the whole-model row and for steps without a full trace.
std::vector<CellTensor> getCellTensors(const HeatMap& map, HeatCell cell, PhaseFilter phase);

} // namespace rundiff
