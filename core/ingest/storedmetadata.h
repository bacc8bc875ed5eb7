// Merges a stored run's metadata (settings, packages and hardware) into a new import of its logs.
#pragma once

#include "core/import/discovery/discovery.h"

namespace rundiff {

/// Keeps the attached keys of `storedInfo`, and the keys that `info` lacks.
void mergeStoredMetadata(RunInfo& info, RunInfo storedInfo);

/// Whether a settings file is newer than all logs. If those have no new points, it belongs to the next training.
bool isMetadataNewerThanLogs(const RunSource& source);

/// Values in `storedInfo` take precedence; `info` only adds keys.
void preferStoredMetadata(RunInfo& info, RunInfo storedInfo);

/// Copies the fields that do not come from the logs from `storedInfo` to the reimported `info`.
void migrateRunInfo(RunInfo& info, RunInfo storedInfo);

} // namespace rundiff
