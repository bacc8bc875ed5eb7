// Appends to one rank's journal.
#pragma once

#include "core/base/message.h"
#include "core/journal/format.h"
#include "core/journal/shardsummary.h"
#include "core/run/trace.h"

#include <fstream>

namespace rundiff::journal {

/// Buffers records until writeProgress() or writeEnd(), and masks secrets. Throws Error if a write fails.
class Writer {
public:
    /// Buffers records until open() is called.
    Writer() = default;
    explicit Writer(std::filesystem::path file) { open(std::move(file)); }

    /// Throws Error if `file` exists, since it then contains another run.
    void open(std::filesystem::path file);
    /// Returns false if the file exists.
    bool tryOpen(std::filesystem::path file);

    void writeProcess(const ProcessIdentity& identity);
    void writeRecipe(std::string_view name);
    void writeProperties(Section section, const Properties& properties);
    void writeScalar(std::string_view metric, std::int64_t step, double wallTime, double value);
    void writeRankCount(std::int32_t rankCount);
    void writeSite(std::uint32_t siteIndex, const SiteInfo& info);
    /// Returns the key of `text` in Trace::texts, after masking.
    double writeText(std::string_view text);
    void writeShardSummaries(std::int64_t stepIndex, std::span<const ShardSummary> summaries);
    void writeStep(std::int64_t stepIndex, const StepSummary& step, std::span<const TensorRecord> tensorRecords,
                   std::span<const ScalarRecord> scalarRecords);
    void writeMessage(MessageKind kind, const Message& message = {});
    void writeProgress(std::int64_t completedStepCount);
    void writeEnd(RunStatus status, const Message& failure = {});

private:
    template <typename... Fields>
    void appendRecord(RecordKind kind, const Fields&... fields);
    template <typename Item>
    void appendItemRecords(RecordKind kind, std::span<const Item> items);
    void flush();

    std::filesystem::path m_file;
    std::ofstream m_stream;
    std::string m_buffer{magic};
};

} // namespace rundiff::journal
