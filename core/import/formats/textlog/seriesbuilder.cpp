#include "core/import/formats/textlog/seriesbuilder.h"

#include "core/base/message.h"
#include "core/import/assembly/attempts.h"
#include "core/import/formats/table/columnroles.h"
#include "core/import/formats/textlog/attemptfinder.h"
#include "core/import/formats/textlog/curvebuilder.h"
#include "core/import/io/numberparser.h"
#include "core/run/importkeys.h"
#include "core/run/metricrole.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

namespace rundiff {
namespace {

/// A curve is compared with at most `maxComparedCurves` curves of the same name, which keeps the running time linear.
constexpr std::size_t maxComparedCurves = 8;
constexpr std::size_t maxAmbiguityWarningCount = 5;
constexpr std::size_t maxQualifierWords = 3;
/// A kind with fewer lines is a status message, whose numbers are ignored without a warning.
constexpr std::size_t minUnreadLines = 5;

/// The curves that form one series.
struct MergedCurve {
    LineCurve curve;
    /// Built on demand.
    std::unordered_map<std::int64_t, double> valueByStep;
    bool needsSorting = false;
};

/// Among curves with the same name, the one with the lowest value keeps the name.
auto getPrecedence(const LineCurve& curve)
{
    const LineFormat& format = *curve.kind->format;
    const bool isUserPattern = format.pattern && !format.pattern->isBuiltIn;
    return std::tuple(!isUserPattern, curve.positions->rank, curve.steps.size() == 1,
                      curve.positions->isEvaluationProgress, !curve.positions->hasOwnStep, !format.pattern,
                      format.epochName.empty(), curve.kind->context == LineKind::Context::Heading, format.isEvaluation,
                      curve.firstLine);
}

struct Overlap {
    std::size_t equalCount = 0;
    std::size_t conflictCount = 0;
};

Overlap measureOverlap(MergedCurve& mergedCurve, const LineCurve& curve)
{
    for (std::size_t pointIndex = mergedCurve.valueByStep.empty() ? 0 : mergedCurve.curve.steps.size();
         pointIndex < mergedCurve.curve.steps.size(); ++pointIndex) {
        mergedCurve.valueByStep[mergedCurve.curve.steps[pointIndex]] = mergedCurve.curve.values[pointIndex];
    }
    PrintPrecision precision = curve.printPrecision;
    PrintPrecision otherPrecision = mergedCurve.curve.printPrecision;
    finalizePrecision(precision);
    finalizePrecision(otherPrecision);
    Overlap overlap;
    for (std::size_t pointIndex = 0; pointIndex < curve.steps.size(); ++pointIndex) {
        if (const auto it = mergedCurve.valueByStep.find(curve.steps[pointIndex]);
            it != mergedCurve.valueByStep.end()) {
            const double value = curve.values[pointIndex];
            const double resolution = std::max(precision.getResolution(value), otherPrecision.getResolution(value));
            const bool isRounded =
                precision.decimalCount != otherPrecision.decimalCount && std::abs(value - it->second) <= resolution / 2;
            ++(isSameNumber(value, it->second) || isRounded ? overlap.equalCount : overlap.conflictCount);
        }
    }
    return overlap;
}

/// Whether two curves come from one print statement with optional parts, or from successive phases.
bool isContinuation(const LineCurve& first, const LineCurve& second)
{
    const LineFormat& a = *first.kind->format;
    const LineFormat& b = *second.kind->format;
    const bool isInterleaved = first.firstLine <= second.lastLine && second.firstLine <= first.lastLine;
    const bool hasSamePosition = first.positions->hasOwnStep == second.positions->hasOwnStep &&
                                 (first.positions->hasOwnStep || a.epochName.empty() == b.epochName.empty());
    return first.kind != second.kind && hasSamePosition && (a.label == b.label || !isInterleaved);
}

/// Merges `curve` into `mergedCurve`, or drops it as redundant. Returns false if it is a different series.
bool tryMerge(MergedCurve& mergedCurve, const LineCurve& curve)
{
    LineCurve& target = mergedCurve.curve;
    // An evaluation's summary supersedes its last batch, and the lowest rank supersedes the other ranks.
    if ((curve.positions->isEvaluationProgress && !target.positions->isEvaluationProgress) ||
        curve.positions->rank > target.positions->rank) {
        return true;
    }
    if (curve.axis.empty() || target.axis.empty() || curve.isOnEpochs != target.isOnEpochs) {
        return false;
    }
    const Overlap overlap = measureOverlap(mergedCurve, curve);
    if (overlap.equalCount == curve.steps.size()) {
        return true;
    }
    if (overlap.conflictCount > 0 || !isContinuation(target, curve)) {
        return false;
    }
    for (std::size_t pointIndex = 0; pointIndex < curve.steps.size(); ++pointIndex) {
        mergedCurve.valueByStep[curve.steps[pointIndex]] = curve.values[pointIndex];
        target.append(curve.steps[pointIndex], curve.values[pointIndex], curve.rows[pointIndex]);
    }
    mergePrecision(target.printPrecision, curve.printPrecision);
    target.firstLine = std::min(target.firstLine, curve.firstLine);
    target.lastLine = std::max(target.lastLine, curve.lastLine);
    mergedCurve.needsSorting = true;
    return true;
}

/// Restores file order, which restart detection needs.
void sortByRow(LineCurve& curve)
{
    std::vector<std::tuple<std::uint32_t, std::int64_t, double>> points;
    points.reserve(curve.steps.size());
    for (std::size_t pointIndex = 0; pointIndex < curve.steps.size(); ++pointIndex) {
        points.emplace_back(curve.rows[pointIndex], curve.steps[pointIndex], curve.values[pointIndex]);
    }
    std::ranges::sort(points, {}, [](const auto& pointIndex) { return std::get<0>(pointIndex); });
    for (std::size_t pointIndex = 0; pointIndex < points.size(); ++pointIndex) {
        std::tie(curve.rows[pointIndex], curve.steps[pointIndex], curve.values[pointIndex]) = points[pointIndex];
    }
}

/// The last words of `label` that are not in `otherLabel`. A number keeps the word before it: "Fold 2".
std::string subtractLabel(std::string_view label, std::string_view otherLabel)
{
    const std::vector<std::string_view> words = splitAtAny(label);
    const std::vector<std::string_view> otherWords = splitAtAny(otherLabel);
    std::string difference;
    std::size_t wordCount = 0;
    bool needsWord = false;
    for (auto word = words.rbegin(); word != words.rend() && wordCount < maxQualifierWords; ++word) {
        if (needsWord || std::ranges::find(otherWords, *word) == otherWords.end()) {
            difference.insert(0, std::string(*word) + (wordCount++ > 0 ? " " : ""));
            needsWord = word->front() >= '0' && word->front() <= '9';
        }
    }
    return difference;
}

/// A prefix that distinguishes `curve` from `mainCurve`, which has the unqualified name. May be empty.
std::string findQualifier(const std::string& name, const LineCurve& curve, const LineCurve& mainCurve)
{
    const LineFormat& format = *curve.kind->format;
    if (curve.kind == mainCurve.kind) {
        return "";
    }
    const std::string label = subtractLabel(format.label, mainCurve.kind->format->label);
    if (curve.kind->context == LineKind::Context::Heading && !findSplit(name) &&
        curve.kind->split != mainCurve.kind->split) {
        return curve.kind->split + (label.empty() ? "" : label + '/');
    }

    const bool isEpochSummary =
        !format.epochName.empty() && !curve.positions->hasOwnStep && mainCurve.positions->hasOwnStep;
    if (isEpochSummary && !format.isEvaluation && (label.empty() || format.split == "")) {
        return "epoch/";
    }
    if (format.isEvaluation && findSplit(name).value_or("").empty()) {
        return "val/";
    }
    // A logger named "train" also prints the evaluations.
    const bool contradictsName = findSplit(label) == "" && !findSplit(name).value_or("").empty();
    return label.empty() || contradictsName ? "" : label + '/';
}

Message makeAmbiguityWarning(const std::filesystem::path& file, const std::string& name, const Ambiguity& ambiguity)
{
    using Type = Ambiguity::Type;
    static const std::map<Type, MessageTemplate> messages{
        {Type::Numbered,
         defineMessage("import.ambiguous_numbered_points",
                       "%1: lines %2 and %3 both log \"%4\" with no step between them, so its points are numbered "
                       "in file order. To parse them differently, add a pattern for these lines to %5.")},
        {Type::Separated,
         defineMessage("import.ambiguous_duplicate_metric",
                       "%1: lines %2 and %3 log the same metric without a distinguishing label. The second is "
                       "imported as \"%4\". To name it, add a pattern for that line to %5.")},
        {Type::LastValue,
         defineMessage("import.ambiguous_last_value",
                       "%1: lines %2 and %3 both log \"%4\" at the same step, and the last value is used. To "
                       "select one, add a pattern for these lines to %5, with a \"rank\" group if several ranks "
                       "print them.")},
        {Type::LastBatch,
         defineMessage("import.ambiguous_last_batch",
                       "%1: lines %2 and %3 log \"%4\" for batches of one evaluation. The last value is used, "
                       "which is correct only for a running mean. To use a different line, add a pattern to %5.")},
        {Type::OtherTotal,
         defineMessage("import.ambiguous_batch_total",
                       "%1: lines %2 to %3 have a different batch total than the training lines, and are imported "
                       "as the evaluation metric \"%4\". To parse them differently, add a pattern for these lines "
                       "to %5.")},
        {Type::EstimatedSteps,
         defineMessage("import.ambiguous_estimated_steps",
                       "%1: the counter in line %2 resets in line %3, and the log lacks the epoch number or "
                       "length. The steps of \"%4\" are estimated: each epoch continues from the previous epoch's "
                       "last count. To parse them differently, add a pattern for these lines to %5.")},
        {Type::FollowingStep,
         defineMessage("import.ambiguous_following_step",
                       "%1: lines %2 to %3 log \"%4\" without a step, starting before the first line that has one,"
                       " and are assigned to the following step. To parse them differently, add a pattern to %5.")}};
    return messages.at(ambiguity.type)
        .arg(file, ambiguity.firstLine, ambiguity.secondLine, name, getUserPatternsFile());
}

std::string joinLineNumbers(auto lineNumbers)
{
    std::string text;
    for (const std::uint32_t lineNumber : std::move(lineNumbers) | std::views::take(maxAttemptCount)) {
        text.append(text.empty() ? "" : ", ").append(std::to_string(lineNumber));
    }
    return text;
}

class ParsedLogBuilder {
public:
    ParsedLogBuilder(const LineStore& store, std::vector<KindRole> roles)
        : m_store(store), m_positions(assignPositions(store, std::move(roles))), m_isRead(m_positions.size())
    {
    }

