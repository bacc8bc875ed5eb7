// The replay command, and the replay of check --replay.
#include "app/cli/replaycommand.h"

#include "app/cli/prompt.h"
#include "app/cli/runresolver.h"
#include "app/cli/terminal.h"
#include "core/base/error.h"

#include <algorithm>

namespace rundiff::cli {

replay::ReplayOutcome replayRuns(const Workspace& workspace, Run a, std::optional<Run> b,
                                 const CommandArguments& arguments)
{
    constexpr double bytesPerGigabyte = 1e9;
    replay::ReplayRequest request{.a = std::move(a),
                                  .b = std::move(b),
                                  .modulePairs = parseModulePairs(arguments.modulePairs),
                                  .step = arguments.step,
                                  .module = arguments.module,
                                  .reproducerDirectory = arguments.reproducerDirectory,
                                  .diskBudget =
                                      arguments.diskBudgetGigabytes
                                          ? static_cast<std::int64_t>(*arguments.diskBudgetGigabytes * bytesPerGigabyte)
                                          : replay::defaultDiskBudget,
                                  .confirmations = {.allowsOverwrite = arguments.overwrite}};
    replay::ReplayPlan plan = replay::planReplay(workspace, request);
    if (!plan.reruns.required.empty()) {
        request.confirmations.allowsUntrusted = arguments.trust;
        promptForConfirmations(plan.reruns.required, request.confirmations);
        plan = replay::planReplay(workspace, request);
    }
    std::ranges::for_each(plan.reruns.notes, printNote);
    const InterruptHandler interruptHandler;
    ProgressLine progressLine;
    replay::ReplayOutcome outcome = replay::runReplay(workspace, plan, interruptHandler.getStopToken(),
                                                      [&](const std::string& text) { progressLine.show(text); });
    progressLine.clear();
    if (outcome.reproducerFailure) {
        printWarning(*outcome.reproducerFailure);
    } else if (!arguments.reproducerDirectory.empty()) {
        printNote(translate("Terminal", "Wrote %1. With it, tensors.pt holds that module's weights and inputs, and "
                                        "nothing else of the model or the data.")
                      .arg(request.reproducerDirectory / "reproduce.py"));
    }
    return outcome;
}

ExitStatus runReplayCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    if (arguments.runs.size() != 2) {
        throw Error(translate("Terminal", "replay requires two runs. For one run, use rundiff check --replay RUN."));
    }
    checkComparisonOutputs(workspace, arguments);
    RunResolver resolver(workspace);
    resolver.importPathArguments(arguments.runs);
    replayRuns(workspace, Workspace::loadRun(resolver.resolveSingleRun(arguments.runs.front())),
               Workspace::loadRun(resolver.resolveSingleRun(arguments.runs.back())), arguments);
    return runCompareCommand(workspace, arguments);
}

} // namespace rundiff::cli
