#include "widgets/charts/columncanvas.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace rundiff {
namespace {

/// Subsamples per pixel column; their mean coverage antialiases steep lines.
constexpr int fineSliceCount = 3;
/// Larger than any canvas coordinate, and small enough for an int.
constexpr float outOfBounds = 1e6F;
constexpr unsigned fullCoverage = 256;

/// 128-bit vectors, which every 64-bit CPU supports.
constexpr int simdLaneCount = 4;
using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = std::int32_t;
using Channels [[gnu::vector_size(16)]] = std::uint16_t;

/// Premultiplied pixels times `factors` / 256.
Channels scalePixels(Channels pixels, Channels factors)
{
    return (((pixels & 0xff) * factors) >> 8) | (((pixels >> 8) * factors) & 0xff00);
}

template <int Slices>
void blendColumn(QRgb* column, int from, int to, const float* top, const float* bottom, QRgb color, unsigned occlusion)
{
    const auto source = std::bit_cast<Channels>(Ints{} + static_cast<std::int32_t>(color));
    const auto toFactors = [](Floats weights) {
        const Ints factors = __builtin_convertvector(weights, Ints);
        return std::bit_cast<Channels>(factors | factors << 16);
    };
    for (int y = from; y < to; y += simdLaneCount) {
        const Floats rows = Floats{0, 1, 2, 3} + static_cast<float>(y);
        Floats coverage{};
        for (int slice = 0; slice < Slices; ++slice) {
            const Floats overlap =
                (rows + 1 < bottom[slice] ? rows + 1 : bottom[slice]) - (rows > top[slice] ? rows : top[slice]);
            coverage += overlap > 0 ? overlap : 0;
        }
        Channels pixels;
        std::memcpy(&pixels, column + y, sizeof pixels);
        pixels =
            scalePixels(source, toFactors(coverage * (float{fullCoverage} / Slices))) +
            scalePixels(pixels, toFactors(float{fullCoverage} - coverage * (static_cast<float>(occlusion) / Slices)));
        std::memcpy(column + y, &pixels, sizeof pixels);
    }
}

/// A line with a large y range in most columns renders as a solid area, for which subsampling has no visible effect.
bool isSolid(std::span<const QPointF> line, int lineCount, int width)
{
    constexpr int sampleCount = 32;
    // Many overlapping lines appear solid at a lower vertex density than one line.
    const int vertexCount = static_cast<int>(line.size()) * std::clamp(lineCount / 4, 1, 4);
    if (vertexCount < width || line.size() < sampleCount) {
        return false;
    }
    int steepCount = 0;
    for (int i = 0; i < sampleCount; ++i) {
        const auto window = line.subspan((line.size() - 4) * i / sampleCount, 4);
        const auto [low, high] = std::ranges::minmax(window, {}, &QPointF::y);
        steepCount += high.y() - low.y() > 2 ? 1 : 0;
    }
    return steepCount > sampleCount / 2;
}

} // namespace

void ColumnCanvas::Spans::resetSpans(int columnCount, int slicesPerColumn)
{
    sliceCount = slicesPerColumn;
    top.assign(columnCount * sliceCount, outOfBounds);
    bottom.assign(columnCount * sliceCount, -outOfBounds);
}

void ColumnCanvas::Spans::addLine(std::span<const QPointF> line)
{
    const int count = static_cast<int>(top.size());
    int slice = -1;
    double minY = outOfBounds;
    double maxY = -outOfBounds;
    const auto flushSlice = [&] {
        if (slice >= 0 && slice < count) {
            top[slice] = std::min(top[slice], static_cast<float>(minY));
            bottom[slice] = std::max(bottom[slice], static_cast<float>(maxY));
        }
    };
    QPointF from(0, std::nan(""));
    for (const QPointF& to : line) {
        if (to.x() * sliceCount >= slice + 1 && slice < count) {
            const int last = static_cast<int>(std::min<double>(to.x() * sliceCount, count));
            const double slope = (to.y() - from.y()) / (to.x() - from.x());
            // A crossing of a slice boundary counts for both slices. std::min and std::max ignore a NaN second
            // argument.
            while (slice < last) {
                const double y = from.y() + slope * ((slice + 1) * (1.0 / sliceCount) - from.x());
                minY = std::min(minY, y);
                maxY = std::max(maxY, y);
                flushSlice();
                ++slice;
                minY = std::min<double>(outOfBounds, y);
                maxY = std::max<double>(-outOfBounds, y);
            }
        }
        minY = std::min(minY, to.y());
        maxY = std::max(maxY, to.y());
        from = to;
    }
    flushSlice();
}

