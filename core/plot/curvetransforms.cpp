#include "core/plot/curvetransforms.h"

#include <cmath>
#include <functional>
#include <iterator>

namespace rundiff {

Curve smoothCurve(const Curve& curve, double weight)
{
    std::vector<double> values = curve.getY();
    double average = 0;
    double weightSum = 0;
    for (double& value : values) {
        if (std::isfinite(value)) {
            // Equivalent to dividing the biased average by 1 - weight^n, but keeps a constant input bitwise constant.
            weightSum = weightSum * weight + 1;
            average += (value - average) / weightSum;
            value = average;
        }
    }
    return {curve.getSharedX(), makeSharedValues(std::move(values))};
}

Curve subtractCurves(const Curve& a, const Curve& b)
{
    std::vector<double> differences;
    if (a.getX() == b.getX()) {
        differences.resize(b.size());
        std::ranges::transform(b.getY(), a.getY(), differences.begin(), std::minus());
        return {b.getSharedX(), makeSharedValues(std::move(differences))};
    }
    std::vector<double> sharedX;
    std::ranges::set_intersection(a.getX(), b.getX(), std::back_inserter(sharedX));
    const bool isAligned = !sharedX.empty() && 4 * sharedX.size() >= std::min(a.size(), b.size());
    std::vector<double> positions;
    Interpolator interpolatorA(a.getX(), a.getY());
    Interpolator interpolatorB(b.getX(), b.getY());
    for (const double x : isAligned ? sharedX : b.getX()) {
        if (const auto baselineValue = interpolatorA.interpolate(x)) {
            positions.push_back(x);
            differences.push_back(*interpolatorB.interpolate(x) - *baselineValue);
        }
    }
    return {makeSharedValues(std::move(positions)), makeSharedValues(std::move(differences))};
}

Band computeBand(std::span<const Curve> members)
{
    std::vector<double> positions;
    std::vector<Interpolator<double>> interpolators;
    for (const Curve& member : members) {
        std::vector<double> mergedPositions;
        std::ranges::set_union(positions, member.getX(), std::back_inserter(mergedPositions));
        positions = std::move(mergedPositions);
        interpolators.emplace_back(member.getX(), member.getY());
    }
    std::vector<double> mean(positions.size(), std::nan(""));
    std::vector<double> low = mean;
    std::vector<double> high = mean;
    for (std::size_t row = 0; row < positions.size(); ++row) {
        Range range;
        double sum = 0;
        int count = 0;
        for (auto& interpolator : interpolators) {
            if (const auto value = interpolator.interpolate(positions[row]); value && std::isfinite(*value)) {
                range.extend(*value);
                sum += *value;
                ++count;
            }
        }
        if (count > 0) {
            mean[row] = sum / count;
            low[row] = range.lo;
            high[row] = range.hi;
        }
    }
    const SharedValues x = makeSharedValues(std::move(positions));
    return {{x, makeSharedValues(std::move(mean))},
            {x, makeSharedValues(std::move(low))},
            {x, makeSharedValues(std::move(high))}};
}

} // namespace rundiff
