#include "core/plan/rerunjobspec.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "core/command/environmentvariables.h"
#include "core/ingest/sourceimport.h"
#include "core/plan/baselinefiles.h"
#include "core/plan/commandplan.h"
#include "core/plan/protectioncheck.h"
#include "core/plan/truststore.h"
#include "core/run/metricrole.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settingnames.h"

#include <algorithm>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

std::string makeVariableKey(const std::string& variable)
{
    return std::string(environmentPrefix) + variable;
}

/// Resolves masked secrets from the confirmations, the changes, or this process's environment.
class SecretResolver {
public:
    SecretResolver(const Properties& changes, const Confirmations& confirmations, RequiredConfirmations& required)
        : m_environment(makeEnvironment(changes)), m_confirmations(confirmations), m_required(required)
    {
    }

    /// An unavailable secret becomes the placeholder <VARIABLE>, since a later change may replace that argument.
    ArgumentList resolveArguments(const Invocation& command)
    {
        ArgumentList argv = command.arguments;
        auto variable = command.secretVariables.begin();
        for (std::string& token : argv) {
            for (std::size_t position = 0; variable != command.secretVariables.end() &&
                                           (position = token.find(secretMask, position)) != token.npos;
                 ++variable) {
                const auto secret = variable->empty() ? std::string(secretMask) : findSecret(*variable);
                if (!secret) {
                    m_unresolvedVariables.push_back(*variable);
                }
                const std::string text = secret.value_or('<' + *variable + '>');
                token.replace(position, secretMask.size(), text);
                position += text.size();
            }
        }
        return argv;
    }

    void requestMissingSecrets(const ArgumentList& argv)
    {
        for (const std::string& variable : m_unresolvedVariables) {
            if (formatArguments(argv).find('<' + variable + '>') != std::string::npos) {
                m_required.missingSecrets[variable] = true;
            }
        }
    }

    /// The values of the masked variables in `recordedSettings` that are available.
    Properties resolveVariables(const Properties& recordedSettings, const Properties& requestedSettings,
                                const Properties& changes)
    {
        Properties variables;
        for (const auto& [key, value] : recordedSettings) {
            if (!key.starts_with(environmentPrefix) || !isMasked(value) || changes.contains(key)) {
                continue;
            }
            const std::string variable = key.substr(environmentPrefix.size());
            if (const auto secret = findSecret(variable)) {
                variables[key] = *secret;
            } else if (requestedSettings.contains(key) || !m_confirmations.secrets.contains(variable)) {
                m_required.missingSecrets[variable] |= requestedSettings.contains(key);
            }
        }
        return variables;
    }

private:
    std::optional<std::string> findSecret(const std::string& variable) const
    {
        const auto enteredSecret = m_confirmations.secrets.find(variable);
        if (enteredSecret != m_confirmations.secrets.end() && !enteredSecret->second.empty()) {
            return enteredSecret->second;
        }
        const QString name = QString::fromStdString(variable);
        return m_environment.contains(name) ? std::optional(m_environment.value(name).toStdString()) : std::nullopt;
    }

    QProcessEnvironment m_environment;
    const Confirmations& m_confirmations;
    RequiredConfirmations& m_required;
    std::vector<std::string> m_unresolvedVariables;
};

/// Lists everything that comes from the run file: the command, its working directory, its variables and its secrets.
void requestTrustConfirmation(const RunInfo& run, const JobSpec& job, const Properties& changes,
                              RequiredConfirmations& required)
{
    std::vector<std::string> lines;
    if (job.command) {
        lines.push_back(
            translate("Launch", "runs %1")
                .arg(formatArguments(job.collectSecrets().maskArguments(job.command->arguments).arguments)));
        lines.push_back(translate("Launch", "in %1").arg(job.command->workingDirectory));
    }
    for (const std::string& variable : run.command.secretVariables) {
        if (!variable.empty()) {
            lines.push_back(translate("Launch", "passes your variable %1 as a masked argument").arg(variable));
        }
    }
    const Properties recordedSettings = revealSettings(run);
    for (const auto& [key, value] :
         job.collectSecrets().maskProperties(job.command ? job.command->variables : job.settings)) {
        if (key.starts_with(environmentPrefix) && !changes.contains(key)) {
            const std::string variable = key.substr(environmentPrefix.size());
            // Show the recorded value unmasked: a value that resembles a secret could conceal arbitrary text.
            const Value recordedValue = getSettingOrNull(recordedSettings, key);
            lines.push_back(value == Value() ? translate("Launch", "unsets %1").arg(variable)
                                             : translate("Launch", "sets %1")
                                                   .arg(shellQuote(formatAssignment(
                                                       variable, recordedValue == Value() ? value : recordedValue))));
        }
    }
    if (job.command && job.collectSecrets().maskArguments(job.command->arguments).arguments != job.command->arguments) {
        lines.push_back(translate("Launch", "stored command: %1").arg(formatArguments(run.command.arguments)));
    }
    if (!lines.empty()) {
        lines.insert(lines.begin(), run.name);
        required.merge({.untrustedActions = lines});
    }
}

