// A chart in the grid: it loads its own figure, and has buttons and a context menu.
#pragma once

#include "widgets/charts/chartexport.h"
#include "widgets/charts/chartinput.h"
#include "widgets/state/appcontroller.h"

namespace rundiff {

class ChartCard : public ChartView {
    Q_OBJECT

public:
    /// `fileWriter` runs exports and must outlive the card. `isScrollable` is passed to ChartInput.
    ChartCard(AppController& controller, TaskRunner& fileWriter, const std::string& name,
              std::function<bool()> isScrollable, QWidget* parent);

    /// Reloads the figure if its runs or options have changed.
    void updateFigure(const ChartEntry& chart);
    bool isLoading() const { return m_loader.isBusy(); }

Q_SIGNALS:
    void crosshairMoved(QPoint position);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void addButtons();
    void addExportActions();
    void promptMetricPair();
    void removeMetricPairs();
    QString getDefaultFileName() const;
    ChartExport makeChartExport() const;

    AppController& m_controller;
    TaskRunner& m_fileWriter;
    std::tuple<PlottedRuns, std::vector<std::string>, XAxis, double> m_figureKey;
    TaskRunner m_loader;
};

} // namespace rundiff
