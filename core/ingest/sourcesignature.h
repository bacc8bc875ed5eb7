// The components of a run's source signature, which identifies the state of its files and the reader version.
#pragma once

#include "core/import/discovery/discovery.h"

namespace rundiff {

/// The first component of the signature. It changes when the source's files change.
std::string computeFilesSignature(const RunSource& source);

/// The second component. It changes with the Rundiff version and the user's log patterns.
std::string computeReaderSignature(const RunSource& source);

/// False for an incompletely read run, which has no signature.
bool isFromOtherReader(const RunInfo& storedInfo, const RunSource& source);

/// A digest of the log's last bytes before offset `size`. It detects appends where points cannot: a progress bar
/// repeatedly overwrites the single point of the first epoch.
std::string computeTailSignature(const RunSource& source, std::optional<std::uint64_t> size = {});

bool wasOnlyAppended(const RunSource& source, const std::string& signature);

} // namespace rundiff
