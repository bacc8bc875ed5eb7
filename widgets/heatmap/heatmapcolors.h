// The heat map's color map and legend.
#pragma once

#include "core/plot/heatscale.h"

#include <QPalette>

#include <span>

class QPainter;

namespace rundiff {

/// `levels` is row-major with `width` columns. Steps that have only summaries are hatched.
QImage renderErrorLevels(std::span<const ErrorLevel> levels, int width, const QPalette& palette);

QColor getErrorLevelColor(ErrorLevel level, const QPalette& palette);
/// For example "equal bits" or "about 1e-2".
QString formatErrorLevel(ErrorLevel level);

/// Paints one left-aligned row; entries that do not fit in `box` are omitted.
void paintHeatMapLegend(QPainter& painter, QRect box, const QPalette& palette);

} // namespace rundiff
