#include "widgets/charts/chartview.h"

#include "widgets/charts/chartoverlays.h"
#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>

namespace rundiff {
namespace {

constexpr int chartRightMargin = 14;
constexpr int chartBottomMargin = 8;

/// The axis spans 0 to 1 with ticks as categories, because QLogValueAxis does not support ranges that include zero.
QCategoryAxis* addCategoryAxis(QChart& chart, Qt::Alignment side)
{
    auto* axis = new QCategoryAxis;
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setTruncateLabels(false);
    axis->setLineVisible(false);
    axis->setStartValue(-1);
    chart.addAxis(axis, side);
    axis->setRange(0, 1);
    return axis;
}

void setTicks(QCategoryAxis& axis, const Scale& scale, const std::vector<Tick>& ticks)
{
    for (const QString& label : axis.categoriesLabels()) {
        axis.remove(label);
    }
    for (const Tick& tick : ticks) {
        axis.append(toQString(tick.label), scale.toPosition(tick.value));
    }
}

} // namespace

class ChartView::Item : public QGraphicsItem {
public:
    Item(ChartView& view, QChart* chart) : QGraphicsItem(chart), m_owner(view)
    {
        constexpr int zAboveAxes = 10;
        setZValue(zAboveAxes);
    }

    /// Larger than any screen, so that it is constant.
    QRectF boundingRect() const override { return {0, 0, 1e5, 1e5}; }
    void paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) override { m_owner.paintItem(*painter); }

private:
    ChartView& m_owner;
};

ChartView::ChartView(const SharedChartState& chartState, std::string name, QWidget* parent)
    : QWidget(parent),
      m_chartState(chartState),
      m_name(std::move(name)),
      m_view(new QChartView(this)),
      m_xAxis(addCategoryAxis(*m_view->chart(), Qt::AlignBottom)),
      m_yAxis(addCategoryAxis(*m_view->chart(), Qt::AlignLeft))
{
    QChart& chart = *m_view->chart();
    new Item(*this, &chart);
    chart.legend()->hide();
    chart.setMargins({});
    chart.layout()->setContentsMargins(0, 0, 0, 0);
    chart.setBackgroundVisible(false);
    m_view->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_view->setFocusPolicy(Qt::NoFocus);
    m_view->setAcceptDrops(false);
    m_view->viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    m_view->setViewportUpdateMode(QGraphicsView::FullViewportUpdate);
    m_view->scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    setAccessibleName(tr("Chart of %1").arg(toQString(m_name)));
    updateStyle();

    connect(&chartState, &SharedChartState::viewChanged, this, &ChartView::updateViewport);
    for (const auto signal : {&SharedChartState::highlightChanged, &SharedChartState::overlaysChanged}) {
        connect(&chartState, signal, this, [this] { m_view->viewport()->update(); });
    }
}

void ChartView::setFigure(std::shared_ptr<const Figure> figure)
{
    m_figure = std::move(figure);
    updateViewport();
    Q_EMIT figureChanged();
}

void ChartView::renderChart(QPainter& painter, const QRectF& target)
{
    painter.fillRect(target, blendTextColor(palette(), 0));
    m_view->scene()->render(&painter, target, rect());
}

void ChartView::resizeEvent(QResizeEvent*)
{
    m_view->setGeometry(rect());
    m_view->chart()->resize(size());
    updateViewport();
}

bool ChartView::event(QEvent* event)
{
    if (isAppearanceChange(*event)) {
        updateStyle();
        updateViewport();
    }
    return QWidget::event(event);
}

void ChartView::updateStyle()
{
    m_view->setBackgroundBrush(blendTextColor(palette(), 0));
    for (QCategoryAxis* axis : {m_xAxis, m_yAxis}) {
        axis->setLabelsFont(getSmallFont(*this));
        axis->setLabelsColor(blendTextColor(palette(), 0.65F));
        axis->setGridLineColor(blendTextColor(palette(), 0.1F));
    }
}

