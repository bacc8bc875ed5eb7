// The train, record and settings subcommands.
#include "app/cli/commands.h"
#include "app/cli/jobrunner.h"
#include "app/cli/terminal.h"
#include "core/base/stringlist.h"
#include "core/compare/align/alignment.h"
#include "core/diagnose/numberformat.h"
#include "core/plan/commandplan.h"
#include "core/report/settingsreference.h"
#include "core/run/metricrole.h"

#include <iostream>

namespace rundiff::cli {

namespace {

void printLastValues(const Run& run)
{
    constexpr int maxMetricCount = 8;
    std::string values;
    int metricCount = 0;
    for (const Series& series : run.series) {
        if (classifyMetric(series.name) <= MetricRole::Other && findFirstMeasuredRow(series) < series.points.size() &&
            metricCount++ < maxMetricCount) {
            appendToList(values, series.name + ' ' + formatSignificant(series.points.values.back(), 4));
        }
    }
    printNote(values.empty() ? translate("Terminal", "%1 finished without logging a metric.").arg(run.info.name)
                             : translate("Terminal", "%1 finished: %2").arg(run.info.name, values));
}

} // namespace

ExitStatus runTrainCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    const auto jobs = expandSeeds(planTraining(arguments.target, parseAssignments(arguments.settings), arguments.name),
                                  arguments.seedCount);
    requireUnusedNames(workspace, jobs, arguments);
    return runJobs(workspace, jobs, printLastValues).status;
}

ExitStatus runRecordCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    const auto jobs = expandSeeds(planRecording(arguments.command, std::filesystem::current_path(),
                                                parseAssignments(arguments.settings), arguments.name),
                                  arguments.seedCount);
    requireUnusedNames(workspace, jobs, arguments);
    return recordCommands(workspace, jobs, printLastValues);
}

ExitStatus runSettingsCommand(const Workspace& /*workspace*/, const CommandArguments& arguments)
{
    std::cout << formatSettingsReference(arguments.markdown);
    return Success;
}

} // namespace rundiff::cli