JobSpec makeRecipeRerun(RunInfo run, const Properties& changes, SecretResolver& secretResolver)
{
    run.settings = mergeSettings(secretResolver.resolveVariables(run.settings, run.settings, changes), run.settings);
    return planRerun(run, changes);
}

/// Removals come last and in descending order, since each renumbers the later positional arguments.
std::vector<std::pair<std::string, Value>> sortChanges(const Properties& changes)
{
    std::vector<std::pair<std::string, Value>> sortedChanges(changes.begin(), changes.end());
    const auto removals =
        std::ranges::stable_partition(sortedChanges, [](const auto& change) { return change.second != Value(); });
    std::ranges::sort(removals, std::greater(),
                      [](const auto& change) { return std::pair(change.first.size(), change.first); });
    return sortedChanges;
}

bool isArgumentRemoval(const std::string& name, const Value& value, const RunInfo& run)
{
    const bool isOff = toString(value) == "false" && toString(getSettingOrNull(run.settings, name)) != "false";
    return name.starts_with(argumentPrefix) && (value == Value() || isOff);
}

JobSpec makeCommandRerun(const RunInfo& run, const Properties& changes, const RerunRequest& request,
                         SecretResolver& secretResolver)
{
    const bool hasNewCommand = !request.command.empty();
    JobSpec job{.id = Workspace::generateId(), .name = makeRerunName(run, changes), .parent = run.id};
    CommandSpec& command = job.command.emplace();
    command.arguments = hasNewCommand ? request.command : secretResolver.resolveArguments(run.command);
    command.workingDirectory = hasNewCommand ? fs::current_path() : fs::path(run.command.workingDirectory);
    if (!hasNewCommand && wasRecorded(run)) {
        command.variables =
            mergeSettings(secretResolver.resolveVariables(run.settings, run.command.requestedSettings, changes),
                          computeVariableChanges(revealSettings(run)));
    }
    // The other requested settings are already applied to the arguments and variables.
    for (const auto& [name, value] : run.command.requestedSettings) {
        if (needsProbe(name) || (!hasNewCommand && findSettingScope(name))) {
            job.settings[name] = findSetting(name) ? parseSetting(name, toString(value)) : value;
        }
        // The stored environment excludes session variables such as TMPDIR.
        if (!hasNewCommand && name.starts_with(environmentPrefix) && !isMasked(value) && !run.settings.contains(name)) {
            command.variables[name] = value;
        }
    }
    for (const auto& [name, value] : sortChanges(changes)) {
        const bool isSameWorldSize =
            name == setting::worldSize && isSameValue(value, getSettingOrNull(run.settings, name));
        const auto reason = hasNewCommand || isSameWorldSize ? std::nullopt : checkSettingApplicable(run, name);
        if (reason) {
            throw Error(*reason);
        }
        const ArgumentList previousArguments = command.arguments;
        if (!isSameWorldSize || hasLauncher(command.arguments)) {
            applySettings(job, {{name, value}}, wasRecorded(run) ? run.settings : Properties());
        }
        if (!request.skipsBaselineRerun && !hasNewCommand && command.arguments == previousArguments &&
            isArgumentRemoval(name, value, run)) {
            throw Error(
                defineMessage("launch.argument_not_found", "Cannot remove %1: the command has no such argument.")
                    .arg(name));
        }
    }
    const auto isScriptSeed = [](const auto& change) {
        return change.first != setting::seed && endsWithTokens(change.first, {"seed"});
    };
    if (run.command.scriptSeed && !hasNewCommand && std::ranges::none_of(changes, isScriptSeed)) {
        command.probeOptions[setting::scriptSeed] = *run.command.scriptSeed;
    } else if (run.command.scriptSeed && !changes.contains(setting::seed)) {
        // The previously requested `seed` would override the script's new seed.
        job.settings.erase(setting::seed);
    }
    secretResolver.requestMissingSecrets(command.arguments);
    return job;
}

