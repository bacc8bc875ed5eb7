#include "widgets/panes/runsmodel.h"

#include "core/report/textreport.h"
#include "core/settings/settings.h"
#include "widgets/plaintext.h"

namespace rundiff {
namespace {

/// The value of `key` if it is the same in all `runs`, else a null Value.
Value findCommonSetting(const std::vector<Snapshot>& runs, const std::string& key)
{
    const auto getValue = [&](const Snapshot& run) { return getSettingOrNull(run->getInfo().settings, key); };
    const Value firstValue = getValue(runs.front());
    return std::ranges::all_of(runs, [&](const Snapshot& run) { return isSameValue(getValue(run), firstValue); })
               ? firstValue
               : Value();
}

Value computeMeanLastValue(const std::vector<Snapshot>& runs, const std::string& metric)
{
    double sum = 0;
    int count = 0;
    for (const RunInfo* run : getRunInfos(runs)) {
        if (const auto it = std::ranges::find(run->metrics, metric, &MetricSummary::name); it != run->metrics.end()) {
            sum += it->lastValue;
            ++count;
        }
    }
    return count > 0 ? Value(sum / count) : Value();
}

QString formatCellValue(const Value& value)
{
    if (const auto* number = std::get_if<double>(&value)) {
        return toQString(formatDigits(*number, 5));
    }
    return value == Value() ? QString() : toQString(toString(value)).simplified();
}

QVariant getSortKey(const Value& value)
{
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        return static_cast<double>(*integer);
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return std::isnan(*number) ? QVariant() : *number;
    }
    return value == Value() ? QVariant() : formatCellValue(value);
}

QString buildSearchText(const RunInfo& run)
{
    std::string text = run.name + '\n' + formatStatusLabel(run.status) + '\n' + run.annotations.notes;
    for (const auto& [key, value] : run.settings) {
        text += '\n' + key + '=' + toString(value);
    }
    return toQString(text);
}

} // namespace

RunsModel::RunsModel(WorkspaceModel& workspaceModel, RunSelection& runSelection, QObject* parent)
    : QAbstractItemModel(parent), m_workspaceModel(workspaceModel), m_runSelection(runSelection)
{
    connect(&workspaceModel, &WorkspaceModel::runIndexChanged, this, &RunsModel::rebuildTree);
    connect(&workspaceModel, &WorkspaceModel::liveRunsChanged, this, &RunsModel::refreshRowStates);
    connect(&runSelection, &RunSelection::changed, this, &RunsModel::refreshRowStates);
    rebuildTree();
}

void RunsModel::rebuildTree()
{
    const RunIndex& runIndex = m_workspaceModel.getRunIndex();
    std::vector<RunNode> nodes = buildRunTree(runIndex);
    if (std::tie(nodes, runIndex.variedSettings, runIndex.metrics) == std::tie(m_nodes, m_settings, m_metrics)) {
        refreshRowStates();
        return;
    }
    beginResetModel();
    m_nodes = std::move(nodes);
    m_settings = runIndex.variedSettings;
    m_metrics = runIndex.metrics;
    m_rowStates = computeRowStates();
    endResetModel();
}

std::vector<RunsModel::RowState> RunsModel::computeRowStates() const
{
    const PlottedRuns& plottedRuns = m_runSelection.getPlottedRuns();
    std::map<std::string_view, const LineStyle*> styles;
    for (const PlottedRuns::Entry& line : plottedRuns.lines) {
        for (const std::size_t member : line.members) {
            styles[plottedRuns.runs[member]->getInfo().id] = &line.style;
        }
    }
    std::vector<RowState> rowStates(m_nodes.size());
    for (std::size_t node = 1; node < m_nodes.size(); ++node) {
        RowState& rowState = rowStates[node];
        std::size_t shownCount = 0;
        for (const std::string& id : m_nodes[node].runs) {
            rowState.runs.push_back(m_workspaceModel.findRun(id));
            if (const auto style = styles.find(id); style != styles.end()) {
                rowState.line = shownCount++ == 0 ? *style->second : rowState.line;
                rowState.isBaseline |= plottedRuns.runs.front()->getInfo().id == id;
            }
        }
        const bool areAllShown = shownCount == rowState.runs.size();
        rowState.checkState = areAllShown ? Qt::Checked : (shownCount > 0 ? Qt::PartiallyChecked : Qt::Unchecked);
    }
    return rowStates;
}

void RunsModel::refreshRowStates()
{
    std::vector<RowState> newStates = computeRowStates();
    for (std::size_t node = 1; node < m_nodes.size(); ++node) {
        // RunSelection is notified of a deleted run before this model, so a snapshot may be null.
        if (newStates[node] != m_rowStates[node] && std::ranges::count(newStates[node].runs, nullptr) == 0) {
            m_rowStates[node] = std::move(newStates[node]);
            Q_EMIT dataChanged(makeNodeIndex(node, 0), makeNodeIndex(node, columnCount() - 1));
        }
    }
}

std::vector<std::string> RunsModel::getRunIds(const QModelIndex& index) const
{
    return m_nodes[index.internalId()].runs;
}

QModelIndex RunsModel::findIndex(const std::string& key) const
{
    const auto node = std::ranges::find(m_nodes, key, &RunNode::key);
    return node == m_nodes.end() ? QModelIndex() : makeNodeIndex(node - m_nodes.begin(), Name);
}

