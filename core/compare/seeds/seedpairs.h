// Detects that two groups use the same seeds, from the batch noise that their runs share.
#pragma once

#include "core/compare/align/seedtable.h"

namespace rundiff {

/// For each of the baseline's rows, the row of the other side's run with the same seed. Empty for independent seeds.
using SeedPairs = std::vector<std::size_t>;

/// From the first of `tables` that pairs every run. The order of the runs does not matter.
SeedPairs findSeedPairs(std::span<const SeedTable> tables);

} // namespace rundiff