/// Replaces a digest in `changes` with the private value from a trusted run. The job's settings keep the digest.
void resolveDigests(const Workspace& workspace, Properties changes, bool trustsAll, CommandSpec& command)
{
    for (const auto& [key, value] : changes) {
        // A secret is inherited from the current environment.
        if (parseVariableDigest(value)) {
            command.variables.erase(key);
        }
    }
    std::erase_if(changes, [](const auto& change) { return !isPrivateDigest(change.second); });
    for (const RunEntry& entry : changes.empty() ? std::vector<RunEntry>() : workspace.listEntries()) {
        const RunInfo run = tryLoadRunInfo(entry).value_or(RunInfo());
        for (const auto& [key, value] : run.privateVariables) {
            if (changes.contains(key) && changes.at(key) == getSettingOrNull(run.settings, key) &&
                (trustsAll || isTrusted(workspace, run))) {
                command.variables[key] = value;
                changes.erase(key);
            }
        }
        if (changes.empty()) {
            break;
        }
    }
    if (!changes.empty()) {
        throw Error(defineMessage(
                        "launch.digest_unresolved",
                        "No trusted run in this workspace has a value of %1 with the digest %2. Pass the value itself.")
                        .arg(changes.begin()->first, toString(changes.begin()->second)));
    }
}

void addUnrestoredVariablesNote(const RunInfo& run, const Properties& changes, std::vector<std::string>& notes)
{
    std::vector<std::string> names;
    for (const auto& [key, value] : revealSettings(run)) {
        if (key.starts_with(environmentPrefix) && isPrivateDigest(value) && !changes.contains(key)) {
            names.push_back(key.substr(environmentPrefix.size()));
        }
    }
    const std::string note =
        translate("Launch", "%1 stores only digests of these variables, so their current values are used: %2.")
            .arg(run.name, joinWithCommas(names));
    if (!names.empty() && std::ranges::count(notes, note) == 0) {
        notes.push_back(note);
    }
}

} // namespace

JobSpec planRerunJob(const Workspace& workspace, const RunInfo& run, const Properties& changes,
                     const RerunRequest& request, RerunPlan& plan)
{
    const Confirmations& confirmations = request.confirmations;
    if (!run.recipe.empty() && !request.command.empty()) {
        throw Error(
            defineMessage("launch.recipe_with_command", "%1 is a run of the recipe %2 and does not accept a command.")
                .arg(run.name, run.recipe));
    }
    if (const auto reason = checkRerunnable(run); reason && request.command.empty()) {
        throw Error(*reason);
    }
    SecretResolver secretResolver(changes, confirmations, plan.required);
    JobSpec job = run.recipe.empty() ? makeCommandRerun(run, changes, request, secretResolver)
                                     : makeRecipeRerun(run, changes, secretResolver);
    if (job.command) {
        resolveDigests(workspace, changes, confirmations.allowsUntrusted, *job.command);
    }
    if (request.command.empty()) {
        addUnrestoredVariablesNote(run, changes, plan.notes);
    }
    for (const auto& [variable, secret] : confirmations.secrets) {
        job.enteredSecrets[makeVariableKey(variable)] = secret;
    }
    if (request.command.empty() && !isTrusted(workspace, run)) {
        if (confirmations.allowsUntrusted) {
            plan.runsToTrust.push_back(run);
        } else {
            requestTrustConfirmation(run, job, changes, plan.required);
        }
    }
    if (job.command && !confirmations.allowsOverwrite) {
        job.command->protectsExistingFiles = true;
        job.command->overwritableFiles = confirmations.overwritableFiles;
        if (confirmations.overwritableFiles.empty()) {
            plan.required.merge({.overwrittenFiles = selectLikelyOverwrittenFiles(listOutputFiles(run), run, changes)});
        }
    }
    if (job.command && plan.required.untrustedActions.empty()) {
        requireRunnable(*job.command);
        if (job.command->protectsExistingFiles) {
            requireProtectable(*job.command);
        }
    }
    return job;
}

} // namespace rundiff
