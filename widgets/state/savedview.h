// Saves and restores the run selection and chart state in the workspace's window.json.
#pragma once

#include "widgets/state/runselection.h"
#include "widgets/state/sharedchartstate.h"

namespace rundiff {

struct SavedView {
    Selection selection;
    ChartViewState charts;
};

/// Missing keys get their defaults; an invalid file gives the default view.
SavedView loadView(const Workspace& workspace);
void saveView(const Workspace& workspace, SavedView view);

} // namespace rundiff
