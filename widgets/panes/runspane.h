// The runs table with its filter, synchronized with the charts.
#pragma once

#include "widgets/panes/runsmodel.h"
#include "widgets/state/appcontroller.h"

#include <QWidget>

class QSortFilterProxyModel;
class QTreeView;

namespace rundiff {

class RunsPane : public QWidget {
    Q_OBJECT

public:
    explicit RunsPane(AppController& controller);

    QTreeView& getTable() const { return *m_table; }
    /// Includes the members of selected groups, without duplicates.
    std::vector<std::string> getSelectedRunIds() const;

    QSize sizeHint() const override { return {300, 400}; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setUpTable();
    void saveSelection();
    void restoreRows();
    void selectCurrentRun();
    QModelIndex findIndex(const std::string& key) const;
    std::vector<std::string> getRunIds(const QModelIndex& index) const;

    AppController& m_controller;
    RunsModel* m_model;
    QSortFilterProxyModel* m_proxyModel;
    QTreeView* m_table;
    /// Keys, because a model reset invalidates indices. The last element is the current row.
    std::vector<std::string> m_selectedKeys;
    /// Rows that the user expanded or collapsed. By default groups are collapsed and runs with reruns are expanded.
    std::map<std::string, bool> m_expandedByKey;
    int m_scrollPosition = 0;
    bool m_isSyncing = false;
};

} // namespace rundiff
