#include "widgets/heatmap/cellpane.h"

#include "core/run/dtypenames.h"
#include "widgets/heatmap/heatmapcolors.h"
#include "widgets/heatmap/heatmaplabels.h"
#include "widgets/plaintext.h"
#include "widgets/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QStandardItemModel>
#include <QTreeView>

namespace rundiff {
namespace {

using Side = TensorStatistics::Side;

QString formatDistance(const TensorStatistics& statistics)
{
    if (!statistics.distance) {
        return CellPane::tr("not comparable");
    }
    if (*statistics.distance >= tracing::Distance::nonFiniteError) {
        return formatErrorLevel(errorlevel::nonFiniteMismatch);
    }
    return *statistics.distance == 0 && *statistics.isBitwiseEqual ? formatErrorLevel(errorlevel::bitwiseEqual)
                                                                   : toQString(formatDigits(*statistics.distance, 2));
}

/// A heading item with one child row per statistic.
QStandardItem* makeStatisticsItem(const QString& name, const TensorStatistics& statistics)
{
    auto* item = new QStandardItem(CellPane::tr("%1 — %2").arg(name, formatDistance(statistics)));
    item->setToolTip(toRichText(item->text()));
    const auto addRow = [&](const QString& label, const QString& a, const QString& b) {
        item->appendRow({new QStandardItem(label), new QStandardItem(a), new QStandardItem(b)});
    };
    if (statistics.distance && !*statistics.isBitwiseEqual) {
        addRow(CellPane::tr("relative error"), {}, formatDistance(statistics));
    }
    if (statistics.ratio) {
        addRow(CellPane::tr("ratio B / A"), {}, toQString(formatDigits(*statistics.ratio, 6)));
    }
    if (statistics.isBitwiseEqual) {
        addRow(CellPane::tr("equal bits"), {}, *statistics.isBitwiseEqual ? CellPane::tr("yes") : CellPane::tr("no"));
    }
    const auto addSideRow = [&](const QString& label, const std::function<QString(const Side&)>& formatSide) {
        addRow(label, statistics.a ? formatSide(*statistics.a) : "—", statistics.b ? formatSide(*statistics.b) : "—");
    };
    addSideRow(CellPane::tr("norm"), [](const Side& side) { return toQString(formatDigits(side.norm, 7)); });
    addSideRow(CellPane::tr("non-finite"), [](const Side& side) { return QString::number(side.nonFiniteCount); });
    if (statistics.a.value_or(statistics.b.value_or(Side())).type) {
        addSideRow(CellPane::tr("dtype"), [](const Side& side) { return QString(getDTypeName(*side.type)); });
        addSideRow(CellPane::tr("rows"), [](const Side& side) { return QString::number(*side.rowCount); });
    }
    return item;
}

} // namespace

CellPane::CellPane(AppController& controller)
    : m_controller(controller),
      m_title(makePlainLabel("cellTitle")),
      m_note(makePlainLabel("cellNote")),
      m_fullTraceButton(new QPushButton(tr("Rerun Both with a Full Trace of This Step"))),
      m_statisticsView(new QTreeView),
      m_model(new QStandardItemModel(this))
{
    m_title->setFont(makeBoldFont(font()));
    m_fullTraceButton->setObjectName("retrace");
    m_statisticsView->setObjectName("cellFigures");
    m_statisticsView->setAccessibleName(tr("Tensor statistics of the selected cell"));
    m_model->setHorizontalHeaderLabels({" ", tr("A"), tr("B")});
    m_statisticsView->setModel(m_model);
    m_statisticsView->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_statisticsView->setIndentation(12);
    m_statisticsView->setTextElideMode(Qt::ElideMiddle);
    m_statisticsView->setUniformRowHeights(true);
    m_statisticsView->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_statisticsView->header()->setStretchLastSection(false);
    m_statisticsView->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_statisticsView->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    setFocusProxy(m_statisticsView);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 4, 6, 4);
    column->setSpacing(4);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_title, m_note, m_fullTraceButton, m_statisticsView}) {
        column->addWidget(widget);
    }

    connect(m_fullTraceButton, &QPushButton::clicked, this,
            [this] { m_controller.rerunWithFullTrace(m_controller.traceState.getSelectedCell()->step); });
    connect(&controller.traceState, &TraceState::mapChanged, this, &CellPane::updateCell);
    connect(&controller.traceState, &TraceState::selectionChanged, this, &CellPane::updateCell);
    updateCell();
}

