#include "core/replay/round.h"

#include "core/base/error.h"
#include "core/replay/operatormatching.h"
#include "core/replay/replaythresholds.h"

#include <algorithm>
#include <array>

namespace rundiff::replay {
namespace {

/// Every operator of these modules is sketched, so the limit bounds the time of a pass.
constexpr std::size_t maxLocatedModuleCount = 8;

bool isLocatable(const ClassifiedFinding& entry)
{
    return entry.finding.isFault() && entry.owner && entry.measurement;
}

} // namespace

Round::Round(PassRunner& runner, const ReplayPlan& plan, const RoundSpec& spec)
    : m_runner(runner), m_plan(plan), m_spec(spec)
{
    const bool isFp32 = plan.unit == thresholds::float32Unit;
    PassSpec passSpec = makePassSpec(false, false);
    passSpec.options.storesTensors = true;
    m_results.reference = runRequiredPass(passSpec);
    if (m_results.reference.flags.contains("budget_exceeded")) {
        throw Error(defineMessage("replay.budget_exceeded",
                                  "The state of %1 and its model's inputs and outputs exceed a third of the disk "
                                  "budget. Raise --disk-budget, or use a workspace with more free space.")
                        .arg(plan.a.name));
    }
    if (!isFp32) {
        runFp32Passes();
    }
    if (plan.b) {
        passSpec = makePassSpec(true, false);
        passSpec.options.fp32Directory = m_fp32Directory;
        m_results.nativeB = runRequiredPass(passSpec);
    }
    findings = classifyMeasurements(m_results, {.unit = plan.unit,
                                                .hasEqualState = plan.hasEqualInitialState && spec.step == 0,
                                                .hasSelection = spec.selection.selectedModules.has_value(),
                                                .regions = spec.regions});
    collectOmissions();
}

void Round::runFp32Passes()
{
    if (!m_plan.b) {
        m_results.fp32A = runRequiredPass(makePassSpec(false, true));
        return;
    }
    // B comes first, since only its pass shows which of A's boundaries it has.
    for (const bool isB : {true, false}) {
        PassSpec spec = makePassSpec(isB, true);
        spec.options.fp32Directory = m_fp32Directory;
        spec.options.storesTensors = m_fp32Directory.empty();
        std::optional<PassResult>& result = isB ? m_results.fp32B : m_results.fp32A;
        result = runOptionalPass(spec);
        if (result && spec.options.storesTensors) {
            m_fp32Directory = spec.options.directory;
        }
    }
    // Every other difference is B's against A's.
    for (Measurement& measurement :
         m_results.fp32A ? std::span(m_results.fp32A->measurements) : std::span<Measurement>()) {
        if (measurement.fp32) {
            measurement.fp32->swapOperands();
        }
    }
}

void Round::removeTensors()
{
    for (const std::filesystem::path& directory : m_directories) {
        std::error_code ignoredError;
        std::filesystem::remove_all(directory, ignoredError);
    }
}

PassSpec Round::makePassSpec(bool isB, bool forcesFp32)
{
    PassSpec spec{isB, forcesFp32, m_spec.disablesCompilation, m_plan.options};
    spec.options.referenceDirectory = m_directories.empty() ? std::filesystem::path() : m_directories.front();
    spec.options.directory = m_directories.emplace_back(m_runner.makeDirectoryPath());
    spec.options.step = m_spec.step;
    spec.options.selection = m_spec.selection;
    spec.options.isFp32 = forcesFp32 || m_plan.unit == thresholds::float32Unit;
    return spec;
}

PassResult Round::runRequiredPass(const PassSpec& spec)
{
    PassOutcome outcome = m_runner.runPass(spec);
    if (!outcome.result) {
        throw Error((spec.forcesFp32 ? defineMessage("replay.fp32_pass_failed", "%1 does not run in fp32. %2")
                                     : defineMessage("replay.pass_failed", "%1 cannot be replayed. %2"))
                        .arg(spec.isB ? m_plan.b->name : m_plan.a.name, outcome.failure));
    }
    return *std::move(outcome.result);
}

std::optional<PassResult> Round::runOptionalPass(const PassSpec& spec)
{
    PassOutcome outcome = m_runner.runPass(spec);
    if (!outcome.result) {
        notes.push_back(
            (spec.options.operatorModules.empty()
                 ? defineMessage("replay.fp32_pass_skipped",
                                 "%1 does not run in fp32, so a difference below its rounding error "
                                 "is not found. %2")
                 : defineMessage("replay.operator_pass_failed", "The operators of %1 were not recorded. %2"))
                .arg(spec.isB ? m_plan.b->name : m_plan.a.name, outcome.failure));
    }
    return std::move(outcome.result);
}

void Round::collectOmissions()
{
    const PassResult& follower = m_results.nativeB ? *m_results.nativeB : *m_results.fp32A;
    std::set<std::string> errors = m_results.reference.errors;
    for (const std::optional<PassResult>* result : {&m_results.fp32A, &m_results.fp32B, &m_results.nativeB}) {
        if (*result) {
            errors.insert((*result)->errors.begin(), (*result)->errors.end());
        }
    }
    for (const std::string& error : errors) {
        omissions.push_back(defineMessage("probe.internal_error", "Internal error in the probe: %1").arg(error));
    }
    if (follower.hasUnmatchedBatch) {
        omissions.push_back(defineMessage("replay.batches_differ",
                                          "The runs' batches have other samples or shapes. With a DataLoader, rerun "
                                          "both with same_batches=true and replay those runs."));
    } else if (std::ranges::none_of(follower.measurements, [](const Measurement& measurement) {
                   return measurement.boundary == Boundary::Output;
               })) {
        omissions.push_back(defineMessage("replay.nothing_compared", "No module's output could be compared."));
    }
    if (follower.flags.contains("non_finite_gradients")) {
        omissions.push_back(defineMessage("replay.non_finite_gradients",
                                          "Some gradients of %1 are not finite in this step, and were not compared.")
                                .arg(m_plan.a.name));
    }
    if (m_plan.unit != thresholds::float32Unit && !m_results.fp32A && !m_results.fp32B) {
        omissions.push_back(defineMessage("replay.no_fp32_result", "Neither run could be replayed in fp32."));
    }
}

bool Round::locateFaults(const std::filesystem::path& reproducerDirectory)
{
    const auto first = std::ranges::find_if(findings, isLocatable);
    bool hasReproducer = false;
    for (const FindingKind kind : {FindingKind::OtherFunction, FindingKind::LessPrecise}) {
        const bool isReproduced =
            !reproducerDirectory.empty() && first != findings.end() && first->finding.kind == kind;
        hasReproducer |= locateFaultsOfKind(kind, isReproduced ? &*first : nullptr, reproducerDirectory);
    }
    return hasReproducer;
}

bool Round::locateFaultsOfKind(FindingKind kind, const ClassifiedFinding* reproduced,
                               const std::filesystem::path& reproducerDirectory)
{
    std::vector<ClassifiedFinding*> faults;
    std::vector<std::string> modules;
    for (ClassifiedFinding& entry : findings) {
        if (isLocatable(entry) && entry.finding.kind == kind && faults.size() < maxLocatedModuleCount) {
            faults.push_back(&entry);
            modules.push_back(*entry.owner);
        }
    }
    if (faults.empty()) {
        return false;
    }
    const bool usesFp32 = kind == FindingKind::OtherFunction && m_results.fp32A && m_results.fp32B;
    const bool usesFirstSample = m_results.nativeB && !m_results.nativeB->hasSameLayout;
    // For a single run, the accurate side is that run in fp32.
    const bool isFaultInB = m_plan.b && faults.front()->finding.isBLessPrecise;
    std::array<PassSpec, 2> specs{makePassSpec(m_plan.b && !isFaultInB, usesFp32 || !m_plan.b),
                                  makePassSpec(isFaultInB, usesFp32)};
    std::array<std::optional<PassResult>, 2> results;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        specs[index].options.operatorModules = modules;
        specs[index].options.fp32Directory = m_results.fp32B ? m_fp32Directory : std::filesystem::path();
        if (reproduced) {
            specs[index].options.reproducer = {*reproduced->owner, reproduced->finding.phase == Phase::Backward,
                                               usesFirstSample, specs[0].options.directory / "expected.pt",
                                               index == 1 ? reproducerDirectory : std::filesystem::path()};
        }
        results[index] = runOptionalPass(specs[index]);
        if (!results[index]) {
            return false;
        }
        for (const std::string& error : results[index]->errors) {
            notes.push_back(defineMessage("replay.location_error", "Error while locating the fault: %1").arg(error));
        }
    }
    const auto& [accurate, faulty] = results;
    const double noise =
        usesFp32 || m_plan.unit == thresholds::float32Unit ? thresholds::maxRoundingError : m_plan.unit;
    for (ClassifiedFinding* entry : faults) {
        const OperatorMatchOptions options{thresholds::maxRoundingError, usesFirstSample};
        Finding& finding = entry->finding;
        (isFaultInB ? finding.operatorB : finding.operatorA) =
            findFirstDifferingOperator(*faulty, *accurate, *entry->measurement, options);
        if (m_plan.b) {
            (isFaultInB ? finding.operatorA : finding.operatorB) =
                findFirstDifferingOperator(*accurate, *faulty, *entry->measurement, options);
        }
    }
    return faulty->reproducerError > thresholds::minPrecisionUnits * noise;
}

} // namespace rundiff::replay
