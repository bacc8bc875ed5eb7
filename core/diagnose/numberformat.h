// Number formatting for messages.
#pragma once

#include <string>

namespace rundiff {

/// Formats `value` with `digitCount` significant digits.
std::string formatSignificant(double value, int digitCount);

/// "41%" or "0.3%", and scientific notation without a percent sign below 0.1%: "2.3e-07".
std::string formatRelativeError(double relativeError, int digitCount = 2);

} // namespace rundiff
