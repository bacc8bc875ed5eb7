#include "widgets/panes/rerunpane.h"

#include "core/base/error.h"
#include "core/jobs/jobdirectory.h"
#include "core/plan/commandplan.h"
#include "widgets/actions.h"
#include "widgets/dialogs/logwindow.h"
#include "widgets/dialogs/rerundialogs.h"
#include "widgets/elidedwidgets.h"
#include "widgets/panes/rerunbuttons.h"
#include "widgets/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

namespace rundiff {
namespace {

/// Tokens wider than the pane get zero-width spaces for wrapping. Those must not reach a shell, so such text is not
/// selectable and is copied through the context menu.
void showCopyableText(QLabel& label, const QString& text)
{
    constexpr int minPaneWidth = 280;
    QStringList tokens = text.split(' ');
    for (QString& token : tokens) {
        token = label.fontMetrics().size(0, token).width() > minPaneWidth ? insertBreakPoints(token) : token;
    }
    label.setText(tokens.join(' '));
    label.setTextInteractionFlags(label.text() == text ? Qt::TextSelectableByMouse : Qt::NoTextInteraction);
    label.actions().front()->setData(text.section('\n', 0, 0));
}

} // namespace

RerunPane::RerunPane(AppController& controller)
    : m_controller(controller),
      m_title(new ElidedLabel("rerunTitle", Qt::ElideMiddle)),
      m_message(makePlainLabel("rerunMessage")),
      m_suggestionButton(new ElidedButton("remedy")),
      m_setCommandButton(new QPushButton(tr("Set Command…"))),
      m_scrollArea(new QScrollArea),
      m_footer(new QWidget),
      m_command(makePlainLabel("command")),
      m_seedCount(new QSpinBox),
      m_untilDiverged(new QCheckBox(tr("Until diverged"))),
      m_lockstep(new QCheckBox(tr("Lockstep"))),
      m_revertButton(new QPushButton(tr("Revert"))),
      m_rerunButton(new QPushButton(tr("Rerun"))),
      m_rerunAction(makeAction(this, "rerunNow", tr("&Rerun"), Qt::CTRL | Qt::Key_Return, &RerunPane::startRerun)),
      m_bisectAction(makeAction(this, "bisect", tr("&Bisect"), Qt::CTRL | Qt::SHIFT | Qt::Key_B,
                                [this] { m_controller.startBisection(); })),
      m_recordAction(makeAction(this, "record", tr("Record a &Command…"), {}, &RerunPane::recordCommand)),
      m_outputAction(makeAction(this, "output", tr("Show &Output"), {}, &RerunPane::showOutput))
{
    createLayout();
    connect(m_rerunButton, &QPushButton::clicked, this, &RerunPane::startRerun);
    connect(m_rerunAction, &QAction::enabledChanged, m_rerunButton, &QWidget::setEnabled);
    connect(m_revertButton, &QPushButton::clicked, this, &RerunPane::resetForm);
    connect(m_seedCount, &QSpinBox::valueChanged, this, &RerunPane::showCommand);
    connect(m_suggestionButton, &QPushButton::clicked, this, [this] {
        const Snapshot run = m_run;
        m_controller.startRerun(run->getInfo(), {.changes = run->getInfo().suggestedSettings});
    });
    connect(m_setCommandButton, &QPushButton::clicked, this, &RerunPane::setRunCommand);
    for (const QCheckBox* box : {m_untilDiverged, m_lockstep}) {
        connect(box, &QCheckBox::toggled, this, &RerunPane::showCommand);
    }
    connect(&controller, &AppController::confirmationRequired, this,
            [this](const RequiredConfirmations& requiredConfirmations, const ConfirmationCallback& onConfirmed) {
                promptConfirmations(window(), requiredConfirmations, onConfirmed);
            });
    connect(&controller, &AppController::currentRunChanged, this, &RerunPane::showCurrentRun);
    connect(&controller.runSelection, &RunSelection::changed, this, &RerunPane::showCurrentRun);
    connect(&controller.workspaceModel, &WorkspaceModel::runIndexChanged, this, &RerunPane::showCurrentRun);
    showCurrentRun();
}

void RerunPane::createLayout()
{
    m_title->setFont(makeBoldFont());
    m_message->setAlignment(Qt::AlignTop);
    m_message->setMaximumHeight(8 * fontMetrics().lineSpacing());

    m_scrollArea->setAccessibleName(tr("Rerun settings"));
    m_scrollArea->setObjectName("settings");
    m_scrollArea->setWidgetResizable(true);
    m_scrollArea->setFrameShape(QFrame::NoFrame);
    m_scrollArea->setFocusPolicy(Qt::NoFocus);
    m_setCommandButton->setObjectName("give");
    m_recordAction->setIconText(tr("Record…"));
    m_recordAction->setToolTip(tr("Run a training command with tracing"));
    m_outputAction->setIconText(tr("Output"));
    m_bisectAction->setIconText(tr("Bisect"));
    m_bisectAction->setToolTip(
        tr("Bisect the differences to find those that make the compared run diverge from the baseline"));
    createFooterLayout();

    auto* commands = new QHBoxLayout;
    commands->setSpacing(0);

    for (QAction* action : {m_recordAction, m_bisectAction, m_outputAction}) {
        commands->addWidget(makeActionButton(action));
    }
    commands->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(4, 0, 6, 4);
    column->setSpacing(3);
    column->addLayout(commands);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_title, m_message, m_suggestionButton, m_setCommandButton,
                                                           m_scrollArea, m_footer}) {
        column->addWidget(widget, widget == m_scrollArea ? 1 : 0);
    }
}

