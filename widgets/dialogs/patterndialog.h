// A dialog for adding a text log pattern, with a live preview of the parsed lines.
#pragma once

#include "core/import/formats/textlog/patternpreview.h"
#include "widgets/state/taskrunner.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace rundiff {

class PatternDialog : public QDialog {
    Q_OBJECT

public:
    /// Accepting the dialog appends the pattern to the user's pattern file.
    PatternDialog(QWidget* parent, const QString& file);

    void accept() override;

private:
    void updatePreview();
    void showPreview(const PatternPreview& preview);

    std::filesystem::path m_file;
    QLineEdit* m_pattern;
    QLabel* m_summary;
    QTreeWidget* m_lines;
    QPushButton* m_saveButton = nullptr;
    bool m_hasMatches = false;
    TaskRunner m_reader;
};

} // namespace rundiff
