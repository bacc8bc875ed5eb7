// The compare command.
#include "app/cli/commands.h"
#include "app/cli/pythonoutput.h"
#include "app/cli/runresolver.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/ingest/emptyseeds.h"
#include "core/ingest/inputguard.h"
#include "core/replay/replaystore.h"
#include "core/report/atomicwrite.h"
#include "core/report/jsonreport.h"
#include "core/report/junitreport.h"
#include "core/report/textreport.h"

#include <algorithm>
#include <fstream>
#include <iostream>

namespace rundiff::cli {
namespace {

MetricPairs parsePairs(const std::vector<std::string>& assignments, const std::vector<Run>& runs)
{
    MetricPairs pairs;
    for (const std::string& assignment : assignments) {
        // Metric names may contain "=", so the split is where the left side names a baseline metric.
        std::size_t separatorIndex = assignment.find('=');
        while (separatorIndex != std::string::npos && !runs.front().findSeries(assignment.substr(0, separatorIndex))) {
            separatorIndex = assignment.find('=', separatorIndex + 1);
        }
        const auto hasMetric = [&](const Run& run) { return run.findSeries(assignment.substr(separatorIndex + 1)); };
        if (separatorIndex == std::string::npos || std::none_of(runs.begin() + 1, runs.end(), hasMetric)) {
            throw Error(
                translate(
                    "Terminal",
                    "Invalid --pair \"%2\": expected A=B, where A is a metric of %1 and B a metric of the other run.")
                    .arg(runs.front().info.name, assignment));
        }
        pairs[assignment.substr(0, separatorIndex)] = assignment.substr(separatorIndex + 1);
    }
    return pairs;
}

std::vector<RunInfo> collectStoredInfos(std::span<const Run> runs)
{
    std::vector<RunInfo> infos;
    std::ranges::transform(runs, std::back_inserter(infos), &Run::info);
    // An empty seed is not in the workspace.
    std::erase_if(infos, [](const RunInfo& info) { return info.id.empty(); });
    return infos;
}

/// The results in argument order, and a ReportSection for each Diagnosis among them.
struct ComparisonResults {
    std::vector<ComparisonResult> entries;
    std::vector<ReportSection> parts;

    void addPart(ReportSection part)
    {
        entries.emplace_back(part.diagnosis);
        parts.push_back(std::move(part));
    }

    void addFailure(std::string a, std::string b, const Message& error)
    {
        printError(error);
        entries.emplace_back(ComparisonFailure{std::move(a), std::move(b), error.text});
    }

