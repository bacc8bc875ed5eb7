#include "core/replay/errorprofile.h"

#include "core/replay/replaythresholds.h"

#include <algorithm>
#include <cmath>

namespace rundiff::replay {

double computeRelativeError(const TensorDifference& difference, double squaredError, double squaredNorm)
{
    if (difference.mismatchCount > 0) {
        return maxRelativeError;
    }
    return squaredError > 0 ? std::min(std::sqrt(squaredError / squaredNorm), maxRelativeError) : 0;
}

bool isPaddingOnly(const TensorDifference& difference)
{
    return difference.paddingError.value_or(0) > thresholds::minExplainedShare * difference.error;
}

void describeErrorProfile(const Measurement& measurement, const TensorDifference& difference, Finding& finding)
{
    if (difference.norm == 0 || difference.mismatchCount > 0) {
        return;
    }
    const double offset = difference.product / difference.norm;
    if (finding.kind != FindingKind::LessPrecise &&
        offset * difference.product > thresholds::minExplainedShare * difference.error) {
        finding.factor = 1 + offset;
    }
    finding.isPaddingOnly = isPaddingOnly(difference);
    for (std::size_t axis = 0; axis < std::min(difference.axes.size(), measurement.shape.size()); ++axis) {
        AxisProfile& profile =
            finding.axes.emplace_back(AxisProfile{measurement.axisKinds[axis], measurement.shape[axis]});
        const std::int64_t binCount = std::ssize(difference.axes[axis]);
        for (std::int64_t bin = 0; bin < binCount; ++bin) {
            const auto indexCount = static_cast<double>(getFirstIndex(bin + 1, binCount, profile.size) -
                                                        getFirstIndex(bin, binCount, profile.size));
            profile.errors.push_back(std::sqrt(difference.axes[axis][bin] * static_cast<double>(profile.size) /
                                               indexCount / difference.norm));
        }
    }
}

} // namespace rundiff::replay
