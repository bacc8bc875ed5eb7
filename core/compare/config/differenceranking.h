// Ranks configuration differences by their likely effect on training, from their keys and values.
#pragma once

#include "core/compare/comparison.h"

namespace rundiff {

/// Sets each entry's `relevance`, and sorts the most relevant first.
void rankDifferences(std::vector<Difference>& differences);

} // namespace rundiff
