// Distinguishes a series that ends in NaN or infinity from one with transient non-finite values.
#pragma once

#include "core/run/series.h"

#include <optional>

namespace rundiff {

/// The step from which all values are non-finite. Empty if many earlier values are non-finite too, since the series
/// then uses NaN as a placeholder. Transient overflows, which a loss scaler skips, are ignored.
std::optional<std::int64_t> findNonFiniteTail(const Series& series);

} // namespace rundiff
