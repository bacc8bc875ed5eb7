#include "core/import/formats/textlog/attemptfinder.h"

#include "core/import/assembly/attempts.h"
#include "core/import/io/numberparser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>

namespace rundiff {
namespace {

constexpr std::size_t minOuterLoopLines = 3;
/// Converts the Trainer's fractional epoch, its lines' only counter, to an integer.
constexpr double countsPerEpoch = 1e6;

struct CounterPosition {
    std::int64_t epoch = missingCount;
    std::int64_t count = missingCount;

    auto operator<=>(const CounterPosition&) const = default;
};

struct TrainingRow {
    CounterPosition position;
    std::uint32_t row = 0;
    /// This line, or one since the previous training line, gives an epoch.
    bool hasEpochLine = false;
};

class AttemptFinder {
public:
    AttemptFinder(const LineStore& store, std::span<const KindRole> roles)
        : m_kinds(store.getKinds()), m_rows(store.getRows()), m_roles(roles), m_isTraining(m_kinds.size())
    {
    }

    std::vector<LineAttempt> findAll()
    {
        const auto rowCount = static_cast<std::uint32_t>(m_rows.size());
        selectTrainingKinds();
        if (std::optional<LineAttempt> singleAttempt = findMonotonicAttempt()) {
            return {*singleAttempt};
        }
        collectTrainingRows();
        if (m_trainingRows.empty()) {
            return {{.endRow = rowCount}};
        }
        std::vector<std::size_t> startIndices = findAttemptStarts();
        if (!startIndices.empty() && hasOuterLoop(m_trainingRows[startIndices.back()].row)) {
            startIndices.clear();
        }
        std::vector<LineAttempt> attempts{{.firstLine = getLineNumber(0)}};
        for (const std::size_t startIndex : startIndices) {
            const std::uint32_t boundary = findBoundary(startIndex, startIndices.front());
            attempts.back().endRow = boundary;
            attempts.back().lastLine = getLineNumber(startIndex - 1);
            attempts.push_back({.beginRow = boundary, .firstLine = getLineNumber(startIndex)});
        }
        attempts.back().endRow = rowCount;
        attempts.back().lastLine = getLineNumber(m_trainingRows.size() - 1);
        return attempts;
    }

private:
    std::uint32_t getLineNumber(std::size_t index) const { return m_rows[m_trainingRows[index].row].lineNumber; }
    const LineFormat& getFormat(std::uint32_t row) const { return *m_kinds[m_rows[row].kindIndex].format; }

    /// The largest group of kinds with equal counters and the same first loss or quality metric. Two launches may
    /// differ in their other metrics and in their logger's prefix.
    void selectTrainingKinds()
    {
        using Key = std::tuple<std::string_view, CounterType, KindRole::Counter, bool, std::int32_t, bool>;
        std::map<Key, std::vector<std::size_t>> groups;
        for (std::size_t kind = 0; kind < m_kinds.size(); ++kind) {
            const LineFormat& format = *m_kinds[kind].format;
            const KindRole& role = m_roles[kind];
            const auto mainMetric = std::ranges::find_if(format.metrics, &LineMetric::isLossOrQuality);
            if (!role.indices.empty() && mainMetric != format.metrics.end() && format.trial.empty() &&
                role.counter != KindRole::Counter::EvaluationBatch) {
                groups[{mainMetric->name, format.counterType, role.counter, format.epochName.empty(), role.rank,
                        m_kinds[kind].isEvaluation()}]
                    .push_back(kind);
            }
        }
        const bool hasEpochs = std::ranges::any_of(m_kinds, [&](const LineKind& kind) {
            return !kind.format->epochName.empty() && !m_roles[&kind - m_kinds.data()].indices.empty();
        });
        const auto getPriority = [&](const auto& group) {
            std::size_t lineCount = 0;
            for (const std::size_t kind : group.second) {
                lineCount += m_roles[kind].indices.size();
            }
            const std::size_t kind = group.second.front();
            const bool hasPosition = hasEpochs || m_roles[kind].hasStep() || m_kinds[kind].format->pattern;
            return std::tuple(hasPosition && lineCount > 1, !m_kinds[kind].isEvaluation(), lineCount);
        };
        if (!groups.empty()) {
            for (const std::size_t kind : std::ranges::max_element(groups, {}, getPriority)->second) {
                m_isTraining[kind] = true;
            }
        }
    }

