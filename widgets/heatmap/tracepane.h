// The heat map with its controls, below the charts. It is visible only while the compared runs have traces.
#pragma once

#include <QWidget>

class QComboBox;
class QLabel;

namespace rundiff {

class ChartGrid;
class HeatMapView;
class AppController;

class TracePane : public QWidget {
    Q_OBJECT

public:
    TracePane(AppController& controller, const ChartGrid& grid);

private:
    void createActions();
    void updateControls();

    AppController& m_controller;
    HeatMapView* m_view;
    QComboBox* m_phase;
    QLabel* m_untracedLabel;
    QAction* m_labelRowsAction = nullptr;
    QAction* m_firstCellAction = nullptr;
};

} // namespace rundiff
