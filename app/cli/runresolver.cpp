#include "app/cli/runresolver.h"

#include "app/cli/terminal.h"
#include "core/base/error.h"

#include <algorithm>

namespace rundiff::cli {
namespace {

namespace fs = std::filesystem;

/// An imported run is named after its directory, so an argument may match both. The directory takes precedence, even
/// if the stored run came from another directory with the same name.
bool isPathArgument(const std::string& argument, const std::optional<RunEntry>& namedEntry)
{
    std::error_code ignoredError;
    return fs::exists(argument, ignoredError) && (!namedEntry || !Workspace::loadInfo(*namedEntry).source.empty());
}

} // namespace

ImportOutcome importWithProgress(const Workspace& workspace, const std::vector<std::string>& paths,
                                 ImportOptions options)
{
    const InterruptHandler interruptHandler;
    ProgressLine progressLine;
    ImportOutcome outcome = importPaths(
        workspace, {paths.begin(), paths.end()}, interruptHandler.getStopToken(),
        [&](double fraction) {
            progressLine.show(translate("Terminal", "Importing: %1%").arg(static_cast<int>(100 * fraction)));
        },
        options);
    progressLine.clear();
    std::ranges::for_each(outcome.warnings, printWarning);
    std::ranges::for_each(outcome.errors, printError);
    if (outcome.isCancelled) {
        throw Error(
            translate("Terminal", "The import was cancelled. Number of runs stored: %1.").arg(outcome.runs.size()));
    }
    return outcome;
}

std::optional<RunEntry> RunResolver::findRun(const std::string& name) const
{
    const auto it = std::ranges::find(m_entries, name, &RunEntry::name);
    return it == m_entries.end() ? std::nullopt : std::optional(*it);
}

RunEntry RunResolver::requireRun(const std::string& name) const
{
    if (const std::optional<RunEntry> run = findRun(name)) {
        return *run;
    }
    throw Error(translate("Terminal", "Run \"%1\" does not exist in workspace %2. See \"rundiff list\".")
                    .arg(name, m_workspace.getDirectory()));
}

void RunResolver::importPathArguments(const std::vector<std::string>& arguments)
{
    for (const std::string& argument : arguments) {
        const std::optional<RunEntry> namedEntry = findRun(argument);
        if (m_runsByPath.contains(argument) || !isPathArgument(argument, namedEntry)) {
            continue;
        }
        const ImportOutcome outcome = importWithProgress(m_workspace, {argument});
        m_entries = m_workspace.listEntries();
        if (outcome.runs.empty() || !outcome.errors.empty()) {
            throw Error((namedEntry
                             ? translate("Terminal", "%1 could not be imported. To use the stored run with that name, "
                                                     "rename it or change the working directory.")
                             : translate("Terminal", "%1 could not be imported."))
                            .arg(argument));
        }
        m_runsByPath[argument] = outcome.runs;
    }
}

std::vector<RunEntry> RunResolver::resolveArgument(const std::string& argument)
{
    importPathArguments({argument});
    if (const auto it = m_runsByPath.find(argument); it != m_runsByPath.end()) {
        return it->second;
    }
    if (const std::optional<RunEntry> namedEntry = findRun(argument)) {
        return {*namedEntry};
    }
    throw Error(translate("Terminal", "\"%1\" is neither a run in %2 nor a file or directory. See \"rundiff list\".")
                    .arg(argument, m_workspace.getDirectory()));
}

std::vector<RunEntry> RunResolver::resolveRuns(const std::vector<std::string>& arguments)
{
    importPathArguments(arguments);
    std::vector<RunEntry> runs;
    for (const std::string& argument : arguments) {
        std::ranges::move(resolveArgument(argument), std::back_inserter(runs));
    }
    return runs;
}

RunEntry RunResolver::resolveSingleRun(const std::string& argument)
{
    const std::vector<RunEntry> runs = resolveArgument(argument);
    if (runs.size() == 1) {
        return runs.front();
    }
    // A run's directory may contain nested runs, such as the trials of a sweep.
    std::vector<RunEntry> directRuns;
    std::ranges::copy_if(runs, std::back_inserter(directRuns), [&](const RunEntry& run) {
        std::error_code ignoredError;
        return fs::equivalent(argument, Workspace::loadInfo(run).source, ignoredError);
    });
    const std::optional<RunEntry> latestEntry = findLatestAttempt(directRuns);
    if (!latestEntry) {
        throw Error(translate("Terminal", "%1 contains %2 runs, such as \"%3\" and \"%4\". Specify one of them.")
                        .arg(argument, runs.size(), runs[0].name, runs[1].name));
    }
    if (directRuns.size() > 1) {
        printNote(translate("Terminal", "%1 contains %2 attempts. Using the latest, \"%3\".")
                      .arg(argument, directRuns.size(), latestEntry->name));
    }
    return *latestEntry;
}

} // namespace rundiff::cli
