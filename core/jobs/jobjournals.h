// Incrementally reads all journals in a job's directory.
#pragma once

#include "core/journal/reader.h"

namespace rundiff {

/// Each poll also discovers newly created journals.
class JobJournals {
public:
    explicit JobJournals(std::filesystem::path directory);
    JobJournals(const JobJournals&) = delete;
    JobJournals& operator=(const JobJournals&) = delete;
    ~JobJournals();

    /// Returns whether any journal has new records.
    bool poll();

    /// Ordered by rank, with each rank's first process before any additional processes.
    const std::map<journal::FileName, journal::Reader>& getReaders() const { return m_readers; }
    bool hasStatus(RunStatus status) const;
    /// With `expectsEnd`, a probe journal without an end record counts as incomplete. Pass false for a running job and
    /// for one that was stopped early.
    Run mergeIntoRun(bool expectsEnd = true) const;

private:
    std::filesystem::path m_directory;
    std::map<journal::FileName, journal::Reader> m_readers;
    /// Receives an empty datagram from a probe that cannot open or write its journal; it works without a file system.
    int m_failureSocket;
    bool m_hasUntracedProcess = false;
};

} // namespace rundiff
