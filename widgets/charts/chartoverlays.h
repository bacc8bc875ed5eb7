// Chart overlays: verdict markers, point markers, the crosshair and the frame of the B − A strip.
#pragma once

#include "widgets/charts/plotarea.h"
#include "widgets/state/sharedchartstate.h"

class QEvent;
class QPainter;
class QWidget;

namespace rundiff {

/// A line at the first divergence with the region after it shaded, and a fainter line at the first difference.
void paintVerdictMarkers(QPainter& painter, const PlotArea& area, const Figure& figure, const VerdictMarkers& markers,
                         const QPalette& palette);
void paintVerdictLabels(QPainter& painter, const PlotArea& area, const Figure& figure, const VerdictMarkers& markers,
                        const QPalette& palette);

/// NaN as a cross and +∞ as a triangle at the top, −∞ as a triangle and a restart as a ring at the bottom.
void paintPointMarkers(QPainter& painter, const PlotArea& area, const Figure& figure, const QPalette& palette);

void paintCrosshair(QPainter& painter, const PlotArea& area, double x, const QPalette& palette);
void paintReadings(QPainter& painter, const PlotArea& area, const std::vector<LineSample>& readings,
                   const QPalette& palette);

void paintStripFrame(QPainter& painter, const PlotArea& area, double maxMagnitude, const QPalette& palette);

QColor getDivergenceColor(const QPalette& palette);

/// The font for ticks and labels.
QFont getSmallFont(const QWidget& view);
/// Whether `event` changes the palette, font or pixel ratio, which invalidates cached drawing.
bool isAppearanceChange(const QEvent& event);
/// The border is highlighted while `view` has the focus.
void paintBorder(QPainter& painter, const QWidget& view);

} // namespace rundiff
