#include "widgets/charts/crosshairtooltip.h"

#include "widgets/charts/plotarea.h"
#include "widgets/plaintext.h"

#include <QPainter>

namespace rundiff {
namespace {

constexpr int tooltipPadding = 6;
constexpr int tooltipSwatchWidth = 16;
constexpr int tooltipColumnSpacing = 12;
constexpr int maxTooltipNameWidth = 260;

QString formatOptionalNumber(std::optional<double> value, int digits = 6)
{
    return value ? toQString(formatDigits(*value, digits)) : QString();
}

QString formatAxisPosition(XAxis axis, double x)
{
    switch (axis) {
    case XAxis::Epoch:
        return CrosshairTooltip::tr("epoch %1").arg(formatOptionalNumber(x));
    case XAxis::Samples:
        return CrosshairTooltip::tr("%1 samples").arg(x, 0, 'f', 0);
    case XAxis::WallTime:
        return CrosshairTooltip::tr("%1 s").arg(formatOptionalNumber(x));
    case XAxis::Step:
        break;
    }
    return CrosshairTooltip::tr("step %1").arg(x, 0, 'f', 0);
}

} // namespace

CrosshairTooltip::CrosshairTooltip(QWidget* parent) : QWidget(parent)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setAccessibleName(tr("Values at the crosshair"));
    hide();
}

void CrosshairTooltip::fillRows(const Figure& figure, double x, const std::string& highlight)
{
    m_rows = {{.cells = {formatAxisPosition(figure.axis, x), tr("value"), tr("smoothed"), tr("B − A"), tr("seeds"),
                         tr("nearest")}}};
    for (const LineSample& reading : sampleLines(figure, x)) {
        const LineStyle& style = reading.line->source.style;
        const QString differenceText =
            (reading.difference > 0.0 ? "+" : "") + formatOptionalNumber(reading.difference, 3);
        const QString bandText = reading.band ? tr("%1 to %2")
                                                    .arg(formatOptionalNumber(reading.band->lo, 4),
                                                         formatOptionalNumber(reading.band->hi, 4))
                                              : "";
        m_rows.push_back(
            {.cells = {fontMetrics().elidedText(toQString(style.label), Qt::ElideMiddle, maxTooltipNameWidth),
                       formatOptionalNumber(reading.value), formatOptionalNumber(reading.smoothedValue), differenceText,
                       bandText, reading.x == x ? "" : formatAxisPosition(figure.axis, reading.x)},
             .color = QColor::fromRgb(style.color),
             .isHighlighted = style.key == highlight});
    }
    for (qsizetype column = m_rows.front().cells.size() - 1; column > 0; --column) {
        if (std::all_of(m_rows.begin() + 1, m_rows.end(),
                        [&](const Row& row) { return row.cells[column].isEmpty(); })) {
            std::ranges::for_each(m_rows, [&](Row& row) { row.cells.removeAt(column); });
        }
    }
}

void CrosshairTooltip::showValues(const Figure& figure, double x, const std::string& highlight, QPoint pointer)
{
    fillRows(figure, x, highlight);
    const int lineHeight = fontMetrics().height() + 2;
    const auto maxRowCount =
        static_cast<std::size_t>(std::max(2, (parentWidget()->height() - 2 * tooltipPadding) / lineHeight));
    if (m_rows.size() > maxRowCount) {
        std::stable_partition(m_rows.begin() + 1, m_rows.end(), [](const Row& row) { return row.isHighlighted; });
        const int hiddenCount = static_cast<int>(m_rows.size() - maxRowCount + 1);
        m_rows.resize(maxRowCount - 1);
        m_rows.push_back({.cells = {tr("and %n more", nullptr, hiddenCount)}});
    }

    // Columns never shrink while the tooltip is visible; otherwise they would resize with every value.
    if (isHidden() || std::ssize(m_widths) != m_rows.front().cells.size()) {
        m_widths.assign(m_rows.front().cells.size(), 0);
    }
    QStringList lines;
    for (const Row& row : m_rows) {
        for (qsizetype column = 0; column < row.cells.size(); ++column) {
            m_widths[column] =
                std::max(m_widths[column], fontMetrics().horizontalAdvance(row.cells[column]) + tooltipColumnSpacing);
        }
        lines << row.cells.join('\t');
    }
    setAccessibleDescription(lines.join('\n'));

    constexpr int offset = 18;
    QRect box(pointer + QPoint(offset, offset),
              QSize(std::reduce(m_widths.begin(), m_widths.end(), tooltipSwatchWidth + 2 * tooltipPadding),
                    static_cast<int>(m_rows.size()) * lineHeight + 2 * tooltipPadding));
    if (box.right() >= parentWidget()->width()) {
        box.moveLeft(std::max(0, pointer.x() - offset - box.width()));
    }
    box.moveTop(std::max(0, std::min(box.top(), parentWidget()->height() - box.height())));
    setGeometry(box);
    raise();
    show();
    update();
}

void CrosshairTooltip::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setBrush(blendTextColor(palette(), 0.03F));
    painter.setPen(blendTextColor(palette(), 0.35F));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    QRect cell(0, tooltipPadding, 0, fontMetrics().height() + 2);
    for (const Row& row : m_rows) {
        if (row.isHighlighted) {
            painter.fillRect(QRect(1, cell.top(), width() - 2, cell.height()), blendTextColor(palette(), 0.15F));
        }
        if (row.color.isValid()) {
            painter.fillRect(QRect(tooltipPadding, cell.center().y() - 4, 10, 10), row.color);
        }
        painter.setPen(blendTextColor(palette(), row.color.isValid() ? 1 : 0.65F));
        cell.moveLeft(tooltipPadding + tooltipSwatchWidth);
        for (qsizetype column = 0; column < row.cells.size(); ++column) {
            cell.setWidth(m_widths[column]);
            painter.drawText(cell, Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight),
                             row.cells[column]);
            cell.translate(cell.width(), 0);
        }
        cell.translate(0, cell.height());
    }
}

} // namespace rundiff
