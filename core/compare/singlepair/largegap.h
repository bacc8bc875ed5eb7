// Finds gaps between two single runs that exceed the typical seed variance.
#pragma once

#include "core/compare/singlepair/pairtests.h"

namespace rundiff {

struct PairMetric {
    std::string name;
    MetricRole role = MetricRole::Other;
    /// Has one run per side.
    SeedTable table;
    ThresholdScale scale;
};

/// One entry for each of `metrics`, which is set to a Diverged verdict if the metric has such a gap.
std::vector<std::optional<MetricVerdict>> findLargeGaps(std::span<const PairMetric> metrics);

} // namespace rundiff
