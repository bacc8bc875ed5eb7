#include "core/import/formats/textlog/lineclassifier.h"

#include "core/import/formats/textlog/linescanner.h"
#include "core/import/io/numberparser.h"

#include <algorithm>
#include <numeric>

namespace rundiff {
namespace {

using Counter = KindRole::Counter;

/// A line kind with fewer than `minRecurrence` lines and no loss or quality metric is a message.
constexpr std::size_t minRecurrence = 3;
/// A counter that decreases in more than 1 / `changesPerDecrease` of its changes is irregular.
constexpr std::size_t changesPerDecrease = 4;
/// An unnamed counter may reset once in `linesPerRestart` lines. A rank prefix resets more often.
constexpr std::size_t linesPerRestart = 16;
/// Under a launcher, at most one in `linesPerUnlabeled` lines lacks a rank prefix, such as the job script's output.
constexpr std::size_t linesPerUnlabeled = 10;
/// A leading number of at least `minUnixTime` is a Unix time.
constexpr std::int64_t minUnixTime = 1'000'000'000;

enum class IndexMeaning { Unknown, Rank, Counter };

/// Counts the changes of a number between consecutive lines.
struct CounterTrend {
    std::size_t increaseCount = 0;
    std::size_t decreaseCount = 0;
    std::size_t repeatCount = 0;

    void addChange(std::int64_t previous, std::int64_t next)
    {
        ++(next > previous ? increaseCount : next < previous ? decreaseCount : repeatCount);
    }
    std::size_t countChanges() const { return increaseCount + decreaseCount; }
};

class LineClassifier {
public:
    explicit LineClassifier(const LineStore& store)
        : m_kinds(store.getKinds()), m_rows(store.getRows()), m_roles(m_kinds.size())
    {
    }

    std::vector<KindRole> classify()
    {
        const IndexMeaning indexMeaning = classifyIndex();
        m_hasEpochLines = std::ranges::any_of(
            m_kinds, [](const LineKind& kind) { return !kind.format->epochName.empty() && kind.rows.size() > 1; });
        for (std::size_t kind = 0; kind < m_kinds.size(); ++kind) {
            selectLowestRank(kind, indexMeaning == IndexMeaning::Rank);
            m_roles[kind].counter = classifyCounter(kind, indexMeaning == IndexMeaning::Counter);
        }
        const std::uint32_t startRow = findTrainingStart();
        for (std::size_t kind = 0; kind < m_kinds.size(); ++kind) {
            if (!isTrainingOutput(kind, startRow)) {
                m_roles[kind] = {};
            }
        }
        markEvaluationBatches();
        return std::move(m_roles);
    }

private:
    const LineRow& getRow(std::size_t kindIndex, std::uint32_t index) const
    {
        return m_rows[m_kinds[kindIndex].rows[index]];
    }
    std::uint32_t getFirstRow(std::size_t kindIndex) const
    {
        return m_kinds[kindIndex].rows[m_roles[kindIndex].indices.front()];
    }
    std::uint32_t getLastRow(std::size_t kindIndex) const
    {
        return m_kinds[kindIndex].rows[m_roles[kindIndex].indices.back()];
    }

    CounterTrend measureTrend(std::size_t kindIndex, std::int64_t LineRow::* field) const
    {
        CounterTrend trend;
        const std::vector<std::uint32_t>& indices = m_roles[kindIndex].indices;
        for (std::size_t index = 1; index < indices.size(); ++index) {
            trend.addChange(getRow(kindIndex, indices[index - 1]).*field, getRow(kindIndex, indices[index]).*field);
        }
        return trend;
    }

    /// Ranks are on every line, consecutive and recurring. A counter increases within each line kind.
    IndexMeaning classifyIndex() const
    {
        std::set<std::int32_t> distinctIndices;
        CounterTrend trend;
        for (const LineKind& kind : m_kinds) {
            std::int32_t previous = missingCount;
            for (const std::uint32_t row :
                 kind.format->hasLossOrQualityMetric() ? std::span(kind.rows) : std::span<const std::uint32_t>()) {
                if (const std::int32_t index = m_rows[row].index; index != missingCount) {
                    distinctIndices.insert(index);
                    if (previous != missingCount) {
                        trend.addChange(previous, index);
                    }
                    previous = index;
                }
            }
        }
        if (distinctIndices.empty()) {
            return IndexMeaning::Unknown;
        }
        const auto unlabeledCount = static_cast<std::size_t>(std::ranges::count(m_rows, missingCount, &LineRow::index));
        const bool isConsecutive = *distinctIndices.rbegin() - *distinctIndices.begin() < std::ssize(distinctIndices);
        const bool isMostlyIncreasing =
            trend.increaseCount > 0 &&
            (trend.decreaseCount + trend.repeatCount) * linesPerRestart <= trend.increaseCount;
        if (!isMostlyIncreasing && isConsecutive && unlabeledCount * linesPerUnlabeled <= m_rows.size()) {
            return IndexMeaning::Rank;
        }
        return trend.increaseCount > trend.decreaseCount + trend.repeatCount ? IndexMeaning::Counter
                                                                             : IndexMeaning::Unknown;
    }

