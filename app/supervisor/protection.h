// Decides whether a rerun may change a file. core/jobs/command/fileprotection.h configures it.
//
// RUNDIFF_PROTECTION is "START_TIME:JOB_DIRECTORY", with the time in nanoseconds since 1970. A file is the job's own
// if it was created at START_TIME or later, or if JOB_DIRECTORY/unprotected/DEVICE-INODE exists. Any other is
// protected. Caches, locks, links and SQLite stores have to stay writable, so they are copied to JOB_DIRECTORY/backup
// and then become the job's own.
#pragma once

namespace rundiff::preload {

enum class FileChange {
    Append,
    /// Writing at any offset, or changing the size of an open file.
    Update,
    /// Truncating on open, deleting, renaming, or renaming another file onto it.
    Replace
};

/// `descriptor` may be an O_PATH one. A directory may be renamed if every file below it may.
bool requestChange(int descriptor, FileChange change);

/// Makes a file that the job has just created its own, also where birth times are missing or the clock lags.
void registerCreatedFile(int descriptor);

} // namespace rundiff::preload
