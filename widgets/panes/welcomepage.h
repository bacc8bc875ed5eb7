// The page for an empty workspace, with buttons to import logs or run the demo.
#pragma once

#include <QWidget>

namespace rundiff {

/// The buttons trigger the two actions.
QWidget* makeWelcomePage(QAction* openDirectoryAction, QAction* demoAction);

} // namespace rundiff
