// Assigns short, unique names to runs.
#pragma once

#include "core/import/discovery/discovery.h"

namespace rundiff {

/// Returns the source path of the stored run with that name (empty if it has none), or nullopt if the name is unused.
using NameOwnerLookup = std::function<std::optional<std::filesystem::path>(const std::string&)>;

/// One name per run: its path relative to the input path, with as many parent directories as make it unique. Runs with
/// the same path get the same name.
std::vector<std::string> assignRunNames(std::span<const RunSource> runs, const NameOwnerLookup& findOwner);

} // namespace rundiff
