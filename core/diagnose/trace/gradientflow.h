// Follows the gradients of one step from the backward passes to the optimizer.
#pragma once

#include "core/diagnose/trace/leastsquares.h"
#include "core/run/trace.h"

#include <map>

namespace rundiff::rules {

/// One parameter's gradient, up to its first optimizer update in the step.
struct GradientFlow {
    const TraceSite* site = nullptr;
    /// The gradient that rank 0 applies in the first and in the last update. Null if no optimizer has the parameter.
    const TensorRecord* applied = nullptr;
    const TensorRecord* lastApplied = nullptr;
    /// The backward passes' contributions on all ranks: those of the latest update index up to the first update, those
    /// of earlier indices, and those after the last update.
    std::vector<const TensorRecord*> currentRecords;
    std::vector<const TensorRecord*> earlierRecords;
    std::vector<const TensorRecord*> laterRecords;
    /// Whether some rank has neither a gradient nor a backward contribution for the parameter.
    bool isUnused = false;
};

/// Keyed by parameter name.
using GradientFlowMap = std::map<std::string, GradientFlow>;

/// Empty if `step` is summarized, was skipped by a loss scaler, or has no traced backward pass.
GradientFlowMap collectGradientFlows(const Trace& trace, std::int64_t step);

/// Sums `records` over passes and averages them over ranks, as DDP does.
SketchVector reduceGradients(const Trace& trace, std::span<const TensorRecord* const> records);
SketchVector toSketchVector(const TensorRecord& record);

/// How the applied gradients of one update relate to those that the backward passes produced.
struct GradientScaleFit {
    /// Applied gradients over produced gradients.
    double factor = 1;
    double relativeResidual = 1;
    /// The total norm of the applied gradients.
    double norm = 0;
};

/// The flows with the same update index as `parameter`.
std::vector<const GradientFlow*> findFlowsInSameUpdate(const GradientFlowMap& flows, const std::string& parameter);
GradientScaleFit fitGradientScale(const Trace& trace, std::span<const GradientFlow* const> flows);
/// One fit for each of up to 40 consecutive steps from `step`, skipping steps without gradients.
std::vector<GradientScaleFit> fitGradientScalePerStep(const Trace& trace, std::int64_t step,
                                                      const std::string& parameter);

/// The concatenated gradient contributions of each rank and pass, or of each pass if `computeRankDistances` is false.
std::vector<SketchVector> splitIntoShards(const Trace& trace, std::span<const GradientFlow* const> flows, bool byRank);
SketchVector concatenateAppliedGradients(std::span<const GradientFlow* const> flows);

} // namespace rundiff::rules
