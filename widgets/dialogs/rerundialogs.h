// Dialogs shown before a command runs. As in prompts.h, `onAccepted` is called only if the user accepts.
#pragma once

#include "core/plan/rerunplan.h"

#include <QWidget>

namespace rundiff {

struct EnteredCommand {
    ArgumentList arguments;
    std::filesystem::path directory;
    /// The NAME=VALUE assignments before the program, as `env.NAME` settings.
    Properties variables;
};

void promptCommand(QWidget* parent, const QString& title, const std::function<void(const EnteredCommand&)>& onAccepted);

/// Shows all `requiredConfirmations` in one dialog; accepting it confirms all of them.
void promptConfirmations(QWidget* parent, const RequiredConfirmations& requiredConfirmations,
                         const ConfirmationCallback& onAccepted);

} // namespace rundiff
