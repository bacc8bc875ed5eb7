#include "widgets/dialogs/patterndialog.h"

#include "core/base/error.h"
#include "core/import/formats/textlog/linepatterns.h"
#include "widgets/plaintext.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace rundiff {

PatternDialog::PatternDialog(QWidget* parent, const QString& file)
    : QDialog(parent),
      m_file(file.toStdString()),
      m_pattern(new QLineEdit),
      m_summary(makePlainLabel("patternSummary")),
      m_lines(new QTreeWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Pattern for %1").arg(toQString(m_file.filename().string())));
    resize(960, 560);

    QLabel* help = makePlainLabel("patternHelp");
    help->setText(tr("A regular expression. Each named group is a metric, except step, epoch and batch, which give "
                     "the x position. The pattern is saved in %1 and applies to every text log.")
                      .arg(toQString(getUserPatternsFile().string())));
    const QFont fixedFont = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    m_pattern->setObjectName("pattern");
    m_pattern->setAccessibleName(tr("Pattern"));
    m_pattern->setFont(fixedFont);
    m_pattern->setPlaceholderText(R"(update (?<step>\d+) -> (?<loss>\S+))");
    m_lines->setObjectName("patternLines");
    m_lines->setAccessibleName(tr("Log lines"));
    m_lines->setHeaderLabels({tr("Line"), tr("Parsed as")});
    m_lines->setFont(fixedFont);
    m_lines->header()->setFont(font());
    m_lines->setRootIsDecorated(false);
    m_lines->setUniformRowHeights(true);
    m_lines->header()->resizeSection(0, 540);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_saveButton = buttons->addButton(tr("&Save and Import"), QDialogButtonBox::AcceptRole);
    m_saveButton->setObjectName("savePattern");
    auto* layout = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{help, m_pattern, m_summary, m_lines, buttons}) {
        layout->addWidget(widget);
    }
    connect(buttons, &QDialogButtonBox::accepted, this, &PatternDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &PatternDialog::reject);
    connect(m_pattern, &QLineEdit::textChanged, this, &PatternDialog::updatePreview);
    connect(&m_reader, &TaskRunner::failed, m_summary, &QLabel::setText);
    m_pattern->setFocus();
    updatePreview();
}

void PatternDialog::updatePreview()
{
    m_saveButton->setEnabled(false);
    m_reader.replacePendingTasks([this, file = m_file, expression = m_pattern->text().toStdString()] {
        return [this, preview = previewPattern(file, expression)] { showPreview(preview); };
    });
}

void PatternDialog::showPreview(const PatternPreview& preview)
{
    // Rows are reused to keep the scroll position.
    while (m_lines->topLevelItemCount() < std::ssize(preview.lines)) {
        m_lines->addTopLevelItem(new QTreeWidgetItem);
    }
    const bool hadMatches = std::exchange(m_hasMatches, false);
    int matchCount = 0;
    for (int row = 0; row < std::ssize(preview.lines); ++row) {
        QTreeWidgetItem* item = m_lines->topLevelItem(row);
        const PatternPreview::Line& line = preview.lines[row];
        item->setText(0, toQString(line.text));
        item->setText(1, toQString(line.parsedValues));
        if (!line.parsedValues.empty() && matchCount++ == 0 && !hadMatches) {
            m_lines->scrollToItem(item);
        }
    }
    m_hasMatches = matchCount > 0;
    m_summary->setText(m_pattern->text().isEmpty() ? tr("Enter a regular expression.")
                       : !preview.error.empty()
                           ? toLocalizedQString(preview.error)
                           : tr("The pattern matches %1 of %2 lines.").arg(matchCount).arg(preview.lines.size()));
    m_saveButton->setEnabled(m_hasMatches && !m_reader.hasPendingTasks());
}

void PatternDialog::accept()
{
    try {
        addUserPattern(m_pattern->text().toStdString());
        QDialog::accept();
    } catch (const Error& error) {
        m_summary->setText(toLocalizedQString(error));
    }
}

} // namespace rundiff