    /// The fast path for long logs, which copies no positions: the training lines' position is strictly increasing.
    std::optional<LineAttempt> findMonotonicAttempt() const
    {
        LineAttempt attempt{.endRow = static_cast<std::uint32_t>(m_rows.size())};
        CounterPosition previous;
        for (const LineRow& row : m_rows) {
            if (m_isTraining[row.kindIndex]) {
                const CounterPosition position{row.epoch, row.count};
                if (position <= previous) {
                    return std::nullopt;
                }
                previous = position;
                attempt.firstLine = attempt.firstLine == 0 ? row.lineNumber : attempt.firstLine;
                attempt.lastLine = row.lineNumber;
            }
        }
        return attempt;
    }

    std::int64_t getCount(const LineRow& row, std::uint32_t index) const
    {
        const LineKind& kind = m_kinds[row.kindIndex];
        if (kind.format->pattern && kind.format->pattern->stepMode == LinePattern::StepMode::Lines) {
            const auto epoch = std::ranges::find(kind.format->metrics, "epoch", &LineMetric::name);
            if (epoch != kind.format->metrics.end()) {
                const double value = kind.values[epoch - kind.format->metrics.begin()][index];
                return toInteger(std::round(value * countsPerEpoch)).value_or(missingCount);
            }
        }
        const KindRole& role = m_roles[row.kindIndex];
        return role.counter == KindRole::Counter::Index ? row.index : role.hasStep() ? row.count : missingCount;
    }

    /// A line without an epoch takes the previous one, or the next if the log prints each epoch after its lines.
    void collectTrainingRows()
    {
        std::vector<std::size_t> nextIndices(m_kinds.size());
        std::int64_t epoch = missingCount;
        bool hasEpochLine = false;
        bool takesNextEpoch = false;
        std::size_t assignedCount = 0;
        const auto assignEpoch = [&](std::int64_t nextEpoch) {
            for (; takesNextEpoch && assignedCount < m_trainingRows.size(); ++assignedCount) {
                m_trainingRows[assignedCount].position.epoch = nextEpoch;
            }
        };
        for (std::uint32_t rowIndex = 0; rowIndex < m_rows.size(); ++rowIndex) {
            const LineRow& row = m_rows[rowIndex];
            const std::vector<std::uint32_t>& indices = m_roles[row.kindIndex].indices;
            std::size_t& nextIndex = nextIndices[row.kindIndex];
            if (nextIndex == indices.size() || m_kinds[row.kindIndex].rows[indices[nextIndex]] != rowIndex) {
                continue;
            }
            const std::uint32_t index = indices[nextIndex++];
            if (row.epoch != missingCount) {
                epoch = row.epoch;
                hasEpochLine = true;
                assignEpoch(epoch);
            }
            // A progress bar is reset before its description changes.
            if (m_isTraining[row.kindIndex] && (row.count != 0 || !getFormat(rowIndex).isProgressBar)) {
                takesNextEpoch |= epoch == missingCount;
                m_trainingRows.push_back({{epoch, getCount(row, index)}, rowIndex, std::exchange(hasEpochLine, false)});
            }
        }
        assignEpoch(epoch == missingCount ? missingCount : std::numeric_limits<std::int64_t>::max());
    }

    /// Whether the training line at `index`, whose position has decreased, starts a new attempt.
    bool isAttemptStart(std::size_t index, CounterPosition firstPosition) const
    {
        const auto& [position, row, hasEpochLine] = m_trainingRows[index];
        const TrainingRow& previous = m_trainingRows[index - 1];
        const LineFormat& format = getFormat(row);
        if (position.epoch > firstPosition.epoch) {
            return false;
        }
        // Otherwise these batches are the next epoch's, or those of another loop.
        if (position.epoch == previous.position.epoch && format.hasBatchCounter() &&
            (!hasEpochLine || format.label != getFormat(previous.row).label)) {
            return false;
        }
        // The last line may be truncated within its step number.
        if (index + 1 == m_trainingRows.size()) {
            return position == firstPosition;
        }
        // A launch may have a longer logging interval than the previous one.
        const bool isFirstInterval = position.count <= m_trainingRows[index + 1].position.count / 2;
        return position <= firstPosition || isFirstInterval ||
               (format.isProgressBar && position.epoch < previous.position.epoch);
    }

    /// Indices into m_trainingRows. Empty if most decreases are not attempt starts, as with interleaved processes.
    std::vector<std::size_t> findAttemptStarts() const
    {
        std::vector<std::size_t> startIndices;
        std::size_t otherDecreaseCount = 0;
        CounterPosition firstPosition = m_trainingRows.front().position;
        for (std::size_t index = 1; index < m_trainingRows.size(); ++index) {
            if (m_trainingRows[index].position >= m_trainingRows[index - 1].position) {
                continue;
            }
            if (isAttemptStart(index, firstPosition)) {
                startIndices.push_back(index);
                firstPosition = m_trainingRows[index].position;
            } else {
                ++otherDecreaseCount;
            }
        }
        return otherDecreaseCount > startIndices.size() || startIndices.size() >= maxAttemptCount
                   ? std::vector<std::size_t>()
                   : startIndices;
    }

