// Rasterizes curves by pixel column, many times faster than a general path stroker.
#pragma once

#include <QColor>
#include <QPointF>
#include <QSize>

#include <span>
#include <vector>

namespace rundiff {

/// Polylines are in pixels with non-decreasing x; a point with y = NaN breaks the line. Such a line covers one
/// contiguous span per column, so pixels are stored in column-major order and transposed once at the end.
class ColumnCanvas {
public:
    /// `lineCount` is an estimate of the number of lines that will be drawn.
    explicit ColumnCanvas(QSize size, int lineCount = 1);

    /// Antialiased, with a round pen. Replaces the destination pixels, so that translucent lines do not accumulate.
    void strokeLine(std::span<const QPointF> line, const QColor& color, double width);
    /// Alpha-blends the area between `upper` and `lower` over the destination.
    void fillBand(std::span<const QPointF> upper, std::span<const QPointF> lower, const QColor& color);

    /// Writes premultiplied pixels to `rows`, with a row stride of `pitch` pixels. Undrawn pixels are transparent.
    void copyColumns(int first, int count, std::span<QRgb> rows, int pitch) const;

private:
    /// The y range that a shape covers in each slice of each column.
    struct Spans {
        int sliceCount = 1;
        std::vector<float> top;
        std::vector<float> bottom;

        void resetSpans(int columnCount, int slicesPerColumn);
        void addLine(std::span<const QPointF> line);
        void widenSpans(const Spans& thinSpans, double width);
    };

    /// `occlusion` is the fraction of a fully covered destination pixel that is removed, in units of 1/256.
    template <int Slices>
    void fillSpans(const Spans& spans, QRgb color, unsigned occlusion);

    QSize m_size;
    int m_lineCount;
    /// The distance between columns, in pixels.
    int m_stride;
    std::vector<QRgb> m_pixels;
    Spans m_lineSpans;
    Spans m_strokeSpans;
};

} // namespace rundiff
