#include "widgets/heatmap/tracepane.h"

#include "widgets/actions.h"
#include "widgets/charts/imageactions.h"
#include "widgets/elidedwidgets.h"
#include "widgets/heatmap/heatmapinput.h"
#include "widgets/heatmap/heatmaplabels.h"

#include <QBoxLayout>
#include <QComboBox>

namespace rundiff {
namespace {

/// The divergence, else the first RNG mismatch, else the first bitwise difference.
std::optional<DivergencePoint> findFirstDivergence(const HeatMap& map)
{
    const tracing::TraceComparison& comparison = map.getTraceComparison();
    const auto& divergence = comparison.fault ? comparison.fault : comparison.rngMismatch;
    const std::optional<DivergencePoint> point = divergence ? divergence->location : comparison.firstDifference;
    return point && map.findCell(*point) ? point : std::nullopt;
}

} // namespace

TracePane::TracePane(AppController& controller, const ChartGrid& grid)
    : m_controller(controller),
      m_view(new HeatMapView(controller, grid)),
      m_phase(new QComboBox),
      m_untracedLabel(makePlainLabel("leftOut"))
{
    new HeatMapInput(*m_view, controller);
    setFocusProxy(m_view);
    createActions();
    m_phase->setObjectName("phase");
    m_phase->setAccessibleName(tr("The phase that the heat map shows"));
    m_phase->setToolTip(m_phase->accessibleName());
    for (int phase = 0; phase < static_cast<int>(Phase::Logging); ++phase) {
        m_phase->addItem(toQString(getPhaseLabel(static_cast<Phase>(phase))), phase);
    }
    m_phase->insertItem(0, tr("All phases"));
    auto* hoverLabel = new ElidedLabel("heatReading", Qt::ElideMiddle);
    m_untracedLabel->setAlignment(Qt::AlignTop);
    m_untracedLabel->setMaximumHeight(2 * fontMetrics().lineSpacing());

    auto* row = new QHBoxLayout;
    row->addWidget(new QLabel(tr("<b>Trace</b>")));
    row->addWidget(m_phase);
    row->addWidget(hoverLabel, 1);
    row->addWidget(makeActionButton(m_firstCellAction));
    row->addWidget(makeActionButton(m_labelRowsAction));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 0, 6, 2);
    column->setSpacing(2);
    row->setSpacing(6);
    column->addLayout(row);
    column->addWidget(m_view, 1);
    column->addWidget(m_untracedLabel);

    connect(m_phase, &QComboBox::activated, this, [this] {
        const QVariant phase = m_phase->currentData();
        m_controller.traceState.setPhase(phase.isValid() ? PhaseFilter(static_cast<Phase>(phase.toInt()))
                                                         : std::nullopt);
    });
    connect(m_view, &HeatMapView::descriptionChanged, hoverLabel, &QLabel::setText);
    connect(m_view, &HeatMapView::rowsChanged, this,
            [this] { m_labelRowsAction->setChecked(m_view->getZoom().rows.has_value()); });
    connect(&controller.traceState, &TraceState::mapChanged, this, &TracePane::updateControls);
    connect(&controller.traceState, &TraceState::selectionChanged, this, &TracePane::updateControls);
    updateControls();
}

void TracePane::createActions()
{
    m_firstCellAction =
        makeAction(this, "firstCell", tr("Show Where the &Traces Diverge"), Qt::CTRL | Qt::Key_T, [this] {
            m_controller.traceState.revealPoint(*findFirstDivergence(*m_controller.traceState.getHeatMap()));
            setFocus(Qt::ShortcutFocusReason);
        });
    m_firstCellAction->setIconText(tr("Divergence"));
    m_labelRowsAction = makeAction(
        this, "nameRows", tr("&Name Every Visible Module"), Qt::Key_N,
        [this](bool isChecked) { isChecked ? m_view->showLabeledRows() : m_view->showRows({}); },
        Qt::WidgetWithChildrenShortcut);
    m_labelRowsAction->setCheckable(true);
    m_labelRowsAction->setIconText(tr("Names"));

    const auto makeChartExport = [this] {
        return ChartExport{
            .caption = formatHeatMapCaption(m_controller.diagnosisController.getResult().diagnosis->comparison,
                                            *m_controller.traceState.getHeatMap(), m_controller.traceState.getPhase()),
            .heatMap = m_controller.traceState.getHeatMap(),
            .heatMapZoom = m_view->getZoom()};
    };
    makeAction(
        this, "copyHeatMap", tr("Copy the Heat Map"), QKeySequence::Copy,
        [this, makeChartExport] { copyImageToClipboard(m_controller, makeChartExport()); },
        Qt::WidgetWithChildrenShortcut);
    makeAction(
        this, "saveHeatMap", tr("Save the Heat Map…"), QKeySequence::Save,
        [this, makeChartExport] { promptSaveImage(window(), "trace", m_controller, makeChartExport()); },
        Qt::WidgetWithChildrenShortcut);
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void TracePane::updateControls()
{
    const auto& map = m_controller.traceState.getHeatMap();
    const PhaseFilter phase = m_controller.traceState.getPhase();
    m_phase->setCurrentIndex(phase ? m_phase->findData(static_cast<int>(*phase)) : 0);
    for (QAction* action : actions()) {
        action->setEnabled(map && (action != m_firstCellAction || findFirstDivergence(*map)));
    }
    const QString untracedNotes = map ? formatUntracedNotes(*map) : QString();
    m_untracedLabel->setText(untracedNotes);
    m_untracedLabel->setToolTip(toRichText(untracedNotes));
    m_untracedLabel->setVisible(!untracedNotes.isEmpty());
    setVisible(m_controller.traceState.isTraced());
}

} // namespace rundiff
