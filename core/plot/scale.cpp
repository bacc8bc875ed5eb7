#include "core/plot/scale.h"

#include "core/base/translation.h"

#include <format>

namespace rundiff {
namespace {

/// Bounds that keep margins and differences from overflowing.
constexpr double maxMagnitude = 1e300;
constexpr double minMagnitude = 1e-290;

double getMagnitude(Range range)
{
    return std::max(std::abs(range.lo), std::abs(range.hi));
}

Range sanitizeRange(Range range)
{
    if (range.empty()) {
        return {0, 1};
    }
    range = {std::clamp(range.lo, -maxMagnitude, maxMagnitude), std::clamp(range.hi, -maxMagnitude, maxMagnitude)};
    if (range.getSpan() > std::max(getMagnitude(range) * 1e-13, minMagnitude)) {
        return range;
    }
    const double margin = getMagnitude(range) > minMagnitude ? getMagnitude(range) / 10 : 1;
    return {range.lo - margin, range.hi + margin};
}

double computeTickStep(double minStep)
{
    const double decade = std::pow(10.0, std::floor(std::log10(minStep)));
    for (const double factor : {1, 2, 5}) {
        if (factor * decade >= minStep) {
            return factor * decade;
        }
    }
    return 10 * decade;
}

std::vector<double> computeLinearTicks(Range range, double step)
{
    std::vector<double> values;
    const double first = std::ceil(range.lo / step);
    const double count = std::floor(range.hi / step) - first;
    for (int i = 0; i <= count; ++i) {
        values.push_back((first + i) * step);
    }
    return values;
}

/// Adds zero, then powers of ten in descending order, then their multiples by 5 and 2, skipping ticks that are too
/// close.
std::vector<double> computeLogarithmicTicks(const Scale& scale, int maxTickCount)
{
    std::vector<double> values;
    const auto tryAddTick = [&](double value) {
        const auto isTooClose = [&](double tickValue) {
            return std::abs(scale.toPosition(tickValue) - scale.toPosition(value)) * maxTickCount <= 1;
        };
        if (scale.getRange().contains(value) && std::ranges::none_of(values, isTooClose)) {
            values.push_back(value);
        }
    };
    tryAddTick(0);
    const int maxExponent = static_cast<int>(std::log10(getMagnitude(scale.getRange()))) + 1;
    for (const double factor : {1, 5, 2}) {
        for (int exponent = maxExponent; exponent > maxExponent - 60; --exponent) {
            tryAddTick(factor * std::pow(10.0, exponent));
            tryAddTick(-factor * std::pow(10.0, exponent));
        }
    }
    std::ranges::sort(values);
    return values;
}

std::string formatCountLabel(double value, double step, int digits)
{
    for (const auto& [unit, suffix] : {std::pair{1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
        if (std::abs(value) >= unit && step * 100 >= unit) {
            return formatDigits(value / unit, std::max(digits, 3)) + suffix;
        }
    }
    return formatDigits(value, std::max(digits, 12));
}

std::pair<double, TranslatableString> selectTimeUnit(double seconds)
{
    if (seconds > 3 * 3600) {
        return {3600, translate("Scale", "%1 h")};
    }
    return seconds > 3 * 60 ? std::pair{60.0, translate("Scale", "%1 min")}
                            : std::pair{1.0, translate("Scale", "%1 s")};
}

} // namespace

Scale::Scale(Range range, bool isLogScale)
{
    range = sanitizeRange(range);
    if (isLogScale) {
        // A threshold far below all values gives a true logarithm. A range across zero shows about three decades per
        // sign.
        const double minAbsoluteValue = std::min(std::abs(range.lo), std::abs(range.hi));
        const double linearThreshold = range.contains(0) ? getMagnitude(range) * 1e-3 : minAbsoluteValue * 1e-6;
        m_linearThreshold = std::max({linearThreshold, getMagnitude(range) * 1e-200, minMagnitude});
    }
    setRange(range);
}

void Scale::setRange(Range range)
{
    m_range = range;
    m_origin = transformValue(range.lo);
    m_positionPerUnit = 1 / (transformValue(range.hi) - m_origin);
}

double Scale::toValue(double position) const
{
    const double transformedValue = m_origin + position / m_positionPerUnit;
    return isLogarithmic() ? std::copysign(std::expm1(std::abs(transformedValue)) * m_linearThreshold, transformedValue)
                           : transformedValue;
}

Scale Scale::makeSubscale(double from, double to) const
{
    Scale scale = *this;
    scale.setRange(sanitizeRange({toValue(from), toValue(to)}));
    return scale;
}

std::vector<Tick> computeTicks(const Scale& scale, int maxTickCount, TickStyle style)
{
    maxTickCount = std::max(maxTickCount, 2);
    const auto [unit, pattern] =
        style == TickStyle::Duration ? selectTimeUnit(scale.getRange().hi) : std::pair{1.0, TranslatableString()};
    const Range range{scale.getRange().lo / unit, scale.getRange().hi / unit};
    const double step = computeTickStep(range.getSpan() / (maxTickCount - 0.01));
    const bool usesDecades = scale.isLogarithmic() && range.getSpan() > 0.85 * getMagnitude(range);
    const int digits = std::clamp(static_cast<int>(std::log10(getMagnitude(range) / step)) + 2, 5, 17);
    std::vector<Tick> ticks;
    for (const double value :
         usesDecades ? computeLogarithmicTicks(Scale(range, true), maxTickCount) : computeLinearTicks(range, step)) {
        const std::string label = style == TickStyle::Count
                                      ? formatCountLabel(value, usesDecades ? std::abs(value) : step, digits)
                                      : formatDigits(value, digits);
        ticks.push_back({value * unit, style == TickStyle::Duration ? pattern.arg(label) : label});
    }
    return ticks;
}

std::string formatDigits(double value, int digits)
{
    std::string text = std::format("{:.{}g}", value == 0 ? 0 : value, digits);
    if (const std::size_t exponentPosition = text.find('e'); exponentPosition != std::string::npos) {
        text = text.substr(0, exponentPosition + 1) + std::to_string(std::stoi(text.substr(exponentPosition + 1)));
    }
    return text;
}

} // namespace rundiff
