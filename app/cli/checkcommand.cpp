// The check command.
#include "app/cli/commands.h"
#include "app/cli/replaycommand.h"
#include "app/cli/runresolver.h"
#include "app/cli/terminal.h"
#include "core/diagnose/replay/replaycauses.h"
#include "core/report/jsonreport.h"
#include "core/report/textreport.h"

#include <algorithm>
#include <iostream>

namespace rundiff::cli {

ExitStatus runCheckCommand(const Workspace& workspace, const CommandArguments& arguments)
{
    const Run run = Workspace::loadRun(RunResolver(workspace).resolveSingleRun(arguments.target));
    std::vector<Cause> causes = checkRun(run);
    bool isComplete = true;
    if (arguments.replay) {
        const auto result = replayRuns(workspace, run, std::nullopt, arguments).result;
        std::ranges::move(replay::listPrecisionLosses(run.info, *result), std::back_inserter(causes));
        for (const replay::StepResult& step : result->steps) {
            std::ranges::for_each(step.omissions, printWarning);
            std::ranges::for_each(step.notes, printWarning);
            isComplete &= step.omissions.empty();
        }
    }
    std::cout << (arguments.json ? formatJsonCheck(run.info.name, causes) : formatTextCheck(run, causes));
    return !causes.empty() ? Diverged : isComplete ? Success : Undecided;
}

} // namespace rundiff::cli