    void selectLowestRank(std::size_t kindIndex, bool isIndexRank)
    {
        const std::vector<std::uint32_t>& rows = m_kinds[kindIndex].rows;

        const auto getRank = [&](std::uint32_t row) {
            return std::max(m_rows[row].rank, isIndexRank ? m_rows[row].index : 0);
        };
        KindRole& role = m_roles[kindIndex];
        role.rank = getRank(std::ranges::min(rows, {}, getRank));
        role.indices.reserve(rows.size());
        for (std::uint32_t index = 0; index < rows.size(); ++index) {
            if (getRank(rows[index]) == role.rank) {
                role.indices.push_back(index);
            }
        }
    }

    Counter classifyCounter(std::size_t kindIndex, bool isIndexCounter) const
    {
        const LineFormat& format = *m_kinds[kindIndex].format;
        const LineRow& firstRow = m_rows[getFirstRow(kindIndex)];
        if (format.counterType == CounterType::None) {
            return firstRow.index != missingCount && isIndexCounter && !format.pattern ? Counter::Index : Counter::None;
        }
        if (format.pattern) {
            return Counter::Count;
        }
        const std::size_t rowCount = m_roles[kindIndex].indices.size();
        const bool isLeadingNumber = format.counterType == CounterType::Fraction && firstRow.total == missingCount;
        if (isLeadingNumber && firstRow.count >= minUnixTime) {
            return Counter::None;
        }
        // In a log with epoch lines, the number in "Validation 3:" is the epoch.
        if (format.counterName == splitCounterName && m_hasEpochLines) {
            return Counter::None;
        }
        // These are counters only if they increase regularly.
        const bool isAmbiguous = isLeadingNumber || format.counterType == CounterType::PluralStep;
        if (rowCount == 1) {
            return isAmbiguous ? Counter::None : Counter::Count;
        }
        const CounterTrend trend = measureTrend(kindIndex, &LineRow::count);
        if (trend.countChanges() == 0) {
            // "batch: 32" is a size, but "Step [100/120]" may be each epoch's only line.
            const bool isPosition = firstRow.total > 0 ? !format.epochName.empty() || format.isProgressBar
                                                       : format.counterType <= CounterType::Step &&
                                                             format.epochName.empty() && rowCount < minRecurrence;
            return isPosition ? Counter::Count : Counter::None;
        }
        // In "Episode 7 steps 153", the step count is an episode length.
        const CounterTrend epochTrend = measureTrend(kindIndex, &LineRow::epoch);
        const bool isOncePerEpoch = epochTrend.repeatCount == 0;
        const bool decreasesWithinEpochs = trend.decreaseCount > epochTrend.countChanges();
        const bool isIrregular =
            rowCount >= minRecurrence && trend.decreaseCount * changesPerDecrease > trend.countChanges();
        // In "passed 0/3", the fraction is a result.
        const bool isRatio = format.counterType == CounterType::Fraction && !format.isProgressBar &&
                             format.epochName.empty() && trend.repeatCount > trend.increaseCount;
        return isIrregular && (isOncePerEpoch || isRatio || (isAmbiguous && decreasesWithinEpochs)) ? Counter::None
                                                                                                    : Counter::Count;
    }

    bool hasPosition(std::size_t kindIndex) const
    {
        return m_roles[kindIndex].hasStep() || !m_kinds[kindIndex].format->epochName.empty();
    }

    bool hasAdvancingPosition(std::size_t kindIndex) const
    {
        return m_roles[kindIndex].counter == Counter::Index ||
               measureTrend(kindIndex, &LineRow::epoch).increaseCount > 0 ||
               (m_roles[kindIndex].hasStep() && measureTrend(kindIndex, &LineRow::count).increaseCount > 0);
    }