    ParsedLog build()
    {
        const auto sources = groupSources();
        ParsedLog result;
        const auto trialCount = sources.size() - sources.count("");
        for (const auto& [trial, familiesByName] : sources) {
            const bool isAdditionalRun = !trial.empty() && trialCount > 1;
            ParsedLog& parsedLog = isAdditionalRun ? result.additionalRuns.emplace_back() : result;
            if (isAdditionalRun) {
                parsedLog.info = {.id = trial, .name = '/' + trial};
            }
            for (const auto& [name, families] : familiesByName) {
                addSeries(parsedLog, name, families, familiesByName);
            }
        }
        if (m_hasEpochCurve && !m_hasOtherCurve) {
            result.info.settings[loggedByEpochKey] = true;
        }
        addUnreadLineWarnings();
        std::ranges::move(m_warnings | std::views::values | std::views::take(maxAmbiguityWarningCount),
                          std::back_inserter(result.info.warnings));
        if (m_warnings.size() > maxAmbiguityWarningCount) {
            result.info.warnings.push_back(
                defineMessage("import.more_ambiguous_lines", "%1 has %2 more ambiguous line formats, at lines %3.")
                    .arg(m_store.getFile(), m_warnings.size() - maxAmbiguityWarningCount,
                         joinLineNumbers(m_warnings | std::views::keys | std::views::drop(maxAmbiguityWarningCount))));
        }
        return result;
    }

private:
    /// By the first kind of a family: the kinds that one built-in pattern, or all of the user's, matched.
    using Families = std::map<std::size_t, std::vector<MetricSource>>;
    using FamiliesByName = std::map<std::string, Families>;

