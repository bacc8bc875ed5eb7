#include "widgets/state/sharedchartstate.h"

#include "core/plot/traceaxis.h"

namespace rundiff {

Zoom ChartViewState::getZoom(std::string_view chart) const
{
    const auto yRange = yRanges.find(chart);
    return {zoom, yRange == yRanges.end() ? std::nullopt : std::optional(yRange->second)};
}

void ChartViewState::resetZoom()
{
    zoom.reset();
    zoomChart.clear();
    yRanges.clear();
}

VerdictMarkers VerdictMarkers::fromComparison(const Comparison& comparison, const std::shared_ptr<const Trace>& trace)
{
    const auto toLocation = [&](const std::optional<DivergencePoint>& point) {
        return point ? std::optional(Location{point->step, isInTrace(*point) ? trace : nullptr}) : std::nullopt;
    };
    // Runs without a common prefix differ from the first point, so that marker would carry no information.
    const bool hasCommonPrefix = comparison.basis != Basis::SinglePair;
    return {comparison.b, toLocation(comparison.firstDivergence),
            hasCommonPrefix ? toLocation(comparison.firstDifference) : std::nullopt};
}

std::optional<double> VerdictMarkers::findXPosition(const Figure& figure, const std::optional<Location>& location) const
{
    if (location && location->trace) {
        return TraceAxis(&figure, run, *location->trace).toPosition(static_cast<double>(location->step));
    }
    return location ? figure.findStepPosition(location->step, run) : std::nullopt;
}

template <typename T>
void SharedChartState::assignAndNotify(T& member, T value, void (SharedChartState::*signal)())
{
    if (member != value) {
        member = std::move(value);
        Q_EMIT(this->*signal)();
    }
}

void SharedChartState::editView(const std::function<void(ChartViewState&)>& change)
{
    ChartViewState view = m_view;
    change(view);
    if (view.options.axis != m_view.options.axis) {
        view.resetZoom();
    }
    setView(std::move(view));
}

void SharedChartState::setView(ChartViewState view)
{
    assignAndNotify(m_view, std::move(view), &SharedChartState::viewChanged);
}

void SharedChartState::setMarkers(VerdictMarkers markers)
{
    assignAndNotify(m_markers, std::move(markers), &SharedChartState::overlaysChanged);
}

void SharedChartState::setCrosshair(std::optional<double> x, std::string chart)
{
    m_crosshairChart = std::move(chart);
    assignAndNotify(m_crosshair, x, &SharedChartState::overlaysChanged);
}

void SharedChartState::setHighlight(std::string key)
{
    assignAndNotify(m_highlight, std::move(key), &SharedChartState::highlightChanged);
}

} // namespace rundiff
