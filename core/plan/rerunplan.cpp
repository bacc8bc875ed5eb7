#include "core/plan/rerunplan.h"

#include "core/base/error.h"
#include "core/plan/commandplan.h"
#include "core/plan/rerunjobspec.h"
#include "core/plan/truststore.h"
#include "core/settings/settingnames.h"

#include <algorithm>

namespace rundiff {
namespace {

/// These settings make two runs comparable and are not under test, so they apply to both runs.
Properties selectAlignmentSettings(Properties changes)
{
    std::erase_if(changes, [](const auto& change) {
        const std::string& name = change.first;
        return name != setting::seed && name != setting::trace && name != setting::traceSteps &&
               name != setting::sameBatches && name != setting::steps;
    });
    return changes;
}

/// The settings that `run` lacks for a step-by-step comparison.
Properties findMissingAlignmentSettings(const RunInfo& run)
{
    Properties missingSettings;
    if (getSettingOrNull(run.settings, setting::trace) != Value(true)) {
        missingSettings[setting::trace] = true;
    }
    if (!std::holds_alternative<std::int64_t>(getSettingOrNull(run.settings, setting::seed)) ||
        (run.recipe.empty() && !wasRecorded(run))) {
        const Value loggedSeed = getSettingOrNull(run.settings, setting::seed);
        missingSettings[setting::seed] =
            std::holds_alternative<std::int64_t>(loggedSeed) ? loggedSeed : std::int64_t{0};
    }
    return missingSettings;
}

/// The settings with which the baseline must also be rerun. Empty if the stored baseline is comparable.
Properties computeBaselineChanges(const RunInfo& run, const RerunRequest& request)
{
    const Properties alignmentSettings = selectAlignmentSettings(request.changes);
    const bool hasOnlyAlignmentSettings =
        !alignmentSettings.empty() && alignmentSettings.size() == request.changes.size();
    const bool isTraceable =
        request.command.empty() ? canBeTraced(run) : runsPython(request.command) || run.command.isProbeAttached;
    if (request.skipsBaselineRerun || request.seedCount > 1 || hasOnlyAlignmentSettings || !isTraceable ||
        getSettingOrNull(alignmentSettings, setting::trace) == Value(false)) {
        return {};
    }
    const bool changesSampleOrder = run.recipe.empty() &&
                                    getSettingOrNull(alignmentSettings, setting::sameBatches) == Value(true) &&
                                    getSettingOrNull(run.settings, setting::sameBatches) != Value(true);
    const Properties missingSettings = findMissingAlignmentSettings(run);
    return missingSettings.empty() && !changesSampleOrder ? Properties()
                                                          : mergeSettings(alignmentSettings, missingSettings);
}

void planLockstep(const Workspace& workspace, const RunInfo& run, const RerunRequest& request, RerunPlan& plan)
{
    const RunInfo& leader = request.lockstepLeader.value_or(run);
    for (const RunInfo* lockstepRun : {&leader, &run}) {
        if (!lockstepRun->recipe.empty() ||
            (request.command.empty() && !checkRerunnable(*lockstepRun) && !canBeTraced(*lockstepRun))) {
            throw Error(defineMessage("launch.lockstep_needs_script",
                                      "--lockstep requires a recorded PyTorch script, but %1 has no trace of one.")
                            .arg(lockstepRun->name));
        }
    }
    if (request.seedCount > 1 || getSettingOrNull(request.changes, setting::trace) == Value(false)) {
        throw Error(defineMessage("launch.lockstep_conflict",
                                  "--lockstep cannot be combined with --seeds above 1 or trace=false."));
    }
    Properties alignmentSettings =
        mergeSettings(selectAlignmentSettings(request.changes),
                      mergeSettings(findMissingAlignmentSettings(leader), findMissingAlignmentSettings(run)));
    if (const Value seed = getSettingOrNull(leader.settings, setting::seed);
        alignmentSettings.contains(setting::seed) && !request.changes.contains(setting::seed) &&
        std::holds_alternative<std::int64_t>(seed)) {
        alignmentSettings[setting::seed] = seed;
    }
    alignmentSettings.emplace(setting::traceSteps, "0:" + std::to_string(std::numeric_limits<std::int32_t>::max()));
    if (!isSameValue(getSettingOrNull(leader.settings, setting::worldSize),
                     getSettingOrNull(mergeSettings(request.changes, run.settings), setting::worldSize)) &&
        alignmentSettings.emplace(setting::sameBatches, true).second) {
        plan.notes.push_back(
            translate("Launch", "The runs differ in world_size, so both use same_batches=true.").str());
    }
    RerunRequest leaderRequest = request;
    leaderRequest.command = request.lockstepLeader ? ArgumentList() : request.command;
    JobSpec leaderJob = planRerunJob(workspace, leader, alignmentSettings, leaderRequest, plan);
    JobSpec followerJob =
        planRerunJob(workspace, run, mergeSettings(request.changes, alignmentSettings), request, plan);
    leaderJob.name = leader.name + ",leading";
    followerJob.name = makeRerunName(run, request.changes) + ",following";
    leaderJob.isLockstepLeader = true;
    followerJob.lockstepLeaderId = followerJob.parent = leaderJob.id;
    plan.jobs = {leaderJob, followerJob};
}

void planSequentialRerun(const Workspace& workspace, const RunInfo& run, const RerunRequest& request, RerunPlan& plan)
{
    Properties changes = request.changes;
    const Properties baselineChanges = computeBaselineChanges(run, request);
    if (!baselineChanges.empty()) {
        plan.jobs.push_back(planRerunJob(workspace, run, baselineChanges, request, plan));
        plan.notes.push_back(translate("Launch", "%1 cannot be compared step by step, so it is first rerun as %2.")
                                 .arg(run.name, plan.jobs.front().name));
        changes = mergeSettings(changes, baselineChanges);
    }
    JobSpec job = planRerunJob(workspace, run, changes, request, plan);
    job.parent = plan.jobs.empty() ? run.id : plan.jobs.front().id;
    if (request.seedCount > 1 && job.command) {
        if (const auto reason = request.command.empty() ? checkSettingApplicable(run, setting::seed) : std::nullopt) {
            throw Error(*reason);
        }
        if (const Value seed = getSettingOrNull(run.settings, setting::seed);
            std::holds_alternative<std::int64_t>(seed)) {
            job.settings.emplace(setting::seed, seed);
        }
    }
    plan.jobs.push_back(job);
}

} // namespace

bool canBeTraced(const RunInfo& run)
{
    return !run.recipe.empty() || (wasRecorded(run) ? run.command.isProbeAttached : runsPython(run.command.arguments));
}

bool isSeededAndTraced(const RunInfo& run)
{
    return findMissingAlignmentSettings(run).empty();
}

RerunPlan planReruns(const Workspace& workspace, const RunInfo& run, const RerunRequest& request)
{
    RerunPlan plan;
    (request.isLockstep ? planLockstep : planSequentialRerun)(workspace, run, request, plan);
    JobSpec lastJob = plan.jobs.back();
    plan.baselineId = lastJob.parent;
    plan.jobs.pop_back();
    if (!request.name.empty()) {
        Workspace::validateName(request.name);
        lastJob.name = request.name;
    }
    lastJob.earlyStopBaselineId = request.stopsOnDivergence ? plan.baselineId : "";
    std::ranges::move(expandSeeds(lastJob, request.seedCount), std::back_inserter(plan.jobs));
    std::vector<std::string> earlierJobIds;
    for (JobSpec& job : plan.jobs) {
        if (job.command) {
            job.command->earlierJobIds = earlierJobIds;
            // Only this process stops the job on divergence and releases its lockstep peer.
            job.command->endsWithParent = request.isLockstep || !job.earlyStopBaselineId.empty();
        }
        earlierJobIds.push_back(job.id);
    }
    if (run.command.arguments.empty() && !request.command.empty()) {
        plan.commandToAttach = {run.id, request.command};
    }
    return plan;
}

void attachCommand(const Workspace& workspace, const std::string& id, const ArgumentList& argv,
                   const std::filesystem::path& directory)
{
    if (const auto entry = workspace.findById(id)) {
        Run run = Workspace::loadRun(*entry);
        run.info.command = JobSpec{.command = CommandSpec{.arguments = argv}}.collectSecrets().maskArguments(argv);
        run.info.command.workingDirectory = directory;
        workspace.saveRun(run);
        markTrusted(workspace, run.info);
    }
}

std::vector<JobSpec> approveJobs(const Workspace& workspace, const RerunPlan& plan)
{
    requireConfirmed(plan.required);
    for (const RunInfo& run : plan.runsToTrust) {
        markTrusted(workspace, run);
    }
    if (plan.commandToAttach) {
        attachCommand(workspace, plan.commandToAttach->first, plan.commandToAttach->second,
                      std::filesystem::current_path());
    }
    return plan.jobs;
}

} // namespace rundiff
