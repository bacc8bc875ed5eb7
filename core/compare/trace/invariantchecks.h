// Checks that are independent of numerical drift: batch sizes, optimizer options, module modes and repeated epochs.
#pragma once

#include "core/compare/trace/tracecomparison.h"
#include "core/compare/trace/tracepair.h"
#include "core/run/run.h"

namespace rundiff::tracing {

/// Whether the probe detected tensor or pipeline parallelism.
bool isModelParallel(const RunInfo& run);

/// The first step at which the trace repeats its initial batches, if any.
std::optional<std::int64_t> findEpochRepeat(const Trace& trace);
/// The first step with all of `flags`, if most later steps have them too.
std::optional<std::int64_t> findPersistentFlags(const Trace& trace, std::uint32_t flags);

/// The earliest fault that only one of the traces has.
std::optional<TraceDivergence> findOneSidedFault(const TracePair& pair);
/// The first parameter that is tied to another in one run only.
std::optional<TraceDivergence> findTieFault(const TracePair& pair);
std::optional<TraceDivergence> findBatchSizeFault(const TracePair& pair);
/// `tensor` is the data of an evaluation.
std::optional<TraceDivergence> findValidationSizeFault(const TracePair& pair, std::int64_t step,
                                                       const TensorComparison& tensor);

/// The first difference in an optimizer option that is a fault. Excluded are learning rates that offset `compensation`
/// and, after `lastVerifiedStep`, those that depend on the run's metrics. With `allowManualRates`, a rate that a script
/// without a scheduler changes directly after an evaluation is assumed to depend on it.
std::optional<TraceDivergence> findOptionFault(const TracePair& pair, double compensation,
                                               std::int64_t lastVerifiedStep, bool allowManualRates);
/// The first module after `lastVerifiedStep` whose train or eval mode differs and affects its output.
std::optional<TraceDivergence> findModeFault(const TracePair& pair, std::int64_t lastVerifiedStep);
/// B's initial learning rate divided by A's.
double computeInitialRateRatio(const TracePair& pair);

} // namespace rundiff::tracing
