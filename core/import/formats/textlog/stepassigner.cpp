#include "core/import/formats/textlog/stepassigner.h"

#include "core/import/stepcounter.h"

#include <cmath>
#include <utility>

namespace rundiff {
namespace {

using Counter = KindRole::Counter;
using StepMode = LinePattern::StepMode;

/// Accumulates the counter that several kinds of line share.
struct SharedCounter {
    StepCounter stepCounter;
    std::string name;
    std::size_t lineCount = 0;
    std::int64_t lastEpoch = missingCount;
    std::uint32_t lastLine = 0;
    std::optional<std::pair<std::uint32_t, std::uint32_t>> resetLines;
};

/// Whether `bars` are states of one progress bar, at equal intervals except for its first and last step.
bool hasEqualIntervals(std::span<const LineRow* const> bars)
{
    if (bars.size() < 2 || std::ranges::find(bars, nullptr) != bars.end()) {
        return false;
    }
    std::set<std::int64_t> intervals;
    for (std::size_t nextIndex = 1; nextIndex < bars.size(); ++nextIndex) {
        const LineRow& previousRow = *bars[nextIndex - 1];
        if (bars[nextIndex]->total != previousRow.total || bars[nextIndex]->count <= previousRow.count) {
            return false;
        }
        if (previousRow.count > 1 && bars[nextIndex]->count < previousRow.total) {
            intervals.insert(bars[nextIndex]->count - previousRow.count);
        }
    }
    return intervals.size() <= 1;
}

class PositionAssigner {
public:
    PositionAssigner(const LineStore& store, std::vector<KindRole> roles)
        : m_kinds(store.getKinds()),
          m_rows(store.getRows()),
          m_roles(std::move(roles)),
          m_states(m_kinds.size()),
          m_positions(m_kinds.size())
    {
    }

    std::vector<KindPositions> assign()
    {
        createCounters();
        findLineSteps();
        for (std::uint32_t row = 0; row < m_rows.size(); ++row) {
            const std::uint32_t kindIndex = m_rows[row].kindIndex;
            const std::vector<std::uint32_t>& indices = m_roles[kindIndex].indices;
            if (std::size_t& nextIndex = m_states[kindIndex].nextIndex;
                nextIndex < indices.size() && m_kinds[kindIndex].rows[indices[nextIndex]] == row) {
                assignRow(m_rows[row], indices[nextIndex++]);
            }
        }
        for (std::size_t kindIndex = 0; kindIndex < m_kinds.size(); ++kindIndex) {
            assignAxisNames(kindIndex);
            attachToFollowingEpoch(kindIndex);
            attachToFollowingStep(kindIndex);
            attachToResumedStep(kindIndex);
        }
        return std::move(m_positions);
    }

private:
    struct KindState {
        SharedCounter* counter = nullptr;
        std::size_t nextIndex = 0;
        const LineRow* previousRow = nullptr;
        /// See countsAfterDisplay(). The other two are for findDisplayedBatch().
        bool countsAfterDisplay = false;
        std::optional<std::uint32_t> lastIndex;
        std::int64_t lastBatch = 0;
        /// For each position, the main counter's next step. Shorter if the log ends before that step.
        std::vector<std::int64_t> followingSteps;
    };

    StepMode getStepMode(std::size_t kindIndex) const
    {
        return m_kinds[kindIndex].format->pattern ? m_kinds[kindIndex].format->pattern->stepMode : StepMode::Counters;
    }

    /// The counter with the most lines is the main counter, which provides the step of lines without one.
    void createCounters()
    {
        for (std::size_t kindIndex = 0; kindIndex < m_kinds.size(); ++kindIndex) {
            const LineFormat& format = *m_kinds[kindIndex].format;
            const KindRole& role = m_roles[kindIndex];
            if (role.indices.empty()) {
                continue;
            }
            const LineRow& firstRow = m_rows[m_kinds[kindIndex].rows[role.indices.front()]];
            if (firstRow.epoch != missingCount && (m_epochName.empty() || firstRow.epoch < m_firstEpoch)) {
                m_firstEpoch = firstRow.epoch;
                m_epochName = m_epochName.empty() ? format.epochName : m_epochName;
            }
            // A progress bar or an unnamed fraction is a step counter only if the line has a loss or quality metric.
            const bool isAnonymous = format.counterType == CounterType::Fraction && !format.hasLossOrQualityMetric();
            if (!role.hasStep() || getStepMode(kindIndex) != StepMode::Counters || isAnonymous) {
                continue;
            }
            const CounterType type = format.hasBatchCounter() ? CounterType::Batch : format.counterType;
            SharedCounter& counter =
                m_counters[{format.trial, type, format.hasBatchCounter() && !format.pattern ? firstRow.total : 0}];
            counter.name = !counter.name.empty()            ? counter.name
                           : role.counter == Counter::Index ? "leading number"
                                                            : format.counterName;
            counter.lineCount += role.indices.size();
            m_states[kindIndex].counter = &counter;
            m_states[kindIndex].countsAfterDisplay = countsAfterDisplay(kindIndex);
            m_hasStepMetrics |= format.hasLossOrQualityMetric();
        }
        for (auto& [key, counter] : m_counters) {
            m_mainCounter = !m_mainCounter || counter.lineCount > m_mainCounter->lineCount ? &counter : m_mainCounter;
        }
    }

