#include "widgets/panes/settingsform.h"

#include "core/command/scriptarguments.h"
#include "core/plan/commandplan.h"
#include "core/plan/rerunplan.h"
#include "core/settings/settingnames.h"
#include "widgets/dialogs/prompts.h"
#include "widgets/plaintext.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QWheelEvent>

namespace rundiff {
namespace {

/// In characters; argument names may be arbitrarily long.
constexpr int maxLabelLength = 30;

/// Ignores the wheel, so that scrolling the form does not change a setting.
class ChoiceBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace

SettingsForm::SettingsForm(const RunInfo& run) : m_originalSettings(run.settings), m_form(new QFormLayout(this))
{
    const Recipe* recipe = run.recipe.empty() ? nullptr : &findRecipe(run.recipe);
    if (recipe) {
        // A run stored before a setting was introduced used that setting's default.
        m_originalSettings.merge(resolveSettings(*recipe, {}));
    } else {
        // An imported run's logged settings may reuse a name from the setting table with another meaning.
        m_originalSettings =
            mergeSettings(mergeSettings(run.command.requestedSettings, wasRecorded(run) ? run.settings : Properties()),
                          parseScriptArguments(run.command.arguments));
    }
    const auto findDisabledReason = [&](std::string_view name) -> std::optional<std::string> {
        if (recipe) {
            return findInapplicableReason(*recipe, name);
        }
        const std::optional<Message> reason = checkSettingApplicable(run, name);
        return reason ? std::optional(localizeMessage(*reason)) : std::nullopt;
    };
    std::vector<const Setting*> settings;
    for (const Setting& setting : getSettingTable()) {
        if (recipe || setting.scope != SettingScope::Recipes) {
            settings.push_back(&setting);
        }
    }
    // `inplace`, a frequent suspect, comes first; inapplicable settings come last.
    std::ranges::stable_partition(settings, [](const Setting* row) { return row->name == setting::inplace; });

    m_form->setContentsMargins(2, 2, 6, 2);
    m_form->setVerticalSpacing(3);
    const auto addRows = [&](bool isApplicable) {
        for (const Setting* setting : settings) {
            if (recipe) {
                m_originalSettings.emplace(setting->name, setting->defaultValue);
            }
            if (const auto disabledReason = findDisabledReason(setting->name); !disabledReason == isApplicable) {
                addRow(*setting, toQString(setting->label.str()), disabledReason);
            }
        }
    };
    addRows(true);
    for (const auto& [key, value] : recipe ? Properties() : m_originalSettings) {
        if (key.starts_with(argumentPrefix)) {
            const SettingType type = std::holds_alternative<bool>(value) ? SettingType::Flag : SettingType::Sizes;
            addRow({.name = key, .type = type, .help = translate("Settings", "An argument of the script.")},
                   toQString(key), findDisabledReason(key));
        }
    }
    if (!recipe) {
        addAssignments("arguments", tr("More arguments"), tr("Additional arguments for the script"), argumentPrefix);
    }
    addAssignments("environment", tr("Environment"),
                   tr("Environment variables for the training process; they override the run's"), environmentPrefix);
    addRows(false);
    connect(this, &SettingsForm::edited, this, &SettingsForm::markChanges);
}

void SettingsForm::addRow(const Setting& setting, const QString& title,
                          const std::optional<std::string>& disabledReason)
{
    const Value value = getSettingOrNull(m_originalSettings, setting.name);
    const char* unsetText = setting.type == SettingType::Flag ? "false" : "";
    Row row{.name = std::string(setting.name),
            .title = title,
            .originalText = value == Value() ? unsetText : toQString(toString(value))};
    QWidget* editor = makeEditor(setting, row);
    editor->setObjectName(row.name);
    editor->setAccessibleName(row.title);
    row.label =
        new QLabel(fontMetrics().elidedText(title, Qt::ElideMiddle, maxLabelLength * fontMetrics().averageCharWidth()));
    row.label->setTextFormat(Qt::PlainText);
    row.title = row.label->text();
    m_form->addRow(row.label, editor);
    for (QWidget* widget : {editor, static_cast<QWidget*>(row.label)}) {
        widget->setEnabled(!disabledReason);
        widget->setToolTip(toRichText(toQString(row.name + ": " + disabledReason.value_or(setting.help.str()))));
    }
    m_rows.push_back(std::move(row));
}

void SettingsForm::addAssignments(const char* name, const QString& title, const QString& help, std::string_view prefix)
{
    QLineEdit* field = m_assignmentFields[prefix] = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(title);
    field->setPlaceholderText(tr("NAME=VALUE …"));
    field->setToolTip(help);
    m_form->addRow(new QLabel(title));
    m_form->addRow(field);
    connect(field, &QLineEdit::textChanged, this, &SettingsForm::edited);
}

QWidget* SettingsForm::makeEditor(const Setting& setting, Row& row)
{
    if (setting.type == SettingType::Flag) {
        auto* box = new QCheckBox;
        box->setChecked(row.originalText == "true");
        connect(box, &QCheckBox::toggled, this, &SettingsForm::edited);
        row.getText = [box] { return toQString(toString(box->isChecked())); };
        return box;
    }
    if (setting.type == SettingType::Choice) {
        auto* box = new ChoiceBox;
        for (const std::string_view choice : setting.choices) {
            box->addItem(toQString(choice));
        }
        // A value that the run does not have or the table does not list must not count as a change.
        if (box->findText(row.originalText) < 0) {
            box->insertItem(0, row.originalText);
        }
        box->setCurrentText(row.originalText);
        connect(box, &QComboBox::currentTextChanged, this, &SettingsForm::edited);
        row.getText = [box] { return box->currentText(); };
        return box;
    }
    auto* edit = new QLineEdit(row.originalText);
    if (setting.type == SettingType::Directory) {
        addBrowseButton(*edit);
    }
    connect(edit, &QLineEdit::textChanged, this, &SettingsForm::edited);
    row.getText = [edit, originalText = row.originalText] {
        return edit->text() == originalText ? originalText : edit->text().trimmed();
    };
    return edit;
}

void SettingsForm::markChanges()
{
    for (const Row& row : m_rows) {
        const bool isChanged = row.getText() != row.originalText;
        QFont labelFont;
        labelFont.setBold(isChanged);
        row.label->setFont(labelFont);
        row.label->setText(isChanged ? row.title + " •" : row.title);
    }
}

Properties SettingsForm::getChanges() const
{
    std::vector<std::string> assignments;
    for (const Row& row : m_rows) {
        if (row.getText() != row.originalText) {
            assignments.push_back(row.name + '=' + row.getText().toStdString());
        }
    }
    for (const auto& [prefix, field] : m_assignmentFields) {
        for (const std::string& assignment : splitCommandLine(field->text().toStdString())) {
            assignments.push_back(std::string(prefix) + assignment);
        }
    }
    Properties changes = parseAssignments(assignments);
    std::erase_if(changes, [&](const auto& change) {
        const auto originalEntry = m_originalSettings.find(change.first);
        return originalEntry != m_originalSettings.end() && isSameValue(originalEntry->second, change.second);
    });
    return changes;
}

} // namespace rundiff
