#include "core/import/formats/textlog/curvebuilder.h"

#include "core/import/io/numberparser.h"

#include <algorithm>

namespace rundiff {
namespace {

/// More than `maxEvaluationsPerStep` evaluation lines at one step are the batches or classes of a single evaluation.
constexpr std::size_t maxEvaluationsPerStep = 4;
/// Training lines that repeat under 1 / `stepsPerRareRepeat` of the steps come from a restart or a closing summary.
constexpr std::size_t stepsPerRareRepeat = 5;

struct LineSample {
    std::uint32_t row = 0;
    std::uint32_t lineNumber = 0;
    std::int64_t step = 0;
    std::int64_t epoch = 0;
    double value = 0;
    /// All loss and quality metrics equal those in the previous line of the kind, as when each rank prints the line.
    bool isCopy = false;
};

/// Counts the samples that repeat the previous sample's step and are not copies of it.
struct RepeatStatistics {
    std::size_t repeatCount = 0;
    std::size_t stepCount = 0;
    std::size_t repeatedStepCount = 0;
    std::size_t maxPerStep = 1;
    std::uint32_t firstLine = 0;
    std::uint32_t secondLine = 0;
};

bool isCopyOfPrevious(const LineKind& kind, std::size_t metricIndex, std::uint32_t previousIndex, std::uint32_t index)
{
    for (std::size_t otherIndex = 0; otherIndex < kind.values.size(); ++otherIndex) {
        if ((otherIndex == metricIndex || kind.format->metrics[otherIndex].isLossOrQuality) &&
            !isSameNumber(kind.values[otherIndex][previousIndex], kind.values[otherIndex][index])) {
            return false;
        }
    }
    return true;
}

RepeatStatistics countRepeats(std::span<const LineSample> samples, std::int64_t LineSample::* axis)
{
    RepeatStatistics repeats;
    std::size_t multiplicity = 0;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (index == 0 || samples[index].*axis != samples[index - 1].*axis) {
            multiplicity = 1;
            ++repeats.stepCount;
        } else if (!samples[index].isCopy) {
            if (repeats.repeatCount++ == 0) {
                repeats.firstLine = samples[index - 1].lineNumber;
                repeats.secondLine = samples[index].lineNumber;
            }
            repeats.repeatedStepCount += multiplicity == 1;
            repeats.maxPerStep = std::max(repeats.maxPerStep, ++multiplicity);
        }
    }
    return repeats;
}

class CurveBuilder {
public:
    CurveBuilder(const LineStore& store, std::span<const KindPositions> positions,
                 std::span<const MetricSource> sources)
        : m_store(store),
          m_allPositions(positions),
          m_sources(sources),
          m_kind(store.getKinds()[sources.front().kindIndex]),
          m_format(*m_kind.format),
          m_metric(m_format.metrics[sources.front().metricIndex]),
          m_positions(positions[sources.front().kindIndex])
    {
        m_curve = {.kind = &m_kind, .positions = &m_positions, .axis = m_positions.stepAxis};
        m_curve.firstLine = getRow(m_kind, m_positions.indices.front()).lineNumber;
        m_curve.lastLine = getRow(m_kind, m_positions.indices.back()).lineNumber;
        for (const auto& [kindIndex, metricIndex] : sources) {
            mergePrecision(m_curve.printPrecision, store.getKinds()[kindIndex].precisions[metricIndex]);
        }
        if (!m_format.pattern && m_kind.context == LineKind::Context::OtherTotal) {
            m_curve.ambiguity = {Ambiguity::Type::OtherTotal, m_curve.firstLine, m_curve.lastLine};
        } else if (!m_format.pattern && !m_format.hasMeans && m_positions.batchLines) {
            m_curve.ambiguity = {Ambiguity::Type::LastBatch, m_positions.batchLines->first,
                                 m_positions.batchLines->second};
        } else if (m_positions.resetLines) {
            m_curve.ambiguity = {Ambiguity::Type::EstimatedSteps, m_positions.resetLines->first,
                                 m_positions.resetLines->second};
        } else if (m_positions.takesFollowingStep) {
            m_curve.ambiguity = {Ambiguity::Type::FollowingStep, m_curve.firstLine, m_curve.lastLine};
        }
    }

