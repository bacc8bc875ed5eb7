// A plot rectangle with its x and y scales, and color helpers for charts.
#pragma once

#include "core/plot/viewport.h"

#include <QPalette>
#include <QRectF>

namespace rundiff {

struct PlotArea {
    QRectF rect;
    Scale x;
    Scale y;

    double toPixelX(double value) const { return rect.left() + x.toPosition(value) * rect.width(); }
    double toPixelY(double value) const { return rect.bottom() - y.toPosition(value) * rect.height(); }

    /// y is clamped to avoid integer overflow in paint engines.
    QPointF toPixel(Vertex vertex) const { return {toPixelX(vertex.x), std::clamp(toPixelY(vertex.y), -1e6, 1e6)}; }

    /// Both coordinates range from 0 to 1 within `rect`; y increases upward.
    QPointF toNormalized(QPointF pixel) const
    {
        return {(pixel.x() - rect.left()) / rect.width(), (rect.bottom() - pixel.y()) / rect.height()};
    }
};

inline QColor blendColors(const QColor& from, const QColor& to, float fraction)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), fraction),
                            std::lerp(from.greenF(), to.greenF(), fraction),
                            std::lerp(from.blueF(), to.blueF(), fraction));
}

/// An opaque blend from the background color (`strength` 0) to the text color (1), for light and dark themes.
inline QColor blendTextColor(const QPalette& palette, float strength)
{
    return blendColors(palette.color(QPalette::Active, QPalette::Base), palette.color(QPalette::Active, QPalette::Text),
                       strength);
}

inline QColor applyOpacity(QColor color, float opacity)
{
    color.setAlphaF(opacity);
    return color;
}

} // namespace rundiff
