#include "core/plot/heatscale.h"

#include <cmath>

namespace rundiff {

ErrorLevel toErrorLevel(double distance)
{
    const double fraction =
        distance > errorlevel::minDistance ? 1 - std::log(distance) / std::log(errorlevel::minDistance) : 0;
    return static_cast<ErrorLevel>(errorlevel::minimum +
                                   std::lround(std::min(fraction, 1.0) * (errorlevel::maximum - errorlevel::minimum)));
}

double toDistance(ErrorLevel level)
{
    return std::pow(errorlevel::minDistance,
                    static_cast<double>(errorlevel::maximum - level) / (errorlevel::maximum - errorlevel::minimum));
}

std::vector<CellRange> mapPixelsToCells(Range view, int pixelCount, std::int64_t cellCount)
{
    const auto toViewPosition = [&](double pixel) { return view.lo + view.getSpan() * pixel / pixelCount; };
    const auto clampIndex = [&](double cell) {
        return static_cast<std::int64_t>(std::clamp<double>(cell, 0, cellCount));
    };
    std::vector<CellRange> cells;
    for (int pixel = 0; pixel < pixelCount; ++pixel) {
        // The cells whose center is in this pixel, or else the cell that contains the pixel.
        const CellRange centeredCells{clampIndex(std::ceil(toViewPosition(pixel))),
                                      clampIndex(std::ceil(toViewPosition(pixel + 1)))};
        const double enclosingCell = std::floor(toViewPosition(pixel + 0.5) + 0.5);
        cells.push_back(centeredCells.empty() ? CellRange{clampIndex(enclosingCell), clampIndex(enclosingCell + 1)}
                                              : centeredCells);
    }
    return cells;
}

} // namespace rundiff
