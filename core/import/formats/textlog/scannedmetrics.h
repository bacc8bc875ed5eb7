// Qualifies the general scanner's metrics with their data split, and selects their values.
#pragma once

#include "core/import/formats/textlog/keyvaluescanner.h"
#include "core/import/formats/textlog/lineformat.h"

namespace rundiff {

struct ScannedMetric {
    std::string_view name;
    const KeyValuePair* pair = nullptr;
    std::string prefix;
    /// Set for an element of a list such as "dice [0.5, 0.7]".
    std::optional<int> listIndex;
};

/// Adds `metrics`, which point into `line`, to `analysis`, whose label, split and counter must already be set.
void addScannedMetrics(std::string_view line, std::span<ScannedMetric> metrics, LineAnalysis& analysis);

} // namespace rundiff
