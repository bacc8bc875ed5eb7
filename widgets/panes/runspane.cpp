#include "widgets/panes/runspane.h"

#include "widgets/actions.h"
#include "widgets/charts/plotarea.h"
#include "widgets/plaintext.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace rundiff {
namespace {

std::string getRowKey(const QModelIndex& index, RunsModel::Role role = RunsModel::KeyRole)
{
    return index.data(role).toString().toStdString();
}

/// Sorts numbers before text, and empty cells last in both sort orders.
class RunSortModel : public QSortFilterProxyModel {
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

protected:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override
    {
        const QVariant a = left.data(RunsModel::SortRole);
        const QVariant b = right.data(RunsModel::SortRole);
        if (a.isValid() != b.isValid()) {
            return a.isValid() == (sortOrder() == Qt::AscendingOrder);
        }
        return a.typeId() != b.typeId() ? a.typeId() < b.typeId() : QVariant::compare(a, b) == QPartialOrdering::Less;
    }
};

constexpr int runSwatchSize = 12;

/// The frame keeps a blue swatch visible on a selected row. A hidden run gets a transparent placeholder.
QIcon makeSwatchIcon(const QColor& color, const QColor& frameColor)
{
    QPixmap pixmap(runSwatchSize, runSwatchSize);
    pixmap.fill(color.alpha() > 0 ? frameColor : color);
    QPainter(&pixmap).fillRect(pixmap.rect().adjusted(1, 1, -1, -1), color);
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

class RunDelegate : public QStyledItemDelegate {
public:
    RunDelegate(const SharedChartState& chartState, QObject* parent)
        : QStyledItemDelegate(parent), m_chartState(chartState)
    {
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        if (const auto color = index.data(Qt::DecorationRole).value<QColor>(); color.isValid()) {
            option->decorationSize = {runSwatchSize, runSwatchSize};
            option->icon = makeSwatchIcon(color, blendTextColor(option->palette, 0));
        }
        if (!m_chartState.getHighlight().empty() &&
            getRowKey(index, RunsModel::LineRole) == m_chartState.getHighlight()) {
            option->backgroundBrush = blendTextColor(option->palette, 0.14F);
        }
        // Fusion derives a check box's outline from this color, which would be invisible in the dark theme.
        option->palette.setColor(QPalette::Window, QColor(Qt::lightGray));
        if (option->text == "☆") {
            option->palette.setColor(QPalette::Text, blendTextColor(option->palette, 0.3F));
        }
    }

private:
    const SharedChartState& m_chartState;
};

} // namespace

RunsPane::RunsPane(AppController& controller)
    : m_controller(controller),
      m_model(new RunsModel(controller.workspaceModel, controller.runSelection, this)),
      m_proxyModel(new RunSortModel(this)),
      m_table(new QTreeView)
{
    m_proxyModel->setSourceModel(m_model);
    m_proxyModel->setFilterRole(RunsModel::SearchRole);
    m_proxyModel->setFilterKeyColumn(RunsModel::Name);
    m_proxyModel->setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_proxyModel->setRecursiveFilteringEnabled(true);
    setUpTable();

    auto* filter = new QLineEdit;
    filter->setObjectName("runFilter");
    filter->setAccessibleName(tr("Filter runs"));
    filter->setPlaceholderText(tr("Filter by name, note or lr=0.1"));
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        const QScopedValueRollback syncGuard(m_isSyncing, true);
        saveSelection();
        m_proxyModel->setFilterFixedString(text);
        restoreRows();
    });
    makeAction(this, "findRun", tr("&Filter Runs"), Qt::CTRL | Qt::SHIFT | Qt::Key_F,
               [filter] { filter->setFocus(Qt::ShortcutFocusReason); });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 2, 0, 2);
    column->addWidget(filter);
    column->addWidget(m_table);
    setFocusProxy(m_table);

    connect(m_proxyModel, &QAbstractItemModel::modelAboutToBeReset, this, &RunsPane::saveSelection);
    connect(m_proxyModel, &QAbstractItemModel::modelReset, this, &RunsPane::restoreRows);
    connect(&controller, &AppController::currentRunChanged, this, &RunsPane::selectCurrentRun);
    connect(&controller.chartState, &SharedChartState::highlightChanged, m_table->viewport(),
            qOverload<>(&QWidget::update));
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid() && !m_isSyncing) {
            const QScopedValueRollback syncGuard(m_isSyncing, true);
            m_controller.setCurrentRun(getRunIds(index).front());
        }
    });
    connect(m_table, &QTreeView::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == RunsModel::Star) {
            m_controller.setBaseline(getRunIds(index).front());
        }
    });
    for (const auto& [signal, isExpanded] : {std::pair{&QTreeView::expanded, true}, {&QTreeView::collapsed, false}}) {
        connect(m_table, signal, this, [this, isExpanded](const QModelIndex& index) {
            if (!m_isSyncing) {
                m_expandedByKey[getRowKey(index)] = isExpanded;
            }
        });
    }
}

