// The window's menus, and the commands that belong to no pane.
#pragma once

#include <QAction>

namespace rundiff {

class ChartGrid;
class MainWindow;

/// The actions that the panes contribute.
struct MenuContents {
    QList<QAction*> runs;
    QList<QAction*> charts;
    QList<QAction*> train;
    /// Show or hide a pane.
    QList<QAction*> panes;
    /// Move the focus to a pane.
    QList<QAction*> focusActions;
    ChartGrid* grid = nullptr;
};

/// Also applies the saved theme, and adds the workspace to the recent workspaces.
void addMenus(MainWindow& window, const MenuContents& contents);

} // namespace rundiff
