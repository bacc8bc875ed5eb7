#include "core/ingest/importjob.h"

#include "core/base/error.h"
#include "core/import/assembly/attempts.h"
#include "core/ingest/sourceimport.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <set>
#include <unordered_map>

namespace rundiff {
namespace {

namespace fs = std::filesystem;
using SourceResult = SourceImporter::Result;

std::uint64_t sumLogSizes(const RunSource& source)
{
    std::uint64_t bytes = 0;
    for (const LogFile& log : source.logs) {
        bytes += log.size;
    }
    return bytes;
}

std::vector<SourceResult> importSources(const Workspace& workspace, const std::vector<RunSource>& sources,
                                        const std::stop_token& stopToken, const ImportProgress& progress,
                                        ImportOptions options)
{
    std::uint64_t totalBytes = 0;
    for (const RunSource& source : sources) {
        totalBytes += sumLogSizes(source);
    }
    std::atomic<std::uint64_t> processedBytes = 0;
    std::mutex progressMutex;
    const auto advanceProgress = [&](std::uint64_t bytes) {
        processedBytes += bytes;
        if (const std::unique_lock lock(progressMutex, std::try_to_lock); lock && progress && bytes > 0) {
            progress(std::min(1.0, static_cast<double>(processedBytes) / static_cast<double>(totalBytes)));
        }
    };
    SourceImporter importer(workspace, sources);
    std::vector<SourceResult> results(sources.size());
    const auto importSource = [&](std::size_t index) {
        std::atomic<std::uint64_t> sourceBytesRead = 0;
        const auto countBytes = [&](std::uint64_t bytes) {
            sourceBytesRead += bytes;
            advanceProgress(bytes);
        };
        results[index] = importer.updateSource(index, {stopToken, countBytes, options.decimalMark},
                                               options.decimalMark != 0, options.repairsCorruptRuns);
        advanceProgress(sumLogSizes(sources[index]) -
                        std::min<std::uint64_t>(sourceBytesRead, sumLogSizes(sources[index])));
    };
    // An exception leaving the loop would cancel the nested loops of other sources and yield partial runs.
    std::exception_ptr firstException;
    std::atomic<bool> hasFailed = false;
    tbb::parallel_for(std::size_t{0}, results.size(), [&](std::size_t index) {
        try {
            // Without isolation, a thread blocked in one source would steal another and hold both in memory.
            if (!stopToken.stop_requested() && !hasFailed) {
                tbb::this_task_arena::isolate([&] { importSource(index); });
            }
        } catch (...) {
            if (!hasFailed.exchange(true)) {
                firstException = std::current_exception();
            }
        }
    });
    if (firstException) {
        std::rethrow_exception(firstException);
    }
    importer.publishRuns();
    return results;
}

/// Imports a run file from another workspace under a new id, so that it cannot replace a local run.
void copyRunFile(const Workspace& workspace, const fs::path& file, ImportOutcome& outcome)
{
    try {
        const fs::path canonicalPath = fs::weakly_canonical(file);
        const std::vector<RunEntry> siblingEntries = Workspace(canonicalPath.parent_path()).listEntries();
        const auto entry = std::ranges::find(siblingEntries, canonicalPath, &RunEntry::file);
        if (entry != siblingEntries.end() &&
            canonicalPath.parent_path() == fs::weakly_canonical(workspace.getDirectory())) {
            outcome.runs.push_back(*entry);
            return;
        }
        Run run = Workspace::loadRun(
            entry == siblingEntries.end() ? RunEntry{.name = canonicalPath.stem(), .file = canonicalPath} : *entry);
        run.info.id = Workspace::deriveId(canonicalPath.native());
        run.info.source = canonicalPath;
        if (run.info.status == RunStatus::Running) {
            // No local job would update this status.
            run.info.status = RunStatus::Imported;
        }
        // A different run may later arrive under the same file name.
        for (auto existingEntry = workspace.findById(run.info.id);
             existingEntry && !isContinuation(run, loadRunOrEmpty(*existingEntry)) &&
             !workspace.detachRun(*existingEntry);) {
            existingEntry = workspace.findById(run.info.id);
        }
        outcome.runs.push_back(workspace.saveRun(run));
    } catch (const Error& error) {
        outcome.errors.push_back(toMessage(error));
    }
}

} // namespace

ImportOutcome importPaths(const Workspace& workspace, const std::vector<fs::path>& paths,
                          const std::stop_token& stopToken, const ImportProgress& progress, ImportOptions options)
{
    ImportOutcome outcome;
    std::vector<fs::path> logPaths;
    for (const fs::path& path : paths) {
        if (std::error_code errorCode; path.extension() == ".h5" && fs::is_regular_file(path, errorCode)) {
            copyRunFile(workspace, path, outcome);
        } else {
            logPaths.push_back(path);
        }
    }
    DiscoveryResult discovery = findRuns(logPaths, workspace.getJobsDirectory(), stopToken);
    const std::vector<SourceResult> results = importSources(workspace, discovery.runs, stopToken, progress, options);
    outcome.isCancelled = stopToken.stop_requested();
    outcome.warnings = std::move(discovery.warnings);
    if (!outcome.isCancelled) {
        std::ranges::copy_if(discovery.emptyReasons, std::back_inserter(outcome.errors),
                             [](const auto& reason) { return !reason.empty(); });
    }

    std::unordered_map<std::string, RunEntry> entriesById;
    for (RunEntry& entry : workspace.listEntries()) {
        entriesById[entry.id] = std::move(entry);
    }
    std::set<std::size_t> productivePathIndices;
    for (std::size_t index = 0; index < results.size(); ++index) {
        for (const std::string& id : results[index].ids) {
            if (const auto entry = entriesById.find(id); entry != entriesById.end()) {
                outcome.runs.push_back(entry->second);
                productivePathIndices.insert(discovery.runs[index].inputIndex);
            }
        }
    }
    // Runs from the same file have identical warnings.
    std::set<std::string> reportedMessages;
    for (std::size_t index = 0; index < results.size(); ++index) {
        auto& messageList =
            productivePathIndices.contains(discovery.runs[index].inputIndex) ? outcome.warnings : outcome.errors;
        std::ranges::copy_if(results[index].messages, std::back_inserter(messageList),
                             [&](const Message& message) { return reportedMessages.insert(message.text).second; });
        std::ranges::copy(results[index].errors, std::back_inserter(outcome.errors));
    }
    return outcome;
}

RunEntry attachMetadata(const Workspace& workspace, const RunEntry& entry, const std::vector<fs::path>& files)
{
    Run run = Workspace::loadRun(entry);
    for (const fs::path& file : files) {
        attachMetadata(run.info, file);
    }
    return workspace.saveRun(run);
}

std::optional<RunEntry> findLatestAttempt(const std::vector<RunEntry>& runs)
{
    const auto isAttempt = [](const RunEntry& run) { return run.name.find(attemptPrefix) != std::string::npos; };
    return !runs.empty() && std::all_of(runs.begin() + 1, runs.end(), isAttempt) ? std::optional(runs.back())
                                                                                 : std::nullopt;
}

} // namespace rundiff
