// One metric of one run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rundiff {

/// Three columns of equal length. Wall times are Unix times in seconds, or NaN if the log has none.
struct Points {
    std::vector<std::int64_t> steps;
    std::vector<double> wallTimes;
    std::vector<double> values;

    std::size_t size() const { return steps.size(); }
    bool empty() const { return steps.empty(); }

    void append(std::int64_t step, double wallTime, double value)
    {
        steps.push_back(step);
        wallTimes.push_back(wallTime);
        values.push_back(value);
    }

    void append(const Points& other);
    void reserve(std::size_t count);
};

/// The maximum precision with which a text log printed a series. `digitCount` is 0 if the values are exact.
struct PrintPrecision {
    int digitCount = 0;
    int decimalCount = 0;

    /// The magnitude of the last printed digit of `value`.
    double getResolution(double value) const;
};

struct Series {
    std::string name;
    /// Steps are strictly increasing.
    Points points;
    /// Every point in log order, including superseded ones. Empty if equal to `points`.
    Points rawPoints;
    PrintPrecision printPrecision;

    const Points& getRawPoints() const { return rawPoints.empty() ? points : rawPoints; }
};

/// Resolves repeated steps: of two points at one step, the later is kept. If the log returns to an earlier step for
/// more than one point, it has restarted, which supersedes all previous points after that step.
Series makeSeries(std::string name, Points rawPoints);

/// The steps from which the series restarted, in the order of the log.
std::vector<std::int64_t> findRestartSteps(const Series& series);

} // namespace rundiff
