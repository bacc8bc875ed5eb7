// The variables that configure the preloaded library, as they were when the process started.
#pragma once

namespace rundiff::preload {

/// RUNDIFF_WRITES, or null.
const char* getWriteLogPath();

/// app/supervisor/writeinterposer.cpp documents the record format.
void appendToWriteLog(const char* record);

/// RUNDIFF_PROTECTION, or null.
const char* getProtectionSetting();

} // namespace rundiff::preload
