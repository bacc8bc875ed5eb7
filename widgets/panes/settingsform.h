// A form with a row for each setting and script argument of a run, which tracks the user's changes.
#pragma once

#include "core/run/run.h"
#include "core/settings/recipes.h"

#include <QWidget>

class QFormLayout;
class QLabel;
class QLineEdit;

namespace rundiff {

class SettingsForm : public QWidget {
    Q_OBJECT

public:
    /// Throws Error if the run's recipe is unknown.
    explicit SettingsForm(const RunInfo& run);

    /// The values that differ from the run's. Throws Error if a value is invalid for its setting.
    Properties getChanges() const;

Q_SIGNALS:
    void edited();

private:
    struct Row {
        std::string name;
        QString title;
        QString originalText;
        QLabel* label = nullptr;
        std::function<QString()> getText;
    };

    void addRow(const Setting& setting, const QString& title, const std::optional<std::string>& disabledReason);
    void addAssignments(const char* name, const QString& title, const QString& help, std::string_view prefix);
    QWidget* makeEditor(const Setting& setting, Row& row);
    void markChanges();

    std::vector<Row> m_rows;
    Properties m_originalSettings;
    QFormLayout* m_form;
    /// The NAME=VALUE fields, keyed by the prefix that is added to each NAME.
    std::map<std::string_view, QLineEdit*> m_assignmentFields;
};

} // namespace rundiff
