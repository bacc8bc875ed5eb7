// The zoom-independent data of one chart.
#pragma once

#include "core/plot/curve.h"
#include "core/plot/xaxis.h"

#include <array>

namespace rundiff {

/// One run of a line.
struct LineMember {
    std::string run;
    std::shared_ptr<const Series> series;
    /// The x position of each point.
    SharedValues x;
};

struct LineStyle {
    /// Identifies the line across all charts.
    std::string key;
    std::string label;
    /// 0xAARRGGBB.
    std::uint32_t color = 0;

    bool operator==(const LineStyle&) const = default;
};

/// A run, or a group of seeds.
struct LineSource {
    LineStyle style;
    std::vector<LineMember> members;
    bool isBaseline = false;
};

struct StrokeCurves {
    Curve raw;
    std::optional<Curve> smoothedCurve;

    const Curve& getFrontCurve() const { return smoothedCurve ? *smoothedCurve : raw; }
};

enum class Marker { NotANumber, PlusInfinity, MinusInfinity, Restart };
constexpr std::array allMarkers{Marker::NotANumber, Marker::PlusInfinity, Marker::MinusInfinity, Marker::Restart};

struct Line {
    LineSource source;
    /// For a group, the mean.
    StrokeCurves values;
    /// The minimum and maximum of a group; empty for a single run.
    std::vector<Curve> bounds;
    /// This line minus the baseline's.
    std::optional<StrokeCurves> difference;
    /// Sorted x positions, indexed by Marker.
    std::array<std::vector<double>, allMarkers.size()> markers;
};

struct Figure {
    std::string title;
    XAxis axis = XAxis::Step;
    std::vector<Line> lines;
    /// Explains why some runs could not be drawn.
    std::string errorMessage;

    Range getExtent() const;
    /// Returns the member for `run`, or else the first member of the chart, or null if there are no lines.
    const LineMember* findMember(std::string_view run) const;
    /// Returns the x position of `step` in the member that findMember(run) returns.
    std::optional<double> findStepPosition(std::int64_t step, std::string_view run) const;
};

/// Every source must have a member, and every member a point.
std::vector<Line> makeLines(std::vector<LineSource> sources, double smoothing);

/// The values of a line at its point nearest to an x position.
struct LineSample {
    const Line* line = nullptr;
    double x = 0;
    double value = 0;
    std::optional<double> smoothedValue;
    /// The raw value minus the baseline's, if the baseline has a value at this position.
    std::optional<double> difference;
    std::optional<Range> band;
};

std::vector<LineSample> sampleLines(const Figure& figure, double x);

} // namespace rundiff