    /// The steps of the training lines that a pattern counts are those of a progress bar, if it shows them at equal
    /// intervals. tqdm may lag before a training line, and redraws its bar after the line.
    void findLineSteps()
    {
        std::vector<const LineRow*> lines;
        std::vector<const LineRow*> barsBefore;
        std::vector<const LineRow*> barsAfter;
        const LineRow* bar = nullptr;
        bool hasCountedLines = false;
        for (const LineRow& row : m_rows) {
            const LineFormat& format = *m_kinds[row.kindIndex].format;
            if (format.isProgressBar && format.metrics.empty() && format.label.empty()) {
                bar = &row;
                barsAfter.resize(lines.size(), bar);
            } else if (getStepMode(row.kindIndex) == StepMode::Lines) {
                hasCountedLines = true;
                if (!format.isEvaluation && !format.metrics.empty() && row.rank == m_roles[row.kindIndex].rank) {
                    lines.push_back(&row);
                    barsBefore.push_back(bar);
                }
            }
        }
        barsAfter.resize(lines.size());
        for (const auto* bars : {&barsBefore, &barsAfter}) {
            if (m_barSteps.empty() && hasEqualIntervals(*bars)) {
                for (std::size_t index = 0; index < lines.size(); ++index) {
                    m_barSteps[lines[index]] = (*bars)[index]->count;
                }
            }
        }
        if (hasCountedLines) {
            m_mainCounter = nullptr;
            m_hasStepMetrics = true;
        }
    }

    std::int64_t advanceCounter(SharedCounter& counter, const LineRow& row, std::int64_t epoch) const
    {
        const LineFormat& format = *m_kinds[row.kindIndex].format;
        const std::int64_t count = m_roles[row.kindIndex].counter == Counter::Index ? row.index : row.count;
        // If epoch numbers are printed after their lines, the first epoch's lines have none.
        const std::optional<std::int64_t> knownEpoch =
            m_epochName.empty() ? std::nullopt : std::optional(epoch == missingCount ? m_firstEpoch - 1 : epoch);
        const bool isNextEpoch = epoch > std::exchange(counter.lastEpoch, epoch);
        const bool isReset = isNextEpoch && count < counter.stepCounter.getLastCount();
        if (!counter.stepCounter.getLastCount() && row.epoch != missingCount && format.hasBatchCounter() &&
            row.total > 0) {
            // A resumed log does not show whether epochs start at 0, so assume the same origin as for its batches.
            const std::int64_t origin = m_firstEpoch <= 1 ? m_firstEpoch : row.count == 0 ? 0 : 1;
            counter.stepCounter.skipEpochs(row.epoch - origin, row.total);
        }
        const std::int64_t step = counter.stepCounter.computeGlobalStep(
            {count, knownEpoch, std::max<std::int64_t>(row.total, 0), format.hasBatchCounter() || isReset});
        if (step != count && !counter.resetLines && (!knownEpoch || row.total <= 0)) {
            counter.resetLines = {counter.lastLine, row.lineNumber};
        }
        counter.lastLine = row.lineNumber;
        return step;
    }

    /// Whether a bar shows a batch's result before it counts that batch, as tqdm does with set_postfix() in a loop.
    bool countsAfterDisplay(std::size_t kindIndex) const
    {
        const LineKind& kind = m_kinds[kindIndex];
        const std::uint32_t firstIndex = m_roles[kindIndex].indices.front();
        const auto isMeasured = [&](const LineMetric& metric) {
            const double value = kind.values[&metric - kind.format->metrics.data()][firstIndex];
            return metric.isLossOrQuality && std::isnormal(value);
        };
        return kind.format->isProgressBar && !kind.format->pattern && m_rows[kind.rows[firstIndex]].count == 0 &&
               std::ranges::any_of(kind.format->metrics, isMeasured);
    }