void RunsPane::setUpTable()
{
    m_table->setObjectName("runs");
    m_table->setAccessibleName(tr("Runs"));
    m_table->setModel(m_proxyModel);
    m_table->setItemDelegate(new RunDelegate(m_controller.chartState, this));
    m_table->setTreePosition(RunsModel::Name);
    m_table->setIndentation(14);
    m_table->setUniformRowHeights(true);
    m_table->setAllColumnsShowFocus(true);
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->setMouseTracking(true);
    m_table->setSortingEnabled(true);
    m_table->sortByColumn(RunsModel::Name, Qt::AscendingOrder);
    m_table->viewport()->installEventFilter(this);
    QHeaderView& header = *m_table->header();
    header.setTextElideMode(Qt::ElideMiddle);
    header.setStretchLastSection(false);
    header.setMinimumSectionSize(20);
    header.setDefaultSectionSize(90);
    header.resizeSection(RunsModel::Star, 22);
    header.resizeSection(RunsModel::Name, 190);
}

std::vector<std::string> RunsPane::getSelectedRunIds() const
{
    std::vector<std::string> ids;
    for (const QModelIndex& row : m_table->selectionModel()->selectedRows()) {
        std::ranges::copy_if(getRunIds(row), std::back_inserter(ids),
                             [&](const std::string& id) { return std::ranges::count(ids, id) == 0; });
    }
    return ids;
}

bool RunsPane::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::MouseMove) {
        m_controller.chartState.setHighlight(
            getRowKey(m_table->indexAt(static_cast<QMouseEvent*>(event)->pos()), RunsModel::LineRole));
    } else if (event->type() == QEvent::Leave) {
        m_controller.chartState.setHighlight({});
    }
    return false;
}

void RunsPane::saveSelection()
{
    m_selectedKeys.clear();
    for (const QModelIndex& row : m_table->selectionModel()->selectedRows()) {
        m_selectedKeys.push_back(getRowKey(row));
    }
    m_selectedKeys.push_back(getRowKey(m_table->currentIndex()));
    m_scrollPosition = m_table->verticalScrollBar()->value();
}

void RunsPane::restoreRows()
{
    const QScopedValueRollback syncGuard(m_isSyncing, true);
    const bool isFiltering = !m_proxyModel->filterRegularExpression().pattern().isEmpty();
    std::vector<QModelIndex> parents{QModelIndex()};
    while (!parents.empty()) {
        const QModelIndex parent = parents.back();
        parents.pop_back();
        for (int row = 0; row < m_proxyModel->rowCount(parent); ++row) {
            if (const QModelIndex index = m_proxyModel->index(row, 0, parent); m_proxyModel->hasChildren(index)) {
                const auto it = m_expandedByKey.find(getRowKey(index));
                const bool isRun = m_controller.workspaceModel.findRun(getRowKey(index)) != nullptr;
                m_table->setExpanded(index, isFiltering || (it == m_expandedByKey.end() ? isRun : it->second));
                parents.push_back(index);
            }
        }
    }
    QItemSelectionModel& selection = *m_table->selectionModel();
    // The last key is the current row, which may be unselected.
    for (const std::string& key : std::span(m_selectedKeys).first(m_selectedKeys.size() - 1)) {
        selection.select(findIndex(key), QItemSelectionModel::Select | QItemSelectionModel::Rows);
    }
    selection.setCurrentIndex(findIndex(m_selectedKeys.back()), QItemSelectionModel::NoUpdate);
    m_table->doItemsLayout();
    // Widen the column for long names up to the pane's width, but never shrink it.
    const int preferredWidth = static_cast<QAbstractItemView*>(m_table)->sizeHintForColumn(RunsModel::Name);
    const int availableWidth = m_table->maximumViewportSize().width() -
                               m_table->verticalScrollBar()->sizeHint().width() - m_table->columnWidth(RunsModel::Star);
    m_table->setColumnWidth(RunsModel::Name,
                            std::max(m_table->columnWidth(RunsModel::Name), std::min(preferredWidth, availableWidth)));
    m_table->verticalScrollBar()->setValue(m_scrollPosition);
}

void RunsPane::selectCurrentRun()
{
    if (const Snapshot run = m_controller.getCurrentRun(); run && !m_isSyncing) {
        const QScopedValueRollback syncGuard(m_isSyncing, true);
        m_table->setCurrentIndex(findIndex(run->getInfo().id));
    }
}

QModelIndex RunsPane::findIndex(const std::string& key) const
{
    return m_proxyModel->mapFromSource(m_model->findIndex(key));
}

std::vector<std::string> RunsPane::getRunIds(const QModelIndex& index) const
{
    return m_model->getRunIds(m_proxyModel->mapToSource(index));
}

} // namespace rundiff
