#include "core/plot/traceaxis.h"

#include "core/compare/trace/stepaxis.h"

#include <cmath>
#include <numeric>

namespace rundiff {

TraceAxis::TraceAxis(const Figure* figure, std::string_view run, const Trace& trace)
    : m_member(figure ? figure->findMember(run) : nullptr),
      m_isStepAxis(figure && figure->axis == XAxis::Step),
      m_trace(trace)
{
}

double TraceAxis::toPosition(double step) const
{
    if (!m_member) {
        return step;
    }
    const double loggedStep = tracing::toLoggedStep(m_trace, *m_member->series, step);
    if (m_isStepAxis) {
        return loggedStep;
    }
    const std::vector<std::int64_t>& steps = m_member->series->points.steps;
    return tracing::interpolateLinearly(
        steps.size(), loggedStep, [&](std::size_t row) { return steps[row]; },
        [&](std::size_t row) { return (*m_member->x)[row]; });
}

double TraceAxis::toStep(double position) const
{
    constexpr double maxStep = 0x1p40;
    constexpr int iterationCount = 64;
    Range steps{-maxStep, maxStep};
    for (int iteration = 0; iteration < iterationCount; ++iteration) {
        const double middle = std::midpoint(steps.lo, steps.hi);
        (toPosition(middle) < position ? steps.lo : steps.hi) = middle;
    }
    return steps.hi;
}

} // namespace rundiff
