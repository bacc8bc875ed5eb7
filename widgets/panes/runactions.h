// Actions on the selected runs, for the table's context menu and the Runs menu.
#pragma once

#include "widgets/panes/runspane.h"

namespace rundiff {

/// Adds the actions to the table of `pane`.
void addRunActions(RunsPane& pane, AppController& controller);

} // namespace rundiff
