// The specification of a job, and the planning of recipe jobs. Invalid input throws Error before any process starts.
#pragma once

#include "core/base/message.h"
#include "core/run/rerunsuggestion.h"
#include "core/run/secrets.h"
#include "core/settings/probesettings.h"

namespace rundiff {

/// A command that a job runs instead of the worker. Secrets are not masked.
struct CommandSpec {
    std::vector<std::string> arguments;
    std::filesystem::path workingDirectory;
    /// `env.NAME` overrides of this process's environment; null unsets the variable.
    Properties variables;
    /// Passed to the probe in addition to the settings.
    Properties probeOptions;
    /// Blocks changes to files that exist at the start, with the two exceptions below.
    bool protectsExistingFiles = false;
    /// The files that the user has allowed it to overwrite.
    std::vector<std::string> overwritableFiles;
    /// The earlier jobs of the same rerun or bisection, whose files it may overwrite.
    std::vector<std::string> earlierJobIds;
    /// Its processes are killed when this process exits, as for a bisection trial.
    bool endsWithParent = false;
};

struct JobSpec {
    /// Also the id of the run.
    std::string id;
    /// The workspace appends a number to a duplicate name.
    std::string name;
    std::string recipe;
    /// All settings of the recipe, or the settings requested for the command.
    Properties settings;
    /// The id of the baseline run.
    std::string parent;
    std::optional<CommandSpec> command;
    /// The job stops once it diverges from the run or earlier job with this id.
    std::string earlyStopBaselineId;
    /// The job also stops after this step.
    std::optional<std::int64_t> stepLimit;
    /// A lockstep leader and its follower start together. Only the follower has `lockstepLeaderId`.
    bool isLockstepLeader = false;
    std::string lockstepLeaderId;
    /// The values that the user entered for masked secrets, as `env.NAME`.
    Properties enteredSecrets;

    /// The secrets in the job's environment, settings and arguments.
    SecretMasker collectSecrets() const;

    /// The value of an integer setting such as `world_size`, or 1 if it is absent.
    std::int64_t getIntegerSetting(std::string_view setting) const;
};

/// `recipe` is a built-in name or the path of a recipe file. `name` defaults to the recipe's name.
JobSpec planTraining(const std::string& recipe, const Properties& settings, const std::string& name = {});

/// The baseline's name followed by the changed settings.
std::string makeRerunName(const RunInfo& baseline, const Properties& changes);

/// Plans the rerun of a recipe run without confirmations; rerunplan.h adds those. `name` defaults to makeRerunName().
JobSpec planRerun(const RunInfo& baseline, const Properties& changes, const std::string& name = {});

/// Returns an error message if `run` has neither a recipe nor a command.
std::optional<Message> checkRerunnable(const RunInfo& run);

/// Whether Rundiff ran the command itself, so that the run's settings contain its full environment.
bool wasRecorded(const RunInfo& run);

/// `seedCount` copies of `job` with consecutive seeds starting at its own; `job` itself if `seedCount` is 1.
std::vector<JobSpec> expandSeeds(const JobSpec& job, int seedCount);

/// A short baseline, a rerun whose change has no effect, and a rerun that diverges mid-training.
std::vector<JobSpec> planDemo();

} // namespace rundiff
