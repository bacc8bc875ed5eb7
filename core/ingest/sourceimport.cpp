#include "core/ingest/sourceimport.h"

#include "core/base/error.h"
#include "core/import/assembly/runnaming.h"
#include "core/ingest/runmigration.h"
#include "core/run/importkeys.h"

#include <QDateTime>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

namespace rundiff {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Makes runs visible while a long import is in progress.
constexpr std::chrono::seconds publishInterval(2);

/// All runs of a source share the first half of their ids, so they can be found without reading the source.
std::string getIdPrefix(const std::string& id)
{
    return id.substr(0, id.size() / 2);
}

bool hasMultiplePoints(const Series& series)
{
    return series.getRawPoints().size() > 1;
}

/// A final score may come from a separate file that has since been deleted.
void preserveSinglePoints(Run& run, const RunInfo& storedInfo, const RunEntry& entry)
{
    const auto isMissing = [&](const MetricSummary& metric) {
        return metric.pointCount == 1 && !run.findSeries(metric.name);
    };
    if (std::ranges::none_of(storedInfo.metrics, isMissing)) {
        return;
    }
    for (Series& series : loadRunOrEmpty(entry).series) {
        if (!hasMultiplePoints(series) && !run.findSeries(series.name)) {
            run.series.insert(std::ranges::lower_bound(run.series, series.name, {}, &Series::name), std::move(series));
        }
    }
    run.info.metrics = summarizeMetrics(run.series);
}

} // namespace

