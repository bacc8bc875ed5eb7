// Finds a seed whose final value is far from its group's, which would inflate the seed variance.
#pragma once

#include "core/compare/align/seedtablecache.h"
#include "core/compare/comparison.h"

#include <span>

namespace rundiff {

/// At most one run for each deciding metric of `comparison`. Every run of `a` and `b` is a candidate, but only
/// `distinctSeeds` estimate the seed variance, which reruns would shrink.
std::vector<MissingEvidence> findOutlierSeeds(std::span<const Run> a, std::span<const Run> b,
                                              std::span<const Run* const> distinctSeeds, const Comparison& comparison,
                                              SeedTableCache& tableCache);

} // namespace rundiff
