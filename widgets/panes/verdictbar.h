// The verdict above the charts, and the selector for the compared run.
#pragma once

#include "widgets/state/appcontroller.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace rundiff {

class ReportSaver;

class VerdictBar : public QWidget {
    Q_OBJECT

public:
    explicit VerdictBar(AppController& controller);

Q_SIGNALS:
    void zoomRequested();

private:
    void updateRunList();
    void updateVerdict();
    /// `useShortNames` shortens the run names, which the legend shows in full.
    QString formatVerdictText(bool useShortNames) const;
    void promptSaveReport();

    AppController& m_controller;
    QLabel* m_badge;
    QLabel* m_sentence;
    QComboBox* m_comparedRunBox;
    QAction* m_zoomAction;
    QAction* m_copyAction;
    QAction* m_copyReportAction;
    QAction* m_saveReportAction;
    ReportSaver* m_saver;
};

} // namespace rundiff
