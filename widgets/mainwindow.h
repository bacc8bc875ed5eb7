// The main window for one workspace: charts in the center, with dockable panes around them.
#pragma once

#include "widgets/state/appcontroller.h"

#include <QMainWindow>

class QStackedWidget;

namespace rundiff {

struct MenuContents;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Workspace& workspace);
    ~MainWindow() override;

    AppController& getController() { return m_controller; }

    /// Opens a new window on `workspace` with the same layout. This window closes unless a job or import is active.
    void switchWorkspace(const Workspace& workspace);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeChartPage(MenuContents& menus);
    void addPanes(MenuContents& menus);
    QDockWidget* addPane(QWidget* pane, const QString& title, Qt::DockWidgetArea area, MenuContents& menus);
    void addTracePanes(QDockWidget& siblingDock, MenuContents& menus);
    void addStatusBar();
    void updateCurrentPage();
    void saveLayout() const;

    AppController m_controller;
    QStackedWidget* m_pages;
    bool m_mayStopJobs = false;
};

} // namespace rundiff
