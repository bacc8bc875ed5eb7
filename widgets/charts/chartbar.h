// The controls above the charts: filter, x axis, smoothing and scales.
#pragma once

#include "widgets/state/appcontroller.h"

#include <QToolBar>

namespace rundiff {

class ChartBar : public QToolBar {
    Q_OBJECT

public:
    explicit ChartBar(AppController& controller);

    /// All actions, with their long labels, for the Charts menu.
    const QList<QAction*>& getMenuActions() const { return m_menuActions; }

private:
    void addFilter();
    void addAxisSelector();
    void addSmoothing();
    QAction* addToggleAction(const char* name, const QString& text, const QKeySequence& shortcut,
                             bool ChartOptions::* option);
    /// Calls `updateWidget` now and whenever the view changes.
    void bindToView(const std::function<void(const ChartViewState&)>& updateWidget);

    SharedChartState& m_chartState;
    QList<QAction*> m_menuActions;
};

} // namespace rundiff
