// The subcommands that manage the workspace: import, attach, list, rename, delete and export.
#include "app/cli/commands.h"
#include "app/cli/pythonoutput.h"
#include "app/cli/runresolver.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/report/csvexport.h"
#include "core/report/jsonreport.h"
#include "core/report/textreport.h"
#include "core/report/texttable.h"

#include <algorithm>
#include <iostream>
#include <set>

namespace rundiff::cli {
namespace {

std::vector<std::string> makeListRow(const ListedRun& run)
{
    const RunInfo& info = run.info;
    if (!run.readError.empty()) {
        return {info.name, translate("Terminal", "unreadable").str(), "", "", localizeMessage(run.readError)};
    }
    const auto lastMetric = std::ranges::max_element(info.metrics, {}, &MetricSummary::lastStep);
    return {info.name, formatStatusLabel(info.status), std::to_string(info.metrics.size()),
            lastMetric == info.metrics.end() ? "" : std::to_string(lastMetric->lastStep),
            localizeMessage(info.failure)};
}

/// Does not throw for a corrupt run file, so that it can still be listed and deleted.
ListedRun loadListedRun(const RunEntry& entry)
{
    try {
        return {Workspace::loadInfo(entry), entry.file};
    } catch (const Error& error) {
        return {{.id = entry.id, .name = entry.name}, entry.file, error.getMessage()};
    }
}

} // namespace

ExitStatus runImportCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    const char decimalMark = arguments.decimalMark.empty() ? '\0' : arguments.decimalMark == "comma" ? ',' : '.';
    if (arguments.preview) {
        return previewImport(workspace, arguments, decimalMark);
    }
    const ImportOutcome outcome =
        importWithProgress(workspace, arguments.runs, {.decimalMark = decimalMark, .repairsCorruptRuns = true});
    for (const RunEntry& run : outcome.runs) {
        std::cout << toPrintable(run.name) << '\n';
    }
    return outcome.errors.empty() ? Success : Failure;
}

ExitStatus runAttachCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    const RunEntry run = RunResolver(workspace).resolveSingleRun(arguments.target);
    std::cout << toPrintable(attachMetadata(workspace, run, {arguments.runs.begin(), arguments.runs.end()}).name)
              << '\n';
    return Success;
}

ExitStatus runListCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    std::vector<ListedRun> runs;
    std::ranges::transform(workspace.listEntries(), std::back_inserter(runs), loadListedRun);
    if (arguments.json) {
        std::cout << formatJsonRunList(runs);
    } else if (runs.empty()) {
        printNote(translate("Terminal", "%1 has no runs yet. Try \"rundiff import DIR\" or \"rundiff train lenet\".")
                      .arg(workspace.getDirectory()));
    } else {
        TableRows rows{{translate("Terminal", "NAME").str(), translate("Terminal", "STATUS").str(),
                        translate("Terminal", "METRICS").str(), translate("Terminal", "LAST STEP").str()}};
        std::ranges::transform(runs, std::back_inserter(rows), makeListRow);
        std::cout << formatTextTable(rows);
    }
    return Success;
}

ExitStatus runRenameCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    std::cout << toPrintable(
                     workspace.renameRun(RunResolver(workspace).requireRun(arguments.target).id, arguments.name).name)
              << '\n';
    return Success;
}

ExitStatus runDeleteCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    // Validates every name before deleting any run.
    const RunResolver resolver(workspace);
    std::set<std::string> ids;
    for (const std::string& name : arguments.runs) {
        const RunEntry run = resolver.requireRun(name);
        if (loadListedRun(run).info.status == RunStatus::Running) {
            throw Error(translate("Terminal", "%1 is still running. Stop it first.").arg(name));
        }
        ids.insert(run.id);
    }
    for (const std::string& id : ids) {
        workspace.removeRun(id);
    }
    printNote(translate("Terminal", "Deleted runs are kept in %1 for a week. To restore one, import its file.")
                  .arg(workspace.getDirectory() / ".trash"));
    return Success;
}

ExitStatus runExportCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    if (arguments.exportAll != arguments.runs.empty()) {
        throw Error(translate("Terminal", "export requires either RUN arguments or --all."));
    }
    if (arguments.exportBinary) {
        for (const std::string& run : arguments.runs) {
            writeBinaryRun(std::cout, RunResolver(workspace).resolveSingleRun(run));
        }
        return Success;
    }
    const std::vector<RunEntry> entries =
        arguments.exportAll ? workspace.listEntries() : RunResolver(workspace).resolveRuns(arguments.runs);
    ExitStatus status = Success;
    writeCsvHeader(std::cout);
    for (const RunEntry& entry : entries) {
        try {
            for (const Series& series : Workspace::loadRun(entry).series) {
                writeCsvRows(std::cout, entry.name, series.name,
                             arguments.exportRaw ? series.getRawPoints() : series.points);
            }
        } catch (const Error& error) {
            printError(error.getMessage());
            status = Failure;
        }
    }
    return status;
}

} // namespace rundiff::cli