    /// The batch whose values `row` displays, for a progress bar with values at count 0. 0 for a redundant redraw.
    std::int64_t findDisplayedBatch(const LineRow& row, std::uint32_t index)
    {
        KindState& state = m_states[row.kindIndex];
        const std::optional<std::uint32_t> previousIndex = std::exchange(state.lastIndex, index);
        const bool hasNewValue =
            !previousIndex || std::ranges::any_of(m_kinds[row.kindIndex].values, [&](const auto& values) {
                return !isSameNumber(values[*previousIndex], values[index]);
            });
        const std::int64_t batch = row.count + (hasNewValue && row.count < row.total);
        const bool isRedrawn = previousIndex &&
                               m_rows[m_kinds[row.kindIndex].rows[*previousIndex]].count <= row.count &&
                               batch <= state.lastBatch && row.count < row.total;
        return isRedrawn ? 0 : state.lastBatch = batch;
    }

    void advanceMainStep(std::int64_t step, const LineFormat& format)
    {
        for (const std::uint32_t kindIndex : m_pendingKinds) {
            m_states[kindIndex].followingSteps.push_back(step);
            if (format.pattern && format.pattern->followsEvaluation && step > m_step &&
                m_kinds[kindIndex].isEvaluation()) {
                m_positions[kindIndex].steps[m_states[kindIndex].followingSteps.size() - 1] = step;
            }
        }
        m_pendingKinds.clear();
        m_lastInterval = step - std::max<std::int64_t>(m_step, 0);
        m_step = step;
        if (m_firstSteps.size() < 2 && (m_firstSteps.empty() || step > m_firstSteps.front())) {
            m_firstSteps.push_back(step);
        }
    }

    void updateEpoch(const LineRow& row, const LineRow* previousRow)
    {
        // Two line kinds may number the same epoch from 0 and from 1, so only a decrease within one kind is a restart.
        if (row.epoch > m_epoch || (row.epoch != missingCount && previousRow && row.epoch < previousRow->epoch)) {
            m_epoch = row.epoch;
            m_epochFormat = m_kinds[row.kindIndex].format;
        }
    }

    void assignRow(const LineRow& row, std::uint32_t index)
    {
        KindState& state = m_states[row.kindIndex];
        const LineFormat& format = *m_kinds[row.kindIndex].format;
        updateEpoch(row, state.previousRow);
        const std::int64_t epoch = row.epoch == missingCount ? m_epoch : row.epoch;
        LineRow adjustedRow = row;
        adjustedRow.count = state.countsAfterDisplay ? findDisplayedBatch(row, index) : row.count;
        // A bar at 0 still shows the previous epoch's values.
        if (format.isProgressBar && adjustedRow.count == 0) {
            return;
        }
        const LineRow* previousRow = std::exchange(state.previousRow, &row);
        std::int64_t step = m_step;
        if (getStepMode(row.kindIndex) == StepMode::Lines) {
            const auto bar = m_barSteps.find(&row);
            m_lineStep =
                bar != m_barSteps.end() ? bar->second : m_lineStep + (!format.isEvaluation && !format.metrics.empty());
            step = m_step = m_lineStep;
        } else if (state.counter && (row.count != missingCount || row.index != missingCount)) {
            step = advanceCounter(*state.counter, adjustedRow, epoch);
            if (state.counter == m_mainCounter) {
                advanceMainStep(step, format);
            }
        }
        if (format.metrics.empty()) {
            return;
        }
        KindPositions& positions = m_positions[row.kindIndex];
        if (positions.indices.empty()) {
            positions.indices.reserve(m_roles[row.kindIndex].indices.size());
            positions.steps.reserve(positions.indices.capacity());
            positions.epochs.reserve(positions.indices.capacity());
        } else if (m_roles[row.kindIndex].counter == Counter::EvaluationBatch && row.count >= previousRow->count &&
                   positions.steps.back() == step && positions.epochs.back() == epoch &&
                   (row.count > previousRow->count || format.isProgressBar)) {
            positions.batchLines = positions.batchLines.value_or(std::pair(previousRow->lineNumber, row.lineNumber));
            positions.indices.back() = index;
            return;
        }
        if (!state.counter && m_mainCounter) {
            m_pendingKinds.push_back(row.kindIndex);
        }
        positions.indices.push_back(index);
        positions.steps.push_back(step);
        positions.epochs.push_back(epoch);
    }