std::optional<RunInfo> tryLoadRunInfo(const RunEntry& entry)
{
    try {
        return Workspace::loadInfo(entry);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Run loadRunOrEmpty(const RunEntry& entry)
{
    try {
        return Workspace::loadRun(entry);
    } catch (const Error&) {
        return {};
    }
}

std::string makeSubrunId(const RunSource& source, const std::string& subrunKey)
{
    const std::string identity = source.getIdentity();
    const std::string sourceId = Workspace::deriveId(identity);
    return subrunKey.empty() ? sourceId
                             : getIdPrefix(sourceId) + getIdPrefix(Workspace::deriveId(identity + '\n' + subrunKey));
}

bool isContinuation(const Run& newRun, Run oldRun)
{
    if (std::ranges::any_of(oldRun.series, hasMultiplePoints)) {
        std::erase_if(oldRun.series, [&](const Series& series) {
            return !hasMultiplePoints(series) && !newRun.findSeries(series.name);
        });
    }
    for (Series& series : oldRun.series) {
        const Series* newSeries = newRun.findSeries(series.name);
        Points& oldPoints = series.rawPoints.empty() ? series.points : series.rawPoints;
        // extendsRun() tolerates a truncated last value, but not a truncated step. The preceding point was complete.
        if (newSeries && oldPoints.size() > 1 &&
            std::ranges::find(newSeries->getRawPoints().steps, oldPoints.steps.back()) ==
                newSeries->getRawPoints().steps.end()) {
            if (newSeries->getRawPoints().size() < oldPoints.size() ||
                !isSameValue(newSeries->getRawPoints().values[oldPoints.size() - 2], oldPoints.values.end()[-2])) {
                return false;
            }
            oldPoints.steps.pop_back();
        }
    }
    return extendsRun(newRun, oldRun);
}

std::size_t countPoints(const Run& run)
{
    std::size_t count = 0;
    for (const Series& series : run.series) {
        count += series.getRawPoints().size();
    }
    return count;
}

SourceImporter::SourceImporter(const Workspace& workspace, std::span<const RunSource> sources)
    : m_workspace(workspace), m_sources(sources), m_nextPublishTime(Clock::now() + publishInterval)
{
    std::unordered_map<std::string, RunEntry> entriesByName;
    for (const RunEntry& entry : workspace.listEntries()) {
        entriesByName[entry.name] = m_entriesById[entry.id] = entry;
    }
    for (const RunSource& source : sources) {
        m_ids.push_back(makeSubrunId(source, ""));
        // An updated run keeps its name, which must not count as a duplicate.
        if (const auto storedEntry = m_entriesById.find(m_ids.back()); storedEntry != m_entriesById.end()) {
            entriesByName.erase(storedEntry->second.name);
        }
    }
    m_names = assignRunNames(sources, [&](const std::string& name) -> std::optional<fs::path> {
        const auto owner = entriesByName.find(name);
        return owner == entriesByName.end() ? std::nullopt
                                            : std::optional(tryLoadRunInfo(owner->second).value_or(RunInfo()).source);
    });
}

std::vector<RunInfo> SourceImporter::listStoredRuns(std::size_t sourceIndex) const
{
    return findRunsWithIdPrefix(m_ids[sourceIndex]);
}

std::vector<RunInfo> SourceImporter::findRunsWithIdPrefix(const std::string& id) const
{
    const std::string idPrefix = getIdPrefix(id);
    std::vector<RunInfo> runs;
    for (auto entry = m_entriesById.lower_bound(idPrefix);
         entry != m_entriesById.end() && entry->first.starts_with(idPrefix); ++entry) {
        if (std::optional<RunInfo> info = tryLoadRunInfo(entry->second)) {
            runs.push_back(*std::move(info));
        }
    }
    return runs;
}

SourceImporter::Result SourceImporter::updateSource(std::size_t sourceIndex, const ReadContext& context,
                                                    bool forcesRead, bool repairsCorruptRuns)
{
    const std::string signature =
        computeFilesSignature(m_sources[sourceIndex]) + computeReaderSignature(m_sources[sourceIndex]);
    std::vector<RunInfo> currentRuns = listStoredRuns(sourceIndex);
    std::erase_if(currentRuns, [&](const RunInfo& run) { return !run.sourceSignature.starts_with(signature); });
    if (repairsCorruptRuns) {
        std::erase_if(currentRuns,
                      [&](const RunInfo& run) { return loadRunOrEmpty(m_entriesById.at(run.id)).info.id.empty(); });
    }
    // The signature ends with the run count, which detects runs that the user has deleted.
    const std::string firstSignature = currentRuns.empty() ? "" : currentRuns.front().sourceSignature;
    if (!forcesRead &&
        firstSignature.substr(0, firstSignature.find('@')) == signature + std::to_string(currentRuns.size())) {
        std::ranges::stable_sort(currentRuns, {}, &RunInfo::creationTime);
        Result unchangedResult;
        for (const RunInfo& run : currentRuns) {
            unchangedResult.ids.push_back(run.id);
            unchangedResult.messages.insert(unchangedResult.messages.end(), run.warnings.begin(), run.warnings.end());
        }
        return unchangedResult;
    }
    std::vector<ParsedRun> runs = readRuns(m_sources[sourceIndex], context);
    return context.stopToken.stop_requested() ? Result() : storeRuns(sourceIndex, std::move(runs), signature);
}

SourceImporter::Result SourceImporter::storeRuns(std::size_t sourceIndex, std::vector<ParsedRun> runs,
                                                 const std::string& signature)
{
    const auto isEmpty = [](const ParsedRun& parsedRun) {
        return parsedRun.run.series.empty() && parsedRun.run.info.recipe.empty() && !parsedRun.run.trace;
    };
    const auto runCount = std::ranges::count_if(runs, std::not_fn(isEmpty));
    double creationTime = static_cast<double>(QDateTime::currentMSecsSinceEpoch()) / 1000;
    Result result;
    replaceMisreadRuns(sourceIndex, runs);
    for (ParsedRun& parsedRun : runs) {
        RunInfo& info = parsedRun.run.info;
        result.messages.insert(result.messages.end(), info.warnings.begin(), info.warnings.end());
        if (!isEmpty(parsedRun)) {
            // Distinct creation times preserve the order of the runs.
            info.creationTime = creationTime += 1e-6;
            info.sourceSignature = parsedRun.isIncomplete ? "" : signature + std::to_string(runCount);
            // Later lines of a text log can change the metric names and step axes of earlier lines.
            const bool isText =
                !m_sources[sourceIndex].logs.empty() && m_sources[sourceIndex].logs.front().format == &formats::textLog;
            if (!parsedRun.isIncomplete && runCount == 1 &&
                (isText || std::ranges::none_of(parsedRun.run.series, hasMultiplePoints))) {
                info.sourceSignature += computeTailSignature(m_sources[sourceIndex]);
            }
            storeRun(sourceIndex, std::move(parsedRun), signature, result);
        } else if (!parsedRun.isIncomplete) {
            result.messages.push_back(
                info.name.empty()
                    ? defineMessage("import.source_without_scalars", "%1 has no scalars.").arg(info.source)
                    : defineMessage("import.run_without_scalars", "%1: \"%2\" has no scalars.")
                          .arg(info.source, info.name));
        }
    }
    return result;
}

bool SourceImporter::resolveConflict(std::size_t sourceIndex, ParsedRun& parsedRun,
                                     std::optional<RunEntry>& storedEntry, Result& result)
{
    Run& run = parsedRun.run;
    std::optional<RunInfo> oldInfo = storedEntry ? tryLoadRunInfo(*storedEntry) : std::nullopt;
    if (!oldInfo) {
        absorbSupersededRuns(m_sources[sourceIndex], run);
        return true;
    }
    // Unchanged files are the same run even if they are parsed differently.
    const bool hasSameFiles = !parsedRun.isIncomplete && oldInfo->sourceSignature.starts_with(
                                                             run.info.sourceSignature.substr(0, run.info.id.size()));
    Run oldRun = hasSameFiles ? Run() : loadRunOrEmpty(*storedEntry);
    const bool isBaseline = !oldInfo->command.arguments.empty();
    if (!parsedRun.isIncomplete && isFromOtherReader(*oldInfo, m_sources[sourceIndex]) &&
        (hasSameFiles || (!isBaseline && CurveIndex(std::array<const Run*, 1>{&run}).contains(oldRun)))) {
        if (hasSameFiles && !m_sources[sourceIndex].settingsFiles.empty()) {
            inferAttachedKeys(*oldInfo, run.info);
        }
        migrateRunInfo(run.info, *std::move(oldInfo));
        return true;
    }
    const bool isMetadataOfNextRun = !hasSameFiles && !run.trace && countPoints(run) == countPoints(oldRun) &&
                                     isMetadataNewerThanLogs(m_sources[sourceIndex]);
    const bool isSameRun = hasSameFiles || (parsedRun.isIncomplete ? extendsRun(run, oldRun)
                                                                   : isContinuation(run, std::move(oldRun)) ||
                                                                         wasOnlyAppended(m_sources[sourceIndex],
                                                                                         oldInfo->sourceSignature));
    if (isSameRun && !isBaseline) {
        // In an append-only log, a missing metric has been renamed.
        if (!wasOnlyAppended(m_sources[sourceIndex], oldInfo->sourceSignature)) {
            preserveSinglePoints(run, *oldInfo, *storedEntry);
        }
        run.info.creationTime = oldInfo->creationTime;
        (isMetadataOfNextRun ? preferStoredMetadata : mergeStoredMetadata)(run.info, *oldInfo);
        return true;
    }
    if (isSameRun || parsedRun.isIncomplete) {
        const MessageTemplate reason =
            isSameRun ? defineMessage("import.baseline_not_updated",
                                      "%1 was not updated: the new log entries may come from its reruns.")
                      : defineMessage("import.incomplete_not_updated",
                                      "%1 was not updated: its logs now contain fewer readable points.");
        if (isSameRun) {
            result.messages.clear();
        }
        result.ids.push_back(oldInfo->id);
        result.messages.push_back(reason.arg(oldInfo->name));
        return false;
    }
    if (isReadOutdated(sourceIndex, parsedRun, *storedEntry)) {
        result.ids.push_back(oldInfo->id);
        return false;
    }
    const Message replacementWarning =
        defineMessage("import.source_has_new_run", "%1 now contains a different run. The stored run \"%2\" is kept.")
            .arg(run.info.source, oldInfo->name);
    if (isBaseline) {
        // Reruns reference the baseline by id, so the new run gets a different id.
        run.info.id = makeSubrunId(m_sources[sourceIndex], "after " + oldInfo->id);
        storedEntry = m_workspace.findById(run.info.id);
        if (!storedEntry) {
            result.messages.push_back(replacementWarning);
        }
        return resolveConflict(sourceIndex, parsedRun, storedEntry, result);
    }
    if (!m_workspace.detachRun(*storedEntry)) {
        // Another process detached it first.
        storedEntry = m_workspace.findById(oldInfo->id);
        return resolveConflict(sourceIndex, parsedRun, storedEntry, result);
    }
    storedEntry.reset();
    result.replacedIds.push_back(oldInfo->id);
    result.messages.push_back(replacementWarning);
    return true;
}

bool SourceImporter::isReadOutdated(std::size_t sourceIndex, const ParsedRun& parsedRun,
                                    const RunEntry& storedEntry) const
{
    if (parsedRun.run.info.sourceSignature.starts_with(computeFilesSignature(m_sources[sourceIndex]))) {
        return false;
    }
    const std::vector<ParsedRun> currentRuns = readRuns(m_sources[sourceIndex], {});
    const auto sameSubrun = std::ranges::find(currentRuns, parsedRun.subrunKey, &ParsedRun::subrunKey);
    return sameSubrun == currentRuns.end() || isContinuation(sameSubrun->run, loadRunOrEmpty(storedEntry)) ||
           !isContinuation(sameSubrun->run, parsedRun.run);
}

void SourceImporter::storeRun(std::size_t sourceIndex, ParsedRun parsedRun, const std::string& signature,
                              Result& result)
{
    Run& run = parsedRun.run;
    run.info.id =
        parsedRun.subrunKey.empty() ? m_ids[sourceIndex] : makeSubrunId(m_sources[sourceIndex], parsedRun.subrunKey);
    if (run.info.name.empty() || run.info.name.starts_with('/')) {
        const auto sourceEntry = m_entriesById.find(m_ids[sourceIndex]);
        run.info.name.insert(0, sourceEntry == m_entriesById.end() || parsedRun.subrunKey.empty()
                                    ? m_names[sourceIndex]
                                    : sourceEntry->second.name);
    }
    const auto existingEntry = m_entriesById.find(run.info.id);
    auto storedEntry = existingEntry == m_entriesById.end() ? std::nullopt : std::optional(existingEntry->second);
    if (!resolveConflict(sourceIndex, parsedRun, storedEntry, result)) {
        return;
    }
    // Created lazily, so that logs that are already imported can be opened from a read-only workspace.
    std::call_once(m_batchCreationFlag, [&] { m_batch.emplace(m_workspace); });
    try {
        // Overwrite a concurrent change to the run only if the logs are unchanged since they were read.
        m_batch->stageRun(run, sourceIndex,
                          [=, this, expectedModificationTime = storedEntry.value_or(RunEntry()).modificationTime](
                              const RunEntry& currentEntry) {
                              return currentEntry.modificationTime == expectedModificationTime ||
                                     signature.starts_with(computeFilesSignature(m_sources[sourceIndex]));
                          });
        result.ids.push_back(run.info.id);
    } catch (const Error& error) {
        result.errors.push_back(toMessage(error));
    }
    if (Clock::time_point dueTime = m_nextPublishTime;
        Clock::now() >= dueTime && m_nextPublishTime.compare_exchange_strong(dueTime, Clock::time_point::max())) {
        m_batch->publishRuns();
        m_nextPublishTime = Clock::now() + publishInterval;
    }
}

void SourceImporter::absorbSupersededRuns(const RunSource& source, Run& run)
{
    for (const fs::path& path : source.mergedPaths) {
        const auto storedEntry = m_entriesById.find(makeSubrunId({.path = path}, ""));
        if (storedEntry == m_entriesById.end()) {
            continue;
        }
        Run oldRun = loadRunOrEmpty(storedEntry->second);
        for (Series& series : oldRun.series) {
            const std::string prefixedName =
                path.filename().native().substr(0, path.filename().native().find("_log")) + '/' + series.name;
            series.name = run.findSeries(prefixedName) ? prefixedName : series.name;
        }
        RunInfo info = oldRun.info;
        // Reruns reference a baseline by id, so it is never superseded.
        if (info.command.arguments.empty() && isContinuation(run, std::move(oldRun))) {
            run.info.annotations = run.info.annotations == Annotations() ? info.annotations : run.info.annotations;
            mergeStoredMetadata(run.info, std::move(info));
            const std::scoped_lock lock(m_supersededMutex);
            m_supersededRuns.push_back({storedEntry->first, run.info.id});
        }
    }
}

void SourceImporter::replaceMisreadRuns(std::size_t sourceIndex, std::vector<ParsedRun>& runs)
{
    const RunSource& runSource = m_sources[sourceIndex];
    std::vector<RunInfo> candidates = listStoredRuns(sourceIndex);
    for (const fs::path& path : runSource.mergedPaths) {
        std::ranges::move(findRunsWithIdPrefix(makeSubrunId({.path = path}, "")), std::back_inserter(candidates));
    }
    std::erase_if(candidates, [&](const RunInfo& info) {
        return !info.command.arguments.empty() || !isFromOtherReader(info, runSource);
    });
    if (candidates.empty() || std::ranges::any_of(runs, &ParsedRun::isIncomplete)) {
        return;
    }
    std::vector<Run*> successors;
    std::vector<std::string> ids;
    for (ParsedRun& parsedRun : runs) {
        if (!parsedRun.run.series.empty()) {
            successors.push_back(&parsedRun.run);
            ids.push_back(makeSubrunId(runSource, parsedRun.subrunKey));
        }
    }
    // A run that keeps its id is corrected in place.
    const std::set retainedIds(ids.begin(), ids.end());
    std::erase_if(candidates, [&](const RunInfo& info) { return retainedIds.contains(info.id); });
    if (candidates.empty()) {
        return;
    }
    const CurveIndex curves(successors);
    for (RunInfo& info : candidates) {
        const Run oldRun = loadRunOrEmpty(m_entriesById.at(info.id));
        if (!curves.contains(oldRun)) {
            continue;
        }
        const std::optional<std::size_t> index = curves.findRun(oldRun);
        info.settings.erase(loggedByEpochKey);
        // A run that is split into several passes its annotations to each.
        for (Run* run : index ? std::span(successors).subspan(*index, 1) : std::span(successors)) {
            mergeAnnotations(run->info.annotations, info.annotations);
            mergeStoredMetadata(run->info, info);
        }
        const bool inheritsName = index && hasCustomName(info) && !m_entriesById.contains(ids[*index]);
        const std::scoped_lock lock(m_supersededMutex);
        m_supersededRuns.push_back({info.id, ids[index.value_or(0)], inheritsName ? info.name : ""});
    }
}

void SourceImporter::publishRuns()
{
    if (m_batch) {
        m_batch->publishRuns();
    }
    for (const auto& [id, successorId, customName] : std::exchange(m_supersededRuns, {})) {
        // Keep a run whose directory was also passed as a source.
        const bool isOwnSource = getIdPrefix(id) != getIdPrefix(successorId) && std::ranges::count(m_ids, id) > 0;
        if (!isOwnSource && m_workspace.findById(successorId) && m_workspace.findById(id)) {
            m_workspace.removeRun(id);
            if (!customName.empty() && !m_workspace.findByName(customName)) {
                m_workspace.renameRun(successorId, customName);
            }
        }
    }
}

} // namespace rundiff
