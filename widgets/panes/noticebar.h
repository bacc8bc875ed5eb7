// A non-modal bar that shows errors and warnings until it is dismissed.
#pragma once

#include <QFrame>

class QLabel;
class QPlainTextEdit;

namespace rundiff {

class NoticeBar : public QFrame {
    Q_OBJECT

public:
    NoticeBar();

    /// `message` is already localized.
    void addMessage(const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QStringList m_messages;
    QLabel* m_latestLabel;
    QAction* m_expandAction;
    QPlainTextEdit* m_messageList;
};

} // namespace rundiff
