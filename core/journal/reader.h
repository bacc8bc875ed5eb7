// Reads one rank's journal incrementally.
#pragma once

#include "core/journal/format.h"
#include "core/journal/shardsummary.h"
#include "core/run/trace.h"

namespace rundiff::journal {

struct Contents {
    /// The status is Running until the End record is read.
    RunInfo info{.status = RunStatus::Running};
    std::map<std::string, Points, std::less<>> scalars;
    std::int64_t completedStepCount = 0;
    ProcessIdentity process;
    /// Ends at the first corrupt record, since a trace has no gaps. The last tensor records may precede their step.
    Trace trace;
    /// By step.
    std::vector<ShardSummary> shardSummaries;
};

class Reader {
public:
    explicit Reader(std::filesystem::path file) : m_file(std::move(file)) {}

    /// Returns whether there were new records. A missing file or an incomplete record is retried on the next call.
    /// Throws Error if the file is not a journal of this format version.
    bool readNewRecords();

    const std::filesystem::path& getFile() const { return m_file; }
    const Contents& getContents() const { return m_contents; }

    /// The offset of the first corrupt byte range. Records after it are still read.
    std::optional<std::uint64_t> getCorruptionOffset() const { return m_corruptionOffset; }
    /// The offset of trailing bytes that are not yet a complete record.
    std::optional<std::uint64_t> getIncompleteRecordOffset() const;

private:
    std::size_t readRecords(std::string_view bytes);
    void applyRecord(std::string_view body);
    void applyTraceRecord(std::string_view body);

    std::filesystem::path m_file;
    Contents m_contents;
    std::uint64_t m_offset = 0;
    std::uint64_t m_size = 0;
    std::optional<std::uint64_t> m_corruptionOffset;
};

} // namespace rundiff::journal
