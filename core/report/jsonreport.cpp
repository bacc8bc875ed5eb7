#include "core/report/jsonreport.h"

#include "core/base/escaping.h"
#include "core/base/json.h"
#include "core/report/evidencesummary.h"
#include "core/report/replaysummary.h"
#include "core/report/textreport.h"
#include "core/report/tracesummary.h"

#include <nlohmann/json.hpp>

#include <array>

namespace rundiff {
namespace {

using Json = nlohmann::ordered_json;

template <typename Enum, std::size_t count>
const char* getEnumName(Enum value, const std::array<const char*, count>& names)
{
    return names.at(static_cast<std::size_t>(value));
}

constexpr std::array verdictNames{"identical", "rounding", "noise", "undecided", "diverged"};
constexpr std::array basisNames{"values", "single_pair", "seeds", "trace", "replay"};
constexpr std::array metricRoleNames{"loss", "quality", "other", "schedule", "counter", "cost", "metadata"};
constexpr std::array missingEvidenceKindNames{
    "non_finite_metric", "run_failed",        "run_cancelled",        "still_running",   "stopped_early",
    "outlier_seed",      "missing_metric",    "metric_stopped_early", "no_common_steps", "evaluation_not_compared",
    "not_traced",        "unverified_option", "unverified_attribute"};
constexpr std::array convergenceNames{"unknown", "level", "later", "sooner", "behind", "ahead", "worse", "better"};
constexpr std::array relevanceNames{"likely", "possible", "unlikely", "incidental"};
constexpr std::array differenceKindNames{"setting", "package", "hardware"};

Json toJson(const std::optional<DivergencePoint>& point)
{
    if (!point) {
        return nullptr;
    }
    return {{"step", point->step},
            {"metric", point->metric.empty() ? Json() : Json(point->metric)},
            {"phase", point->phase ? Json(getPhaseName(*point->phase)) : Json()},
            {"module", point->module ? Json(*point->module) : Json()},
            {"rank", point->rank ? Json(*point->rank) : Json()},
            {"a", convertToJson<Json>(point->a)},
            {"b", convertToJson<Json>(point->b)}};
}

Json toStringOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

template <typename Items>
Json toJsonArray(const Items& items);

Json toJson(const SourceDiff& diff)
{
    return {{"name", diff.name},
            {"a", toStringOrNull(diff.locationA)},
            {"b", toStringOrNull(diff.locationB)},
            {"equal", diff.isEqual},
            {"summary", diff.summary},
            {"diff", diff.lines}};
}

Json toJson(const tracing::ErrorOrigin& origin)
{
    const DivergencePoint& point = origin.location;
    return {{"step", point.step},
            {"phase", point.phase ? Json(getPhaseName(*point.phase)) : Json()},
            {"module", point.module ? Json(*point.module) : Json()},
            {"rank", point.rank ? Json(*point.rank) : Json()},
            {"error", convertToJson<Json>(origin.relativeError)},
            {"propagates", origin.propagates},
            {"fault", origin.isFault}};
}

template <typename T>
Json toJsonOrNull(const std::optional<T>& value)
{
    return value ? Json(*value) : Json();
}

Json toJson(const replay::AxisProfile& axis)
{
    return {{"kind", getEnumName(axis.kind, std::array{"other", "sample", "position", "channel"})},
            {"size", axis.size},
            {"errors", axis.errors}};
}

Json toJson(const std::optional<replay::OperatorLocation>& location)
{
    return location ? Json{{"name", location->name},
                           {"location", toStringOrNull(location->location)},
                           {"text", location->text}}
                    : Json();
}

Json convertFinding(const replay::Finding& finding, const replay::RunNames& names)
{
    constexpr std::array kindNames{"rounding", "harmless", "unresolved", "less_precise", "other_function"};
    constexpr std::array boundaryNames{
        "input", "output", "output_gradient", "input_gradient", "parameter_gradient", "update", "dropout_probability"};
    const bool isLessPrecise = finding.kind == replay::FindingKind::LessPrecise;
    return {{"kind", getEnumName(finding.kind, kindNames)},
            {"phase", getPhaseName(finding.phase)},
            {"module", toJsonOrNull(finding.module)},
            {"class", toStringOrNull(finding.className)},
            {"summary", replay::summarizeFinding(finding, names)},
            {"tensor",
             {{"module", finding.boundaryModule},
              {"role", getEnumName(finding.boundary, boundaryNames)},
              {"name", finding.slot}}},
            {"error", finding.error},
            {"native_error", toJsonOrNull(finding.nativeError)},
            {"fp32_error", toJsonOrNull(finding.fp32Error)},
            {"precision_error_a", toJsonOrNull(finding.precisionErrorA)},
            {"precision_error_b", toJsonOrNull(finding.precisionErrorB)},
            {"less_precise", isLessPrecise ? Json(finding.isBLessPrecise ? "b" : "a") : Json()},
            {"factor", toJsonOrNull(finding.factor)},
            {"elements", toStringOrNull(replay::describeElements(finding))},
            {"axes", toJsonArray(finding.axes)},
            {"operator_a", toJson(finding.operatorA)},
            {"operator_b", toJson(finding.operatorB)}};
}

Json convertReplay(const Comparison& comparison)
{
    if (!comparison.replay) {
        return nullptr;
    }
    Json steps = Json::array();
    for (const replay::StepResult& step : comparison.replay->steps) {
        Json findings = Json::array();
        for (const replay::Finding& finding : step.findings) {
            findings.push_back(convertFinding(finding, {comparison.a, comparison.b}));
        }
        Json omissions = Json::array();
        for (const Message& omission : step.omissions) {
            omissions.push_back({{"id", omission.id}, {"summary", localizeMessage(omission)}});
        }
        steps.push_back({{"step", step.step},
                         {"module", toJsonOrNull(step.selectedModule)},
                         {"module_count", step.moduleCount},
                         {"omissions", omissions},
                         {"findings", findings}});
    }
    return {{"steps", steps}};
}

Json convertOrigins(const Comparison& comparison)
{
    if (comparison.basis != Basis::Replay) {
        return comparison.trace ? toJsonArray(comparison.trace->origins) : Json::array();
    }
    Json origins = Json::array();
    for (const auto& [step, finding] : replay::listFindings(*comparison.replay, replay::FindingKind::Harmless)) {
        origins.push_back(
            toJson(tracing::ErrorOrigin{{.step = step, .phase = finding->phase, .module = finding->module},
                                        finding->error,
                                        finding->isFault(),
                                        finding->kind != replay::FindingKind::Harmless}));
    }
    return origins;
}

Json convertRuledOutError(const Comparison& comparison)
{
    const std::optional<double> error = findRuledOutError(comparison);
    return error ? Json{{"error", *error}, {"first_step", 0}, {"last_step", *comparison.lastVerifiedStep}} : Json();
}

Json toJson(const Cause& cause)
{
    return {{"id", cause.id},
            {"summary", cause.summary},
            {"evidence", cause.evidence},
            {"source", toJsonArray(cause.sourceDiffs)},
            {"next", cause.nextAction},
            {"advice", toStringOrNull(cause.advice)},
            {"place", toJson(cause.location)}};
}

Json toJson(const Difference& difference)
{
    return {{"key", difference.key},
            {"a", convertToJson<Json>(difference.a)},
            {"b", convertToJson<Json>(difference.b)},
            {"kind", getEnumName(difference.kind, differenceKindNames)},
            {"weight", getEnumName(difference.relevance, relevanceNames)}};
}

Json toJson(const SeedEvidence& seeds)
{
    return {{"p", seeds.pValue},
            {"deviation", seeds.standardDeviation},
            {"deviations_apart", convertToJson<Json>(seeds.standardizedGap)},
            {"largest_gap", seeds.gapUpperBound},
            {"seeds_to_settle", seeds.requiredSeedCount}};
}

Json toJson(const EffectSize& effect)
{
    return {{"end_a", effect.finalMeanA},
            {"end_b", effect.finalMeanB},
            {"last_a", effect.lastValueA},
            {"last_b", effect.lastValueB},
            {"standing", getEnumName(effect.convergence, convergenceNames)},
            {"slowdown", effect.slowdown ? Json(*effect.slowdown) : Json()}};
}

Json convertMissingEvidence(const Comparison& comparison)
{
    Json array = Json::array();
    for (const MissingEvidence& evidence : comparison.missingEvidence) {
        array.push_back({{"kind", getEnumName(evidence.kind, missingEvidenceKindNames)},
                         {"run", toStringOrNull(evidence.run)},
                         {"metric", toStringOrNull(evidence.metric)},
                         {"step", evidence.step ? Json(*evidence.step) : Json()},
                         {"summary", describeMissingEvidence(evidence, comparison)},
                         {"advice", formatMissingEvidenceAdvice(evidence, comparison)}});
    }
    return array;
}

Json toJson(const LossSpike& spike)
{
    return {{"run", spike.run},
            {"metric", spike.metric},
            {"step", spike.step},
            {"peak", spike.peak},
            {"level_before", spike.baseLevel}};
}

Json toJson(const RerunSuggestion& trial)
{
    return formatRerunCommand(trial);
}

Json toJson(const MetricComparison& metric)
{
    return {{"name", metric.name},
            {"name_b", metric.nameInB},
            {"verdict", getEnumName(metric.verdict, verdictNames)},
            {"first_difference", toJson(metric.firstDifference)},
            {"first_divergence", toJson(metric.firstDivergence)},
            {"role", getEnumName(metric.role, metricRoleNames)},
            {"decides", metric.isDeciding},
            {"shared_steps", metric.sharedStepCount},
            {"mean_a", metric.meanA},
            {"mean_b", metric.meanB},
            {"onset_interval", metric.onset ? Json{metric.onset->earliest, metric.onset->latest} : Json()},
            {"noise_ratio", metric.noiseRatio ? Json(*metric.noiseRatio) : Json()},
            {"effect", metric.effect ? toJson(*metric.effect) : Json()},
            {"seeds", metric.seeds ? toJson(*metric.seeds) : Json()}};
}

Json toJson(const MetricSummary& metric)
{
    return {{"name", metric.name},
            {"count", metric.pointCount},
            {"last_step", metric.lastStep},
            {"last_value", convertToJson<Json>(metric.lastValue)}};
}

Json toJson(const Diagnosis& diagnosis)
{
    const Comparison& comparison = diagnosis.comparison;
    return {{"a", comparison.a},
            {"b", comparison.b},
            {"verdict", getEnumName(comparison.verdict, verdictNames)},
            {"summary", formatVerdict(comparison)},
            {"basis", getEnumName(comparison.basis, basisNames)},
            {"error", nullptr},
            {"compared_verdict", getEnumName(comparison.comparedVerdict, verdictNames)},
            {"missing_evidence", convertMissingEvidence(comparison)},
            {"excluded_runs", comparison.excludedRuns},
            {"rests_on_unknown_metrics", comparison.usesUnknownMetrics},
            {"loss_spike", comparison.spike ? toJson(*comparison.spike) : Json()},
            {"runs_a", comparison.runCountA},
            {"runs_b", comparison.runCountB},
            {"first_difference", toJson(comparison.firstDifference)},
            {"first_divergence", toJson(comparison.firstDivergence)},
            {"verified_until", comparison.lastVerifiedStep ? Json(*comparison.lastVerifiedStep) : Json()},
            {"rules_out", convertRuledOutError(comparison)},
            {"origins", convertOrigins(comparison)},
            {"replay", convertReplay(comparison)},
            {"suggested_replay", toStringOrNull(diagnosis.replayCommand)},
            {"causes", toJsonArray(diagnosis.causes)},
            {"on_both_sides", toJsonArray(diagnosis.sharedCauses)},
            {"to_settle", toJsonArray(diagnosis.followUpReruns)},
            {"differences", toJsonArray(comparison.differences)},
            {"incidental_differences", toJsonArray(comparison.incidentalDifferences)},
            {"notes", formatCaveats(comparison)},
            {"last_step_a", comparison.lastStepA},
            {"last_step_b", comparison.lastStepB},
            {"only_in_a", comparison.onlyInA},
            {"only_in_b", comparison.onlyInB},
            {"metrics", toJsonArray(comparison.metrics)}};
}

Json toJson(const ComparisonFailure& failure)
{
    return {{"a", failure.a},
            {"b", failure.b},
            {"verdict", nullptr},
            {"summary", failure.errorMessage},
            {"error", failure.errorMessage}};
}

Json toJson(const ComparisonResult& result)
{
    return std::visit([](const auto& alternative) { return toJson(alternative); }, result);
}

Json toJson(const BisectTrial& trial)
{
    return {{"run", toStringOrNull(trial.runName)},
            {"tried", trial.description},
            {"verdict", trial.verdict ? Json(getEnumName(*trial.verdict, verdictNames)) : Json()},
            {"resumed", trial.isReused}};
}

Json toJson(const ListedRun& run)
{
    const RunInfo& info = run.info;
    const Message& failure = run.readError.empty() ? info.failure : run.readError;
    Json warnings = Json::array();
    Json warningIds = Json::array();
    for (const Message& warning : info.warnings) {
        warnings.push_back(warning.text);
        warningIds.push_back(toStringOrNull(warning.id));
    }
    return {{"name", info.name},
            {"status", run.readError.empty() ? getStatusName(info.status) : "unreadable"},
            {"failure", toStringOrNull(failure.text)},
            {"failure_id", toStringOrNull(failure.id)},
            {"id", info.id},
            {"file", run.file},
            {"source", toStringOrNull(info.source)},
            {"recipe", toStringOrNull(info.recipe)},
            {"command", info.command.arguments},
            {"folder", toStringOrNull(info.command.workingDirectory)},
            {"requested", convertToJson<Json>(info.command.requestedSettings)},
            {"exit_status", info.command.exitStatus ? Json(*info.command.exitStatus) : Json()},
            {"parent", toStringOrNull(info.parentId)},
            {"created", info.creationTime},
            {"notes", info.annotations.notes},
            {"settings", convertToJson<Json>(info.settings)},
            {"packages", convertToJson<Json>(info.packages)},
            {"hardware", convertToJson<Json>(info.hardware)},
            {"warnings", warnings},
            {"warning_ids", warningIds},
            {"metrics", toJsonArray(info.metrics)}};
}

template <typename Items>
Json toJsonArray(const Items& items)
{
    Json array = Json::array();
    for (const auto& item : items) {
        array.push_back(toJson(item));
    }
    return array;
}

std::string serializeJson(const Json& document)
{
    return escapeUnprintableInJson(document.dump(2, ' ', false, Json::error_handler_t::replace)) + '\n';
}

} // namespace

std::string formatJsonReport(const Diagnosis& diagnosis)
{
    return serializeJson(toJson(diagnosis));
}

std::string formatJsonReport(const ComparisonResult& result)
{
    return serializeJson(toJson(result));
}

std::string formatJsonReport(std::span<const ComparisonResult> results)
{
    return serializeJson(toJsonArray(results));
}

std::string formatJsonCheck(const std::string& run, std::span<const Cause> causes)
{
    return serializeJson({{"run", run}, {"causes", toJsonArray(causes)}});
}

std::string formatJsonBisection(const BisectState& state)
{
    const BisectResult& result = state.result.value();
    return serializeJson({{"outcome", getEnumName(result.outcome, std::array{"found", "nothing_to_find", "undecided"})},
                          {"summary", result.summary},
                          {"culprits", toJsonArray(result.minimalDifferences)},
                          {"proof", toStringOrNull(result.reproducingRun)},
                          {"first_divergence", toJson(result.divergence)},
                          {"notes", result.notes},
                          {"suspects", toJsonArray(state.candidates)},
                          {"trials", toJsonArray(state.trials)}});
}

std::string formatJsonRunList(std::span<const ListedRun> listedRuns)
{
    return serializeJson(toJsonArray(listedRuns));
}

} // namespace rundiff
