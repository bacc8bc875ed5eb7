// The details of the verdict: causes, caveats and a row per metric, above the buttons for suggested reruns.
#pragma once

#include "widgets/state/appcontroller.h"

#include <QWidget>

class QTextBrowser;

namespace rundiff {

class DiagnosisPane : public QWidget {
    Q_OBJECT

public:
    explicit DiagnosisPane(AppController& controller);

Q_SIGNALS:
    /// The user clicked a cause's link to a point that is not in a trace.
    void pointSelected(const rundiff::DivergencePoint& point);

protected:
    void changeEvent(QEvent* event) override;

private:
    void showResult(const DiagnosisResult& result);
    void reloadHtml();

    QTextBrowser* m_text;
    QString m_html;
};

} // namespace rundiff
