#include "widgets/panes/noticebar.h"

#include "widgets/actions.h"
#include "widgets/plaintext.h"

#include <QGridLayout>
#include <QPainter>
#include <QPlainTextEdit>

namespace rundiff {

NoticeBar::NoticeBar()
    : m_latestLabel(makePlainLabel("notice")),
      m_expandAction(
          makeAction(this, "allNotices", {}, {}, [this](bool isChecked) { m_messageList->setVisible(isChecked); })),
      m_messageList(new QPlainTextEdit)
{
    setAccessibleName(tr("Messages"));
    m_latestLabel->setMaximumHeight(4 * fontMetrics().lineSpacing());
    m_latestLabel->setAlignment(Qt::AlignTop);
    m_expandAction->setCheckable(true);
    m_messageList->setAccessibleName(tr("All messages"));
    m_messageList->setReadOnly(true);
    m_messageList->setMaximumHeight(160);
    QAction* dismissAction = makeAction(this, "dismiss", tr("Dismiss"), {}, [this] {
        m_messages.clear();
        m_messageList->clear();
        hide();
    });
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 4, 4, 4);
    grid->addWidget(m_latestLabel, 0, 0, Qt::AlignVCenter);
    grid->addWidget(makeActionButton(m_expandAction), 0, 1);
    grid->addWidget(makeActionButton(dismissAction), 0, 2);
    grid->addWidget(m_messageList, 1, 0, 1, 3);
    grid->setColumnStretch(0, 1);
    m_messageList->hide();
    hide();
}

void NoticeBar::addMessage(const QString& message)
{
    if (!m_messages.contains(message)) {
        m_messages << message;
        m_messageList->appendPlainText(message);
        m_expandAction->setText(tr("%n message(s)", nullptr, static_cast<int>(m_messages.size())));
    }
    m_latestLabel->setText(message);
    show();
}

void NoticeBar::paintEvent(QPaintEvent*)
{
    QPainter(this).fillRect(rect(), QColor(230, 159, 0, 56));
}

} // namespace rundiff
