// Merges the traces of a run's ranks.
#pragma once

#include "core/run/series.h"
#include "core/run/trace.h"

#include <map>

namespace rundiff {

/// The index of each site in Trace::sites.
using SiteTable = std::map<TraceSite, std::uint32_t>;

/// The StepSummary flags that say whether two ranks' gradients or weights differ.
std::uint32_t computeSynchronizationFlags(const StepSummary& first, const StepSummary& second);

/// Does nothing if `trace` already has `message`.
void addOmission(Trace& trace, const Message& message);

/// Adds all of `source` but its steps and records to `mergedTrace`. Returns the new index of each of its sites.
std::vector<std::uint32_t> mergeTraceMetadata(Trace& mergedTrace, SiteTable& siteTable, const Trace& source);

/// Merges the steps that all ranks finished. `ranks` is in rank order and not empty.
Trace mergeRankTraces(std::span<const Trace* const> ranks);

/// The series `traceLossName`; without a loss the gradient norm, and without training the output norm. It may have no
/// points.
Series makeTraceSeries(const Trace& trace);

} // namespace rundiff
