#include "widgets/heatmap/heatmapcolors.h"

#include "core/base/translation.h"
#include "widgets/charts/plotarea.h"
#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QPainter>

namespace rundiff {

/// Contrast with the background increases with the error, so the map is readable without color vision. Rounding
/// errors get cool colors, and errors from about 1e-4 warm colors.
QColor getErrorLevelColor(ErrorLevel level, const QPalette& palette)
{
    const bool isDark = isDarkPalette(palette);
    if (level < errorlevel::minimum) {
        return blendTextColor(palette, level == errorlevel::bitwiseEqual ? 0.1F : 0);
    }
    if (level == errorlevel::nonFiniteMismatch) {
        return isDark ? 0xff3ddc : 0xd400c8;
    }
    // One color per decade. Green keeps the blue-to-yellow interpolation away from the gray of equal bits.
    constexpr std::array<QRgb, 9> lightThemeColors{0xc6e0f7, 0xb0d4f2, 0x98c7ec, 0x7cc79a, 0xd4a92e,
                                                   0xdd7a22, 0xc8401e, 0x8f1d1c, 0x4d0a16};
    constexpr std::array<QRgb, 9> darkThemeColors{0x24466e, 0x285282, 0x2c5f96, 0x2d7a5c, 0x8f7d26,
                                                  0xcc7a2a, 0xf58c32, 0xffc165, 0xfff3b0};
    const auto& stops = isDark ? darkThemeColors : lightThemeColors;
    const float position = static_cast<float>((level - errorlevel::minimum) * (stops.size() - 1)) /
                           (errorlevel::maximum - errorlevel::minimum);
    const std::size_t lowerIndex = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    return blendColors(stops.at(lowerIndex), stops.at(lowerIndex + 1), position - static_cast<float>(lowerIndex));
}

QImage renderErrorLevels(std::span<const ErrorLevel> levels, int width, const QPalette& palette)
{
    std::array<QRgb, errorlevel::nonFiniteMismatch + 1> colors{};
    for (std::size_t level = 0; level < colors.size(); ++level) {
        colors.at(level) = getErrorLevelColor(static_cast<ErrorLevel>(level), palette).rgb();
    }
    constexpr int hatchPitch = 8;
    const QRgb hatch = blendTextColor(palette, 0.22F).rgb();
    QImage image(width, static_cast<int>(levels.size()) / width, QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < width; ++x) {
            const ErrorLevel level = levels[static_cast<std::size_t>(y) * width + x];
            line[x] = level == errorlevel::summaryOnly && (x + y) % hatchPitch == 0 ? hatch : colors[level];
        }
    }
    return image;
}

QString formatErrorLevel(ErrorLevel level)
{
    switch (level) {
    case errorlevel::summaryOnly:
        return toQString(translate("HeatMap", "summary only").str());
    case errorlevel::none:
        return toQString(translate("HeatMap", "no common tensors").str());
    case errorlevel::bitwiseEqual:
        return toQString(translate("HeatMap", "equal bits").str());
    case errorlevel::nonFiniteMismatch:
        return toQString(translate("HeatMap", "NaN or ∞ in one run").str());
    case errorlevel::minimum:
        return toQString(translate("HeatMap", "%1 or less").arg(formatDigits(errorlevel::minDistance, 1)));
    case errorlevel::maximum:
        return toQString(translate("HeatMap", "1 or more").str());
    default:
        return toQString(translate("HeatMap", "about %1").arg(formatDigits(toDistance(level), 1)));
    }
}

void paintHeatMapLegend(QPainter& painter, QRect box, const QPalette& palette)
{
    const int swatchSize = box.height() - 5;
    const auto addEntry = [&](ErrorLevel level, const QString& text) {
        const int advance = swatchSize + 3 + painter.fontMetrics().horizontalAdvance(text);
        if (advance <= box.width()) {
            const std::vector levels(static_cast<std::size_t>(swatchSize) * swatchSize, level);
            painter.drawImage(box.left(), box.top() + 3, renderErrorLevels(levels, swatchSize, palette));
            painter.drawText(box.adjusted(swatchSize + 3, 0, 0, 0), Qt::AlignVCenter, text);
            box.setLeft(box.left() + advance + swatchSize * 2 / 3);
        }
    };
    painter.setPen(blendTextColor(palette, 0.65F));
    addEntry(errorlevel::bitwiseEqual, formatErrorLevel(errorlevel::bitwiseEqual));
    for (const QString distance : {"1e-8", "1e-6", "1e-4", "1e-2", "1"}) {
        addEntry(toErrorLevel(distance.toDouble()), distance);
    }
    for (const ErrorLevel level : {errorlevel::summaryOnly, errorlevel::nonFiniteMismatch}) {
        addEntry(level, formatErrorLevel(level));
    }
}

} // namespace rundiff
