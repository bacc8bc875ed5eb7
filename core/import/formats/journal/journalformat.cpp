#include "core/import/formats/journal/journalformat.h"

#include "core/base/message.h"
#include "core/import/formats/journal/recordedtexts.h"
#include "core/import/warnings.h"
#include "core/journal/processmerge.h"
#include "core/journal/tracemerge.h"

#include <algorithm>

namespace rundiff {
namespace {

bool isJournalFile(const std::filesystem::path& file)
{
    return file.extension() == journal::extension && file.filename().native().starts_with(journal::filePrefix);
}

ParsedLog readJournalFile(const std::filesystem::path& file, const ReadContext& /*context*/)
{
    journal::Reader reader(file);
    reader.readNewRecords();
    ParsedLog parsedLog = parseJournal(reader);
    if (const auto offset = reader.getIncompleteRecordOffset()) {
        parsedLog.info.warnings.push_back(makeTruncationWarning(file, *offset));
    }
    if (parsedLog.info.status == RunStatus::Running) {
        parsedLog.info.status = RunStatus::Imported;
        parsedLog.info.warnings.push_back(
            defineMessage("import.missing_end_record",
                          "%1 has no end record: the training process is still running, or was killed.")
                .arg(file));
    }
    return parsedLog;
}

} // namespace

ParsedLog parseJournal(const journal::Reader& reader)
{
    ParsedLog parsedLog{.info = reader.getContents().info};
    parsedLog.rank = journal::parseFileName(reader.getFile()).rank;
    parsedLog.process = std::make_shared<const journal::ProcessIdentity>(reader.getContents().process);
    for (const auto& [name, points] : reader.getContents().scalars) {
        parsedLog.columns[name].points = points;
    }
    if (const Trace& trace = reader.getContents().trace; !trace.sites.empty() || !trace.omissions.empty()) {
        const auto traceCopy = std::make_shared<Trace>(trace);
        if (reader.getCorruptionOffset()) {
            traceCopy->omissions.push_back(
                defineMessage("import.trace_truncated", "The trace ends at a corrupt record in its journal."));
        }
        parsedLog.trace = traceCopy;
        parsedLog.shardSummaries =
            std::make_shared<const std::vector<journal::ShardSummary>>(reader.getContents().shardSummaries);
        // Texts are compared on the first rank only.
        if (parsedLog.rank == 0) {
            parsedLog.info.sourceTexts = readSourceTexts(reader.getFile().parent_path(), trace);
        }
    }
    if (const auto offset = reader.getCorruptionOffset()) {
        parsedLog.info.warnings.push_back(makeCorruptionWarning(reader.getFile(), *offset));
    }
    return parsedLog;
}

Trace mergeJournalTraces(std::span<ParsedLog> parsedLogs)
{
    std::vector<ProcessTrace> processes;
    for (ParsedLog& parsedLog : parsedLogs) {
        if (parsedLog.process) {
            processes.push_back({parsedLog.process.get(), parsedLog.rank, parsedLog.trace.get(), &parsedLog.info,
                                 parsedLog.shardSummaries.get()});
        }
    }
    return mergeProcessTraces(std::move(processes));
}

void addTrace(Run& run, Trace trace)
{
    if (trace.steps.empty() || !trace.isValid()) {
        return;
    }
    if (Series curve = makeTraceSeries(trace);
        run.info.recipe.empty() && !curve.points.empty() && !run.findSeries(curve.name)) {
        const auto position = std::ranges::lower_bound(run.series, curve.name, {}, &Series::name);
        run.series.insert(position, std::move(curve));
    }
    run.trace = std::make_shared<const Trace>(std::move(trace));
}

const Format formats::journal{isJournalFile, readJournalFile};

} // namespace rundiff
