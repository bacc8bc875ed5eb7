// What the ranks of one replay pass measured. resources/probe/rundiff_probe/replay/results.py writes it.
#pragma once

#include "core/compare/replay/replayresult.h"

#include <filesystem>
#include <map>
#include <set>

namespace rundiff::replay {

/// Sums over the elements of a tensor t and of the tensor r that it was compared with.
struct TensorDifference {
    /// |t - r|², (t - r)·r and |r|².
    double error = 0;
    double product = 0;
    double norm = 0;
    /// The elements that are finite in one tensor only.
    std::int64_t mismatchCount = 0;
    /// Parts of `error`: in the rows that have a gradient, and at padding positions.
    std::optional<double> effectiveError;
    std::optional<double> paddingError;
    /// `error` if every row had the 90th percentile's error. A few flipped rows do not affect it.
    double typicalError = 0;
    /// `error` by bin, for each axis. Empty for a small error.
    std::vector<std::vector<double>> axes;

    void merge(const TensorDifference& other);
    /// Exchanges t and r.
    void swapOperands();
};

/// One boundary, summed over the ranks and batches. All module names are A's.
struct Measurement {
    std::string key;
    Boundary boundary = Boundary::Output;
    std::string module;
    std::string slot;
    /// The module whose code produced the tensor. Unset for code outside all modules.
    std::optional<std::string> owner;
    bool isTraining = true;
    /// An input of a batch's first call.
    bool isData = false;
    /// The optimizer has state for this parameter that A's lacks.
    bool hasOwnState = false;
    std::vector<std::int64_t> shape;
    std::vector<AxisKind> axisKinds;
    double elementCount = 0;
    /// For an update: the weight's squared norm.
    double weightNorm = 0;
    /// Against the reference pass, and against the stored fp32 pass.
    TensorDifference reference;
    std::optional<TensorDifference> fp32;
    /// An index into PassResult::operators.
    std::optional<std::size_t> operatorIndex;
};

struct ModuleFacts {
    /// This pass's own name. Unset if the module was never a boundary.
    std::optional<std::string> name;
    std::string className;
    std::optional<std::string> caller;
    /// Its submodules were not boundaries: it is compiled, or they are below the depth limit.
    bool isOpaque = false;
    bool isAtDepthLimit = false;
    bool usesRng = false;
    bool overwritesInput = false;
    /// One of its parameters has no counterpart in A.
    bool hasOwnState = false;
    /// In the first training batch.
    int callCount = 0;
    std::vector<double> dropoutProbabilities;
    /// The tensor arguments that differ from A's, or that only one side passes.
    std::vector<std::string> differingArguments;
};

/// The element count, the norm, and random projections.
using Sketch = std::vector<double>;

struct OperatorRecord {
    OperatorLocation location;
    bool isCopy = false;
    bool isBackward = false;
    /// The indices of the operators that wrote its inputs.
    std::vector<std::size_t> inputs;
    /// Of each result, and of its first sample.
    std::vector<Sketch> sketches;
    std::vector<Sketch> sampleSketches;
};

struct PassResult {
    /// In execution order.
    std::vector<Measurement> measurements;
    /// By A's name.
    std::map<std::string, ModuleFacts> modules;
    /// Rank 0's.
    std::vector<OperatorRecord> operators;
    std::set<std::string> flags;
    std::set<std::string> errors;
    bool hasUnmatchedBatch = false;
    /// Every batch has the same samples as one of the reference's.
    bool hasSameLayout = true;
    std::optional<double> reproducerError;

    /// Null if there is none.
    const Measurement* findMeasurement(const Measurement& other) const;
    /// Default facts for an unknown module, or for code outside all modules.
    const ModuleFacts& getFacts(const std::optional<std::string>& module) const;

    std::map<std::pair<std::string, bool>, std::size_t> measurementIndices;
};

/// Empty unless every rank has written its results. Throws Error if a file is damaged.
std::optional<PassResult> readPassResult(const std::filesystem::path& directory);

} // namespace rundiff::replay