    std::vector<LineCurve> build()
    {
        std::vector<LineCurve> curves;
        if (isStrictlyIncreasing()) {
            m_curve.steps = m_positions.steps;
            m_curve.rows = m_kind.rows;
            m_curve.values = m_kind.values[m_sources.front().metricIndex];
            curves.push_back(std::move(m_curve));
            return curves;
        }
        collectSamples();
        if (m_samples.empty()) {
            return {};
        }
        const RepeatStatistics repeats = selectAxis();
        const auto setAmbiguity = [&](Ambiguity::Type type) {
            m_curve.ambiguity = {type, repeats.firstLine, repeats.secondLine};
        };
        const bool isRare = repeats.repeatedStepCount * stepsPerRareRepeat < repeats.stepCount;
        if (m_curve.axis.empty()) {
            return m_format.pattern || m_format.hasLossOrQualityMetric() ? numberSamples() : curves;
        }
        if (repeats.repeatCount == 0 || isRedrawn()) {
            return keepLastValues();
        }
        if (!m_format.pattern && !m_format.hasLossOrQualityMetric()) {
            return m_positions.hasOwnStep ? keepLastValues() : curves;
        }
        if (m_positions.hasOwnStep && (!m_kind.isEvaluation() || repeats.maxPerStep > maxEvaluationsPerStep)) {
            setAmbiguity(Ambiguity::Type::LastValue);
            return keepAllValues();
        }
        if (repeats.maxPerStep <= maxEvaluationsPerStep && (m_kind.isEvaluation() || isRare)) {
            return separateRepeats(repeats);
        }
        if (isRare) {
            setAmbiguity(Ambiguity::Type::LastValue);
            return keepAllValues();
        }
        setAmbiguity(Ambiguity::Type::Numbered);
        return numberSamples();
    }

private:
    const LineRow& getRow(const LineKind& kind, std::uint32_t index) const
    {
        return m_store.getRows()[kind.rows[index]];
    }

    /// The fast path for long logs: each line has a higher step than the previous one.
    bool isStrictlyIncreasing() const
    {
        const std::vector<double>& values = m_kind.values[m_sources.front().metricIndex];
        return m_sources.size() == 1 && m_positions.hasOwnStep && !m_format.isProgressBar &&
               m_positions.indices.size() == values.size() && m_positions.steps.front() != missingCount &&
               std::ranges::adjacent_find(m_positions.steps, std::greater_equal()) == m_positions.steps.end() &&
               std::ranges::none_of(values, isMissing);
    }

    /// Whether a later line at the same step updates the earlier one.
    bool isRedrawn() const
    {
        const LinePattern* pattern = m_format.pattern;
        return (m_format.isProgressBar && !m_positions.isEvaluationProgress) ||
               (pattern && (pattern->stepMode == LinePattern::StepMode::Epochs ||
                            (pattern->isBuiltIn ? !m_metric.isLossOrQuality : m_positions.hasOwnStep)));
    }

    void collectSamples()
    {
        for (const auto& [kindIndex, metricIndex] : m_sources) {
            const LineKind& kind = m_store.getKinds()[kindIndex];
            const KindPositions& positions = m_allPositions[kindIndex];
            for (std::size_t pointIndex = 0; pointIndex < positions.indices.size(); ++pointIndex) {
                const std::uint32_t index = positions.indices[pointIndex];
                const bool isCopy =
                    pointIndex > 0 && isCopyOfPrevious(kind, metricIndex, positions.indices[pointIndex - 1], index);
                if (!isMissing(kind.values[metricIndex][index])) {
                    m_samples.push_back({kind.rows[index], getRow(kind, index).lineNumber, positions.steps[pointIndex],
                                         positions.epochs[pointIndex], kind.values[metricIndex][index], isCopy});
                }
            }
        }
        if (m_sources.size() > 1) {
            std::ranges::sort(m_samples, {}, &LineSample::row);
        }
        if (m_format.isProgressBar && !m_positions.isEvaluationProgress &&
            (m_metric.isEvaluation || m_metric.name.ends_with("_epoch"))) {
            removeStaleSamples();
        }
    }

