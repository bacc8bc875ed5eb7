#include "widgets/panes/jobspane.h"

#include "core/report/bisectreport.h"
#include "core/report/textreport.h"
#include "widgets/dialogs/logwindow.h"
#include "widgets/elidedwidgets.h"
#include "widgets/theme.h"

#include <QGridLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollBar>

namespace rundiff {

JobsPane::JobsPane(JobQueue& jobs, const Bisector& bisector)
    : m_jobs(jobs), m_grid(new QGridLayout), m_bisection(makePlainLabel("bisection"))
{
    setObjectName("jobs");
    setAccessibleName(tr("Jobs"));
    setFrameShape(NoFrame);
    setMinimumHeight(30);
    setWidgetResizable(true);
    setWidget(new QWidget);
    auto* column = new QVBoxLayout(widget());
    column->setContentsMargins(6, 0, 6, 0);
    column->addLayout(m_grid);
    column->addWidget(m_bisection);
    column->addStretch();
    m_bisection->setFont(makeBoldFont());
    m_bisection->hide();
    m_grid->setVerticalSpacing(2);
    m_grid->setAlignment(Qt::AlignTop);
    for (const auto& [column, stretch] : {std::pair{0, 3}, {1, 3}, {2, 2}}) {
        m_grid->setColumnStretch(column, stretch);
    }
    // Keep the newest job, which is last, in view.
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this](int, int maximum) { verticalScrollBar()->setValue(maximum); });

    connect(&bisector, &Bisector::changed, this, [this, &bisector] { showBisection(bisector.getState()); });
    connect(&jobs, &JobQueue::queued, this, &JobsPane::addJob);
    connect(&jobs, &JobQueue::progressed, this, &JobsPane::updateJob);
    connect(&jobs, &JobQueue::finished, this, [this](const std::string& id, const JobState& state) {
        const RunInfo& run = state.run->info;
        updateJob(id, state);
        const QString status = toQString(formatStatusLabel(run.status));
        finishJob(id, run.failure.empty() ? status : tr("%1: %2").arg(status, toLocalizedQString(run.failure)));
    });
    connect(&jobs, &JobQueue::dropped, this, [this](const std::string& id, const Message& reason) {
        finishJob(id, reason.empty() ? toQString(formatStatusLabel(RunStatus::Cancelled)) : toLocalizedQString(reason));
    });
}

void JobsPane::showBisection(const std::optional<BisectState>& state)
{
    const auto joinLines = [](const std::vector<std::string>& lines, QChar separator) {
        QStringList parts;
        std::ranges::transform(lines, std::back_inserter(parts), toQString);
        return parts.join(separator);
    };
    m_bisection->setText(state ? joinLines(formatBisectStatus(*state), ' ')
                               : tr("The bisection was stopped. Click Bisect to resume it."));
    m_bisection->setToolTip(state ? toRichText(joinLines(formatBisectHistory(*state), '\n')) : QString());
    m_bisection->show();
}

void JobsPane::addJob(const JobSpec& spec)
{
    Row& row = m_rows[spec.id] = {new ElidedLabel("job", Qt::ElideMiddle), new QProgressBar,
                                  new ElidedLabel("jobState", Qt::ElideRight), new QPushButton(tr("Log")),
                                  new QPushButton(tr("Stop"))};
    const int rowIndex = m_grid->rowCount();
    int column = 0;
    for (QWidget* cell :
         std::initializer_list<QWidget*>{row.name, row.progress, row.state, row.logButton, row.stopButton}) {
        m_grid->addWidget(cell, rowIndex, column++);
    }
    row.name->setFullText(toQString(spec.name));
    row.state->setFullText(tr("waiting"));
    row.progress->setAccessibleName(tr("Progress of %1").arg(toQString(spec.name)));
    row.progress->setFormat(tr("%v of %m steps"));
    row.logButton->setObjectName("log");
    row.logButton->setEnabled(false);
    row.stopButton->setObjectName("stop");
    connect(row.logButton, &QPushButton::clicked, this, [this, &row] { showLogs(this, row.name->text(), row.logs); });
    connect(row.stopButton, &QPushButton::clicked, this, [this, id = spec.id] { m_jobs.cancel(id); });
}

void JobsPane::updateJob(const std::string& id, const JobState& state)
{
    Row& row = m_rows.at(id);
    row.logs = state.logPaths;
    row.logButton->setEnabled(!state.logPaths.empty());
    // A command's step count is unknown; an empty range makes the bar a busy indicator.
    const bool isIndeterminate = state.totalStepCount == 0 && state.run->info.status == RunStatus::Running;
    row.progress->setRange(0, isIndeterminate ? 0
                                              : static_cast<int>(std::max({std::int64_t{1}, state.totalStepCount,
                                                                           state.completedStepCount})));
    row.progress->setTextVisible(state.totalStepCount > 0 || state.completedStepCount > 0);
    row.progress->setValue(static_cast<int>(state.completedStepCount));
    row.name->setFullText(toQString(state.run->info.name));
    const int seconds = static_cast<int>(std::ceil(state.remainingSeconds.value_or(0)));
    const QString remainingText = seconds > 120 ? tr("%1 min left").arg(seconds / 60) : tr("%1 s left").arg(seconds);
    row.state->setFullText(state.remainingSeconds         ? remainingText
                           : state.completedStepCount > 0 ? tr("step %1").arg(state.completedStepCount)
                           : isIndeterminate              ? tr("running")
                                                          : tr("starting"));
}

void JobsPane::finishJob(const std::string& id, const QString& outcome)
{
    const Row& row = m_rows.at(id);
    row.state->setFullText(outcome);
    row.stopButton->setEnabled(false);
    row.progress->setMaximum(std::max(1, row.progress->maximum()));
}

} // namespace rundiff
