// The tensor statistics of both runs for the selected heat map cell.
#pragma once

#include "core/plot/cellstatistics.h"
#include "widgets/state/appcontroller.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStandardItemModel;
class QTreeView;

namespace rundiff {

class CellPane : public QWidget {
    Q_OBJECT

public:
    explicit CellPane(AppController& controller);

private:
    void updateCell();
    void showCell(const HeatMap& map, HeatCell cell, const std::vector<CellTensor>& tensors);

    AppController& m_controller;
    QLabel* m_title;
    QLabel* m_note;
    QPushButton* m_fullTraceButton;
    QTreeView* m_statisticsView;
    QStandardItemModel* m_model;
    /// Avoids rebuilding the tree, and losing its expanded rows, when a live run is updated.
    std::optional<std::pair<HeatCell, PhaseFilter>> m_shownCell;
    TaskRunner m_taskRunner;
};

} // namespace rundiff
