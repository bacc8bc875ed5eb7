// Recognizes the trace of a script that never trains, in which each top-level module call is a step.
#pragma once

#include "core/run/trace.h"

#include <algorithm>

namespace rundiff {

/// The series of the outputs' norm that such a trace adds to its run.
constexpr std::string_view traceOutputNormName = "trace/output_norm";

inline bool isForwardOnly(const Trace& trace)
{
    const auto isTrainingStep = [](const StepSummary& step) {
        return step.loss != 0 || step.getPhase(Phase::Gradient).hash != 0 || step.getPhase(Phase::Update).hash != 0;
    };
    return !trace.steps.empty() && std::ranges::none_of(trace.steps, isTrainingStep);
}

} // namespace rundiff
