// The result of comparing a run with its baseline.
#pragma once

#include "core/run/metricrole.h"
#include "core/run/run.h"
#include "core/run/trace.h"

namespace rundiff {

/// In increasing order of severity.
enum class Verdict { Identical, Rounding, Noise, Undecided, Diverged };
enum class Basis { Values, SinglePair, Seeds, Trace, Replay };

/// Why the verdict is Undecided.
enum class UndecidedReason {
    None,
    /// The runs differ from the first step, so seed variance may explain the gap.
    NoMatchingPrefix,
    /// The first gap exceeds the tolerance, but rounding error could have grown that much since the previous point.
    AmbiguousFirstGap,
    /// The gap grew gradually, but the first difference follows a long bit-identical prefix.
    LateFirstDifference,
    /// The gap grew from rounding error, but a setting differs that could cause the same gradual growth.
    RelevantSettingDiffers,
    /// The gap grew from rounding error, but exceeds the curves' point-to-point noise.
    DriftBeyondNoise,
    /// The curves agree, but the traces have a suspect shift, or drift apart within the first steps.
    UnverifiedTrace,
    /// The gap is neither significant nor bounded by the equivalence margin.
    TooFewSeeds,
    /// The first entry of Comparison::missingEvidence sets the verdict.
    MissingEvidence,
};

/// A reason why the comparison must not pass, however well the compared values agree.
struct MissingEvidence {
    enum class Kind {
        NonFiniteMetric,
        RunFailed,
        RunCancelled,
        StillRunning,
        StoppedEarly,
        OutlierSeed,
        MissingMetric,
        MetricStoppedEarly,
        NoCommonSteps,
        EvaluationNotCompared,
        NotTraced,
        UnverifiedOption,
        UnverifiedAttribute,
    };