    template <typename Alternative>
    std::vector<Alternative> selectAlternatives() const
    {
        std::vector<Alternative> alternatives;
        for (const ComparisonResult& result : entries) {
            if (const auto* alternative = std::get_if<Alternative>(&result)) {
                alternatives.push_back(*alternative);
            }
        }
        return alternatives;
    }
};

void requireDistinctRuns(const RunResolver& resolver, const Run& baseline, const std::string& baselineName,
                         const Run& run, const std::string& runName)
{
    const auto isShadowed = [&](const std::string& name) {
        const std::optional<RunEntry> entry = resolver.findRun(name);
        return entry && entry->id != run.info.id;
    };
    if (run.info.id == baseline.info.id && (isShadowed(runName) || isShadowed(baselineName))) {
        throw Error(translate("Terminal", "\"%1\" and \"%2\" both resolve to run \"%3\" from %4. A directory name "
                                          "refers to the directory's current contents.")
                        .arg(baselineName, runName, baseline.info.name, baseline.info.source));
    }
}

/// A run that is unreadable or shares no metric with the baseline gets an error instead of a diagnosis.
ComparisonResults compareWithBaseline(const Workspace& workspace, const CommandArguments& arguments)
{
    const std::vector<std::string>& runNames = arguments.runs;
    if (runNames.size() < 2) {
        throw Error(translate("Terminal", "compare requires a second RUN, or a group of runs after --vs."));
    }
    RunResolver resolver(workspace);
    resolver.importPathArguments({runNames.front()});
    std::vector<Message> errors(runNames.size());
    const auto forEachComparedRun = [&](const auto& action) {
        for (std::size_t index = 1; index < runNames.size(); ++index) {
            try {
                if (errors[index].empty()) {
                    action(index);
                }
            } catch (const Error& error) {
                errors[index] = error.getMessage();
            }
        }
    };
    forEachComparedRun([&](std::size_t index) { resolver.importPathArguments({runNames[index]}); });
    std::vector<Run> runs(runNames.size());
    runs.front() = Workspace::loadRun(resolver.resolveSingleRun(runNames.front()));
    const Run& baseline = runs.front();
    forEachComparedRun([&](std::size_t index) {
        runs[index] = Workspace::loadRun(resolver.resolveSingleRun(runNames[index]));
        requireDistinctRuns(resolver, baseline, runNames.front(), runs[index], runNames[index]);
    });
    const bool hasOtherRun = std::ranges::count_if(errors, &Message::empty) > 1;
    const CompareOptions options{.metrics = arguments.metrics,
                                 .pairs = hasOtherRun ? parsePairs(arguments.pairs, runs) : MetricPairs(),
                                 .modulePairs = parseModulePairs(arguments.modulePairs)};
    std::vector<Diagnosis> diagnoses(runNames.size());
    forEachComparedRun([&](std::size_t index) {
        CompareOptions pairOptions = options;
        pairOptions.replay = replay::loadReplayResult(workspace, baseline.info, runs[index].info);
        diagnoses[index] = diagnosePair(baseline, runs[index], pairOptions);
    });

    ComparisonResults results;
    for (std::size_t index = 1; index < runNames.size(); ++index) {
        const RunInfo& info = runs[index].info;
        if (errors[index].empty()) {
            results.addPart({std::move(diagnoses[index]), {baseline.info}, {info}, options});
        } else {
            results.addFailure(baseline.info.name, info.name.empty() ? runNames[index] : info.name, errors[index]);
        }
    }
    return results;
}

ReportSection diagnoseNamedGroups(const Workspace& workspace, const CommandArguments& arguments)
{
    RunResolver resolver(workspace);
    resolver.importPathArguments(arguments.runs);
    resolver.importPathArguments(arguments.groupBRuns);
    std::vector<Run> runs;
    const auto addGroup = [&](const std::vector<std::string>& runNames) {
        std::vector<Run> emptySeeds;
        for (const std::string& runName : runNames) {
            std::vector<std::filesystem::path> sources;
            for (const RunEntry& entry : resolver.resolveRuns({runName})) {
                sources.emplace_back(runs.emplace_back(Workspace::loadRun(entry)).info.source);
            }
            for (const std::filesystem::path& path : findEmptySeeds(runName, sources)) {
                emptySeeds.push_back({{.name = (path.parent_path().filename() / path.filename()).string()}});
            }
        }
        std::ranges::move(emptySeeds, std::back_inserter(runs));
        return runs.size();
    };
    const std::size_t groupASize = addGroup(arguments.runs);
    addGroup(arguments.groupBRuns);
    const CompareOptions options{.metrics = arguments.metrics,
                                 .pairs = parsePairs(arguments.pairs, runs),
                                 .modulePairs = parseModulePairs(arguments.modulePairs)};
    const std::span a = std::span(runs).first(groupASize);
    const std::span b = std::span(runs).subspan(groupASize);
    return {diagnoseGroups(a, b, options), collectStoredInfos(a), collectStoredInfos(b), options};
}

ComparisonResults compareAsGroups(const Workspace& workspace, const CommandArguments& arguments)
{
    ComparisonResults results;
    try {
        results.addPart(diagnoseNamedGroups(workspace, arguments));
    } catch (const Error& error) {
        results.addFailure(joinWithCommas(arguments.runs), joinWithCommas(arguments.groupBRuns), error.getMessage());
    }
    return results;
}

} // namespace

void checkComparisonOutputs(const Workspace& workspace, const CommandArguments& arguments)
{
    if (!arguments.reportFile.empty()) {
        checkReportName(arguments.reportFile);
    }
    std::vector<std::filesystem::path> inputs(arguments.runs.begin(), arguments.runs.end());
    inputs.insert(inputs.end(), arguments.groupBRuns.begin(), arguments.groupBRuns.end());
    for (const std::string& output : {arguments.outputFile, arguments.reportFile}) {
        requireNotRunData(QString::fromStdString(output));
        requireNotInput(output, workspace, inputs);
    }
}

ExitStatus runCompareCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    checkComparisonOutputs(workspace, arguments);
    ComparisonResults comparisonResults =
        (arguments.groupBRuns.empty() ? compareWithBaseline : compareAsGroups)(workspace, arguments);
    std::vector<ReportSection>& parts = comparisonResults.parts;
    const auto diagnoses = comparisonResults.selectAlternatives<Diagnosis>();
    const auto failures = comparisonResults.selectAlternatives<ComparisonFailure>();
    if (arguments.json) {
        const std::vector<ComparisonResult>& entries = comparisonResults.entries;
        const std::string json = entries.size() == 1 ? formatJsonReport(entries.front()) : formatJsonReport(entries);
        std::cout << (arguments.render ? addRenderings(json, parts) : json);
    }
    Verdict worstVerdict = Verdict::Identical;
    for (const Diagnosis& result : diagnoses) {
        worstVerdict = std::max(worstVerdict, result.comparison.verdict);
        if (!arguments.json) {
            std::cout << (&result == diagnoses.data() ? "" : "\n") << formatTextReport(result);
        }
    }
    if (!arguments.outputFile.empty() &&
        !(std::ofstream(arguments.outputFile) << formatJunitReport(diagnoses, failures) << std::flush)) {
        throw Error(translate("Terminal", "Cannot write %1: %2").arg(arguments.outputFile, describeErrno()));
    }
    if (!arguments.reportFile.empty() && !parts.empty()) {
        for (ReportSection& part : parts) {
            part.chartsPng = drawCharts(workspace, part);
        }
        saveReport(parts, arguments.reportFile);
    }
    if (!failures.empty()) {
        return Failure;
    }
    if (worstVerdict == Verdict::Diverged) {
        return Diverged;
    }
    return worstVerdict == Verdict::Undecided ? Undecided : Success;
}

} // namespace rundiff::cli
