// The output formats that only the Python API reads. Their options are hidden, and may change with any release.
#pragma once

#include "core/report/bugreport.h"
#include "core/store/workspace.h"

#include <ostream>

namespace rundiff::cli {

/// For `export --binary`, in native byte order: the header's size as uint64; the header, which is `list --json` for
/// this run, padded to a multiple of 8 bytes; then for each of its metrics the steps (int64), wall times and values.
void writeBinaryRun(std::ostream& out, const RunEntry& entry);

/// For `--json --render`: an object with the keys "json", "text" and "html", so that one comparison yields all three.
std::string addRenderings(const std::string& json, std::span<const ReportSection> sections);

} // namespace rundiff::cli
