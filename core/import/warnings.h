// Warnings and limit checks that all log formats share.
#pragma once

#include "core/base/error.h"
#include "core/import/limits.h"

#include <optional>
#include <vector>

namespace rundiff {

inline Message makeReadFailedMessage(const std::filesystem::path& file, const Message& reason)
{
    return defineMessage("import.read_failed", "Cannot read %1: %2").arg(file, reason);
}

inline Message makeTruncationWarning(const std::filesystem::path& file, std::uint64_t offset)
{
    return defineMessage("import.truncated_file",
                         "%1 is truncated: the record at byte %2 is incomplete. The records before it were read.")
        .arg(file, offset);
}

inline Message makeCorruptionWarning(const std::filesystem::path& file, std::uint64_t offset,
                                     std::size_t corruptRegionCount = 1)
{
    return corruptRegionCount > 1
               ? defineMessage("import.corrupt_regions",
                               "%1 has %3 corrupt regions, the first at byte %2. All valid records were read.")
                     .arg(file, offset, corruptRegionCount)
               : defineMessage("import.corrupt_file", "%1 is corrupt at byte %2. All valid records were read.")
                     .arg(file, offset);
}

/// Collects the offsets of a file's corrupt and truncated records.
class ReadErrors {
public:
    void addCorruption(std::uint64_t offset)
    {
        m_firstCorruptOffset = m_corruptRegionCount++ == 0 ? offset : m_firstCorruptOffset;
    }
    void setTruncation(std::uint64_t offset) { m_truncationOffset = offset; }
    bool hasCorruption() const { return m_corruptRegionCount > 0; }

    void appendWarnings(const std::filesystem::path& file, std::vector<Message>& warnings) const
    {
        if (m_corruptRegionCount > 0) {
            warnings.push_back(makeCorruptionWarning(file, m_firstCorruptOffset, m_corruptRegionCount));
        }
        if (m_truncationOffset) {
            warnings.push_back(makeTruncationWarning(file, *m_truncationOffset));
        }
    }

private:
    std::uint64_t m_firstCorruptOffset = 0;
    std::size_t m_corruptRegionCount = 0;
    std::optional<std::uint64_t> m_truncationOffset;
};

/// Throws Error if adding the metric `name` to a file with `metricCount` metrics exceeds a limit.
inline void checkMetricLimits(const std::filesystem::path& file, std::size_t metricCount, std::string_view name)
{
    if (metricCount >= limits::maxColumnCount) {
        throw Error(defineMessage("import.too_many_metrics", "%1 exceeds the limit of %2 columns or metrics per file.")
                        .arg(file, limits::maxColumnCount));
    }
    if (name.size() > limits::maxNameBytes) {
        throw Error(defineMessage("import.name_too_long", "%1 has a metric name that exceeds the limit of %2 bytes.")
                        .arg(file, limits::maxNameBytes));
    }
}

/// Throws Error if `runCount` exceeds limits::maxRunsPerFile.
inline void checkRunCount(const std::filesystem::path& file, std::size_t runCount)
{
    if (runCount > limits::maxRunsPerFile) {
        throw Error(defineMessage("import.too_many_runs", "%1 exceeds the limit of %2 runs per file.")
                        .arg(file, limits::maxRunsPerFile));
    }
}

/// Throws Error if `seriesCount`, summed over a file's runs, exceeds limits::maxSeriesPerFile.
inline void checkSeriesCount(const std::filesystem::path& file, std::size_t seriesCount)
{
    if (seriesCount > limits::maxSeriesPerFile) {
        throw Error(
            defineMessage("import.too_many_series", "%1 exceeds the limit of %2 series (runs times metrics) per file.")
                .arg(file, limits::maxSeriesPerFile));
    }
}

} // namespace rundiff
