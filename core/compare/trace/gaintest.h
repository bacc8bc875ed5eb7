// The gain test: finds a lasting shift between the runs in how a module changes a norm, or amplifies an error.
#pragma once

#include "core/compare/trace/dataflow.h"
#include "core/compare/trace/tracecomparison.h"

#include <deque>

namespace rundiff::tracing {

struct GainShifts {
    /// In execution order.
    std::vector<TraceDivergence> faults;
    /// The first that rounding error does not usually cause, but that is no proof of a fault.
    std::optional<TraceDivergence> suspect;
};

/// Rounding errors are nearly independent of the values, so they leave a norm almost unchanged, and their effect on it
/// changes sign from step to step. Drift changes it gradually. Only a fault shifts it abruptly and for good.
class GainTest {
public:
    /// A step, and an index in its StepTensors::tensors.
    struct Position {
        std::int64_t step = 0;
        std::size_t sequenceIndex = 0;
    };

    GainTest(const TracePair& pair, const ProducerTable& producers);

    /// `distance` is the tensor's own, or one with a minimum norm.
    void addTensor(Position position, const TensorComparison& tensor, const Distance& distance,
                   const InputSummary& inputs, const RoundingModel& rounding);
    /// Adds the weight deltas of all parameters together; `tensor` is the updated weight that represents them.
    void addUpdate(Position position, const TensorComparison& tensor, const Distance& distance, double inputError);
    /// The shifts that the samples since the last call confirm. They began in earlier steps.
    GainShifts collectShifts();
    /// Call at the end: the first shift that too few steps follow to confirm it.
    std::optional<TraceDivergence> findUnconfirmedShift();

private:
    enum class Evidence { None, Suspect, Fault };

    struct Sample {
        Position position;
        /// log(result norm / input norm) in B, minus that in A.
        double gain = 0;
        /// The result's error over that of the inputs, which counts as at least one rounding unit.
        double amplification = 0;
        double inputError = 0;
        /// Both norms are exact, and not estimated from sketches.
        bool isExact = true;
        /// The error is above the tolerance, and neither a flip nor random numbers can explain it.
        bool isLargeError = false;
        float normA = 0;
        float normB = 0;
        Distance distance;
    };

    struct SiteSeries {
        const SiteInfo* info = nullptr;
        /// Null for the weight deltas.
        const Producer* producer = nullptr;
        std::deque<Sample> samples;
        /// The last samples are tested against the others.
        std::size_t shiftedSampleCount = gain::shiftedSampleCount;

        const Sample& getOnset() const { return samples[samples.size() - shiftedSampleCount]; }
    };

    void addSample(std::uint64_t key, const SiteInfo* info, const Producer* producer, const Sample& sample);
    static double computeInputFactor(const SiteSeries& series);
    static Evidence findGainShift(const SiteSeries& series);
    Evidence findAmplificationShift(const SiteSeries& series) const;
    std::optional<double> findSiblingAmplification(const SiteSeries& series) const;
    static TraceDivergence makeShiftDivergence(const SiteSeries& series);

    const ProducerTable& m_producers;
    /// By site and update index.
    std::unordered_map<std::uint64_t, SiteSeries> m_series;
    std::vector<const SiteSeries*> m_extendedSeries;
};

} // namespace rundiff::tracing