    bool hasVaryingValue(std::size_t kindIndex) const
    {
        return std::ranges::any_of(m_kinds[kindIndex].values, [](const std::vector<double>& values) {
            return std::ranges::adjacent_find(values, std::not_fn(isSameNumber)) != values.end();
        });
    }

    bool hasFractionalResult(std::size_t kindIndex) const
    {
        const LineKind& kind = m_kinds[kindIndex];
        return std::ranges::any_of(kind.format->metrics, [&](const LineMetric& metric) {
            return metric.isLossOrQuality && !toInteger(kind.values[&metric - kind.format->metrics.data()].front());
        });
    }

    /// The first row that is certain to be training output. Earlier rows may be configuration.
    std::uint32_t findTrainingStart() const
    {
        std::optional<std::uint32_t> startRow;
        std::optional<std::uint32_t> firstPositionedRow;
        for (std::size_t kindIndex = 0; kindIndex < m_kinds.size(); ++kindIndex) {
            const LineFormat& format = *m_kinds[kindIndex].format;
            const bool isCurve = format.pattern || hasAdvancingPosition(kindIndex) ||
                                 (m_roles[kindIndex].indices.size() >= minRecurrence && hasVaryingValue(kindIndex));
            if (format.hasLossOrQualityMetric() && isCurve) {
                startRow = std::min(startRow.value_or(getFirstRow(kindIndex)), getFirstRow(kindIndex));
            } else if (format.hasLossOrQualityMetric() && hasPosition(kindIndex) && !firstPositionedRow) {
                firstPositionedRow = getFirstRow(kindIndex);
            }
        }
        return startRow.value_or(firstPositionedRow.value_or(0));
    }

    bool isHeading(std::size_t kindIndex) const
    {
        const LineFormat& format = *m_kinds[kindIndex].format;
        if (format.isProgressBar || format.pattern) {
            return true;
        }
        if (containsWord(format.label,
                         {"save", "saved", "saving", "checkpoint", "ckpt", "stopping", "improve", "improved"})) {
            return false;
        }
        // "Epoch 1/10" alone, in a log of one epoch.
        const bool isBareEpoch = format.label.empty() && !format.epochName.empty() &&
                                 !format.epochName.ends_with('s') && m_rows[getFirstRow(kindIndex)].epoch <= 1;
        return isBareEpoch || hasAdvancingPosition(kindIndex);
    }

    /// "4. She sells 9 eggs": no name of a counter, no separator and no fraction.
    bool isNumberedProse(std::size_t kindIndex) const
    {
        const LineFormat& format = *m_kinds[kindIndex].format;
        return !format.hasSeparators && format.epochName.empty() && format.counterType >= CounterType::Fraction &&
               m_rows[getFirstRow(kindIndex)].total == missingCount &&
               std::ranges::all_of(m_kinds[kindIndex].values,
                                   [](const auto& values) { return toInteger(values.front()).has_value(); });
    }

    /// Whether the lines recur among those with a step or an epoch, unlike the settings that a resumed launch repeats.
    bool isRecurrent(std::size_t kindIndex)
    {
        if (m_positionCounts.empty()) {
            m_positionCounts.resize(m_rows.size());
            for (std::size_t otherKindIndex = 0; otherKindIndex < m_kinds.size(); ++otherKindIndex) {
                if (!m_roles[otherKindIndex].indices.empty() && hasAdvancingPosition(otherKindIndex)) {
                    std::ranges::for_each(m_kinds[otherKindIndex].rows,
                                          [&](std::uint32_t row) { m_positionCounts[row] = 1; });
                }
            }
            std::partial_sum(m_positionCounts.begin(), m_positionCounts.end(), m_positionCounts.begin());
        }
        const std::vector<std::uint32_t>& rows = m_kinds[kindIndex].rows;
        std::size_t intervalCount = 1;
        for (std::size_t index = 1; index < rows.size(); ++index) {
            intervalCount += m_positionCounts[rows[index]] != m_positionCounts[rows[index - 1]];
        }
        return intervalCount >= minRecurrence;
    }

