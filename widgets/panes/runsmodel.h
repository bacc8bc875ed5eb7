// The item model of the runs table.
#pragma once

#include "widgets/panes/runtree.h"
#include "widgets/state/runselection.h"

#include <QAbstractItemModel>

namespace rundiff {

/// Columns: the fixed columns, the settings that differ between runs, and the last value of each metric.
class RunsModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column { Star, Name, Status, Notes, FixedColumnCount };
    enum Role {
        /// The run's id, or the group's key.
        KeyRole = Qt::UserRole,
        /// The key of the row's chart line; empty if the run is not shown.
        LineRole,
        /// A double, a string or an invalid QVariant.
        SortRole,
        /// Name, status, notes and NAME=VALUE for each setting.
        SearchRole,
    };

    RunsModel(WorkspaceModel& workspaceModel, RunSelection& runSelection, QObject* parent = nullptr);

    /// The run's id, or the ids of the group's members.
    std::vector<std::string> getRunIds(const QModelIndex& index) const;
    /// The index in the Name column. Invalid if `key` is unknown.
    QModelIndex findIndex(const std::string& key) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    /// The data that a row displays, cached to detect changed rows.
    struct RowState {
        std::vector<Snapshot> runs;
        Qt::CheckState checkState = Qt::Unchecked;
        bool isBaseline = false;
        LineStyle line;

        bool operator==(const RowState&) const = default;
    };

    void rebuildTree();
    std::vector<RowState> computeRowStates() const;
    void refreshRowStates();
    QModelIndex makeNodeIndex(std::size_t node, int column) const;
    Value getCellValue(std::size_t node, int column) const;
    QVariant getNameData(std::size_t node, int role) const;

    WorkspaceModel& m_workspaceModel;
    RunSelection& m_runSelection;
    std::vector<RunNode> m_nodes;
    std::vector<RowState> m_rowStates;
    std::vector<std::string> m_settings;
    std::vector<std::string> m_metrics;
};

} // namespace rundiff