QModelIndex RunsModel::makeNodeIndex(std::size_t node, int column) const
{
    return node == 0 ? QModelIndex() : createIndex(m_nodes[node].row, column, node);
}

QModelIndex RunsModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? makeNodeIndex(m_nodes[parent.internalId()].children[row], column)
                                         : QModelIndex();
}

QModelIndex RunsModel::parent(const QModelIndex& child) const
{
    return makeNodeIndex(m_nodes[child.internalId()].parent, 0);
}

int RunsModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(m_nodes[parent.internalId()].children.size());
}

int RunsModel::columnCount(const QModelIndex&) const
{
    return static_cast<int>(FixedColumnCount + m_settings.size() + m_metrics.size());
}

QVariant RunsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount() ||
        (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
        return {};
    }
    if (section < FixedColumnCount) {
        return QStringList{role == Qt::DisplayRole ? "★" : tr("Baseline"), tr("Run"), tr("Status"),
                           tr("Notes")}[section];
    }
    const std::size_t dataColumn = section - FixedColumnCount;
    const bool isSetting = dataColumn < m_settings.size();
    const QString name = toQString(isSetting ? m_settings[dataColumn] : m_metrics[dataColumn - m_settings.size()]);
    return role == Qt::DisplayRole
               ? name
               : toRichText((isSetting ? tr("The setting %1") : tr("The last value of %1")).arg(name));
}

Value RunsModel::getCellValue(std::size_t node, int column) const
{
    const RowState& rowState = m_rowStates[node];
    const RunInfo& run = rowState.runs.front()->getInfo();
    const bool isGroup = !m_nodes[node].group.empty();
    switch (column) {
    case Star:
        return rowState.isBaseline ? "★" : "☆";
    case Name:
        return isGroup ? m_nodes[node].group : run.name;
    case Status:
        return isGroup ? tr("%n run(s)", nullptr, static_cast<int>(rowState.runs.size())).toStdString()
                       : formatStatusLabel(run.status);
    case Notes:
        return isGroup || run.annotations.notes.empty() ? Value() : run.annotations.notes;
    default:
        const std::size_t dataColumn = column - FixedColumnCount;
        return dataColumn < m_settings.size()
                   ? findCommonSetting(rowState.runs, m_settings[dataColumn])
                   : computeMeanLastValue(rowState.runs, m_metrics[dataColumn - m_settings.size()]);
    }
}

QVariant RunsModel::getNameData(std::size_t node, int role) const
{
    const RowState& rowState = m_rowStates[node];
    switch (role) {
    case Qt::DisplayRole:
        return toQString(m_nodes[node].label);
    case Qt::CheckStateRole:
        return rowState.checkState;
    case Qt::DecorationRole:
        return QColor::fromRgba(rowState.line.color);
    case SearchRole:
        return m_nodes[node].group.empty() ? buildSearchText(rowState.runs.front()->getInfo())
                                           : toQString(m_nodes[node].group);
    case SortRole:
        // Workspace order is a natural sort: "run2" precedes "run10".
        return static_cast<double>(node);
    default:
        return {};
    }
}

QVariant RunsModel::data(const QModelIndex& index, int role) const
{
    const std::size_t node = index.internalId();
    if (!index.isValid()) {
        return {};
    }
    if (const QVariant nameValue = index.column() == Name ? getNameData(node, role) : QVariant(); nameValue.isValid()) {
        return nameValue;
    }
    switch (role) {
    case Qt::DisplayRole:
        return formatCellValue(getCellValue(node, index.column()));
    case Qt::EditRole:
        return toQString(toString(getCellValue(node, index.column())));
    case Qt::ToolTipRole:
        if (index.column() == Star) {
            return tr("Make this the baseline");
        }
        return data(index, Qt::DisplayRole).toString().isEmpty() ? QString()
                                                                 : toRichText(data(index, Qt::EditRole).toString());
    case SortRole:
        return getSortKey(getCellValue(node, index.column()));
    case KeyRole:
        return toQString(m_nodes[node].key);
    case LineRole:
        return toQString(m_rowStates[node].line.key);
    default:
        return {};
    }
}

bool RunsModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (index.column() != Name) {
        return false;
    }
    const RunNode node = m_nodes[index.internalId()];
    const std::string name = value.toString().trimmed().toStdString();
    if (role == Qt::CheckStateRole) {
        m_runSelection.editSelection(
            [&](Selection& selection) { selection.setShown(node.runs, value.toInt() == Qt::Checked); });
    } else if (role != Qt::EditRole || name.empty() || Value(name) == getCellValue(index.internalId(), Name)) {
        return false;
    } else if (node.group.empty()) {
        m_workspaceModel.modifyWorkspace(
            [id = node.key, name](const Workspace& workspace) { workspace.renameRun(id, name); });
    } else {
        m_workspaceModel.annotateRuns(node.runs, [name](Annotations& annotations) { annotations.group = name; });
    }
    return true;
}

Qt::ItemFlags RunsModel::flags(const QModelIndex& index) const
{
    const Qt::ItemFlags baseFlags = QAbstractItemModel::flags(index);
    return index.column() == Name ? baseFlags | Qt::ItemIsUserCheckable | Qt::ItemIsEditable : baseFlags;
}

} // namespace rundiff
