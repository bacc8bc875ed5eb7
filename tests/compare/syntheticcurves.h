// Synthetic training curves for the comparison tests.
#pragma once

#include "tests/support/fixtures.h"

#include <cmath>
#include <random>

namespace rundiff::test {

using ValueTransform = std::function<double(int step, double value)>;

inline double keepValue(int /*step*/, double value)
{
    return value;
}

/// A decaying loss with 10% batch noise, in float32, logged every `interval` steps.
inline Series makeLoss(const ValueTransform& transform = keepValue, int seed = 0, int interval = 1,
                       const std::string& name = "loss")
{
    std::mt19937 generator(seed);
    std::normal_distribution<double> noise(1, 0.1);
    Points points;
    for (int step = 0; step < 600; ++step) {
        const double value = transform(step, (0.2 + 2 * std::exp(-step / 150.0)) * noise(generator));
        if (step % interval == 0) {
            points.append(step, step, static_cast<float>(value));
        }
    }
    return makeSeries(name, points);
}

inline ValueTransform scaleFromStep(int onset, double factor, const ValueTransform& innerTransform = keepValue)
{
    return [=](int step, double value) { return innerTransform(step, value) * (step >= onset ? factor : 1); };
}

/// Adds errors of alternating sign, with the relative size `getErrorSize(step)`.
inline ValueTransform addRelativeError(const std::function<double(int)>& getErrorSize)
{
    return [=](int step, double value) { return value * (1 + getErrorSize(step) * std::sin(1.7 * step)); };
}

inline double getRoundingError(int /*step*/)
{
    return 3e-7;
}

} // namespace rundiff::test
