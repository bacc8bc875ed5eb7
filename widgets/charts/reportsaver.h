// Saves the current diagnosis as a report file.
#pragma once

#include "widgets/state/appcontroller.h"

namespace rundiff {

class ReportSaver : public QObject {
    Q_OBJECT

public:
    ReportSaver(AppController& controller, QObject* parent);
    /// Completes pending reports, so it must be destroyed before the AppController.
    ~ReportSaver() override;

    /// `result` must have a diagnosis. Success or failure is reported through the AppController's signals.
    void saveReportFile(const DiagnosisResult& result, const QString& file);

private:
    AppController& m_controller;
    TaskRunner m_taskRunner;
};

} // namespace rundiff
