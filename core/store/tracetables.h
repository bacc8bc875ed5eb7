// Stores a trace in a run file as three tables and a JSON document.
#pragma once

#include "core/run/trace.h"
#include "core/store/hdf5file.h"

#include <memory>

namespace rundiff::runfile {

void writeTrace(h5::File& file, const Trace& trace);

/// Returns null if `file` has no trace. Throws a std::exception if the trace is corrupt.
std::shared_ptr<const Trace> readTrace(const h5::File& file);

} // namespace rundiff::runfile
