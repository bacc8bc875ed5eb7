#include "widgets/charts/chartgrid.h"

#include "widgets/plaintext.h"

#include <QKeyEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>

namespace rundiff {
namespace {

constexpr int cardSpacing = 6;
constexpr QSize minCardSize(310, 220);

/// `filter` is a regular expression as in TensorBoard, or a literal if it is not a valid one.
QRegularExpression makeFilterPattern(const QString& filter)
{
    const QRegularExpression pattern(filter, QRegularExpression::CaseInsensitiveOption);
    return pattern.isValid() ? pattern
                             : QRegularExpression(QRegularExpression::escape(filter), pattern.patternOptions());
}

} // namespace

ChartGrid::ChartGrid(AppController& controller, QWidget& window)
    : m_controller(controller), m_tooltip(new CrosshairTooltip(&window))
{
    setAccessibleName(tr("Charts"));
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(30);
    viewport()->setBackgroundRole(QPalette::Window);

    connect(&m_fileWriter, &TaskRunner::failed, &controller, &AppController::errorOccurred);
    connect(&controller.runSelection, &RunSelection::changed, this, &ChartGrid::rebuildSections);
    connect(&controller.chartState, &SharedChartState::viewChanged, this, [this] {
        const ChartViewState& view = m_controller.chartState.getView();
        if (std::tie(view.pinnedCharts, view.maximizedChart, view.filter) != m_sectionKey) {
            rebuildSections();
        } else {
            positionCards();
        }
    });
    connect(&controller.chartState, &SharedChartState::overlaysChanged, this, [this] {
        if (!m_controller.chartState.getCrosshair()) {
            m_tooltip->hide();
        }
    });
    rebuildSections();
}

std::vector<ChartCard*> ChartGrid::getVisibleCards() const
{
    std::vector<ChartCard*> cards;
    for (const Cell& cell : m_cells) {
        if (const auto card = m_cards.find(cell.chart->name); card != m_cards.end()) {
            cards.push_back(card->second);
        }
    }
    return cards;
}

const Figure* ChartGrid::findFigureOrFirst(std::string_view name) const
{
    const Figure* match = nullptr;
    for (const ChartCard* card : getVisibleCards()) {
        if (card->getFigure() && !card->getFigure()->lines.empty() && (!match || card->getName() == name)) {
            match = card->getFigure().get();
        }
    }
    return match;
}

void ChartGrid::zoomToDivergence()
{
    const VerdictMarkers& markers = m_controller.chartState.getMarkers();
    zoomToLocation(markers.divergence ? markers.divergence : markers.difference);
}

void ChartGrid::showPoint(const DivergencePoint& point)
{
    zoomToLocation(VerdictMarkers::Location{point.step});
    for (const ChartEntry& chart : m_controller.runSelection.getCharts()) {
        if (!point.metric.empty() && std::ranges::count(chart.names, point.metric) > 0 &&
            std::ranges::count(getVisibleCards(), chart.name, &ChartCard::getName) == 0) {
            m_controller.chartState.editView([&](ChartViewState& view) { view.maximizedChart = chart.name; });
            return;
        }
    }
}

void ChartGrid::zoomToLocation(const std::optional<VerdictMarkers::Location>& location)
{
    const Figure* figure = findFigureOrFirst({});
    if (const auto x = figure ? m_controller.chartState.getMarkers().findXPosition(*figure, location) : std::nullopt) {
        m_controller.chartState.editView([&](ChartViewState& view) {
            view.resetZoom();
            view.zoom = computeFocusRange(*figure, *x);
        });
    }
}

void ChartGrid::rebuildSections()
{
    const ChartViewState& view = m_controller.chartState.getView();
    const std::vector<ChartEntry>& charts = m_controller.runSelection.getCharts();
    m_sectionKey = {view.pinnedCharts, view.maximizedChart, view.filter};
    if (const auto maximizedChart = std::ranges::find(charts, view.maximizedChart, &ChartEntry::name);
        maximizedChart != charts.end()) {
        m_sections = {{.charts = {*maximizedChart}}};
        updateLayout();
        return;
    }
    const QRegularExpression matcher = makeFilterPattern(toQString(view.filter));
    m_sections = {{.title = tr("Pinned")}};
    for (const ChartEntry& chart : charts) {
        if (view.pinnedCharts.contains(chart.name)) {
            m_sections.front().charts.push_back(chart);
        } else if (view.filter.empty() || matcher.match(toQString(chart.getTitle())).hasMatch()) {
            const QString prefixTitle = chart.prefix.empty() ? tr("Other metrics") : toQString(chart.prefix);
            const QString title = chart.isPrimaryMetric() ? tr("Loss and quality") : prefixTitle;
            if (m_sections.size() == 1 || m_sections.back().title != title) {
                m_sections.push_back({.title = title});
            }
            m_sections.back().charts.push_back(chart);
        }
    }
    std::erase_if(m_sections, [](const Section& section) { return section.charts.empty(); });
    updateLayout();
}

void ChartGrid::updateLayout()
{
    // Not the current viewport size, which depends on the result: a scroll bar may remove a column.
    QSize availableSize = maximumViewportSize();
    int height = layOutCells(availableSize);
    if (height > availableSize.height()) {
        availableSize.rwidth() -= verticalScrollBar()->sizeHint().width();
        height = std::max(layOutCells(availableSize), availableSize.height() + 1);
    }
    verticalScrollBar()->setPageStep(availableSize.height());
    verticalScrollBar()->setRange(0, std::max(0, height - availableSize.height()));
    positionCards();
    viewport()->update();
}

/// The first section fills the viewport if possible, and its first row gets the spare width: it has the main metrics.
int ChartGrid::layOutCells(QSize availableSize)
{
    const int headingHeight = m_sections.size() > 1 ? fontMetrics().height() + cardSpacing : 0;
    const int maxColumnCount = std::max(1, availableSize.width() / minCardSize.width());
    // Keep the next heading visible, to show that there are more charts.
    const int availableHeight = availableSize.height() - 2 * headingHeight;
    const int visibleRowCount = std::max(1, availableHeight / minCardSize.height());
    m_headings.clear();
    m_cells.clear();
    int top = 0;
    for (const Section& section : m_sections) {
        const int count = static_cast<int>(section.charts.size());
        const bool isFirstSection = top == 0;
        const int columnCount =
            isFirstSection ? std::min(maxColumnCount, (count + visibleRowCount - 1) / visibleRowCount) : maxColumnCount;
        const int rowCount = (count + columnCount - 1) / columnCount;
        const int height =
            std::max(minCardSize.height(),
                     availableHeight / (isFirstSection ? std::min(rowCount, visibleRowCount) : visibleRowCount));
        m_headings.emplace_back(QRect(cardSpacing + 2, top, availableSize.width() - 2 * cardSpacing, headingHeight),
                                section.title);
        top += headingHeight;
        for (int chartIndex = 0; chartIndex < count; top += height) {
            const int rowCardCount =
                isFirstSection && chartIndex == 0 ? count - (rowCount - 1) * columnCount : columnCount;
            const int width = (availableSize.width() - cardSpacing) / rowCardCount;
            for (int column = 0; column < rowCardCount && chartIndex < count; ++column) {
                m_cells.push_back({QRect(cardSpacing + column * width, top, width - cardSpacing, height - cardSpacing),
                                   &section.charts[chartIndex++]});
            }
        }
    }
    return top;
}

void ChartGrid::positionCards()
{
    std::map<std::string, ChartCard*> unusedCards = std::exchange(m_cards, {});
    QWidget* previousWidget = this;
    for (const Cell& cell : m_cells) {
        const QRect rect = cell.rect.translated(0, -verticalScrollBar()->value());
        if (isVisible() && rect.intersects(viewport()->rect())) {
            const auto existingCard = unusedCards.extract(cell.chart->name);
            ChartCard* card = m_cards[cell.chart->name] =
                existingCard ? existingCard.mapped() : makeCard(cell.chart->name);
            card->setGeometry(rect);
            card->updateFigure(*cell.chart);
            card->show();
            setTabOrder(std::exchange(previousWidget, card), card);
        }
    }
    for (const auto& [name, card] : unusedCards) {
        if (card->hasFocus()) {
            setFocus();
        }
        // Deferred, because this call may come from the card's own menu or button.
        card->hide();
        card->deleteLater();
    }
    Q_EMIT figuresChanged();
}

ChartCard* ChartGrid::makeCard(const std::string& name)
{
    auto* card = new ChartCard(
        m_controller, m_fileWriter, name, [this] { return verticalScrollBar()->maximum() > 0; }, viewport());
    connect(card, &ChartCard::figureChanged, this, &ChartGrid::figuresChanged);
    connect(card, &ChartCard::crosshairMoved, this, [this, card](QPoint position) {
        m_tooltip->showValues(*card->getFigure(), *m_controller.chartState.getCrosshair(),
                              m_controller.chartState.getHighlight(), card->mapTo(window(), position));
    });
    return card;
}

void ChartGrid::paintEvent(QPaintEvent*)
{
    QPainter painter(viewport());
    painter.setPen(blendTextColor(palette(), 0.7F));
    if (m_cells.empty() && !m_controller.runSelection.getCharts().empty()) {
        painter.drawText(viewport()->rect(), Qt::AlignCenter, tr("No metric matches the filter."));
    } else if (m_cells.empty()) {
        const bool hasShownRuns = !m_controller.runSelection.getPlottedRuns().runs.empty();
        painter.drawText(viewport()->rect(), Qt::AlignCenter,
                         hasShownRuns ? tr("No points yet.") : tr("Check a run in the table to plot it."));
    }
    painter.translate(0, -verticalScrollBar()->value());
    for (const auto& [rect, title] : m_headings) {
        if (!rect.isEmpty()) {
            painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine, title);
        }
    }
}

void ChartGrid::resizeEvent(QResizeEvent*)
{
    updateLayout();
}

void ChartGrid::showEvent(QShowEvent*)
{
    updateLayout();
}

void ChartGrid::scrollContentsBy(int, int)
{
    m_controller.chartState.setCrosshair({});
    positionCards();
    viewport()->update();
}

void ChartGrid::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape) {
        m_controller.chartState.editView([](ChartViewState& view) { view.maximizedChart.clear(); });
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace rundiff
