// Merges the traces of a command's processes: the ranks of each training, its restarts, and further trainings.
#pragma once

#include "core/journal/format.h"
#include "core/journal/shardsummary.h"
#include "core/run/trace.h"

namespace rundiff {

/// The contents of one journal.
struct ProcessTrace {
    const journal::ProcessIdentity* process = nullptr;
    std::size_t rank = 0;
    /// Null if tracing was off.
    const Trace* trace = nullptr;
    /// Without an End record, the status is Running while the journal may grow, and Imported otherwise.
    RunInfo* info = nullptr;
    /// May be null if there are none.
    const std::vector<journal::ShardSummary>* shardSummaries = nullptr;
};

/// Concatenates the trainings; a restart replaces the steps that it repeats. Removes from each `info` the metadata that
/// does not apply to the whole run, and adds warnings to the first. The result may have no steps.
Trace mergeProcessTraces(std::vector<ProcessTrace> processes);

} // namespace rundiff
