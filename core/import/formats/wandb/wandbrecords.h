// Reads the records of a .wandb file, in LevelDB's log format: 32 KiB blocks of checksummed record fragments.
#pragma once

#include "core/import/format.h"
#include "core/import/warnings.h"

namespace rundiff {

class WandbRecordReader {
public:
    explicit WandbRecordReader(std::filesystem::path file) : m_file(std::move(file)) {}

    /// Calls `handleRecord` for each valid record from the end of the previous call up to byte `end`. Throws Error.
    void readRecords(const ReadContext& context, const std::function<void(std::string_view)>& handleRecord,
                     std::uint64_t end = -1);

    ReadErrors errors;

private:
    bool consumeFragment(std::string_view bytes, const std::function<void(std::string_view)>& handleRecord);

    std::filesystem::path m_file;
    std::uint64_t m_position = 0;
    /// The fragments of a record that continues in the next block.
    std::string m_record;
    std::optional<std::uint64_t> m_recordOffset;
};

/// Returns the display name of the run in a .wandb file, or an empty string.
std::string readWandbDisplayName(const std::filesystem::path& file);

} // namespace rundiff
