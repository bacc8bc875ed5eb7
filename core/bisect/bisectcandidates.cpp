#include "core/bisect/bisectcandidates.h"

#include "core/base/error.h"
#include "core/base/stringmatch.h"
#include "core/compare/config/configdiff.h"
#include "core/plan/commandplan.h"
#include "core/run/variableprivacy.h"
#include "core/settings/settingnames.h"

#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace rundiff {
namespace {

/// These keys select the interpreter and its packages, and are valid only in combination.
bool isPythonEnvironmentKey(const std::string& key)
{
    static const QRegularExpression keyPattern(
        R"(^(python|env\.(PATH|PYTHONPATH|PYTHONHOME|LD_LIBRARY_PATH|VIRTUAL_ENV.*|CONDA_.*|MAMBA_.*))$)");
    return keyPattern.match(QString::fromStdString(key)).hasMatch();
}

bool canApplyDifference(const RunInfo& a, const RunInfo& b, const Difference& difference)
{
    const auto lacksValue = [&](const RunInfo& run, const Value& value) {
        return isMasked(value) || (isPrivateDigest(value) && !run.privateVariables.contains(difference.key));
    };
    if (!findSettingScope(difference.key) || lacksValue(a, difference.a) || lacksValue(b, difference.b)) {
        return false;
    }
    // A script may log its own setting under a name that is also in the setting table.
    const bool hasBothValues = !findSetting(difference.key) || (difference.a != Value() && difference.b != Value());
    return hasBothValues && (!a.recipe.empty() || (!checkSettingApplicable(a, difference.key) &&
                                                   !checkSettingApplicable(b, difference.key)));
}

/// The arguments before the script's own, without the effects of `python` and `world_size`, and the directory.
ArgumentList normalizeLaunchArguments(const RunInfo& run)
{
    ArgumentList argv = run.command.arguments;
    // Only the probe reports which interpreter ran.
    if (run.settings.contains(setting::python)) {
        setInterpreter(argv, "python");
    }
    setProcessCount(argv, 1);
    setLauncherPort(argv, 1);
    argv.resize(findFirstScriptArgument(argv));
    argv.push_back(run.command.workingDirectory);
    return argv;
}

bool haveDifferentCommands(const RunInfo& a, const RunInfo& b)
{
    return a.recipe.empty() && normalizeLaunchArguments(a) != normalizeLaunchArguments(b);
}

void addCompositeCandidates(const RunInfo& a, const RunInfo& b, BisectCandidate environment,
                            std::vector<BisectCandidate>& candidates)
{
    if (!environment.changesToB.empty()) {
        const std::string key =
            environment.changesToB.contains(setting::python) ? setting::python : environment.changesToB.rbegin()->first;
        environment.difference = {.key = key, .a = environment.changesToA.at(key), .b = environment.changesToB.at(key)};
        candidates.push_back(std::move(environment));
    }
    if (haveDifferentCommands(a, b)) {
        const auto formatLaunch = [](const RunInfo& run) {
            ArgumentList argv = run.command.arguments;
            argv.resize(findFirstScriptArgument(argv));
            return translate("Launch", "%1 in %2").arg(formatArguments(argv), run.command.workingDirectory);
        };
        candidates.push_back(
            {.difference = {.key = setting::script, .a = formatLaunch(a), .b = formatLaunch(b)}, .isCommand = true});
    }
}

/// The digest of the script, or of the local modules that it imports.
bool isSourceDigest(std::string_view key)
{
    return key == setting::scriptDigest || key == "script.imports_digest";
}

} // namespace

CandidateSet findBisectCandidates(const RunInfo& a, const RunInfo& b, bool usesSameSeed)
{
    if (a.recipe != b.recipe) {
        throw Error(
            defineMessage("launch.bisect_incompatible_runs",
                          "Cannot bisect %1 and %2: both must be runs of the same recipe, or both recorded commands.")
                .arg(a.name, b.name));
    }
    CandidateSet candidateSet;
    BisectCandidate environment;
    const bool isDifferentCommand = haveDifferentCommands(a, b);
    for (const Difference& difference : findDifferences(a, b)) {
        const bool isSeed = endsWithTokens(difference.key, {"seed"}) && findSettingScope(difference.key);
        const bool affectsOnlyTracing =
            difference.key.starts_with(setting::trace) || (difference.key == setting::steps && a.recipe.empty());
        const bool isCommandKey = difference.key == setting::script || difference.key == "folder" ||
                                  (isSourceDigest(difference.key) && isDifferentCommand);
        if (affectsOnlyTracing || (isSeed && usesSameSeed) || isCommandKey) {
            continue;
        }
        if (difference.key == setting::scriptDigest) {
            candidateSet.inapplicableNames.push_back(
                translate("Launch", "changes to %1").arg(toString(getSettingOrNull(a.settings, setting::script))));
        } else if (difference.kind != DifferenceKind::Setting || !canApplyDifference(a, b, difference)) {
            candidateSet.inapplicableNames.push_back(difference.key);
        } else if (isPythonEnvironmentKey(difference.key) && a.recipe.empty()) {
            environment.changesToA[difference.key] = difference.a;
            environment.changesToB[difference.key] = difference.b;
        } else {
            candidateSet.candidates.push_back(
                {difference, {{difference.key, difference.b}}, {{difference.key, difference.a}}});
        }
    }
    addCompositeCandidates(a, b, std::move(environment), candidateSet.candidates);
    // A different RNG stream limits a trial to curve comparison, which would mask the effect of later candidates.
    std::ranges::stable_partition(candidateSet.candidates, [](const BisectCandidate& candidate) {
        return !endsWithTokens(candidate.difference.key, {"seed", "shuffle", "same batches"});
    });
    return candidateSet;
}

} // namespace rundiff
