// Paints a panel's outlines: rasterized on screen, as paths in vector formats.
#pragma once

#include "widgets/charts/plotarea.h"

#include <QImage>

class QPainter;

namespace rundiff {

/// Caches the rasterized curves across crosshair moves. Reset it when the panel or its size changes.
class CurvePainter {
public:
    /// The line with the key `highlight` is drawn on top, and the others are faded.
    void paintPanel(QPainter& painter, const Panel& panel, const PlotArea& area, const std::string& highlight);

private:
    QImage m_panelImage;
    QImage m_highlightImage;
    std::string m_highlight;
};

} // namespace rundiff
