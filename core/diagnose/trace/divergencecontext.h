// The input of the trace rules: a divergence, and the data of both traces at its step.
#pragma once

#include "core/compare/trace/tracecomparison.h"
#include "core/compare/trace/tracepair.h"
#include "core/diagnose/rules.h"
#include "core/diagnose/trace/blamedscope.h"

namespace rundiff::rules {

struct DivergenceContext {
    /// `divergence` must belong to `input.comparison`.
    DivergenceContext(const RuleInput& input, const tracing::TraceDivergence& divergence);

    const Run& getRun(Side side) const { return selectSide(input, side); }
    const std::string& getName(Side side) const { return getRun(side).info.name; }
    const Trace& getTrace(Side side) const { return *getRun(side).trace; }
    const StepSummary& getStep(Side side) const { return getTrace(side).steps[step]; }

    /// The run that violates an invariant, such as ranks that share their data.
    const Run& getFaultyRun() const { return getRun(toSide(divergence.isInB)); }

    /// Whether a tensor or a per-phase summary diverges in `phase`.
    bool isInPhase(Phase phase) const;
    /// The tensors with `phase` and `role` in the divergent update.
    std::vector<const tracing::TensorComparison*> selectTensors(Phase phase, TensorRole role) const;
    /// A cause located at the divergence.
    Cause makeCause(std::string id, std::string summary) const;
    /// The name and class of the divergent module.
    std::string describeModule() const { return describeModule(divergence.location.module); }
    std::string describeModule(const std::optional<std::string>& module) const;
    /// The relative error of the divergent tensor and of its inputs.
    std::string describeError() const;

    RuleInput input;
    const tracing::TraceDivergence& divergence;
    std::int64_t step;
    tracing::TracePair tracePair;
    BlamedScope scope;
    /// Empty for a summarized step.
    tracing::StepTensors stepComparison;
    /// The divergent tensor. Null if the divergence is not in a single tensor.
    const tracing::TensorComparison* tensor = nullptr;
};

/// Returns a cause if the rule explains the divergence.
using TraceRule = std::optional<Cause> (*)(const DivergenceContext& context);

/// For a summarized step, marks `cause` as suspected and suggests the reruns that trace the step in full.
Cause suggestFullTraceRerun(const DivergenceContext& context, Cause cause);

} // namespace rundiff::rules
