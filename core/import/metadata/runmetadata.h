// Reads a run's metadata files: configuration, package lists and hardware.
#pragma once

#include "core/run/run.h"

#include <filesystem>

namespace rundiff {

/// Whether the name of `file` is that of a metadata file.
bool isMetadataFile(const std::filesystem::path& file);

/// Reads settings, packages and hardware; the format is detected from the content. If `file` is a directory, it is read
/// as MLflow parameters. MLflow's meta.yaml and Sacred's run.json provide only the status. Throws Error.
RunInfo readMetadata(const std::filesystem::path& file);

/// Parses the argument list of Python's "Namespace(lr=0.1, name='a')".
Properties parseNamespaceArguments(std::string_view list);

} // namespace rundiff
