#include "core/plot/figure.h"

#include "core/plot/curvetransforms.h"

#include <cmath>

namespace rundiff {
namespace {

/// Returns the x position of the first point at or after `step`.
double findNearestPosition(const LineMember& member, std::int64_t step)
{
    const std::vector<std::int64_t>& steps = member.series->points.steps;
    return (*member.x)[std::min<std::size_t>(std::ranges::lower_bound(steps, step) - steps.begin(), steps.size() - 1)];
}

StrokeCurves makeStroke(Curve raw, double smoothing)
{
    std::optional<Curve> smoothedCurve = smoothing > 0 ? std::optional(smoothCurve(raw, smoothing)) : std::nullopt;
    return {std::move(raw), std::move(smoothedCurve)};
}

void addMarkers(Line& line)
{
    const auto addMarker = [&](Marker marker, double x) {
        line.markers.at(static_cast<std::size_t>(marker)).push_back(x);
    };
    for (const LineMember& member : line.source.members) {
        const std::vector<double>& values = member.series->points.values;
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (std::isnan(values[row])) {
                addMarker(Marker::NotANumber, (*member.x)[row]);
            } else if (std::isinf(values[row])) {
                addMarker(values[row] > 0 ? Marker::PlusInfinity : Marker::MinusInfinity, (*member.x)[row]);
            }
        }
        for (const std::int64_t step : findRestartSteps(*member.series)) {
            addMarker(Marker::Restart, findNearestPosition(member, step));
        }
    }
    std::ranges::for_each(line.markers, std::ranges::sort);
}

Line makeLine(LineSource source, double smoothing)
{
    std::vector<Curve> curves;
    curves.reserve(source.members.size());
    for (const LineMember& member : source.members) {
        curves.emplace_back(member.x, SharedValues(member.series, &member.series->points.values));
    }
    if (curves.size() == 1) {
        return {.source = std::move(source), .values = makeStroke(std::move(curves.front()), smoothing)};
    }
    Band band = computeBand(curves);
    StrokeCurves mean{band.mean};
    if (smoothing > 0) {
        for (Curve& curve : curves) {
            curve = smoothCurve(curve, smoothing);
        }
        band = computeBand(curves);
        mean.smoothedCurve = band.mean;
    }
    return {.source = std::move(source), .values = std::move(mean), .bounds = {band.low, band.high}};
}

} // namespace

Range Figure::getExtent() const
{
    Range range;
    for (const Line& line : lines) {
        range.extend(line.values.raw.getExtent());
    }
    return range;
}

const LineMember* Figure::findMember(std::string_view run) const
{
    const LineMember* selectedMember = nullptr;
    for (const Line& line : lines) {
        for (const LineMember& member : line.source.members) {
            selectedMember = !selectedMember || member.run == run ? &member : selectedMember;
        }
    }
    return selectedMember;
}

std::optional<double> Figure::findStepPosition(std::int64_t step, std::string_view run) const
{
    if (axis == XAxis::Step) {
        return step;
    }
    const LineMember* selectedMember = findMember(run);
    if (!selectedMember) {
        return std::nullopt;
    }
    return Interpolator(selectedMember->series->points.steps, *selectedMember->x)
        .interpolate(step)
        .value_or(findNearestPosition(*selectedMember, step));
}

std::vector<Line> makeLines(std::vector<LineSource> sources, double smoothing)
{
    std::vector<Line> lines;
    for (LineSource& source : sources) {
        lines.push_back(makeLine(std::move(source), smoothing));
        addMarkers(lines.back());
    }
    const auto baseline = std::ranges::find_if(lines, [](const Line& line) { return line.source.isBaseline; });
    for (Line& line : lines) {
        if (baseline != lines.end() && !line.source.isBaseline) {
            if (Curve difference = subtractCurves(baseline->values.raw, line.values.raw); difference.size() > 0) {
                line.difference = makeStroke(std::move(difference), smoothing);
            }
        }
    }
    return lines;
}

std::vector<LineSample> sampleLines(const Figure& figure, double x)
{
    std::vector<LineSample> samples;
    for (const Line& line : figure.lines) {
        const Curve& raw = line.values.raw;
        const std::size_t row = raw.findNearestRow(x);
        LineSample sample{.line = &line, .x = raw.getX()[row], .value = raw.getY()[row]};
        if (line.values.smoothedCurve) {
            sample.smoothedValue = line.values.smoothedCurve->getY()[row];
        }
        if (!line.bounds.empty()) {
            sample.band = {line.bounds.front().getY()[row], line.bounds.back().getY()[row]};
        }
        if (line.difference) {
            if (const std::size_t differenceRow = line.difference->raw.findNearestRow(sample.x);
                line.difference->raw.getX()[differenceRow] == sample.x) {
                sample.difference = line.difference->raw.getY()[differenceRow];
            }
        }
        samples.push_back(sample);
    }
    return samples;
}

} // namespace rundiff