void RerunPane::createFooterLayout()
{
    m_command->setContextMenuPolicy(Qt::ActionsContextMenu);
    makeAction(m_command, "copyCommand", tr("Copy"), {},
               [this] { QApplication::clipboard()->setText(m_command->actions().front()->data().toString()); });
    m_seedCount->setObjectName("seeds");
    m_seedCount->setAccessibleName(tr("Seeds"));
    m_seedCount->setToolTip(tr("Number of runs to start, with consecutive seeds from the current seed"));
    m_seedCount->setRange(1, 99);
    m_untilDiverged->setObjectName("untilDiverged");
    m_untilDiverged->setToolTip(tr("Stop the rerun as soon as it has diverged"));
    m_lockstep->setObjectName("lockstep");
    m_lockstep->setToolTip(tr("Run the original and the changed script together; the changed one starts each step "
                              "from the original's weights, so that accumulated drift cannot hide a fault"));
    m_revertButton->setObjectName("revert");
    m_rerunButton->setObjectName("rerun");
    m_rerunButton->setFont(m_title->font());
    m_rerunButton->setToolTip(m_rerunAction->shortcut().toString(QKeySequence::NativeText));

    auto* modes = new QHBoxLayout;
    modes->addWidget(m_untilDiverged);
    modes->addWidget(m_lockstep, 1);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(new QLabel(tr("Seeds")));
    buttons->addWidget(m_seedCount);
    buttons->addStretch();
    buttons->addWidget(m_revertButton);
    buttons->addWidget(m_rerunButton);
    auto* footer = new QVBoxLayout(m_footer);
    footer->setContentsMargins({});
    footer->addWidget(m_command);
    footer->addLayout(modes);
    footer->addLayout(buttons);
}

void RerunPane::showCurrentRun()
{
    const Snapshot previousRun = std::exchange(m_run, m_controller.getCurrentRun());
    const RunInfo emptyInfo;
    const RunInfo& run = m_run ? m_run->getInfo() : emptyInfo;
    m_title->setFullText(toQString(run.name));
    m_title->setHidden(!m_run);
    // The applicable settings change while a command runs, and when an imported run gets a command.
    const auto getFormKey = [](const RunInfo& info) {
        const bool hasCommand = !info.command.arguments.empty();
        return std::tuple(info.id, hasCommand, info.command.isProbeAttached,
                          hasCommand && info.status == RunStatus::Running);
    };
    if (!previousRun || getFormKey(previousRun->getInfo()) != getFormKey(run)) {
        resetForm();
    }
    const Snapshot a = m_controller.runSelection.getBaseline();
    const Snapshot b = m_controller.runSelection.getComparedRun();
    m_bisectAction->setEnabled(a && b && !checkRerunnable(a->getInfo()) && !checkRerunnable(b->getInfo()));
    m_outputAction->setEnabled(wasRecorded(run));
    m_setCommandButton->setVisible(m_run && checkRerunnable(run));
    m_lockstep->setEnabled(run.recipe.empty() && canBeTraced(run));
    const QString message =
        run.failure.empty() ? m_disabledReason : tr("Failed: %1").arg(toLocalizedQString(run.failure));
    m_message->setText(message);
    m_message->setToolTip(toRichText(message));
    m_message->setHidden(message.isEmpty());
    const RerunSuggestion suggestion{run.name, run.suggestedSettings};
    m_suggestionButton->setText(toMenuText(RerunButtons::formatLabel(suggestion)));
    m_suggestionButton->setToolTip(toRichText(toQString(formatRerunCommand(suggestion))));
    m_suggestionButton->setVisible(m_form && !run.suggestedSettings.empty());
    showCommand();
}

