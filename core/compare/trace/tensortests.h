// Applies the equal-inputs, attribute, amplification and gain tests to the tensors of a pass.
#pragma once

#include "core/compare/trace/attributetest.h"
#include "core/compare/trace/equalinputs.h"
#include "core/compare/trace/errorbound.h"
#include "core/compare/trace/gaintest.h"
#include "core/compare/trace/originlist.h"
#include "core/compare/trace/weightcomparator.h"

namespace rundiff::tracing {

/// A tensor, and what the tests that decide within one step say about it.
struct TensorFinding {
    const TensorComparison& tensor;
    Distance distance;
    const Producer& producer;
    InputSummary inputs;
    /// The error that the test in `test` took as that of the inputs.
    double inputError = 0;
    TraceDivergence::Test test = TraceDivergence::Test::Amplification;
    bool exceedsLimit = false;
    /// An attribute rules out rounding error, so that no flip or lack of effect excuses the tensor.
    bool hasAttributeFault = false;
};

/// Each tensor goes through testTensor(), and then through acceptTensor() or ignoreTensor(), in execution order.
class TensorTests {
public:
    TensorTests(const TracePair& pair, const WeightComparator& weightComparator);

    /// With `canAmplify` false, drift or an earlier fault has made the amplification test meaningless.
    void beginStep(std::int64_t step, const StepTensors& stepTensors, const StepRounding& rounding, bool hasDrifted,
                   bool canAmplify);
    /// Call before each update and evaluation.
    void beginPass() { m_dataflow.clear(); }
    void disableAmplificationTest() { m_canAmplify = false; }

    /// `isPastLoss` is as in ErrorBound::exceedsBound().
    TensorFinding testTensor(const TensorComparison& tensor, Distance distance, bool isPastLoss = false);
    /// For a difference that has an effect: later tensors may inherit it.
    void acceptTensor(const TensorFinding& finding);
    /// For a difference without effect on the training.
    void ignoreTensor(const TensorFinding& finding);
    /// Whether an unrelated argument leaves its module's results unchanged, as a mask in another encoding does.
    bool isAbsorbedArgument(const TensorComparison& tensor) const;
    /// For a tensor that only later ones can be tested against.
    void addInput(const TensorComparison& tensor, double error) { m_dataflow.addTensor(tensor, error); }
    TraceDivergence makeTensorDivergence(const TensorFinding& finding) const;

    const Producer& getProducer(const TensorComparison& tensor) const { return m_producers.getProducer(tensor); }
    const Producer& getConsumer(const TensorComparison& tensor) const { return m_producers.getConsumer(tensor); }
    bool canAmplify() const { return m_canAmplify; }
    const StepRounding& getRounding() const { return m_rounding; }
    /// The largest error of an accepted activation or activation gradient in this step.
    double getMaxActivationError() const { return m_maxActivationError; }
    double getMedianActivationError() const;
    std::size_t getSequenceIndex(const TensorComparison& tensor) const
    {
        return &tensor - m_stepTensors->tensors.data();
    }
    /// The first ignored error in 16 bits whose effect the gradients' own rounding error may hide.
    const std::optional<TraceDivergence>& getDilutedError() const { return m_dilutedError; }
    ErrorBound& getErrorBound() { return m_errorBound; }
    GainTest& getGainTest() { return m_gainTest; }
    OriginList& getOrigins() { return m_origins; }
    const AttributeTest& getAttributeTest() const { return m_attributeTest; }

private:
    bool hasMatchingOutputs(const TensorComparison& tensor, std::uint32_t moduleIndex) const;
    Distance ignoreRowOrder(const TensorComparison& tensor, const Distance& distance);
    void addHarmlessOrigin(const TensorFinding& finding, bool propagates);

    const TracePair& m_pair;
    const WeightComparator& m_weightComparator;
    ProducerTable m_producers;
    Dataflow m_dataflow;
    AttributeTest m_attributeTest;
    ErrorBound m_errorBound;
    GainTest m_gainTest;
    OriginList m_origins;
    std::optional<TraceDivergence> m_dilutedError;
    /// Indexed by TensorComparison::moduleIndex: the module gets its rows in another order, as an expert may.
    std::vector<bool> m_isPermuted;
    /// Indexed by TensorComparison::tensorIndex. An evaluation has no gradients that would show this again.
    std::vector<bool> m_isIgnoredArgument;

    std::int64_t m_step = 0;
    const StepTensors* m_stepTensors = nullptr;
    StepRounding m_rounding;
    bool m_canAmplify = true;
    double m_maxActivationError = 0;
    std::vector<double> m_activationErrors;
};

} // namespace rundiff::tracing
