#include "widgets/charts/chartoverlays.h"

#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QCoreApplication>
#include <QEvent>
#include <QPainter>
#include <QWidget>

namespace rundiff {
namespace {

std::optional<double> computeMarkerPixelX(const PlotArea& area, const Figure& figure,
                                          const std::optional<VerdictMarkers::Location>& location,
                                          const VerdictMarkers& markers)
{
    const auto position = markers.findXPosition(figure, location);
    return position ? std::optional(area.toPixelX(*position)) : std::nullopt;
}

/// Says "traced step" if the chart's step axis differs from the trace's.
QString formatMarkerStep(const Figure& figure, const VerdictMarkers::Location& location, const VerdictMarkers& markers)
{
    const bool usesOtherStepAxis =
        figure.axis == XAxis::Step && std::abs(*markers.findXPosition(figure, location) - location.step) > 0.01;
    return (usesOtherStepAxis ? QCoreApplication::translate("Chart", "traced step %1")
                              : QCoreApplication::translate("Chart", "step %1"))
        .arg(location.step);
}

bool isInsidePlot(const PlotArea& area, std::optional<double> x)
{
    return x && *x >= area.rect.left() && *x <= area.rect.right();
}

void drawVerticalLine(QPainter& painter, const PlotArea& area, std::optional<double> x, const QPen& pen)
{
    if (isInsidePlot(area, x)) {
        painter.setPen(pen);
        painter.drawLine(QLineF(*x, area.rect.top(), *x, area.rect.bottom()));
    }
}

/// Drawn at the top, or at the bottom if the curves near `x` are in the upper half.
void drawMarkerLabel(QPainter& painter, const PlotArea& area, const Figure& figure, double x, int row,
                     const QString& text, const QColor& color, const QPalette& palette)
{
    QRectF box(QPointF(x + 2, 0), painter.fontMetrics().size(0, text) + QSize(8, 2));

    if (box.right() > area.rect.right()) {
        box.moveLeft(std::max(0.0, x - 2 - box.width()));
    }
    double aboveMiddle = 0;
    for (const double sampleX : {box.left(), box.center().x(), box.right()}) {
        for (const LineSample& reading : sampleLines(figure, area.x.toValue(area.toNormalized({sampleX, 0}).x()))) {
            aboveMiddle +=
                std::isfinite(reading.value) ? std::clamp(area.y.toPosition(reading.value), 0.0, 1.0) - 0.5 : 0;
        }
    }
    const double inset = 11 + row * box.height();
    box.moveTop(aboveMiddle <= 0 ? area.rect.top() + inset : area.rect.bottom() - inset - box.height());
    painter.fillRect(box, applyOpacity(blendTextColor(palette, 0), 0.8F));
    painter.setPen(color);
    painter.drawText(box, Qt::AlignCenter, text);
}

void drawMarker(QPainter& painter, Marker marker, QPointF center)
{
    constexpr double radius = 3.5;
    if (marker == Marker::NotANumber) {
        painter.drawLine(center + QPointF(-radius, -radius), center + QPointF(radius, radius));
        painter.drawLine(center + QPointF(-radius, radius), center + QPointF(radius, -radius));
    } else if (marker == Marker::Restart) {
        painter.drawEllipse(center, radius, radius);
    } else {
        const double tip = marker == Marker::PlusInfinity ? -radius : radius;
        painter.drawPolygon(
            QPolygonF{center + QPointF(0, tip), center + QPointF(radius, -tip), center + QPointF(-radius, -tip)});
    }
}

} // namespace

QColor getDivergenceColor(const QPalette& palette)
{
    return isDarkPalette(palette) ? QColor(0xff7b72) : QColor(0xb3261e);
}

QFont getSmallFont(const QWidget& view)
{
    QFont smallFont = view.font();
    smallFont.setPointSizeF(view.fontInfo().pointSizeF() * 0.9);
    return smallFont;
}

bool isAppearanceChange(const QEvent& event)
{
    const QEvent::Type type = event.type();
    return type == QEvent::PaletteChange || type == QEvent::FontChange || type == QEvent::DevicePixelRatioChange;
}

void paintBorder(QPainter& painter, const QWidget& view)
{
    painter.setBrush(Qt::NoBrush);
    painter.setPen(view.hasFocus() ? view.palette().color(QPalette::Highlight) : blendTextColor(view.palette(), 0.15F));
    painter.drawRect(view.rect().adjusted(0, 0, -1, -1));
}

void paintVerdictMarkers(QPainter& painter, const PlotArea& area, const Figure& figure, const VerdictMarkers& markers,
                         const QPalette& palette)
{
    if (markers.difference != markers.divergence) {
        drawVerticalLine(painter, area, computeMarkerPixelX(area, figure, markers.difference, markers),
                         QPen(blendTextColor(palette, 0.45F), 1, Qt::DotLine));
    }
    if (const auto x = computeMarkerPixelX(area, figure, markers.divergence, markers); x && *x <= area.rect.right()) {
        QRectF shadedRect = area.rect;
        shadedRect.setLeft(std::max(*x, shadedRect.left()));
        painter.fillRect(shadedRect, applyOpacity(getDivergenceColor(palette), 0.06F));
        drawVerticalLine(painter, area, x, QPen(getDivergenceColor(palette), 1, Qt::DashLine));
    }
}

void paintVerdictLabels(QPainter& painter, const PlotArea& area, const Figure& figure, const VerdictMarkers& markers,
                        const QPalette& palette)
{
    if (const auto x = computeMarkerPixelX(area, figure, markers.divergence, markers); isInsidePlot(area, x)) {
        const QString text = QCoreApplication::translate("Chart", "diverges at %1")
                                 .arg(formatMarkerStep(figure, *markers.divergence, markers));
        drawMarkerLabel(painter, area, figure, *x, 0, text, getDivergenceColor(palette), palette);
    }
    if (const auto x = computeMarkerPixelX(area, figure, markers.difference, markers);
        isInsidePlot(area, x) && markers.difference != markers.divergence) {
        const QString text = QCoreApplication::translate("Chart", "first differs at %1")
                                 .arg(formatMarkerStep(figure, *markers.difference, markers));
        drawMarkerLabel(painter, area, figure, *x, markers.divergence ? 1 : 0, text, blendTextColor(palette, 0.6F),
                        palette);
    }
}

void paintPointMarkers(QPainter& painter, const PlotArea& area, const Figure& figure, const QPalette& palette)
{
    constexpr double spacing = 10;
    constexpr double inset = 5;
    painter.setBrush(blendTextColor(palette, 0));
    for (const Line& line : figure.lines) {
        painter.setPen(QPen(QColor::fromRgb(line.source.style.color), 1.6));
        for (const Marker marker : allMarkers) {
            const std::vector<double>& positions = line.markers.at(static_cast<std::size_t>(marker));
            const bool isAtTop = marker == Marker::NotANumber || marker == Marker::PlusInfinity;
            auto position = std::ranges::lower_bound(positions, area.x.getRange().lo);
            while (position != positions.end() && *position <= area.x.getRange().hi) {
                const QPointF center(area.toPixelX(*position),
                                     isAtTop ? area.rect.top() + inset : area.rect.bottom() - inset);
                drawMarker(painter, marker, center);
                position = std::lower_bound(position + 1, positions.end(),
                                            area.x.toValue(area.toNormalized(center + QPointF(spacing, 0)).x()));
            }
        }
    }
}

void paintCrosshair(QPainter& painter, const PlotArea& area, double x, const QPalette& palette)
{
    drawVerticalLine(painter, area, area.toPixelX(x), QPen(blendTextColor(palette, 0.55F), 1));
}

void paintReadings(QPainter& painter, const PlotArea& area, const std::vector<LineSample>& readings,
                   const QPalette& palette)
{
    painter.setPen(blendTextColor(palette, 0));
    for (const LineSample& reading : readings) {
        const QPointF pixel = area.toPixel({reading.x, reading.smoothedValue.value_or(reading.value)});
        if (std::isfinite(reading.value) && area.rect.contains(pixel)) {
            painter.setBrush(QColor::fromRgb(reading.line->source.style.color));
            painter.drawEllipse(pixel, 4, 4);
        }
    }
}

void paintStripFrame(QPainter& painter, const PlotArea& area, double maxMagnitude, const QPalette& palette)
{
    painter.fillRect(area.rect, blendTextColor(palette, 0.035F));
    painter.setPen(blendTextColor(palette, 0.3F));
    painter.drawLine(QLineF(area.rect.left(), area.toPixelY(0), area.rect.right(), area.toPixelY(0)));
    painter.setPen(blendTextColor(palette, 0.65F));
    const QRectF margin(0, area.rect.top() - 2, area.rect.left() - 5, area.rect.height() + 4);

    painter.drawText(margin, Qt::AlignRight | Qt::AlignVCenter, QCoreApplication::translate("Chart", "B − A"));
    if (maxMagnitude > 0) {
        const QString label =
            toQString(maxMagnitude >= 10 && maxMagnitude < 1e4 ? formatDigits(std::round(maxMagnitude), 4)
                                                               : formatDigits(maxMagnitude, 2));
        painter.drawText(margin, Qt::AlignRight | Qt::AlignTop, '+' + label);
        painter.drawText(margin, Qt::AlignRight | Qt::AlignBottom, '-' + label);
    }
}

} // namespace rundiff
