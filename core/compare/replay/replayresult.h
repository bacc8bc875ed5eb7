// What a replay measured: each module's own error, with equal state and inputs on both sides.
#pragma once

#include "core/run/trace.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace rundiff::replay {

/// In increasing order of severity. The last two are faults.
enum class FindingKind {
    Rounding,
    /// The difference is confined to elements without a gradient, or cancels within the calling module.
    Harmless,
    /// The difference exceeds rounding error, but is no evidence of a fault; see Finding::unresolvedReason.
    Unresolved,
    LessPrecise,
    OtherFunction,
};

enum class UnresolvedReason { None, RandomNumbers, StateNotShared, DataDiffers, NearTolerance };

/// Which of a module's tensors was compared.
enum class Boundary { Input, Output, OutputGradient, InputGradient, ParameterGradient, Update, DropoutProbability };

enum class AxisKind { Other, Sample, Position, Channel };

/// The error along one axis of a tensor, in at most 64 bins of consecutive indices.
struct AxisProfile {
    AxisKind kind = AxisKind::Other;
    std::int64_t size = 0;
    /// Each bin's RMS error over the RMS of the whole reference tensor. Index i is in bin i * errors.size() / size.
    std::vector<double> errors;
};

/// The first index in `bin` of an AxisProfile; `size` for the bin after the last.
constexpr std::int64_t getFirstIndex(std::int64_t bin, std::int64_t binCount, std::int64_t size)
{
    return (bin * size + binCount - 1) / binCount;
}

struct OperatorLocation {
    /// With its result's dtype: "aten.bmm (bfloat16)".
    std::string name;
    /// "FILE:LINE", with FILE relative to site-packages or to the working directory, and that line's text.
    std::string location;
    std::string text;
};

/// The largest difference that one module's own code causes in one phase.
struct Finding {
    FindingKind kind = FindingKind::Rounding;
    UnresolvedReason unresolvedReason = UnresolvedReason::None;
    Phase phase = Phase::Forward;
    /// B's name of the module. Unset for code outside all modules, and for the optimizer.
    std::optional<std::string> module;
    std::optional<std::string> moduleInA;
    std::string className;
    /// The module's submodules were not replayed: it is compiled, or they exceeded the disk budget.
    bool isRegion = false;
    /// The tensor in which the difference was measured. It belongs to `module` or to a module that it calls.
    Boundary boundary = Boundary::Output;
    std::string boundaryModule;
    std::string slot;
    /// The relative error that determines `kind`.
    double error = 0;
    /// The relative errors between the sides as recorded and in fp32, and of each side against the fp32 result.
    std::optional<double> nativeError;
    std::optional<double> fp32Error;
    std::optional<double> precisionErrorA;
    std::optional<double> precisionErrorB;
    /// For LessPrecise.
    bool isBLessPrecise = true;
    /// Set if B's tensor is A's times this constant.
    std::optional<double> factor;
    /// Only the positions that the model's `attention_mask` excludes differ.
    bool isPaddingOnly = false;
    /// For a fault; empty for a scalar.
    std::vector<AxisProfile> axes;
    /// For a fault: the first operator on each side whose result the other side does not compute.
    std::optional<OperatorLocation> operatorA;
    std::optional<OperatorLocation> operatorB;
    /// A callee that overwrites its input on one side only.
    std::optional<std::string> inPlaceCallee;
    /// The module's tensor arguments that were not substituted, such as a mask that only one side passes.
    std::vector<std::string> differingArguments;
    /// For Boundary::DropoutProbability: A's and B's.
    std::array<double, 2> dropoutProbabilities{};

    bool isFault() const { return kind >= FindingKind::LessPrecise; }
};

struct StepResult {
    std::int64_t step = 0;
    /// The subtree that --module selected.
    std::optional<std::string> selectedModule;
    /// In execution order. A module whose tensors are bit-identical has none.
    std::vector<Finding> findings;
    std::int64_t moduleCount = 0;
    /// One message for each part of the step that was not compared. Any of them prevents a passing verdict.
    std::vector<Message> omissions;
    /// Remarks on how the step was replayed.
    std::vector<Message> notes;
};

struct ReplayResult {
    /// Sorted by step.
    std::vector<StepResult> steps;
};

/// A finding and its step.
struct StepFinding {
    std::int64_t step = 0;
    const Finding* finding = nullptr;
};

/// The findings from `minKind` on, in execution order, each module and phase at its first step only. They point into
/// `result`.
std::vector<StepFinding> listFindings(const ReplayResult& result, FindingKind minKind = FindingKind::LessPrecise);

} // namespace rundiff::replay