    void assignAxisNames(std::size_t kindIndex)
    {
        const LineFormat& format = *m_kinds[kindIndex].format;
        KindPositions& positions = m_positions[kindIndex];
        const SharedCounter* counter = m_states[kindIndex].counter;
        positions.rank = m_roles[kindIndex].rank;
        positions.isEvaluationProgress = m_roles[kindIndex].counter == Counter::EvaluationBatch;
        positions.hasOwnStep = counter || getStepMode(kindIndex) == StepMode::Lines;
        positions.epochAxis = format.epochName.empty() ? m_epochName : format.epochName;
        const bool prefersEpochs =
            getStepMode(kindIndex) == StepMode::Epochs || (!format.epochName.empty() && !m_hasStepMetrics);
        if (counter) {
            positions.stepAxis = counter->name;
            positions.resetLines = counter->resetLines;
        } else if (!prefersEpochs && m_mainCounter) {
            positions.stepAxis = m_mainCounter->name;
        } else if (!prefersEpochs && m_step != missingCount) {
            positions.stepAxis = m_barSteps.empty() ? "training line" : "progress bar";
        }
    }

    /// Assigns lines to the following step if one precedes each line with a step. Does the same for frequent lines on
    /// both sides of step 0, which would otherwise give two values there. The last such line may have no following step
    /// line.
    void attachToFollowingStep(std::size_t kindIndex)
    {
        std::vector<std::int64_t>& steps = m_positions[kindIndex].steps;
        if (!m_mainCounter || !m_hasStepMetrics || m_states[kindIndex].counter || steps.size() < 2 ||
            steps[0] != missingCount) {
            return;
        }
        const std::size_t lineCount = m_mainCounter->lineCount;
        const bool precedesEachStep = steps.size() == lineCount && steps.back() < m_step &&
                                      std::ranges::adjacent_find(steps, std::greater_equal()) == steps.end();
        const bool surroundsStepZero =
            steps.size() > 2 && std::ranges::count(steps, 0) == 1 && steps.size() * 2 > lineCount;
        std::int64_t nextStep = 0;
        if ((precedesEachStep || surroundsStepZero) && !__builtin_add_overflow(m_step, m_lastInterval, &nextStep)) {
            m_states[kindIndex].followingSteps.resize(steps.size(), nextStep);
            steps = std::move(m_states[kindIndex].followingSteps);
            m_positions[kindIndex].takesFollowingStep = !precedesEachStep || m_kinds[kindIndex].isEvaluation();
        }
    }

    /// In a resumed log, an evaluation before the first step belongs to the checkpoint's step, not to step 0.
    void attachToResumedStep(std::size_t kindIndex)
    {
        constexpr std::int64_t minSkippedIntervals = 3;
        const std::int64_t interval = m_firstSteps.size() < 2 ? 0 : m_firstSteps[1] - m_firstSteps[0];
        if (interval > 0 && m_firstSteps[0] / interval > minSkippedIntervals) {
            std::ranges::replace(m_positions[kindIndex].steps, missingCount, m_firstSteps[0] - interval);
        }
    }

    /// Where each epoch's number is printed with its result, a line that precedes the first and does not follow the
    /// last belongs to the epoch after it.
    void attachToFollowingEpoch(std::size_t kindIndex)
    {
        std::vector<std::int64_t>& epochs = m_positions[kindIndex].epochs;
        if (epochs.size() > 1 && epochs[0] == missingCount && epochs[1] == m_firstEpoch &&
            epochs.back() == m_epoch - 1 && std::ssize(epochs) == m_epoch - m_firstEpoch + 1 &&
            (m_epochFormat->hasLossOrQualityMetric() ||
             containsWord(m_epochFormat->label, {"done", "finished", "completed", "complete", "end", "ended"}))) {
            epochs.erase(epochs.begin());
            epochs.push_back(m_epoch);
        }
    }

    const std::vector<LineKind>& m_kinds;
    const std::vector<LineRow>& m_rows;
    const std::vector<KindRole> m_roles;
    std::vector<KindState> m_states;
    std::vector<KindPositions> m_positions;
    /// By trial, counter type and batch count.
    std::map<std::tuple<std::string, CounterType, std::int64_t>, SharedCounter> m_counters;
    SharedCounter* m_mainCounter = nullptr;
    std::map<const LineRow*, std::int64_t> m_barSteps;
    /// Some loss or quality metric has a step of its own.
    bool m_hasStepMetrics = false;
    std::string m_epochName;
    std::int64_t m_firstEpoch = missingCount;
    std::int64_t m_epoch = missingCount;
    /// The format of the line that set m_epoch.
    const LineFormat* m_epochFormat = nullptr;
    std::int64_t m_step = missingCount;
    std::int64_t m_lastInterval = 0;
    /// The kind of each line without a step since the main counter's last line.
    std::vector<std::uint32_t> m_pendingKinds;
    /// The main counter's first two steps.
    std::vector<std::int64_t> m_firstSteps;
    std::int64_t m_lineStep = 0;
};

} // namespace

std::vector<KindPositions> assignPositions(const LineStore& store, std::vector<KindRole> roles)
{
    return PositionAssigner(store, std::move(roles)).assign();
}

} // namespace rundiff