    /// By trial.
    std::map<std::string, FamiliesByName> groupSources() const
    {
        std::map<std::string, FamiliesByName> sources;
        std::map<std::tuple<const LinePattern*, std::int32_t, bool>, std::size_t> firstKinds;
        for (std::size_t index = 0; index < m_positions.size(); ++index) {
            const LineKind& kind = m_store.getKinds()[index];
            const LinePattern* pattern = kind.format->pattern;
            const KindPositions& positions = m_positions[index];
            if (positions.indices.empty()) {
                continue;
            }
            const std::tuple key(pattern && pattern->isBuiltIn ? pattern : nullptr, positions.rank,
                                 positions.hasOwnStep);
            const std::size_t family = pattern ? firstKinds.try_emplace(key, index).first->second : index;
            for (std::size_t metric = 0; metric < kind.values.size(); ++metric) {
                const std::string name = (kind.isPrefixed() ? kind.split : "") + kind.format->metrics[metric].name;
                sources[kind.format->trial][name][family].push_back({index, metric});
            }
        }
        return sources;
    }

    /// Warns about line kinds that recur during training with a varying non-integer value but produced no series.
    void addUnreadLineWarnings()
    {
        const auto firstRead = std::ranges::find(m_isRead, true);
        if (firstRead == m_isRead.end()) {
            return;
        }
        const std::uint32_t startRow = m_store.getKinds()[firstRead - m_isRead.begin()].rows.front();
        for (std::size_t index = 0; index < m_isRead.size(); ++index) {
            const LineKind& kind = m_store.getKinds()[index];
            if (m_isRead[index] || kind.rows.size() < minUnreadLines || kind.rows.front() < startRow) {
                continue;
            }
            const auto unreadMetric = std::ranges::find_if(kind.format->metrics, [&](const LineMetric& metric) {
                const std::vector<double>& values = kind.values[&metric - kind.format->metrics.data()];
                return (metric.isLossOrQuality || classifyMetric(metric.name) == MetricRole::Other) &&
                       !toInteger(values.back()) && !isSameNumber(values.front(), values.back());
            });
            if (unreadMetric != kind.format->metrics.end()) {
                const std::uint32_t lineNumber = m_store.getRows()[kind.rows.front()].lineNumber;
                m_warnings.try_emplace(lineNumber,
                                       defineMessage("import.unread_lines",
                                                     "%1: %2 lines, such as line %3, log \"%4\" without a step and "
                                                     "were skipped. To import them, add a pattern to %5.")
                                           .arg(m_store.getFile(), kind.rows.size(), lineNumber, unreadMetric->name,
                                                getUserPatternsFile()));
            }
        }
    }

