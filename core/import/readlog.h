// Reads one log file, either in full or incrementally while it is tailed.
#pragma once

#include "core/import/discovery/discovery.h"

namespace rundiff {

/// The read state of a tailed file.
struct ReadPosition {
    std::uint64_t size = 0;
    /// The first and last bytes up to `size`, which distinguish a rewritten file from an appended one.
    std::string boundaryBytes;
    std::unique_ptr<LogReader> reader;
};

/// Prepends `log.prefix` to the metric names. With `position`, reads only new data. Throws Error.
ParsedLog readLog(const LogFile& log, ReadContext context, ReadPosition* position);

} // namespace rundiff
