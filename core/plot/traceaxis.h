// Maps between a trace's steps and the x axis of one chart.
#pragma once

#include "core/compare/comparison.h"
#include "core/plot/figure.h"

namespace rundiff {

/// Whether the step of `point` is a trace step. Otherwise it is a logger's step, which may count epochs or samples.
inline bool isInTrace(const DivergencePoint& point)
{
    return point.phase && point.phase != Phase::Logging;
}

/// Both mappings are non-decreasing and extrapolate beyond the data. The figure and the trace must outlive this object.
class TraceAxis {
public:
    /// `trace` is the trace of `run`. If `figure` is null or has no lines, positions equal steps.
    TraceAxis(const Figure* figure, std::string_view run, const Trace& trace);

    double toPosition(double step) const;
    double toStep(double position) const;

private:
    const LineMember* m_member;
    bool m_isStepAxis;
    const Trace& m_trace;
};

} // namespace rundiff