    /// A training progress bar repeats the last evaluation's result until the next evaluation.
    void removeStaleSamples()
    {
        const auto staleSamples =
            std::ranges::unique(m_samples, [&](const LineSample& previous, const LineSample& next) {
                const LineRow& row = m_store.getRows()[next.row];
                return isSameNumber(previous.value, next.value) && row.count != row.total;
            });
        m_samples.erase(staleSamples.begin(), staleSamples.end());
    }

    /// Selects the epoch axis if it has more distinct values than the step axis.
    RepeatStatistics selectAxis()
    {
        const auto hasAxisValue = [&](std::int64_t LineSample::* axis) {
            return m_samples.back().*axis != missingCount;
        };
        RepeatStatistics repeats = countRepeats(m_samples, &LineSample::step);
        const bool hasSteps = !m_curve.axis.empty() && (hasAxisValue(&LineSample::step) || m_samples.size() == 1);
        if (!m_positions.hasOwnStep && !m_positions.epochAxis.empty() &&
            (hasAxisValue(&LineSample::epoch) || m_samples.size() == 1)) {
            const RepeatStatistics epochRepeats = countRepeats(m_samples, &LineSample::epoch);
            if (!hasSteps || epochRepeats.stepCount > repeats.stepCount) {
                std::ranges::for_each(m_samples, [](LineSample& sample) { sample.step = sample.epoch; });
                m_curve.axis = m_positions.epochAxis;
                m_curve.isOnEpochs = true;
                repeats = epochRepeats;
            }
        }
        if (!hasSteps && !m_curve.isOnEpochs) {
            m_curve.axis.clear();
        }
        // Samples before the first step are assigned step 0.
        const auto firstWithStep =
            std::ranges::find_if(m_samples, [](const LineSample& sample) { return sample.step != missingCount; });
        if (firstWithStep == m_samples.end() || firstWithStep->step > 0) {
            std::for_each(m_samples.begin(), firstWithStep, [](LineSample& sample) { sample.step = 0; });
        }
        return repeats;
    }

    std::vector<LineCurve> keepAllValues()
    {
        for (const LineSample& sample : m_samples) {
            m_curve.append(sample.step, sample.value, sample.row);
        }
        return {m_curve};
    }

    std::vector<LineCurve> keepLastValues()
    {
        const auto firstRetained =
            std::unique(m_samples.rbegin(), m_samples.rend(),
                        [](const LineSample& a, const LineSample& b) { return a.step == b.step; });
        m_samples.erase(m_samples.begin(), firstRetained.base());
        return keepAllValues();
    }

    std::vector<LineCurve> numberSamples()
    {
        m_curve.axis.clear();
        m_curve.isOnEpochs = false;
        for (LineSample& sample : m_samples) {
            sample.step = &sample - m_samples.data();
        }
        return keepAllValues();
    }

    std::vector<LineCurve> separateRepeats(const RepeatStatistics& repeats)
    {
        std::vector<LineCurve> curves(repeats.maxPerStep, m_curve);
        std::size_t occurrence = 0;
        for (std::size_t index = 0; index < m_samples.size(); ++index) {
            const LineSample& sample = m_samples[index];
            const bool isRepeat = index > 0 && sample.step == m_samples[index - 1].step;
            if (!isRepeat || !sample.isCopy) {
                occurrence = isRepeat ? occurrence + 1 : 0;
                curves[occurrence].append(sample.step, sample.value, sample.row);
            }
        }
        curves[1].ambiguity = {Ambiguity::Type::Separated, repeats.firstLine, repeats.secondLine};
        return curves;
    }

    const LineStore& m_store;
    std::span<const KindPositions> m_allPositions;
    std::span<const MetricSource> m_sources;
    const LineKind& m_kind;
    const LineFormat& m_format;
    const LineMetric& m_metric;
    const KindPositions& m_positions;
    LineCurve m_curve;
    std::vector<LineSample> m_samples;
};

} // namespace

std::vector<LineCurve> buildCurves(const LineStore& store, std::span<const KindPositions> positions,
                                   std::span<const MetricSource> sources)
{
    return CurveBuilder(store, positions, sources).build();
}

} // namespace rundiff