void CellPane::updateCell()
{
    const auto cell = m_controller.traceState.getSelectedCell();
    if (!cell) {
        m_shownCell.reset();
        m_title->setText(tr("Click a cell of the heat map."));
        m_note->hide();
        m_fullTraceButton->hide();
        m_model->setRowCount(0);
        return;
    }
    const std::pair selection(*cell, m_controller.traceState.getPhase());
    if (std::exchange(m_shownCell, selection) == selection) {
        return;
    }
    m_taskRunner.replacePendingTasks([this, selection, map = m_controller.traceState.getHeatMap()] {
        return [this, selection, map, tensors = getCellTensors(*map, selection.first, selection.second)] {
            if (m_shownCell == selection && !m_taskRunner.hasPendingTasks()) {
                showCell(*map, selection.first, tensors);
            }
        };
    });
}

void CellPane::showCell(const HeatMap& map, HeatCell cell, const std::vector<CellTensor>& tensors)
{
    const bool isFullTrace = map.isDetailed(cell.step);
    m_title->setText(
        tr("Step %1, %2")
            .arg(QString::number(cell.step),
                 insertBreakPoints(toQString(map.getRowLabel(isFullTrace ? cell.row : HeatCell::wholeModel)))));
    m_note->setText(isFullTrace ? tr("The runs have no common tensor in this cell.")
                                : tr("This step has only per-phase summaries, with no per-module data."));
    m_note->setVisible(!isFullTrace || tensors.empty());
    m_fullTraceButton->setVisible(!isFullTrace);

    const DiagnosisResult& result = m_controller.diagnosisController.getResult();
    const auto disabledReason = checkRerunnable(result.a->getInfo()) ? checkRerunnable(result.a->getInfo())
                                                                     : checkRerunnable(result.b->getInfo());
    m_fullTraceButton->setEnabled(!disabledReason);
    m_fullTraceButton->setToolTip(
        toRichText(disabledReason ? toLocalizedQString(*disabledReason)
                                  : tr("Reruns both runs from the start, and stops them shortly after this step.")));
    m_model->horizontalHeaderItem(1)->setToolTip(toRichText(toQString(result.a->getInfo().name)));
    m_model->horizontalHeaderItem(2)->setToolTip(toRichText(toQString(result.b->getInfo().name)));
    m_model->setRowCount(0);
    const auto appendItem = [&](QStandardItem& parent, QStandardItem* item) {
        parent.appendRow(item);
        m_statisticsView->setFirstColumnSpanned(item->row(), parent.index(), true);
        return item;
    };
    for (const CellTensor& tensor : tensors) {
        QStandardItem* item =
            appendItem(*m_model->invisibleRootItem(),
                       makeStatisticsItem(formatTensorName(tensor, map.getRowModule(cell.row)), tensor.overall));
        for (std::size_t rank = 0; rank < tensor.ranks.size(); ++rank) {
            appendItem(*item, makeStatisticsItem(tr("rank %1").arg(rank), tensor.ranks[rank]));
        }
    }
    const auto getDistance = [](const CellTensor& tensor) { return tensor.overall.distance.value_or(-1); };
    const QModelIndex maxErrorIndex =
        m_model->index(static_cast<int>(std::ranges::max_element(tensors, {}, getDistance) - tensors.begin()), 0);
    m_statisticsView->expand(maxErrorIndex);
    m_statisticsView->scrollTo(maxErrorIndex, QAbstractItemView::PositionAtTop);
}

} // namespace rundiff