    Kind kind = Kind::RunFailed;
    /// The names of the affected run and of the run that it was checked against. Either may be empty.
    std::string run;
    std::string referenceRun;
    /// Empty if the entry concerns the whole run. For UnverifiedOption, the name of the optimizer option.
    std::string metric;
    /// Where `run` stops or turns non-finite, and the last step of `referenceRun`.
    std::optional<std::int64_t> step;
    std::optional<std::int64_t> expectedStep;
    /// For OutlierSeed, the last quarter's mean of `run` and of the other seeds; for UnverifiedOption, B's and A's
    /// value.
    double value = 0;
    double expectedValue = 0;
    /// RunInfo::failure, an entry of Trace::omissions, or the key of an unreached length setting.
    Message detail;
};

/// Evidence that two runs without a matching prefix had the same initial state.
enum class CommonStart { None, SameSeed, EqualFirstLoss };

/// A step at which the runs hold different values.
struct DivergencePoint {
    std::int64_t step = 0;
    /// Empty if only the traces differ.
    std::string metric;
    double a = 0;
    double b = 0;
    /// Set from traces. The root module has an empty name.
    std::optional<Phase> phase;
    std::optional<std::string> module;
    std::optional<int> rank;
};

/// How B converges relative to the baseline.
enum class ConvergenceOutcome {
    /// It is unknown whether lower or higher values are better.
    Unknown,
    /// The final values are equal, and are reached in a similar number of steps.
    SameFinalValue,
    /// The final values are equal, but B needs more or fewer steps.
    Slower,
    Faster,
    /// The final values differ, but the trailing run is improving fast enough to converge.
    Behind,
    Ahead,
    /// The final values differ, and the trailing run has reached a plateau.
    Worse,
    Better,
};

/// The size and the kind of a gap in one metric.
struct EffectSize {
    /// Each side's mean over the last quarter of the run.
    double finalMeanA = 0;
    double finalMeanB = 0;
    ConvergenceOutcome convergence = ConvergenceOutcome::Unknown;
    /// B's step count to a value that both runs reach, divided by A's.
    std::optional<double> slowdown;
    /// The last value of each run, whatever its step, averaged over a side's runs.
    double lastValueA = 0;
    double lastValueB = 0;
};

/// A transient increase of a loss that occurs on one side only.
struct LossSpike {
    std::string run;
    std::string metric;
    std::int64_t step = 0;
    double peak = 0;
    /// The loss just before the spike.
    double baseLevel = 0;
};

/// The statistics of one metric over two groups of seeds. Values are in the metric's units.
struct SeedEvidence {
    /// The probability of a gap this large under seed variance alone, corrected for all steps and metrics.
    double pValue = 1;
    /// The pooled standard deviation over the last quarter of the run, and (B - A) divided by it.
    double standardDeviation = 0;
    double standardizedGap = 0;
    /// The 95% upper confidence bound on the absolute gap over the last quarter.
    double gapUpperBound = 0;
    /// The estimated number of seeds per side needed for a verdict.
    int requiredSeedCount = 0;
};

/// The steps between which a divergence began.
struct OnsetInterval {
    std::int64_t earliest = 0;
    std::int64_t latest = 0;
};

/// B logs at step `factor` × n + `shift` the value that the baseline logs at step n.
struct StepMap {
    std::string metric;
    double factor = 1;
    double shift = 0;
    /// The number of values that match after mapping, and the baseline's step of the last one.
    std::size_t matchingPointCount = 0;
    std::int64_t lastMatchingStep = 0;
    bool matchesAllPoints = false;
};

/// A metric whose logged values differ although the training matches.
struct LoggingMismatch {
    DivergencePoint point;
    /// B's values divided by A's, if that ratio is constant.
    std::optional<double> ratio;
    /// A validation loss that still matches after `point`; may be empty.
    std::string agreeingMetric;
};

struct MetricComparison {
    /// The metric's names in A and in B, which differ if they were matched by alias or explicitly.
    std::string name;
    std::string nameInB;
    MetricRole role = MetricRole::Other;
    Verdict verdict = Verdict::Identical;
    std::optional<DivergencePoint> firstDifference;
    /// Set when the verdict is Diverged.
    std::optional<DivergencePoint> firstDivergence;
    /// The number of steps that both runs logged, and the last of them.
    std::int64_t sharedStepCount = 0;
    std::int64_t lastSharedStep = 0;
    double meanA = 0;
    double meanB = 0;
    /// Where `firstDivergence` is an estimate. For groups it is a 90% interval.
    std::optional<OnsetInterval> onset;
    /// Set for a deciding metric that differs by more than rounding error.
    std::optional<EffectSize> effect;
    /// Set for Basis::Seeds.
    std::optional<SeedEvidence> seeds;
    /// Whether it affects the comparison's verdict; otherwise it is only shown.
    bool isDeciding = false;
    /// B's point-to-point noise divided by A's, if that is the only reason for the divergence.
    std::optional<double> noiseRatio;
};

enum class DifferenceKind { Setting, Package, Hardware };

/// The likelihood that a configuration difference changes the training, in decreasing order.
enum class Relevance {
    Likely,
    Possible,
    Unlikely,
    /// Paths, host names and timestamps, which differ between any two runs.
    Incidental,
};

struct Difference {
    DifferenceKind kind = DifferenceKind::Setting;
    std::string key;
    Value a;
    Value b;
    Relevance relevance = Relevance::Possible;
};

namespace tracing {
struct TraceComparison;
}
namespace replay {
struct ReplayResult;
}

struct Comparison {
    /// The runs' names.
    std::string a;
    std::string b;
    Verdict verdict = Verdict::Identical;
    Basis basis = Basis::Values;
    /// For Basis::Seeds, the number of distinct seeds on each side.
    std::size_t runCountA = 1;
    std::size_t runCountB = 1;
    /// For Basis::Seeds and Basis::SinglePair, the index in `metrics` of the one that determines the verdict.
    std::size_t decisiveMetricIndex = 0;
    UndecidedReason undecidedReason = UndecidedReason::None;
    /// The first difference of any size in a deciding metric.
    std::optional<DivergencePoint> firstDifference;
    /// Set when the verdict is Diverged.
    std::optional<DivergencePoint> firstDivergence;
    /// The last step up to which the runs agree within rounding error.
    std::optional<std::int64_t> lastVerifiedStep;
    /// The first difference above the rounding tolerance, whether abrupt or gradual.
    std::optional<DivergencePoint> firstGap;
    /// At least one value is equal only within the print precision of a text log.
    bool isEqualToPrintPrecision = false;
    /// Set if the curves match only after B's steps are scaled or shifted.
    std::optional<StepMap> stepMap;
    std::optional<LoggingMismatch> loggingMismatch;
    /// Losses first.
    std::vector<MetricComparison> metrics;
    /// Sorted by relevance. Those with Relevance::Incidental are listed separately.
    std::vector<Difference> differences;
    std::vector<Difference> incidentalDifferences;
    std::vector<std::string> onlyInA;
    std::vector<std::string> onlyInB;
    /// Logged by both, but at no common step.
    std::vector<std::string> unalignedMetrics;
    /// The last step of each run over the deciding metrics; for groups, that of the shortest and of the longest run.
    std::int64_t lastStepA = 0;
    std::int64_t lastStepB = 0;
    /// The first compared step, if one run logged earlier steps, as when the other was resumed.
    std::optional<std::int64_t> lateStartStep;
    /// Null unless both runs have comparable traces.
    std::shared_ptr<const tracing::TraceComparison> trace;
    /// Null unless the pair has been replayed.
    std::shared_ptr<const replay::ReplayResult> replay;
    /// The most severe first. Any entry rules out a verdict below Undecided.
    std::vector<MissingEvidence> missingEvidence;
    /// The verdict on the values that were compared, regardless of `missingEvidence`.
    Verdict comparedVerdict = Verdict::Identical;
    /// For Basis::Seeds, the runs that the statistics exclude because they are truncated or lack a metric.
    std::vector<std::string> excludedRuns;
    /// The runs share no loss or quality metric, so metrics of unknown meaning decide.
    bool usesUnknownMetrics = false;
    /// Set for Basis::SinglePair.
    CommonStart commonStart = CommonStart::None;
    /// The largest spike, if the runs differ by more than rounding error.
    std::optional<LossSpike> spike;
};

} // namespace rundiff