void ChartView::updateViewport()
{
    const Figure emptyFigure;
    const Figure& figure = m_figure ? *m_figure : emptyFigure;
    const QFontMetrics metrics(getSmallFont(*this));
    const int lineHeight = metrics.height();
    int left = metrics.horizontalAdvance("-0.0000") + 10;
    const int columnCount = qRound((width() - left - chartRightMargin) * devicePixelRatio());
    m_viewport =
        computeViewport(figure, m_chartState.getView().options, m_chartState.getView().getZoom(m_name), columnCount);

    const int top = 2 * lineHeight + 2;
    const int stripHeight = m_viewport.differences ? std::max(3 * lineHeight, height() / 7) : 0;
    const int plotHeight = std::max(lineHeight, height() - top - (lineHeight + 8) - stripHeight -
                                                    (m_viewport.differences ? chartBottomMargin : 0));
    const bool hasLines = !figure.lines.empty();
    const std::vector<Tick> yTicks =
        hasLines ? computeTicks(m_viewport.values.y, std::clamp(plotHeight / (2 * lineHeight), 3, 8))
                 : std::vector<Tick>();
    for (const Tick& tick : yTicks) {
        left = std::max(left, metrics.horizontalAdvance(toQString(tick.label)) + 10);
    }
    m_mainArea = {QRectF(left, top, std::max(1, width() - left - chartRightMargin), plotHeight), m_viewport.x,
                  m_viewport.values.y};
    m_stripArea.reset();
    if (m_viewport.differences) {
        m_stripArea = {QRectF(left, height() - chartBottomMargin - stripHeight, m_mainArea.rect.width(), stripHeight),
                       m_viewport.x, m_viewport.differences->y};
    }

    const TickStyle style = figure.axis == XAxis::WallTime ? TickStyle::Duration : TickStyle::Count;
    setTicks(*m_xAxis, m_mainArea.x,
             hasLines ? computeTicks(m_mainArea.x, std::min(10, width() / (4 * lineHeight)), style)
                      : std::vector<Tick>());
    setTicks(*m_yAxis, m_mainArea.y, yTicks);
    m_view->chart()->setPlotArea(m_mainArea.rect);
    m_view->chart()->layout()->invalidate();
    m_view->chart()->layout()->activate();
    m_curvePainter = m_differencePainter = {};
    m_view->viewport()->update();
}

void ChartView::paintItem(QPainter& painter)
{
    painter.setFont(getSmallFont(*this));
    if (m_figure && !m_figure->lines.empty()) {
        const auto crosshair = m_chartState.getCrosshair();
        const auto paintPanel = [&](CurvePainter& curvePainter, const Panel& panel, const PlotArea& area) {
            paintVerdictMarkers(painter, area, *m_figure, m_chartState.getMarkers(), palette());
            curvePainter.paintPanel(painter, panel, area, m_chartState.getHighlight());
            if (crosshair) {
                paintCrosshair(painter, area, *crosshair, palette());
            }
        };
        paintPanel(m_curvePainter, m_viewport.values, m_mainArea);
        if (m_stripArea) {
            paintStripFrame(painter, *m_stripArea, m_viewport.maxDifference, palette());
            paintPanel(m_differencePainter, *m_viewport.differences, *m_stripArea);
        }
        paintVerdictLabels(painter, m_mainArea, *m_figure, m_chartState.getMarkers(), palette());
        painter.setRenderHint(QPainter::Antialiasing);
        paintPointMarkers(painter, m_mainArea, *m_figure, palette());
        if (crosshair) {
            paintReadings(painter, m_mainArea, sampleLines(*m_figure, *crosshair), palette());
        }
        painter.setRenderHint(QPainter::Antialiasing, false);
    }
    paintTexts(painter);
    paintBorder(painter, *this);
}

void ChartView::paintTexts(QPainter& painter) const
{
    painter.setPen(blendTextColor(palette(), 0.65F));
    if (!m_figure || !m_figure->errorMessage.empty()) {
        const Qt::Alignment alignment =
            m_figure && !m_figure->lines.empty() ? Qt::AlignBottom | Qt::AlignRight : Qt::AlignCenter;
        painter.drawText(m_mainArea.rect, static_cast<int>(alignment) | Qt::TextWordWrap,
                         m_figure ? toQString(m_figure->errorMessage) : tr("Loading…"));
    }
    painter.setFont(makeBoldFont(font()));
    painter.setPen(blendTextColor(palette(), 0.9F));
    const QRect box(10, 0, width() - 20 - m_reservedWidth, qRound(m_mainArea.rect.top()) - 2);
    // In the order of XAxis. Step is the default, and wall times have their unit on the axis.
    const QStringList patterns{"%1", tr("%1, by epoch"), tr("%1, by samples seen"), "%1"};
    const QString title =
        m_figure ? patterns[static_cast<int>(m_figure->axis)].arg(toQString(m_figure->title)) : toQString(m_name);
    painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(title, Qt::ElideMiddle, box.width()));
}

} // namespace rundiff
