#include "widgets/panes/rerunbuttons.h"

#include "core/base/stringlist.h"
#include "widgets/elidedwidgets.h"

#include <QBoxLayout>
#include <QPushButton>

#include <numeric>

namespace rundiff {

QString RerunButtons::formatLabel(const RerunSuggestion& suggestion)
{
    if (suggestion.lockstep) {
        return tr("Rerun Both in Lockstep");
    }
    const std::string changes = joinWithCommas(
        suggestion.changes, [](const auto& change) { return formatAssignment(change.first, change.second); });
    return changes.empty() ? tr("Rerun Unchanged") : tr("Rerun with %1").arg(toQString(changes));
}

RerunButtons::RerunButtons(AppController& controller) : m_controller(controller)
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    connect(&controller.diagnosisController, &DiagnosisController::changed, this, &RerunButtons::updateButtons);
}

void RerunButtons::updateButtons()
{
    const DiagnosisResult& result = m_controller.diagnosisController.getResult();
    std::vector<RerunSuggestion> causeReruns;
    std::vector<RerunSuggestion> followUpReruns;
    std::vector<std::string> commands;
    if (result.diagnosis) {
        // Follow-up runs are offered only for a final verdict.
        followUpReruns = result.isProvisional() ? followUpReruns : result.diagnosis->followUpReruns;
        std::ranges::transform(followUpReruns, std::back_inserter(commands), formatRerunCommand);
        for (const Cause& cause : result.diagnosis->causes) {
            if (cause.rerun && std::ranges::count(commands, cause.nextAction) == 0) {
                causeReruns.push_back(*cause.rerun);
                commands.push_back(cause.nextAction);
            }
        }
    }
    if (commands == std::exchange(m_commands, commands)) {
        return;
    }
    // Deletion is deferred, because this call may come from one of the buttons.
    for (QPushButton* button : findChildren<QPushButton*>()) {
        button->setObjectName({});
        button->hide();
        button->deleteLater();
    }
    for (const RerunSuggestion& suggestion : causeReruns) {
        addButton("testCause", formatLabel(suggestion), {suggestion});
    }
    if (!followUpReruns.empty()) {
        const int runCount = std::transform_reduce(followUpReruns.begin(), followUpReruns.end(), 0, std::plus(),
                                                   std::mem_fn(&RerunSuggestion::seedCount));
        addButton("settle",
                  followUpReruns.front().lockstep ? formatLabel(followUpReruns.front())
                                                  : tr("Run More Seeds (%1)").arg(runCount),
                  followUpReruns);
    }
}

void RerunButtons::addButton(const char* name, const QString& text, const std::vector<RerunSuggestion>& suggestions)
{
    auto* button = new ElidedButton(name);
    button->setText(toMenuText(text));
    QStringList commands;
    for (const RerunSuggestion& suggestion : suggestions) {
        commands << toQString(formatRerunCommand(suggestion));
    }
    if (std::ranges::any_of(suggestions, &RerunSuggestion::needsCommand)) {
        button->setEnabled(false);
        commands.prepend(tr("An imported run has no stored command. Pass one with:"));
    }
    button->setToolTip(toRichText(commands.join('\n')));
    connect(button, &QPushButton::clicked, this,
            [this, suggestions] { m_controller.startSuggestedReruns(suggestions); });
    layout()->addWidget(button);
}

} // namespace rundiff
