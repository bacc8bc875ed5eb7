// The window's jobs, each with a progress bar and Log and Stop buttons, and the status of a bisection.
#pragma once

#include "widgets/state/bisector.h"

#include <QScrollArea>

class QGridLayout;
class QLabel;
class QProgressBar;
class QPushButton;

namespace rundiff {

class ElidedLabel;

class JobsPane : public QScrollArea {
    Q_OBJECT

public:
    JobsPane(JobQueue& jobs, const Bisector& bisector);

    QSize sizeHint() const override { return {400, 84}; }

private:
    struct Row {
        ElidedLabel* name = nullptr;
        QProgressBar* progress = nullptr;
        ElidedLabel* state = nullptr;
        QPushButton* logButton = nullptr;
        QPushButton* stopButton = nullptr;
        std::vector<std::filesystem::path> logs;
    };

    void showBisection(const std::optional<BisectState>& state);
    void addJob(const JobSpec& spec);
    void updateJob(const std::string& id, const JobState& state);
    void finishJob(const std::string& id, const QString& outcome);

    JobQueue& m_jobs;
    QGridLayout* m_grid;
    QLabel* m_bisection;
    std::map<std::string, Row> m_rows;
};

} // namespace rundiff
