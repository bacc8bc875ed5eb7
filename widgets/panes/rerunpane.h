// Reruns the current run with changed settings, records a command, or starts a bisection.
#pragma once

#include "widgets/panes/settingsform.h"
#include "widgets/state/appcontroller.h"

class QCheckBox;
class QPushButton;
class QScrollArea;
class QSpinBox;

namespace rundiff {

class ElidedLabel;

class RerunPane : public QWidget {
    Q_OBJECT

public:
    explicit RerunPane(AppController& controller);

    QSize sizeHint() const override { return {310, 380}; }

private:
    void createLayout();
    void createFooterLayout();
    void showCurrentRun();
    void resetForm();
    void showCommand();
    /// Throws Error if the form has an invalid value.
    RerunRequest buildRequest() const;
    void startRerun();
    void recordCommand();
    void setRunCommand();
    void showOutput();

    AppController& m_controller;
    Snapshot m_run;
    /// Why the run cannot be rerun; empty if it can.
    QString m_disabledReason;
    ElidedLabel* m_title;
    QLabel* m_message;
    QPushButton* m_suggestionButton;
    QPushButton* m_setCommandButton;
    QScrollArea* m_scrollArea;
    /// Null if the run cannot be rerun.
    SettingsForm* m_form = nullptr;
    QWidget* m_footer;
    QLabel* m_command;
    QSpinBox* m_seedCount;
    QCheckBox* m_untilDiverged;
    QCheckBox* m_lockstep;
    QPushButton* m_revertButton;
    QPushButton* m_rerunButton;
    QAction* m_rerunAction;
    QAction* m_bisectAction;
    QAction* m_recordAction;
    QAction* m_outputAction;
};

} // namespace rundiff
