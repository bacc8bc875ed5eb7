// A button for each rerun that the diagnosis suggests.
#pragma once

#include "widgets/state/appcontroller.h"

#include <QWidget>

namespace rundiff {

class RerunButtons : public QWidget {
    Q_OBJECT

public:
    explicit RerunButtons(AppController& controller);

    /// The text of a button that starts `suggestion`.
    static QString formatLabel(const RerunSuggestion& suggestion);

private:
    void updateButtons();
    void addButton(const char* name, const QString& text, const std::vector<RerunSuggestion>& suggestions);

    AppController& m_controller;
    /// The buttons' commands. Buttons are recreated only when these change, not on every update of a live run.
    std::vector<std::string> m_commands;
};

} // namespace rundiff
