// A run's trace: per-tensor fingerprints for some steps, and per-phase summaries for every step.
#pragma once

#include "core/base/message.h"
#include "core/run/fingerprint.h"

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rundiff {

/// In execution order. The values of the enums in this file are stored in run files.
enum class Phase : std::uint8_t { Init, Data, Forward, Backward, Gradient, Update, Eval, Logging };

/// The name in JSON; never translated.
std::string_view getPhaseName(Phase phase);
/// The translated display name.
std::string getPhaseLabel(Phase phase);

enum class TensorRole : std::uint8_t {
    /// Init, Update and Eval: a parameter. Init is recorded before each update, so it shows changes between updates.
    /// Eval is recorded before a step's first evaluation.
    Weight,
    /// Init, Update and Eval: a module's other state, such as running statistics.
    Buffer,
    /// Data: the indices of a batch's samples.
    Indices,
    /// Data and Eval: a tensor as returned by the data loader.
    Batch,
    /// Data: an argument of the model or the loss. Forward and Eval: an argument of a module.
    Input,
    /// Forward and Eval.
    Output,
    /// Forward: the tensor on which backward() is called.
    Loss,
    /// Backward: the gradient of a module's output.
    GradOutput,
    /// Backward: a module's contribution to the gradient of its input.
    GradInput,
    /// Backward: one pass's contribution to a parameter's gradient. Gradient: the value that the optimizer reads.
    Gradient,
    /// Backward: the loss scaler's factor. Stored fingerprints are already divided by it.
    LossScale,
    /// A scalar of Forward and Eval: 1 while the module is in training mode.
    Mode,
    /// A scalar of Update: a numeric optimizer option. The slot is "OPTIMIZER.GROUP.NAME" with zero-based indices:
    /// "0.0.lr", "0.1.betas0". A slot ending in "reactive" marks a metric-driven learning rate schedule.
    Option,
    /// Gradient: a tensor of the optimizer's state as the update reads it. The slot is "PARAMETER.KEY":
    /// "weight.exp_avg".
    OptimizerState,
    /// Backward: an output that activation checkpointing recomputed, if its bits differ from the forward pass's.
    Recomputation,
    /// The roles from here on are texts, of Forward or Eval unless stated otherwise. This one is a scalar attribute or
    /// configuration value as Python's repr(). The slot is its name: "eps", "config.rope_theta".
    Attribute,
    /// A module's argument by name: "float32[4, 64]" for a tensor, repr() for a scalar, "None" if it is not passed.
    Argument,
    /// The source of a method, whose name is the slot: "PATH:LINE DIGEST". See RunInfo::sourceTexts.
    Code,
    /// The numeric context of a call: the slots "autocast", "autocast_cache" and "tf32".
    Precision,
    /// Init: a parameter's dtype and global shape as for Argument, or "tied to NAME".
    Structure,
    /// The module's submodules are not traced. The text is the reason: "torch.compile", "TorchScript", "CUDA graph".
    OpaqueRegion,
};

constexpr TensorRole lastTensorRole = TensorRole::OpaqueRegion;

constexpr bool isTextRole(TensorRole role)
{
    return role >= TensorRole::Attribute;
}

/// A location at which tensors or scalars are recorded.
struct TraceSite {
    Phase phase = Phase::Init;
    TensorRole role = TensorRole::Weight;
    /// The name from `named_modules()`, without wrapper prefixes; empty for the root.
    std::string module;
    /// Which of the module's tensors: "weight", "0", "attention_mask".
    std::string slot;

    auto operator<=>(const TraceSite&) const = default;
};

/// A site with the attributes that are not part of its identity.
struct SiteInfo {
    TraceSite site;
    /// The module's class.
    std::string className;
    /// For Input and GradOutput: the enclosing module, whose code produced the tensor. Valid only if `hasCaller`.
    std::string caller;
    bool hasCaller = false;
};

/// One tensor of a fully traced step.
struct TensorRecord {
    enum Flag : std::uint8_t {
        /// The RNG state advanced since the previous record.
        UsesRng = 1,
        /// A non-smooth operation precedes this tensor: in the backward pass, for example ReLU or max; in the forward
        /// pass, for example rounding or expert routing.
        NonSmooth = 2,
        /// Output: the module changed one of its inputs in place.
        ModifiedInPlace = 4,
        /// Gradient: the parameter has no gradient, and the fingerprint is empty.
        NoGradient = 8,
        /// Gradient: recorded before unscaling.
        LossScaled = 16,
        /// In a journal: the fingerprint covers this rank's elements of a sharded tensor, at their global indices, and
        /// the shape is global. In a run: it is the sum over the shards. Only the hash, the norm and `sketch` are
        /// valid.
        Sharded = 32,
    };

    std::int64_t step = 0;
    std::int64_t rowCount = 0;
    std::int64_t width = 0;
    /// An index into Trace::sites.
    std::uint32_t siteIndex = 0;
    std::uint16_t rank = 0;
    /// The optimizer update within the step, and the backward pass within that update; both zero-based.
    std::uint16_t updateIndex = 0;
    std::uint16_t passIndex = 0;
    DType type = DType::Float32;
    std::uint8_t flags = 0;
    std::uint32_t padding = 0;
    Fingerprint fingerprint;
};

static_assert(sizeof(TensorRecord) == 200, "Journals store the in-memory layout of TensorRecord.");

/// A value that applies from `step` until the next record with the same site and rank. For a text role, the value is
/// a key of Trace::texts, and equal texts have equal keys in all runs.
struct ScalarRecord {
    std::int64_t step = 0;
    double value = 0;
    std::uint32_t siteIndex = 0;
    std::uint32_t rank = 0;
};

/// Several fingerprints merged. `hash` is 0 if there were none.
struct FingerprintSummary {
    std::uint64_t hash = 0;
    float norm = 0;
    std::uint32_t nonFiniteCount = 0;
    std::array<float, Fingerprint::foldedLaneCount> sketch{};
};

/// The data stored for every step, aggregated over all ranks.
struct StepSummary {
    enum Flag : std::uint32_t {
        /// A loss scaler skipped an update.
        UpdateSkipped = 1,
        /// The RNG state advanced between the previous step and the first forward pass, or during this step's passes.
        RngUsedBeforePass = 2,
        RngUsedInPass = 4,
        /// A data loader started a new epoch.
        NewEpoch = 8,
        GradientsOutOfSync = 16,
        WeightsOutOfSync = 32,
        RanksShareData = 64,
        RanksShareRngState = 128,
        /// The batch came from a data loader, so it cannot depend on the weights.
        FromDataLoader = 256,
    };

    /// Unix time at the end of the step, in seconds. Used to align the trace with the logger's step numbers.
    double wallTime = 0;
    /// Hash of the RNG states at the first forward pass.
    std::uint64_t rngStateHash = 0;
    std::int64_t sampleCount = 0;
    std::uint32_t flags = 0;
    /// The sum of each rank's backpropagated losses, averaged over the ranks.
    float loss = 0;
    FingerprintSummary indices;
    /// Data to Eval: the batch, the outermost modules' outputs, the parameter gradients from the backward pass, the
    /// gradients that the optimizers read, the weights, and the outermost outputs of an evaluation.
    std::array<FingerprintSummary, 6> phases;

    FingerprintSummary& getPhase(Phase phase) { return phases.at(static_cast<std::size_t>(phase) - 1); }
    const FingerprintSummary& getPhase(Phase phase) const { return phases.at(static_cast<std::size_t>(phase) - 1); }
};

struct Trace {
    int rankCount = 1;
    std::vector<SiteInfo> sites;
    /// From step 0, without gaps.
    std::vector<StepSummary> steps;
    /// Sorted by step, then rank, then recording order.
    std::vector<TensorRecord> tensorRecords;
    /// By step.
    std::vector<ScalarRecord> scalarRecords;
    /// By ScalarRecord::value.
    std::map<double, std::string> texts;
    /// One message for each thing that could not be traced. The verdict does not cover these.
    std::vector<Message> omissions;
    /// Each step started from another run's weights and optimizer state.
    bool isLockstepFollower = false;

    /// Empty for a step that has only a summary.
    std::span<const TensorRecord> getTensorRecords(std::int64_t step) const;
    /// The text of a record with a text role; empty if the file lacks it.
    std::string_view getText(const ScalarRecord& record) const;
    /// Checks the invariants documented above, which a trace read from a file may violate.
    bool isValid() const;
};

/// The key of `text` in Trace::texts: a hash that a double represents exactly.
double computeTextKey(std::string_view text);

/// The series of StepSummary::loss that a trace adds to its run, for scripts that log no metrics.
constexpr std::string_view traceLossName = "trace/loss";

} // namespace rundiff
