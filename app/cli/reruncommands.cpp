// The commands that repeat runs: rerun and bisect.
#include "app/cli/jobrunner.h"
#include "app/cli/prompt.h"
#include "app/cli/runresolver.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"
#include "core/bisect/bisection.h"
#include "core/report/bisectreport.h"
#include "core/report/jsonreport.h"
#include "core/report/textreport.h"
#include "core/report/texttable.h"

#include <algorithm>
#include <iostream>

namespace rundiff::cli {
namespace {

RunInfo loadRunInfo(const Workspace& workspace, const std::string& runName)
{
    return Workspace::loadInfo(RunResolver(workspace).resolveSingleRun(runName));
}

Properties parseChanges(const CommandArguments& arguments)
{
    Properties changes = parseAssignments(arguments.settings);
    for (const std::string& name : arguments.unsetSettings) {
        if (!findSettingScope(name)) {
            throw Error(
                translate("Terminal", "Invalid --unset \"%1\": expected a setting name such as arg.NAME or env.NAME.")
                    .arg(name));
        }
        changes[name] = Value();
    }
    return changes;
}

/// --trust skips the prompt, but the commands to be executed are still printed.
Confirmations collectConfirmations(const RequiredConfirmations& requiredConfirmations,
                                   const CommandArguments& arguments)
{
    Confirmations confirmations{.allowsUntrusted = arguments.trust, .allowsOverwrite = arguments.overwrite};
    promptForConfirmations(requiredConfirmations, confirmations);
    return confirmations;
}

void printVerdict(const Workspace& workspace, const std::string& baselineId, const Run& run)
{
    const auto baseline = workspace.findById(baselineId);
    if (!baseline || baselineId == run.info.id) {
        return;
    }
    try {
        const Diagnosis diagnosis = diagnosePair(Workspace::loadRun(*baseline), run);
        printNote(formatVerdict(diagnosis.comparison));
        std::ranges::for_each(formatCaveats(diagnosis.comparison), printNote);
        if (!diagnosis.causes.empty()) {
            printNote(diagnosis.causes.front().id + ": " + diagnosis.causes.front().summary);
            printNote(translate("Terminal", "To see the evidence, run: %1")
                          .arg("rundiff compare " + shellQuote(baseline->name) + ' ' + shellQuote(run.info.name)));
        }
    } catch (const Error& error) {
        printNote(localizeMessage(error.getMessage()));
    }
}

} // namespace

ExitStatus runRerunCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    if (arguments.target.empty()) {
        throw Error(translate("Terminal", "RUN is required: rundiff rerun RUN --set K=V [-- COMMAND...]"));
    }
    RerunRequest request{.changes = parseChanges(arguments),
                         .seedCount = arguments.seedCount,
                         .name = arguments.name,
                         .command = arguments.command,
                         .stopsOnDivergence = arguments.untilDiverged,
                         .isLockstep = arguments.lockstep,
                         .confirmations = {.allowsOverwrite = arguments.overwrite}};
    const RunInfo run = loadRunInfo(workspace, arguments.target);
    if (!arguments.leaderName.empty()) {
        request.lockstepLeader = loadRunInfo(workspace, arguments.leaderName);
    }
    RerunPlan plan = planReruns(workspace, run, request);
    requireUnusedNames(workspace, {plan.jobs.end() - arguments.seedCount, plan.jobs.end()}, arguments);
    if (!plan.required.empty()) {
        request.confirmations = collectConfirmations(plan.required, arguments);
        plan = planReruns(workspace, run, request);
    }
    const std::vector<JobSpec> jobs = approveJobs(workspace, plan);
    printNote(
        formatRerunCommand({run.name, request.changes, arguments.seedCount, arguments.lockstep, arguments.leaderName}));
    std::ranges::for_each(plan.notes, printNote);
    // The rerun may finish before its new baseline, so those verdicts are printed afterwards.
    std::vector<Run> finishedRuns;
    const JobsResult result = runJobs(workspace, jobs, [&](const Run& finishedRun) {
        if (plan.baselineId == run.id) {
            printVerdict(workspace, plan.baselineId, finishedRun);
        } else {
            finishedRuns.push_back(finishedRun);
        }
    });
    for (const Run& finishedRun : finishedRuns) {
        printVerdict(workspace, plan.baselineId, finishedRun);
    }
    return result.status;
}

ExitStatus runBisectCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    if (arguments.runs.size() > 2 || (arguments.runs.size() < 2 && arguments.interpreters.empty())) {
        throw Error(translate("Terminal", "bisect requires a baseline and a diverging run, or a baseline and "
                                          "--python with a list of interpreters."));
    }
    BisectRequest request{.a = loadRunInfo(workspace, arguments.runs.front()),
                          .interpreters = arguments.interpreters,
                          .confirmations = {.allowsOverwrite = arguments.overwrite}};
    if (arguments.runs.size() == 2) {
        request.b = loadRunInfo(workspace, arguments.runs.back());
    }
    Bisection bisection(workspace, request);
    if (const RequiredConfirmations requiredConfirmations = bisection.getRequiredConfirmations();
        !requiredConfirmations.empty()) {
        request.confirmations = collectConfirmations(requiredConfirmations, arguments);
        bisection = Bisection(workspace, request);
    }
    requireConfirmed(bisection.getRequiredConfirmations());
    for (std::size_t printedLineCount = 0;;) {
        const std::optional<JobSpec> job = bisection.planNextTrial();
        for (const std::vector<std::string> history = formatBisectHistory(bisection.getState());
             printedLineCount < history.size(); ++printedLineCount) {
            printNote(history[printedLineCount]);
        }
        if (!job) {
            break;
        }
        std::ranges::for_each(formatBisectStatus(bisection.getState()), printNote);
        if (runJobs(workspace, {*job}).isInterrupted) {
            throw Error(translate("Terminal", "The bisection was interrupted. Run the same command to resume it."));
        }
    }
    const BisectResult& result = *bisection.getState().result;
    if (arguments.json) {
        std::cout << formatJsonBisection(bisection.getState());
    } else {
        for (const std::string& line : formatBisectStatus(bisection.getState())) {
            std::cout << toPrintable(line) << '\n';
        }
    }
    return result.outcome == BisectResult::Outcome::Found          ? Diverged
           : result.outcome == BisectResult::Outcome::NoDivergence ? Success
                                                                   : Undecided;
}

} // namespace rundiff::cli
