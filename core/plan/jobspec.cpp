#include "core/plan/jobspec.h"

#include "core/base/error.h"
#include "core/plan/recipefile.h"
#include "core/settings/recipes.h"
#include "core/settings/settingnames.h"
#include "core/store/workspace.h"

#include <algorithm>

namespace rundiff {
namespace {

namespace fs = std::filesystem;

JobSpec makeRecipeJob(const std::string& recipe, const Properties& settings, const std::string& name,
                      const std::string& fallbackName)
{
    if (!name.empty()) {
        Workspace::validateName(name);
    }
    return {.id = Workspace::generateId(),
            .name = name.empty() ? fallbackName : name,
            .recipe = recipe,
            .settings = resolveSettings(findRecipe(recipe), settings)};
}

} // namespace

SecretMasker JobSpec::collectSecrets() const
{
    SecretMasker secrets = SecretMasker::fromEnvironment();
    secrets.addSecrets(settings);
    secrets.addSecrets(enteredSecrets);
    if (command) {
        secrets.addSecrets(command->variables);
        secrets.addSecrets(command->arguments);
    }
    return secrets;
}

std::int64_t JobSpec::getIntegerSetting(std::string_view setting) const
{
    const auto entry = settings.find(setting);
    return entry == settings.end() ? 1 : std::get<std::int64_t>(entry->second);
}

JobSpec planTraining(const std::string& recipe, const Properties& settings, const std::string& name)
{
    const fs::path file = recipe;
    const bool isBuiltIn = std::ranges::find(getRecipeTable(), recipe, &Recipe::name) != getRecipeTable().end();
    if (std::error_code errorCode; isBuiltIn || (!file.has_extension() && !fs::is_regular_file(file, errorCode))) {
        return makeRecipeJob(recipe, settings, name, recipe);
    }
    const RecipeFile recipeFile = readRecipeFile(file);
    return makeRecipeJob(recipeFile.model, mergeSettings(settings, recipeFile.settings), name, file.stem());
}

std::optional<Message> checkRerunnable(const RunInfo& run)
{
    if (run.recipe.empty() && run.command.arguments.empty()) {
        return defineMessage(
                   "launch.no_command",
                   "%1 was imported from logs and has no stored command. Pass one with: rundiff rerun RUN --set K=V -- COMMAND")
            .arg(run.name);
    }
    return std::nullopt;
}

bool wasRecorded(const RunInfo& run)
{
    return !run.command.arguments.empty() && (run.command.exitStatus || run.status == RunStatus::Running);
}

std::string makeRerunName(const RunInfo& baseline, const Properties& changes)
{
    std::string name = baseline.name;
    for (const auto& [key, value] : SecretMasker::fromEnvironment().maskProperties(changes)) {
        if (!isSameValue(getSettingOrNull(baseline.settings, key), value)) {
            // An interpreter is identified by its environment directory: ENV/bin/python.
            const fs::path path = toString(value);
            const fs::path labelPath =
                key == setting::python && path.is_absolute() ? path.parent_path().parent_path() : path;
            name += ',' + (value == Value() ? "no " + key : formatAssignment(key, labelPath.filename().string()));
        }
    }
    return name;
}

JobSpec planRerun(const RunInfo& baseline, const Properties& changes, const std::string& name)
{
    if (const auto reason = checkRerunnable(baseline)) {
        throw Error(*reason);
    }
    Properties settings = mergeSettings(changes, baseline.settings);
    std::erase_if(settings, [](const auto& setting) { return setting.second == Value(); });
    JobSpec job = makeRecipeJob(baseline.recipe, settings, name, makeRerunName(baseline, changes));
    job.parent = baseline.id;
    return job;
}

std::vector<JobSpec> expandSeeds(const JobSpec& job, int seedCount)
{
    if (seedCount == 1) {
        return {job};
    }
    std::vector<JobSpec> jobs;
    for (int offset = 0; offset < seedCount; ++offset) {
        JobSpec& seedJob = jobs.emplace_back(job);
        const std::string seed =
            std::to_string((job.settings.contains(setting::seed) ? job.getIntegerSetting(setting::seed) : 0) + offset);
        seedJob.id = Workspace::generateId();
        seedJob.name += "-seed" + seed;
        seedJob.settings[setting::seed] = parseSetting(setting::seed, seed);
    }
    return jobs;
}

std::vector<JobSpec> planDemo()
{
    // CPU training is bitwise reproducible.
    const JobSpec baseline = planTraining("lenet",
                                          {{setting::steps, std::int64_t{300}},
                                           {setting::evalEvery, std::int64_t{25}},
                                           {setting::device, std::string("cpu")}},
                                          "demo");
    const RunInfo info{
        .id = baseline.id, .name = baseline.name, .recipe = baseline.recipe, .settings = baseline.settings};
    return {baseline, planRerun(info, {{setting::inplace, !std::get<bool>(info.settings.at(setting::inplace))}}),
            planRerun(info, {{setting::setEpoch, false}})};
}

} // namespace rundiff