    std::vector<MergedCurve> mergeCurves(const Families& families)
    {
        std::vector<LineCurve> curves;
        for (const auto& [family, sources] : families) {
            std::vector<LineCurve> familyCurves = buildCurves(m_store, m_positions, sources);
            for (const MetricSource& source : sources) {
                m_isRead[source.kindIndex] = m_isRead[source.kindIndex] || !familyCurves.empty();
            }
            std::ranges::move(familyCurves, std::back_inserter(curves));
        }
        // In a log without counters, a single "loss_fn=2" in the startup output is not a curve.
        std::erase_if(curves, [](const LineCurve& curve) {
            return curve.axis.empty() && curve.steps.size() == 1 && !curve.kind->format->pattern &&
                   !curve.kind->isEvaluation();
        });
        std::ranges::stable_sort(curves, {}, getPrecedence);
        std::vector<MergedCurve> mergedCurves;
        for (LineCurve& curve : curves) {
            const auto candidates = std::span(mergedCurves).first(std::min(mergedCurves.size(), maxComparedCurves));
            if (std::ranges::none_of(candidates, [&](MergedCurve& candidate) { return tryMerge(candidate, curve); })) {
                mergedCurves.push_back({std::move(curve)});
            }
        }
        return mergedCurves;
    }

    void addSeries(ParsedLog& parsedLog, const std::string& name, const Families& families,
                   const FamiliesByName& printedNames)
    {
        std::vector<MergedCurve> mergedCurves = mergeCurves(families);
        const bool isLossOrQuality = isLossOrQualityMetric(name);
        std::map<std::string, int> suffixCounts;
        for (MergedCurve& mergedCurve : mergedCurves) {
            LineCurve& curve = mergedCurve.curve;
            const LineCurve& mainCurve = mergedCurves.front().curve;
            if (mergedCurve.needsSorting) {
                sortByRow(curve);
            }
            const std::string baseName = &curve == &mainCurve ? name : findQualifier(name, curve, mainCurve) + name;
            std::string uniqueName = baseName;
            while (parsedLog.columns.contains(uniqueName) ||
                   (uniqueName != name && printedNames.contains(uniqueName))) {
                uniqueName =
                    baseName + " (" + std::to_string(++suffixCounts.try_emplace(baseName, 1).first->second) + ')';
            }
            if (uniqueName != baseName && curve.kind != mainCurve.kind && !curve.ambiguity) {
                curve.ambiguity = {Ambiguity::Type::Separated, mainCurve.firstLine, curve.firstLine};
            }
            // finalizeMetrics() has numbered a name that occurs twice in one line.
            if (name.ends_with(" (2)") && !curve.ambiguity) {
                curve.ambiguity = {Ambiguity::Type::Separated, curve.firstLine, curve.firstLine};
            }
            if (isLossOrQuality && curve.ambiguity) {
                m_warnings.try_emplace(curve.ambiguity->secondLine,
                                       makeAmbiguityWarning(m_store.getFile(), uniqueName, *curve.ambiguity));
            }
            (curve.isOnEpochs ? m_hasEpochCurve : m_hasOtherCurve) |= isLossOrQuality || curve.isOnEpochs;
            Column& column = parsedLog.columns[uniqueName];
            column.points.wallTimes.assign(curve.steps.size(), std::nan(""));
            column.points.steps = std::move(curve.steps);
            column.points.values = std::move(curve.values);
            column.printPrecision = curve.printPrecision;
            finalizePrecision(column.printPrecision);
            column.stepAxis = curve.axis;
            column.sampleLine = curve.kind->sampleLine;
        }
    }

