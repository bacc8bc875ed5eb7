// Measures the final gap of a metric, and classifies B's convergence relative to A.
#pragma once

#include "core/compare/align/seedtable.h"
#include "core/compare/comparison.h"

namespace rundiff {

/// `series` are the inputs of `table`. If the trailing side ran for longer, its later steps are used too.
EffectSize computeEffectSize(const SeedTable& table, std::span<const Series* const> series, MetricRole role);

} // namespace rundiff
