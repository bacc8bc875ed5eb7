// The result of comparing two traces, independent of the logged metrics.
#pragma once

#include "core/compare/comparison.h"
#include "core/compare/matching/modulepairs.h"
#include "core/compare/trace/distance.h"

namespace rundiff::tracing {

/// A location at which the runs differ by more than rounding error.
struct TraceDivergence {
    /// The test that detected a divergence of kind Tensor.
    enum class Test {
        /// The error is far above the largest error before it.
        Amplification,
        /// All traced tensor inputs of the module are bit-identical, and its result is not.
        EqualInputs,
        /// The ratio of the result's norm to its input's, or of their errors, shifts and stays shifted.
        Gain,
    };

    enum class Kind {
        /// An operation's output error far exceeds its input error.
        Tensor,
        /// As Tensor, in a step that has only per-phase summaries, so the module is unknown.
        Summary,
        BatchSize,
        ValidationSize,
        /// An optimizer's option, or a module's mode.
        Option,
        Mode,
        /// These conditions hold in one run only.
        EpochRepeats,
        RanksShareData,
        RanksShareRngState,
        RanksOutOfSync,
        /// The training matches, but a logged value differs.
        LoggedValue,
        /// A parameter is tied in one run only. `site` has the role Structure.
        Structure,
    };

    Kind kind = Kind::Tensor;
    /// `a` and `b` are the runs' norms, sizes or values.
    DivergencePoint location;
    /// For Tensor, Option and Mode. The site is B's where B has it.
    SiteInfo site;
    /// For Tensor and Summary: the output error, and the largest relative error of the operation's inputs.
    Distance distance;
    double inputError = 0;
    /// For the conditions that hold in one run only.
    bool isInB = true;
    /// The difference is caused by different random numbers, and is not a fault.
    bool isRngMismatch = false;
    Test test = Test::Amplification;
    /// `location.module` encloses the code that differs, since its submodules are not traced in both runs.
    bool isInOpaqueRegion = false;
    /// Orders the tensors of one step and phase.
    std::size_t sequenceIndex = 0;
};

/// A module and phase in which an error arises, at the first step where it does.
struct ErrorOrigin {
    DivergencePoint location;
    double relativeError = 0;
    /// Otherwise the error is within rounding error, or does not propagate.
    bool isFault = false;
    /// The error reaches the gradients or, without a backward pass, the model's output.
    bool propagates = false;
};

/// A site with a text role whose texts differ. The site is B's.
struct TextDifference {
    SiteInfo site;
    /// The first step at which they differ.
    std::int64_t step = 0;
    std::string a;
    std::string b;
};

/// Orders by step, then by phase.
inline bool isEarlier(const DivergencePoint& left, const DivergencePoint& right)
{
    return std::pair(left.step, left.phase) < std::pair(right.step, right.phase);
}

struct TraceComparison {
    /// The number of steps that both traces have.
    std::int64_t stepCount = 0;
    /// The traces have the same step count, regardless of the loggers' step units.
    bool hasEqualLength = false;
    /// Empty if all common tensors are bit-identical.
    std::optional<DivergencePoint> firstDifference;
    /// The last step up to which all traced tensors agree within the drift that rounding error explains.
    std::optional<std::int64_t> lastVerifiedStep;
    /// The largest relative error of any forward pass up to `lastVerifiedStep`.
    double maxForwardError = 0;
    /// No activation or activation gradient has a larger relative error up to `lastVerifiedStep`.
    double minDetectableError = 0;
    /// In execution order. `fault` is the first that is a fault, unless a check of invariants precedes it.
    std::vector<ErrorOrigin> origins;
    /// Without a fault: a numeric attribute that differs in a module whose own error is hidden by that of its inputs.
    std::optional<TextDifference> unverifiedAttribute;
    /// The first difference caused by random numbers: in initial weights, samples or masks.
    std::optional<TraceDivergence> rngMismatch;
    std::optional<TraceDivergence> fault;
    /// Without a fault: an option that differs after `lastVerifiedStep`, and may depend on the evaluation's result.
    std::optional<TraceDivergence> unverifiedOption;
    /// Without a fault: the first step in which 16-bit runs that were bit-identical differ by about one rounding unit.
    std::optional<std::int64_t> lateRoundingStep;
    /// Without a fault: a shift of a gain, or an error, that rounding does not usually cause.
    std::optional<TraceDivergence> suspect;
    /// Both runs compute in 16 bits or TF32.
    bool isHalfPrecision = false;
    /// The runs have the same rank and micro-batch counts.
    bool sameSharding = true;
    /// The evaluations used different samples or random numbers.
    bool evaluationDiffers = false;
    bool isLockstep = false;
    std::vector<Message> omissions;
    /// With these, a TracePair matches the sites as the comparison did.
    ModulePairs modulePairs;
};

} // namespace rundiff::tracing