    const LineStore& m_store;
    const std::vector<KindPositions> m_positions;
    /// By kind index: whether the kind produced a curve.
    std::vector<bool> m_isRead;
    /// By line number, so that the metrics of one line share a warning.
    std::map<std::uint32_t, Message> m_warnings;
    bool m_hasEpochCurve = false;
    bool m_hasOtherCurve = false;
};

/// The settings of the lines in (previousLine, lastLine]. If several launches precede the attempt's first training
/// line, the last one's settings apply.
Properties collectSettings(const std::map<std::uint32_t, Properties>& settings, std::uint32_t previousLine,
                           std::uint32_t firstLine, std::uint32_t lastLine)
{
    Properties attemptSettings;
    for (auto line = settings.upper_bound(previousLine); line != settings.upper_bound(lastLine); ++line) {
        for (const auto& [key, value] : line->second) {
            if (line->first < firstLine || !attemptSettings.contains(key)) {
                attemptSettings.insert_or_assign(key, value);
            }
        }
    }
    return attemptSettings;
}

Message makeAttemptStartsWarning(const std::filesystem::path& file, std::span<const LineAttempt> attempts)
{
    const std::string lineNumbers = joinLineNumbers(attempts | std::views::transform(&LineAttempt::firstLine));
    return joinMessages(
        makeAttemptsWarning(file, attempts.size()),
        defineMessage("import.attempt_start_lines", "The attempts start at lines %1.").arg(lineNumbers));
}

} // namespace

ParsedLog buildParsedLog(const LineStore& store, const std::map<std::uint32_t, Properties>& settings)
{
    std::vector<KindRole> roles = classifyKinds(store);
    std::vector<LineAttempt> attempts = findAttempts(store, roles);
    attempts.back().lastLine = std::numeric_limits<std::uint32_t>::max();
    if (attempts.size() == 1) {
        ParsedLog parsedLog = ParsedLogBuilder(store, std::move(roles)).build();
        parsedLog.info.settings.merge(collectSettings(settings, 0, attempts[0].firstLine, attempts[0].lastLine));
        return parsedLog;
    }
    const Message warning = makeAttemptStartsWarning(store.getFile(), attempts);
    ParsedLog result;
    for (std::size_t index = 0; index < attempts.size(); ++index) {
        const LineAttempt& attempt = attempts[index];
        const LineStore attemptStore = store.copyRows(attempt.beginRow, attempt.endRow);
        ParsedLog parsedLog = ParsedLogBuilder(attemptStore, classifyKinds(attemptStore)).build();
        parsedLog.info.settings.merge(collectSettings(settings, index == 0 ? 0 : attempts[index - 1].lastLine,
                                                      attempt.firstLine, attempt.lastLine));
        parsedLog.info.warnings.insert(parsedLog.info.warnings.begin(), warning);
        if (index == 0) {
            result = std::move(parsedLog);
        } else if (!parsedLog.columns.empty()) {
            parsedLog.info.id = parsedLog.info.name = formatAttemptSuffix(index);
            result.additionalRuns.push_back(std::move(parsedLog));
        }
    }
    return result;
}

} // namespace rundiff
