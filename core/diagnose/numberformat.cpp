#include "core/diagnose/numberformat.h"

#include <cmath>
#include <format>
#include <iomanip>
#include <sstream>

namespace rundiff {

std::string formatSignificant(double value, int digitCount)
{
    std::ostringstream text;
    // Values below 1e7 keep all integer digits, which avoids scientific notation.
    const int integerDigitCount =
        std::abs(value) >= 1 && std::abs(value) < 1e7 ? static_cast<int>(std::log10(std::abs(value) + 0.5)) + 1 : 0;
    text << std::setprecision(std::max(digitCount, integerDigitCount)) << value;
    return std::isnan(value) ? "nan" : text.str();
}

std::string formatRelativeError(double relativeError, int digitCount)
{
    constexpr double minPercentError = 1e-3;
    if (!std::isfinite(relativeError) || relativeError == 0) {
        return formatSignificant(relativeError, digitCount);
    }
    return relativeError >= minPercentError ? formatSignificant(100 * relativeError, digitCount) + '%'
                                            : std::format("{:.{}e}", relativeError, digitCount - 1);
}

} // namespace rundiff
