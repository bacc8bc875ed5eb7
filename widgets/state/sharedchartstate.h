// State shared by all charts: options, zoom, crosshair, highlighted line and verdict markers.
#pragma once

#include "core/compare/comparison.h"
#include "core/plot/viewport.h"

#include <QObject>

#include <set>

namespace rundiff {

/// The part of the chart state that is saved between launches.
struct ChartViewState {
    ChartOptions options;
    std::optional<Range> zoom;
    /// The chart whose x axis `zoom` refers to. Charts may count steps differently, for example by epoch.
    std::string zoomChart;
    /// By chart name, because each metric has its own y axis.
    std::map<std::string, Range, std::less<>> yRanges;
    std::set<std::string, std::less<>> pinnedCharts;
    std::string maximizedChart;
    std::string filter;

    Zoom getZoom(std::string_view chart) const;
    void resetZoom();

    bool operator==(const ChartViewState&) const = default;
};

struct VerdictMarkers {
    struct Location {
        std::int64_t step = 0;
        /// Non-null if `step` is a step of this trace rather than a logged step.
        std::shared_ptr<const Trace> trace;

        bool operator==(const Location&) const = default;
    };

    /// The name of the compared run.
    std::string run;
    std::optional<Location> divergence;
    std::optional<Location> difference;

    /// `trace` is the compared run's trace, or null.
    static VerdictMarkers fromComparison(const Comparison& comparison, const std::shared_ptr<const Trace>& trace);

    /// Maps `location` to the x axis of `figure`.
    std::optional<double> findXPosition(const Figure& figure, const std::optional<Location>& location) const;

    bool operator==(const VerdictMarkers&) const = default;
};

/// Emits a signal only when the value changes.
class SharedChartState : public QObject {
    Q_OBJECT

public:
    const ChartViewState& getView() const { return m_view; }
    /// Changing the x axis resets the zoom.
    void editView(const std::function<void(ChartViewState&)>& change);
    void setView(ChartViewState view);

    const VerdictMarkers& getMarkers() const { return m_markers; }
    void setMarkers(VerdictMarkers markers);

    std::optional<double> getCrosshair() const { return m_crosshair; }
    /// The chart whose x axis the crosshair position refers to.
    const std::string& getCrosshairChart() const { return m_crosshairChart; }
    void setCrosshair(std::optional<double> x, std::string chart = {});

    /// The key of the highlighted line, or empty.
    const std::string& getHighlight() const { return m_highlight; }
    void setHighlight(std::string key);

Q_SIGNALS:
    void viewChanged();
    void highlightChanged();
    /// The crosshair or the verdict markers changed.
    void overlaysChanged();

private:
    template <typename T>
    void assignAndNotify(T& member, T value, void (SharedChartState::*signal)());

    ChartViewState m_view;
    VerdictMarkers m_markers;
    std::optional<double> m_crosshair;
    std::string m_crosshairChart;
    std::string m_highlight;
};

} // namespace rundiff
