// One run as an HDF5 file; docs/workspace.md has the layout.
#pragma once

#include "core/run/run.h"

#include <filesystem>
#include <functional>

/// All functions are thread-safe and throw Error. A run's id and name are stored in the file name only.
namespace rundiff::runfile {

constexpr int formatVersion = 3;

/// The caller must flush `file` to disk.
void writeRun(const std::filesystem::path& file, const Run& run);

/// Changes the file in place, so it must not be a published one.
void writeAnnotations(const std::filesystem::path& file, const Annotations& annotations);

/// Whether the file's format version is greater than `formatVersion`.
bool hasNewerFormat(const std::filesystem::path& file);

/// Reads the series that `metricFilter` accepts. With an empty filter, reads all series and the trace.
Run readRun(const std::filesystem::path& file, const std::function<bool(const std::string&)>& metricFilter);

} // namespace rundiff::runfile