    bool isTrainingOutput(std::size_t kindIndex, std::uint32_t startRow)
    {
        const LineFormat& format = *m_kinds[kindIndex].format;
        const std::size_t rowCount = m_roles[kindIndex].indices.size();
        if (format.metrics.empty()) {
            return isHeading(kindIndex);
        }
        if (format.pattern) {
            return true;
        }
        if (!format.hasLossOrQualityMetric()) {
            if (getLastRow(kindIndex) < startRow || rowCount < minRecurrence || isNumberedProse(kindIndex)) {
                return false;
            }
            return hasAdvancingPosition(kindIndex) || (format.hasSeparators && hasVaryingValue(kindIndex) &&
                                                       (getFirstRow(kindIndex) >= startRow || isRecurrent(kindIndex)));
        }
        if (rowCount == 1 && !format.hasSeparators && !hasFractionalResult(kindIndex) && !hasPosition(kindIndex)) {
            return false;
        }
        if (getFirstRow(kindIndex) >= startRow || hasAdvancingPosition(kindIndex) ||
            (getLastRow(kindIndex) > startRow && hasVaryingValue(kindIndex))) {
            return true;
        }
        // Before the training, a line is configuration unless it precedes the first step or is a first evaluation.
        const LineRow& row = m_rows[getFirstRow(kindIndex)];
        if (hasPosition(kindIndex)) {
            return m_roles[kindIndex].hasStep()
                       ? row.count <= row.total || row.count <= std::max<std::int64_t>(m_rows[startRow].count, 0)
                       : row.epoch <= std::max<std::int64_t>(m_rows[startRow].epoch, 1);
        }
        return m_kinds[kindIndex].isEvaluation() && !format.isAssignment &&
               (hasFractionalResult(kindIndex) || getLastRow(kindIndex) > startRow);
    }

    /// An evaluation's counter gives either the training step or the evaluation's own batch.
    void markEvaluationBatches()
    {
        std::set<std::int64_t> trainingTotals;
        // For each row, the number of preceding training lines with a step.
        std::vector<std::uint32_t> trainingCounts(m_rows.size());
        std::vector<std::size_t> evaluations;
        for (std::size_t kindIndex = 0; kindIndex < m_kinds.size(); ++kindIndex) {
            if (m_roles[kindIndex].counter != Counter::Count) {
                continue;
            }
            if (m_kinds[kindIndex].isEvaluation()) {
                evaluations.push_back(kindIndex);
            } else if (!m_kinds[kindIndex].values.empty()) {
                trainingTotals.insert(m_rows[getFirstRow(kindIndex)].total);
                std::ranges::for_each(m_kinds[kindIndex].rows, [&](std::uint32_t row) { trainingCounts[row] = 1; });
            }
        }
        std::partial_sum(trainingCounts.begin(), trainingCounts.end(), trainingCounts.begin());
        for (const std::size_t kindIndex : evaluations) {
            const LineFormat& format = *m_kinds[kindIndex].format;
            const std::vector<std::uint32_t>& rows = m_kinds[kindIndex].rows;
            std::size_t consecutiveCount = 0;
            for (std::size_t index = 1; index < rows.size(); ++index) {
                const LineRow& previous = m_rows[rows[index - 1]];
                consecutiveCount += trainingCounts[rows[index]] == trainingCounts[rows[index - 1]] &&
                                    m_rows[rows[index]].count > previous.count;
            }
            const std::int64_t total = m_rows[getFirstRow(kindIndex)].total;
            const bool hasOwnTotal = total > 0 && !trainingTotals.contains(total);
            const CounterTrend trend = measureTrend(kindIndex, &LineRow::count);
            const bool isBatchLoop = 3 * consecutiveCount >= rows.size() && trend.decreaseCount > 0;
            const bool isBatch =
                format.hasBatchCounter() && (format.pattern || format.hasMeans || format.isProgressBar ||
                                             (hasOwnTotal && (!trainingTotals.empty() || trend.increaseCount == 0)));
            if (isBatch || m_kinds[kindIndex].context == LineKind::Context::OtherTotal ||
                (!format.pattern &&
                 (isBatchLoop || (hasOwnTotal && trend.decreaseCount + trend.repeatCount > trend.increaseCount)))) {
                m_roles[kindIndex].counter = Counter::EvaluationBatch;
            }
        }
    }

    const std::vector<LineKind>& m_kinds;
    const std::vector<LineRow>& m_rows;
    std::vector<KindRole> m_roles;
    bool m_hasEpochLines = false;
    /// For each row, the cumulative count of rows with a step or an epoch. Built on demand.
    std::vector<std::uint32_t> m_positionCounts;
};

} // namespace

std::vector<KindRole> classifyKinds(const LineStore& store)
{
    return LineClassifier(store).classify();
}

} // namespace rundiff
