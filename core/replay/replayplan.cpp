#include "core/replay/replayplan.h"

#include "core/base/error.h"
#include "core/compare/matching/modulematching.h"
#include "core/compare/replay/replayverdict.h"
#include "core/compare/trace/tracecomparison.h"
#include "core/plan/rerunjobspec.h"
#include "core/replay/replaythresholds.h"
#include "core/run/untraced.h"
#include "core/settings/settingnames.h"

#include <algorithm>

namespace rundiff::replay {
namespace {

void requireReplayable(const Run& run)
{
    if (const std::optional<Message> reason = checkReplayable(run.info)) {
        throw Error(*reason);
    }
}

/// Without a trace, the run may use any type.
double findRoundingUnit(const Run& run)
{
    if (!run.trace || std::ranges::count(run.trace->tensorRecords, DType::BFloat16, &TensorRecord::type) > 0) {
        return thresholds::bfloat16Unit;
    }
    const auto hasText = [&](std::string_view slot, std::string_view text) {
        return std::ranges::any_of(run.trace->scalarRecords, [&](const ScalarRecord& record) {
            const TraceSite& site = run.trace->sites[record.siteIndex].site;
            return site.role == TensorRole::Precision && site.slot == slot && run.trace->getText(record) == text;
        });
    };
    if (hasText("autocast", "bfloat16")) {
        return thresholds::bfloat16Unit;
    }
    // cuDNN uses TF32 by default.
    const bool usesHalfPrecision =
        run.info.hardware.contains("gpu") || hasText("autocast", "float16") ||
        std::ranges::count(run.trace->tensorRecords, DType::Float16, &TensorRecord::type) > 0;
    return usesHalfPrecision ? thresholds::float16Unit : thresholds::float32Unit;
}

std::string findStepUnit(const Run& run)
{
    if (!run.trace) {
        return "update";
    }
    if (std::ranges::any_of(run.trace->sites, [](const SiteInfo& info) { return info.site.slot == "forward_only"; })) {
        return "call";
    }
    return std::ranges::count(run.trace->omissions, untraced::noOptimizer, &Message::id) > 0 ? "backward" : "update";
}

bool isCompiled(const Run& run)
{
    const Value backend = getSettingOrNull(run.info.settings, setting::compile);
    return backend != Value() && toString(backend) != "false";
}

std::string joinParameterName(const TraceSite& site)
{
    return site.module.empty() ? site.slot : site.module + '.' + site.slot;
}

/// A compiled run's trace lacks the inner modules, and their names are then taken to be equal.
void addNameMaps(const Run& a, const Run& b, const ModulePairs& modulePairs, PassOptions& options)
{
    const tracing::matching::ModelMatch match = tracing::matching::matchModels(*a.trace, *b.trace, modulePairs);
    NameMap moduleNames;
    NameMap parameterNames;
    for (std::uint32_t index = 0; index < match.b.modules.size(); ++index) {
        if (match.modules.hasB(index)) {
            moduleNames.emplace(match.b.modules[index].name, match.a.modules[match.modules.getIndexInA(index)].name);
        }
    }
    for (std::uint32_t index = 0; index < match.b.parameters.size(); ++index) {
        if (match.parameters.hasB(index)) {
            parameterNames.emplace(joinParameterName(*match.b.parameters[index].site),
                                   joinParameterName(*match.a.parameters[match.parameters.getIndexInA(index)].site));
        }
    }
    const auto isRenamed = [](const auto& entry) { return entry.first != entry.second; };
    if (!match.isSameImplementation || std::ranges::any_of(moduleNames, isRenamed) ||
        std::ranges::any_of(parameterNames, isRenamed)) {
        options.moduleNames = std::move(moduleNames);
        options.parameterNames = std::move(parameterNames);
    }
}

/// Returns A's name of B's module `name`.
std::string resolveModule(const Run& run, const std::string& name, const PassOptions& options)
{
    const auto isInSubtree = [&](const SiteInfo& info) { return (info.site.module + '.').starts_with(name + '.'); };
    if (!name.empty() && run.trace && std::ranges::none_of(run.trace->sites, isInSubtree) && !isCompiled(run)) {
        throw Error(defineMessage("replay.unknown_module", "Invalid --module \"%1\": %2 has no such module.")
                        .arg(name, run.info.name));
    }
    return options.moduleNames.contains(name) ? options.moduleNames.at(name) : name;
}

void requireValidStep(const Run& run, std::int64_t step)
{
    // A step's evaluation is replayed with the step after it.
    if (step < 0 || (run.trace && step > std::ssize(run.trace->steps))) {
        throw Error(defineMessage("replay.invalid_step", "Invalid --step %1: %2 has %3 steps, counted from 0.")
                        .arg(step, run.info.name, run.trace ? run.trace->steps.size() : 0));
    }
}

void requireEmptyDirectory(const std::filesystem::path& directory)
{
    if (std::error_code error;
        std::filesystem::exists(directory, error) &&
        (!std::filesystem::is_directory(directory, error) || !std::filesystem::is_empty(directory, error))) {
        throw Error(defineMessage("replay.reproducer_directory_in_use",
                                  "Invalid --reproducer %1: expected a new or empty directory.")
                        .arg(directory));
    }
}

void addSideJob(const Workspace& workspace, const RunInfo& run, const ReplayRequest& request, RerunPlan& reruns)
{
    Properties changes{{setting::trace, false}};
    if (!std::holds_alternative<std::int64_t>(getSettingOrNull(run.settings, setting::seed))) {
        changes[setting::seed] = std::int64_t{0};
        reruns.notes.push_back(translate("Replay", "%1 was not seeded, so it is replayed with seed=0.").arg(run.name));
    }
    JobSpec job = planRerunJob(workspace, run, changes, {.confirmations = request.confirmations}, reruns);
    job.name = run.name;
    job.command->endsWithParent = true;
    reruns.jobs.push_back(std::move(job));
}

} // namespace

ReplayPlan planReplay(const Workspace& workspace, const ReplayRequest& request)
{
    const Run& a = request.a;
    const Run& b = request.b ? *request.b : a;
    requireReplayable(a);
    requireReplayable(b);
    requireEmptyDirectory(request.reproducerDirectory);
    ReplayPlan plan{.a = a.info,
                    .steps = {0},
                    .options = {.stepUnit = findStepUnit(a), .diskBudget = request.diskBudget},
                    .selectedModule = request.module,
                    .reproducerDirectory = request.reproducerDirectory,
                    .unit = std::max(findRoundingUnit(a), findRoundingUnit(b)),
                    .usesCompilation = request.b && (isCompiled(a) || isCompiled(b))};
    if (request.b && a.trace && b.trace) {
        const Comparison comparison = compareRuns(a, b, {.modulePairs = request.modulePairs});
        plan.steps = chooseReplaySteps(*a.trace, comparison.trace.get());
        plan.hasEqualInitialState = comparison.trace && !comparison.trace->rngMismatch;
        addNameMaps(a, b, request.modulePairs, plan.options);
    } else if (a.trace) {
        plan.steps = chooseReplaySteps(*a.trace, nullptr);
    }
    if (request.step) {
        requireValidStep(a, *request.step);
        requireValidStep(b, *request.step);
        plan.steps = {*request.step};
    }
    if (request.module) {
        plan.options.selection.selectedModules = {resolveModule(b, *request.module, plan.options)};
    }
    addSideJob(workspace, a.info, request, plan.reruns);
    if (request.b) {
        plan.b = b.info;
        addSideJob(workspace, b.info, request, plan.reruns);
    } else {
        // An fp32 run may still cast to 16 bits inside a module.
        plan.unit = plan.unit == thresholds::float32Unit ? thresholds::float16Unit : plan.unit;
    }
    return plan;
}

} // namespace rundiff::replay
