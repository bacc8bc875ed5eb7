#include "widgets/dialogs/logwindow.h"

#include "core/supervision/maskedlog.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDialog>
#include <QFile>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QStringDecoder>
#include <QTabWidget>

namespace rundiff {
namespace {

class LogView : public QPlainTextEdit {
public:
    LogView(const std::filesystem::path& file, const QString& storedOutput) : m_file(file)
    {
        setAccessibleName(QCoreApplication::translate("Log", "Log"));
        setPlaceholderText(QCoreApplication::translate("Log", "No output."));
        setReadOnly(true);
        setMaximumBlockCount(10'000);
        setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        if (m_file.open(QIODevice::ReadOnly)) {
            appendNewOutput();
            startTimer(500);
        } else {
            setPlainText(!storedOutput.isEmpty() ? storedOutput : m_file.fileName() + ": " + m_file.errorString());
        }
    }

protected:
    void timerEvent(QTimerEvent* event) override
    {
        QPlainTextEdit::timerEvent(event);
        appendNewOutput();
    }

private:
    void appendNewOutput()
    {
        constexpr qint64 maxByteCount = 256 << 10;
        if (m_file.isOpen() && m_file.pos() < m_file.size()) {
            m_file.seek(std::max(m_file.pos(), m_file.size() - maxByteCount));
            moveCursor(QTextCursor::End);
            const QByteArray newBytes = m_file.readAll();
            if (newBytes.left(newBytes.indexOf('\n') < 0 ? newBytes.size() : newBytes.indexOf('\n') - 1)
                    .contains('\r')) {
                moveCursor(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
            }
            // A log written by an earlier version may contain secrets that it did not mask.
            insertPlainText(m_decoder(
                QByteArray::fromStdString(SecretMasker().maskText(stripOverwrittenText(newBytes).toStdString()))));
        }
    }

    QFile m_file;
    QStringDecoder m_decoder{QStringDecoder::Utf8};
};

} // namespace

void showLogs(QWidget* parent, const QString& jobName, const std::vector<std::filesystem::path>& files,
              const QString& storedOutput)
{
    auto* tabs = new QTabWidget;
    tabs->setTabBarAutoHide(true);
    for (const std::filesystem::path& file : files) {
        tabs->addTab(new LogView(file, storedOutput), QCoreApplication::translate("Log", "Rank %1").arg(tabs->count()));
    }
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QCoreApplication::translate("Log", "Log of %1").arg(jobName));
    (new QVBoxLayout(dialog))->addWidget(tabs);
    dialog->resize(760, 420);
    dialog->show();
}

} // namespace rundiff