void ColumnCanvas::Spans::widenSpans(const Spans& thinSpans, double width)
{
    const int count = static_cast<int>(thinSpans.top.size());
    const int sliceRadius = static_cast<int>(width * thinSpans.sliceCount / 2);
    resetSpans(count / thinSpans.sliceCount, thinSpans.sliceCount);
    for (int shift = -sliceRadius; shift <= sliceRadius; ++shift) {
        const double xOffset = static_cast<double>(shift) / sliceCount;
        const auto yOffset = static_cast<float>(std::sqrt(std::max(0.0, width * width / 4 - xOffset * xOffset)));
        for (int i = std::max(0, -shift); i < std::min(count, count - shift); ++i) {
            top[i] = std::min(top[i], thinSpans.top[i + shift] - yOffset);
            bottom[i] = std::max(bottom[i], thinSpans.bottom[i + shift] + yOffset);
        }
    }
}

ColumnCanvas::ColumnCanvas(QSize size, int lineCount)
    : m_size(size.expandedTo({1, 1})),
      m_lineCount(lineCount),
      m_stride((m_size.height() / simdLaneCount + 1) * simdLaneCount),
      m_pixels(m_size.width() * m_stride)
{
}

void ColumnCanvas::strokeLine(std::span<const QPointF> line, const QColor& color, double width)
{
    const bool isSolidLine = isSolid(line, m_lineCount, m_size.width());
    m_lineSpans.resetSpans(m_size.width(), isSolidLine ? 1 : fineSliceCount);
    m_lineSpans.addLine(line);
    m_strokeSpans.widenSpans(m_lineSpans, width);
    (this->*(isSolidLine ? &ColumnCanvas::fillSpans<1> : &ColumnCanvas::fillSpans<fineSliceCount>))(
        m_strokeSpans, qPremultiply(color.rgba()), fullCoverage);
}

void ColumnCanvas::fillBand(std::span<const QPointF> upper, std::span<const QPointF> lower, const QColor& color)
{
    m_lineSpans.resetSpans(m_size.width(), 1);
    m_lineSpans.addLine(upper);
    m_lineSpans.addLine(lower);
    fillSpans<1>(m_lineSpans, qPremultiply(color.rgba()), color.alpha() + 1);
}

template <int Slices>
void ColumnCanvas::fillSpans(const Spans& spans, QRgb color, unsigned occlusion)
{
    const auto toRow = [&](float y) { return static_cast<int>(std::clamp<float>(y, 0, m_size.height())); };
    const auto alignRowDown = [](int row) { return row & ~(simdLaneCount - 1); };
    for (int x = 0; x < m_size.width(); ++x) {
        const std::span<const float, Slices> top(&spans.top[x * Slices], Slices);
        const std::span<const float, Slices> bottom(&spans.bottom[x * Slices], Slices);
        QRgb* column = &m_pixels[x * m_stride];
        int first = alignRowDown(toRow(std::ranges::min(top)));
        const int solidFirst = alignRowDown(toRow(std::ranges::max(top)) + simdLaneCount);
        const int solidEnd = alignRowDown(toRow(std::ranges::min(bottom)));
        if (occlusion == fullCoverage && solidFirst < solidEnd) {
            blendColumn<Slices>(column, first, solidFirst, top.data(), bottom.data(), color, occlusion);
            const Ints solidPixels = Ints{} + static_cast<std::int32_t>(color);
            for (int y = solidFirst; y < solidEnd; y += simdLaneCount) {
                std::memcpy(column + y, &solidPixels, sizeof solidPixels);
            }
            first = solidEnd;
        }
        blendColumn<Slices>(column, first, toRow(std::ranges::max(bottom) + 1), top.data(), bottom.data(), color,
                            occlusion);
    }
}

void ColumnCanvas::copyColumns(int first, int count, std::span<QRgb> rows, int pitch) const
{
    const std::span columns = std::span(m_pixels).subspan(first * m_stride);
    for (int y = 0, height = m_size.height(), stride = m_stride; y < height; ++y) {
        for (int x = 0; x < count; ++x) {
            rows[y * pitch + x] = columns[x * stride + y];
        }
    }
}

} // namespace rundiff