void RerunPane::resetForm()
{
    m_form = nullptr;
    m_disabledReason.clear();
    m_seedCount->setValue(1);
    m_lockstep->setChecked(false);
    try {
        if (const auto reason =
                m_run ? checkRerunnable(m_run->getInfo()) : Message(tr("Select a run to rerun it.").toStdString())) {
            throw Error(*reason);
        }
        m_form = new SettingsForm(m_run->getInfo());
        connect(m_form, &SettingsForm::edited, this, &RerunPane::showCommand);
    } catch (const Error& error) {
        m_disabledReason = insertBreakPoints(toLocalizedQString(error));
    }
    m_scrollArea->setWidget(m_form ? m_form : new QWidget);
    m_footer->setVisible(m_form);
    // New widgets are appended to the tab order by default.
    QWidget* previousWidget = m_suggestionButton;
    for (QWidget* widget : m_scrollArea->widget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (widget->focusPolicy() != Qt::NoFocus) {
            setTabOrder(std::exchange(previousWidget, widget), widget);
        }
    }
    showCommand();
}

RerunRequest RerunPane::buildRequest() const
{
    return {.changes = m_form->getChanges(),
            .seedCount = m_seedCount->value(),
            .stopsOnDivergence = m_untilDiverged->isChecked(),
            .isLockstep = m_lockstep->isChecked()};
}

void RerunPane::showCommand()
{
    m_rerunAction->setEnabled(false);
    if (!m_form) {
        m_command->clear();
        return;
    }
    try {
        RerunRequest rerunRequest = buildRequest();
        const RunInfo& run = m_run->getInfo();
        std::string text =
            formatRerunCommand({run.name, rerunRequest.changes, rerunRequest.seedCount, rerunRequest.isLockstep});
        text += rerunRequest.stopsOnDivergence ? " --until-diverged" : "";
        if (run.recipe.empty()) {
            // This is only a preview; confirmation is requested when the rerun starts.
            rerunRequest.confirmations = {.allowsUntrusted = true, .allowsOverwrite = true};
            const RerunPlan plan = planReruns(m_controller.workspaceModel.getWorkspace(), run, rerunRequest);
            const JobSpec& job = plan.jobs.back();
            text += '\n' + tr("Runs %1")
                               .arg(toQString(formatArguments(
                                   job.collectSecrets().maskArguments(job.command->arguments).arguments)))
                               .toStdString();
            for (const std::string& note : plan.notes) {
                text += '\n' + note;
            }
        }
        showCopyableText(*m_command, toQString(text));
        m_rerunAction->setEnabled(true);
    } catch (const std::exception& error) {
        showCopyableText(*m_command, toLocalizedQString(error));
    }
}

void RerunPane::startRerun()
{
    const Snapshot run = m_run;
    if (m_controller.startRerun(run->getInfo(), buildRequest())) {
        resetForm();
    }
}

void RerunPane::recordCommand()
{
    promptCommand(window(), tr("Record a Command"), [&controller = m_controller](const EnteredCommand& command) {
        controller.launchJobs(
            [&] { return std::vector{planRecording(command.arguments, command.directory, command.variables)}; });
    });
}

void RerunPane::setRunCommand()
{
    const RunInfo& run = m_run->getInfo();
    promptCommand(window(), tr("Command for %1").arg(toQString(run.name)),
                  [&controller = m_controller, id = run.id](EnteredCommand command) {
                      for (const auto& [key, value] : command.variables) {
                          command.arguments.insert(
                              command.arguments.begin(),
                              {"env", formatAssignment(key.substr(environmentPrefix.size()), value)});
                      }
                      controller.workspaceModel.modifyWorkspace([id, command](const Workspace& workspace) {
                          rundiff::attachCommand(workspace, id, command.arguments, command.directory);
                      });
                  });
}

void RerunPane::showOutput()
{
    const RunInfo& run = m_run->getInfo();
    showLogs(this, toQString(run.name),
             {JobDirectory::makeOutputPath(m_controller.workspaceModel.getWorkspace().getJobsDirectory() / run.id)},
             toQString(run.command.output));
}

} // namespace rundiff
