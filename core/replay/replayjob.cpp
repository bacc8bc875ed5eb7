#include "core/replay/replayjob.h"

#include "core/base/error.h"
#include "core/plan/rerunplan.h"
#include "core/replay/relatedfaults.h"
#include "core/replay/replaystore.h"
#include "core/replay/round.h"
#include "core/store/rawfile.h"

#include <algorithm>

namespace rundiff::replay {
namespace {

namespace fs = std::filesystem;

bool isModuleFault(const ClassifiedFinding& entry)
{
    return entry.finding.isFault() && entry.owner;
}

class StepReplayer {
public:
    StepReplayer(PassRunner& runner, const ReplayPlan& plan, std::int64_t step)
        : m_runner(runner), m_plan(plan), m_result{.step = step, .selectedModule = plan.selectedModule}
    {
    }

    StepResult replayStep()
    {
        // Without compilation every module is visible. Only if they all agree can the compiler be at fault.
        RoundSpec spec{.step = m_result.step, .selection = m_plan.options.selection, .disablesCompilation = true};
        std::vector<ClassifiedFinding> findings = replayModules(spec);
        const auto isFault = [](const ClassifiedFinding& entry) { return entry.finding.isFault(); };
        if (m_plan.usesCompilation && std::ranges::none_of(findings, isFault)) {
            spec.disablesCompilation = false;
            std::vector<ClassifiedFinding> compiledFindings = replayModules(spec);
            std::ranges::copy_if(compiledFindings, std::back_inserter(findings), [](const ClassifiedFinding& entry) {
                return entry.finding.kind >= FindingKind::Unresolved;
            });
            if (std::ranges::any_of(findings, isFault)) {
                m_result.notes.push_back(defineMessage(
                    "replay.compiler_fault",
                    "The modules agree with compile=false, so the difference is introduced by torch.compile."));
            }
        }
        const auto first = std::ranges::find_if(findings, isModuleFault);
        if (!m_plan.reproducerDirectory.empty() && first != findings.end()) {
            moveReproducer(spec, *first->owner);
        }
        std::ranges::transform(findings, std::back_inserter(m_result.findings), &ClassifiedFinding::finding);
        return std::move(m_result);
    }

    bool hasReproducer() const { return m_hasReproducer; }

private:
    /// The `measurement` of the returned findings is no longer valid.
    std::vector<ClassifiedFinding> replayModules(const RoundSpec& spec)
    {
        Round round(m_runner, m_plan, spec);
        const RoundResults& results = round.getResults();
        const std::vector<std::string> regions = listFaultyRegions(round.findings, results, spec.selection);
        const RelatedFaults related = findRelatedFaults(round.findings, results);
        // A dispatch mode would disable the compiled code.
        if (spec.disablesCompilation) {
            locateFaults(round);
        }
        round.removeTensors();
        addMessages(round.omissions, m_result.omissions);
        addMessages(round.notes, m_result.notes);
        const PassResult& follower = results.nativeB ? *results.nativeB : *results.fp32A;
        const auto isCompared = [](const auto& entry) { return entry.second.name.has_value(); };
        m_result.moduleCount = std::max(m_result.moduleCount, std::ranges::count_if(follower.modules, isCompared));
        if (!related.mergedModules.empty()) {
            RoundSpec mergedSpec = spec;
            mergedSpec.selection.mergedModules = related.mergedModules;
            mergedSpec.regions = related.callers;
            markCancellingFaults(related, Round(m_runner, m_plan, mergedSpec).findings, round.findings);
        }
        if (!regions.empty()) {
            RoundSpec innerSpec = spec;
            innerSpec.selection.selectedModules = regions;
            replaceRegions(regions, replayModules(innerSpec), round.findings);
        }
        return std::move(round.findings);
    }

    void locateFaults(Round& round)
    {
        const auto first = std::ranges::find_if(round.findings, isModuleFault);
        fs::path directory;
        if (!m_plan.reproducerDirectory.empty() && first != round.findings.end()) {
            directory = m_runner.makeDirectoryPath();
            makePrivateDirectory(directory);
        }
        const bool isWritten = round.locateFaults(directory);
        if (!directory.empty()) {
            m_reproducers[*first->owner] = isWritten ? directory : fs::path();
        }
    }

    void moveReproducer(RoundSpec spec, const std::string& module)
    {
        if (!m_reproducers.contains(module) && spec.disablesCompilation) {
            spec.selection.selectedModules = {module};
            Round round(m_runner, m_plan, spec);
            locateFaults(round);
        }
        if (const fs::path& directory = m_reproducers[module]; !directory.empty()) {
            makeDirectory(m_plan.reproducerDirectory);
            fs::copy(directory, m_plan.reproducerDirectory);
            m_hasReproducer = true;
        }
    }

    static void addMessages(const std::vector<Message>& messages, std::vector<Message>& list)
    {
        for (const Message& message : messages) {
            if (std::ranges::find(list, message) == list.end()) {
                list.push_back(message);
            }
        }
    }

    PassRunner& m_runner;
    const ReplayPlan& m_plan;
    StepResult m_result;
    /// By A's module name. Empty if the attempt failed.
    std::map<std::string, fs::path> m_reproducers;
    bool m_hasReproducer = false;
};

} // namespace

ReplayOutcome runReplay(const Workspace& workspace, const ReplayPlan& plan, const std::stop_token& stopToken,
                        const ReplayProgress& onProgress)
{
    approveJobs(workspace, plan.reruns);
    PassRunner runner(workspace, plan, stopToken, onProgress);
    ReplayResult result;
    ReplayOutcome outcome;
    if (!plan.reproducerDirectory.empty()) {
        outcome.reproducerFailure =
            defineMessage("replay.no_faulty_module", "No reproducer was written, since no module is at fault.");
    }
    for (const std::int64_t step : plan.steps) {
        StepReplayer replayer(runner, plan, step);
        const std::vector<Finding>& findings = result.steps.emplace_back(replayer.replayStep()).findings;
        if (replayer.hasReproducer()) {
            outcome.reproducerFailure.reset();
        } else if (outcome.reproducerFailure && std::ranges::any_of(findings, [](const Finding& finding) {
                       return finding.isFault() && finding.module;
                   })) {
            outcome.reproducerFailure = defineMessage(
                "replay.not_reproduced",
                "No reproducer was written, since a standalone copy of the module does not show the difference.");
        }
        if (std::ranges::any_of(findings, &Finding::isFault)) {
            break;
        }
    }
    outcome.result = plan.b ? saveReplayResult(workspace, plan.a, *plan.b, std::move(result))
                            : std::make_shared<const ReplayResult>(std::move(result));
    return outcome;
}

} // namespace rundiff::replay