    /// Whether another kind of line counts epochs at equal intervals across the starts, as the rounds of federated
    /// learning do.
    bool hasOuterLoop(std::uint32_t lastStartRow) const
    {
        return std::ranges::any_of(m_kinds, [&](const LineKind& kind) {
            const KindRole& role = m_roles[&kind - m_kinds.data()];
            if (role.indices.size() < minOuterLoopLines || !kind.format->hasLossOrQualityMetric() ||
                kind.rows.back() < lastStartRow || kind.rows[1] > lastStartRow) {
                return false;
            }
            const auto getInterval = [&](std::size_t nextIndex) {
                const LineRow& previous = m_rows[kind.rows[role.indices[nextIndex - 1]]];
                const LineRow& row = m_rows[kind.rows[role.indices[nextIndex]]];
                return std::max<std::int64_t>(row.epoch, 0) - std::max<std::int64_t>(previous.epoch, 0);
            };
            return getInterval(1) > 0 &&
                   std::ranges::all_of(std::views::iota(std::size_t{2}, role.indices.size()),
                                       [&](std::size_t nextIndex) { return getInterval(nextIndex) == getInterval(1); });
        });
    }

    /// Whether the row's own epoch or step is below that of the previous row of its kind. A launch that ends within
    /// its first epoch leaves a heading that the next one only repeats.
    bool hasLowerPosition(std::uint32_t rowIndex) const
    {
        const LineRow& row = m_rows[rowIndex];
        const std::vector<std::uint32_t>& rows = m_kinds[row.kindIndex].rows;
        const auto it = std::ranges::lower_bound(rows, rowIndex);
        if (it == rows.begin() || m_roles[row.kindIndex].indices.empty()) {
            return false;
        }
        const LineRow& previous = m_rows[*std::prev(it)];
        const LineFormat& format = getFormat(rowIndex);
        if (format.metrics.empty() && row.count == missingCount && !format.isEvaluation) {
            return row.epoch <= previous.epoch;
        }
        return row.epoch != missingCount
                   ? row.epoch < previous.epoch
                   : m_roles[row.kindIndex].hasStep() && !format.hasBatchCounter() && row.count < previous.count;
    }

    /// The first row of the attempt whose first training line is at `startIndex`. The rows after the previous training
    /// line are the earlier attempt's final evaluations, followed by the preamble that also precedes the first attempt.
    std::uint32_t findBoundary(std::size_t startIndex, std::size_t firstStart) const
    {
        std::vector<std::uint32_t> preambleCounts(m_kinds.size());
        for (std::uint32_t row = 0; row < m_trainingRows.front().row; ++row) {
            ++preambleCounts[m_rows[row].kindIndex];
        }
        const auto isSetting = [&](std::uint32_t row) {
            const LineKind& kind = m_kinds[m_rows[row].kindIndex];
            const auto laterRow = std::ranges::upper_bound(kind.rows, m_trainingRows.front().row);
            return laterRow != kind.rows.begin() && *laterRow > m_trainingRows[firstStart - 1].row &&
                   !kind.values.empty() && !kind.format->hasLossOrQualityMetric() && !kind.isEvaluation();
        };
        const std::uint32_t gapBegin = m_trainingRows[startIndex - 1].row + 1;
        std::uint32_t boundary = m_trainingRows[startIndex].row;
        while (boundary > gapBegin && preambleCounts[m_rows[boundary - 1].kindIndex] > 0) {
            --preambleCounts[m_rows[--boundary].kindIndex];
        }
        for (std::uint32_t row = gapBegin; row < boundary; ++row) {
            if (isSetting(row) || hasLowerPosition(row)) {
                return row;
            }
        }
        return boundary;
    }

    const std::vector<LineKind>& m_kinds;
    const std::vector<LineRow>& m_rows;
    std::span<const KindRole> m_roles;
    /// By kind.
    std::vector<char> m_isTraining;
    std::vector<TrainingRow> m_trainingRows;
};

} // namespace

std::vector<LineAttempt> findAttempts(const LineStore& store, std::span<const KindRole> roles)
{
    return AttemptFinder(store, roles).findAll();
}

} // namespace rundiff
