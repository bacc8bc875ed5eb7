#include "widgets/charts/legend.h"

#include "widgets/charts/plotarea.h"
#include "widgets/plaintext.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace rundiff {
namespace {

constexpr int legendSwatchWidth = 26;
constexpr int legendTrailingSpace = 10;

QString formatLegendLabel(const PlottedRuns::Entry& line, const QFontMetrics& metrics)
{
    constexpr int maxLabelWidth = 340;
    return metrics.elidedText(toQString(line.style.label), Qt::ElideMiddle, maxLabelWidth) +
           (line.members.front() == 0 ? " ★" : "");
}

} // namespace

std::vector<QRect> layOutLegend(const PlottedRuns& plottedRuns, const QFontMetrics& metrics, int width)
{
    std::vector<QRect> boxes;
    QPoint nextPosition;
    for (const PlottedRuns::Entry& line : plottedRuns.lines) {
        const QSize size(legendSwatchWidth + metrics.horizontalAdvance(formatLegendLabel(line, metrics)) +
                             legendTrailingSpace,
                         metrics.height() + 4);
        if (nextPosition.x() > 0 && nextPosition.x() + size.width() > width) {
            nextPosition = {0, nextPosition.y() + size.height()};
        }
        boxes.emplace_back(nextPosition, size);
        nextPosition.rx() += size.width();
    }
    return boxes;
}

void paintLegend(QPainter& painter, const PlottedRuns& plottedRuns, int width, const std::string& highlight,
                 const QPalette& palette)
{
    const std::vector<QRect> boxes = layOutLegend(plottedRuns, painter.fontMetrics(), width);
    painter.setPen(palette.color(QPalette::Text));
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const PlottedRuns::Entry& line = plottedRuns.lines[i];
        const QColor color = QColor::fromRgb(line.style.color);
        if (line.style.key == highlight) {
            painter.fillRect(boxes[i], blendTextColor(palette, 0.2F));
        }
        const QRect swatchRect(boxes[i].left() + 6, boxes[i].center().y() - 1, legendSwatchWidth - 10, 4);
        if (line.members.size() > 1) {
            painter.fillRect(swatchRect.adjusted(0, -4, 0, 4), applyOpacity(color, 0.3F));
        }
        painter.fillRect(swatchRect, color);
        painter.drawText(boxes[i].adjusted(legendSwatchWidth, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                         formatLegendLabel(line, painter.fontMetrics()));
    }
}

Legend::Legend(SharedChartState& chartState) : m_chartState(chartState)
{
    setAccessibleName(tr("Legend"));
    setMouseTracking(true);
    connect(&chartState, &SharedChartState::highlightChanged, this, qOverload<>(&QWidget::update));
}

void Legend::setPlottedRuns(PlottedRuns plottedRuns)
{
    m_plottedRuns = std::move(plottedRuns);
    QStringList labels;
    for (const PlottedRuns::Entry& line : m_plottedRuns.lines) {
        labels << toQString(line.style.label);
    }
    setAccessibleDescription(labels.join('\n'));
    updateHeight();
    update();
}

/// The height is limited to `maxRowCount` rows; the runs table shows the colors of the remaining lines.
void Legend::updateHeight()
{
    constexpr int maxRowCount = 4;
    const std::vector<QRect> boxes = layOutLegend(m_plottedRuns, fontMetrics(), width());
    setFixedHeight(boxes.empty() ? 0 : std::min(boxes.back().bottom() + 1, maxRowCount * boxes.back().height()));
}

const PlottedRuns::Entry* Legend::findLine(QPoint position) const
{
    const std::vector<QRect> boxes = layOutLegend(m_plottedRuns, fontMetrics(), width());
    const auto box = std::ranges::find_if(boxes, [&](const QRect& lineBox) { return lineBox.contains(position); });
    return box == boxes.end() ? nullptr : &m_plottedRuns.lines[box - boxes.begin()];
}

bool Legend::event(QEvent* event)
{
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::MouseButtonPress) {
        const PlottedRuns::Entry* line = findLine(static_cast<QMouseEvent*>(event)->pos());
        m_chartState.setHighlight(line ? line->style.key : "");
        if (line && event->type() == QEvent::MouseButtonPress) {
            Q_EMIT clicked(std::string(m_plottedRuns.runs[line->members.front()]->getInfo().id));
        }
    } else if (event->type() == QEvent::Leave) {
        m_chartState.setHighlight({});
    } else if (event->type() == QEvent::Resize) {
        updateHeight();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* helpEvent = static_cast<QHelpEvent*>(event);
        const PlottedRuns::Entry* line = findLine(helpEvent->pos());
        QToolTip::showText(helpEvent->globalPos(), line ? toRichText(toQString(line->name)) : QString(), this);
        return true;
    }
    return QWidget::event(event);
}

void Legend::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintLegend(painter, m_plottedRuns, width(), m_chartState.getHighlight(), palette());
}

} // namespace rundiff
