#include "core/import/formats/textlog/linestore.h"

#include "core/import/columnutils.h"
#include "core/import/io/numberparser.h"
#include "core/import/warnings.h"

#include <algorithm>
#include <charconv>

namespace rundiff {
namespace {

constexpr std::size_t maxSampleLength = 400;
/// Totals with a smaller relative difference are assumed to come from the same data loader.
constexpr double minTotalChange = 0.25;

std::int64_t parseCount(std::string_view text)
{
    if (text.empty()) {
        return missingCount;
    }
    std::int64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size()) {
        PrintPrecision ignoredPrecision;
        count = toInteger(parseFormattedNumber(text, '.', ignoredPrecision)).value_or(missingCount);
    }
    return std::max(count, missingCount);
}

/// Returns missingCount for a number in the range of Unix times.
std::int32_t parseSmallCount(std::string_view text)
{
    constexpr std::int64_t maxCount = 1'000'000'000;
    const std::int64_t count = parseCount(text);
    return static_cast<std::int32_t>(count < maxCount ? count : missingCount);
}

std::string truncateSampleLine(std::string_view text)
{
    std::size_t length = std::min(text.size(), maxSampleLength);
    // Do not split a UTF-8 sequence.
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) {
        --length;
    }
    return std::string(text.substr(0, length));
}

} // namespace

void LineStore::addLine(const LogLine& line, std::uint32_t lineNumber)
{
    const LineFormat& format = *line.format;
    LineRow row{.count = parseCount(line.fields[CountField]),
                .total = parseCount(line.fields[TotalField]),
                .epoch = parseCount(line.fields[EpochField]),
                .rank = std::max(0, parseSmallCount(line.fields[RankField])),
                .index = parseSmallCount(line.fields[IndexField]),
                .lineNumber = lineNumber};
    const Context context = updateContext(format, row);
    if (format.metrics.empty() && row.count == missingCount && row.epoch == missingCount) {
        return;
    }
    row.kindIndex = findOrAddKind(line, context);
    LineKind& kind = m_kinds[row.kindIndex];
    for (std::size_t index = 0; index < kind.values.size(); ++index) {
        const std::optional<double> value = parseMetricValue(line, index, kind.precisions[index]);
        kind.values[index].push_back(value.value_or(missingValue));
    }
    kind.rows.push_back(static_cast<std::uint32_t>(m_rows.size()));
    m_rows.push_back(row);
}

LineStore::Context LineStore::updateContext(const LineFormat& format, const LineRow& row)
{
    const bool isNewEpoch = row.epoch != missingCount && row.epoch != m_epoch;
    m_epoch = row.epoch == missingCount ? m_epoch : row.epoch;
    const bool isBatchLine = format.hasBatchCounter() && !format.isProgressBar;
    if (format.isEvaluation && format.split && (isBatchLine || !format.hasLossOrQualityMetric())) {
        m_context = isBatchLine ? Context::EvaluationSummary : std::max(m_context, Context::Heading);
        m_contextSplit = m_headingSplit = *format.split;
        m_contextFormats.clear();
        return Context::None;
    }
    if (format.split || format.pattern || isNewEpoch || (row.count != missingCount && !format.metrics.empty())) {
        m_context = Context::None;
        return hasOtherTotal(format, row) ? Context::OtherTotal : Context::None;
    }
    if (m_context == Context::None || !format.hasLossOrQualityMetric()) {
        return Context::None;
    }
    if (m_context == Context::EvaluationSummary) {
        m_context = Context::None;
        return row.epoch == missingCount ? Context::EvaluationSummary : Context::Heading;
    }
    return m_contextFormats.insert(&format).second ? Context::Heading : Context::None;
}

bool LineStore::hasOtherTotal(const LineFormat& format, const LineRow& row)
{
    const bool isStepInEpoch = format.counterType == CounterType::Step && m_epoch != missingCount;
    if ((!format.hasBatchCounter() && !isStepInEpoch) || format.metrics.empty() || format.split || row.total <= 0 ||
        (format.pattern && format.pattern->stepMode != LinePattern::StepMode::Epochs)) {
        return false;
    }
    Progress& progress = m_progress[format.pattern ? static_cast<const void*>(format.pattern) : &format];
    const bool isOtherTotal = std::abs(static_cast<double>(row.total - progress.total)) >
                              minTotalChange * static_cast<double>(progress.total);
    if (progress.total > 0 && isOtherTotal && progress.epoch == m_epoch && progress.count > progress.total / 2 &&
        (!isStepInEpoch || row.total < progress.total)) {
        return true;
    }
    m_headingSplit.clear();
    progress = {row.count, row.total, m_epoch};
    return false;
}

std::uint32_t LineStore::findOrAddKind(const LogLine& line, Context context)
{
    if (context == Context::None && !m_rows.empty()) {
        if (const LineKind& lastKind = m_kinds[m_rows.back().kindIndex];
            lastKind.format == line.format && lastKind.context == context) {
            return m_rows.back().kindIndex;
        }
    }
    std::string split = context == Context::None ? "" : m_contextSplit;
    if (context == Context::OtherTotal) {
        split = m_headingSplit.empty() ? "test/" : m_headingSplit;
    }
    const auto [it, isNew] = m_kindIndices.try_emplace({line.format, context, split}, m_kinds.size());
    if (isNew) {
        const std::vector<LineMetric>& metrics = line.format->metrics;
        for (const LineMetric& metric : metrics) {
            m_metricNames.insert(metric.name);
            checkMetricLimits(m_file, m_metricNames.size() - 1, metric.name);
        }
        m_kinds.push_back({line.format, context, split, truncateSampleLine(line.text)});
        m_kinds.back().values.resize(metrics.size());
        m_kinds.back().precisions.resize(metrics.size());
    }
    return it->second;
}

LineStore LineStore::copyRows(std::uint32_t begin, std::uint32_t end) const
{
    LineStore rangeStore(m_file);
    rangeStore.m_rows.assign(m_rows.begin() + begin, m_rows.begin() + end);
    for (const LineKind& kind : m_kinds) {
        const auto firstIndex = std::ranges::lower_bound(kind.rows, begin) - kind.rows.begin();
        const auto endIndex = std::ranges::lower_bound(kind.rows, end) - kind.rows.begin();
        if (firstIndex == endIndex) {
            continue;
        }
        LineKind& copiedKind = rangeStore.m_kinds.emplace_back(kind.format, kind.context, kind.split, kind.sampleLine);
        copiedKind.precisions = kind.precisions;
        copiedKind.rows.assign(kind.rows.begin() + firstIndex, kind.rows.begin() + endIndex);
        for (std::uint32_t& row : copiedKind.rows) {
            row -= begin;
            rangeStore.m_rows[row].kindIndex = static_cast<std::uint32_t>(rangeStore.m_kinds.size() - 1);
        }
        for (const std::vector<double>& values : kind.values) {
            copiedKind.values.emplace_back(values.begin() + firstIndex, values.begin() + endIndex);
        }
    }
    return rangeStore;
}

void LineStore::reserve(double readFraction)
{
    reserveEstimatedCapacity(m_rows, readFraction);
    for (LineKind& kind : m_kinds) {
        reserveEstimatedCapacity(kind.rows, readFraction);
        for (std::vector<double>& values : kind.values) {
            reserveEstimatedCapacity(values, readFraction);
        }
    }
}

} // namespace rundiff
