#include "widgets/dialogs/rerundialogs.h"

#include "core/base/error.h"
#include "core/plan/commandplan.h"
#include "core/report/texttable.h"
#include "widgets/dialogs/prompts.h"
#include "widgets/plaintext.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

namespace rundiff {
namespace {

class FormDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(FormDialog)

public:
    FormDialog(QWidget* parent, const QString& title, const QString& acceptLabel)
        : QDialog(parent), form(new QFormLayout), m_buttons(new QDialogButtonBox(QDialogButtonBox::Cancel))
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(title);
        setMinimumWidth(620);
        acceptButton = m_buttons->addButton(acceptLabel, QDialogButtonBox::AcceptRole);
        acceptButton->setObjectName("accept");
        auto* column = new QVBoxLayout(this);
        column->addLayout(form, 1);
        column->addWidget(m_buttons);
        connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    QLineEdit* addField(const char* name, const QString& label)
    {
        auto* field = new QLineEdit;
        field->setObjectName(name);
        field->setAccessibleName(label);
        form->addRow(toMenuText(label), field);
        static_cast<QLabel*>(form->labelForField(field))->setTextFormat(Qt::PlainText);
        return field;
    }

    /// Also makes Cancel the default button, so that Enter does not accept the warning.
    void addWarning(const QString& heading, const std::vector<std::string>& lines)
    {
        auto* text = new QPlainTextEdit;
        text->setReadOnly(true);
        text->setAccessibleName(heading);
        text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        for (const std::string& line : lines) {
            text->appendPlainText(toQString(toPrintable(line)));
        }
        text->moveCursor(QTextCursor::Start);
        QLabel* label = makePlainLabel("warning");
        label->setText(heading);
        form->addRow(label);
        form->addRow(text);
        acceptButton->setAutoDefault(false);
        m_buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    }

    QFormLayout* form;
    QPushButton* acceptButton;

private:
    QDialogButtonBox* m_buttons;
};

/// Throws Error if the command is invalid.
EnteredCommand parseEnteredCommand(const QString& line, const QString& directory)
{
    static const QRegularExpression assignmentPattern(R"(^[A-Za-z_]\w*=)");
    EnteredCommand command{splitCommandLine(line.toStdString()), QDir(directory).absolutePath().toStdString()};
    while (!command.arguments.empty() && assignmentPattern.match(toQString(command.arguments.front())).hasMatch()) {
        command.variables.merge(
            parseAssignments(std::vector{std::string(environmentPrefix) + command.arguments.front()}));
        command.arguments.erase(command.arguments.begin());
    }
    planRecording(command.arguments, command.directory, command.variables);
    return command;
}

} // namespace

void promptCommand(QWidget* parent, const QString& title, const std::function<void(const EnteredCommand&)>& onAccepted)
{
    auto* dialog = new FormDialog(parent, title, FormDialog::tr("OK"));
    QLineEdit* line = dialog->addField("words", FormDialog::tr("Command"));
    QLineEdit* directory = dialog->addField("folder", FormDialog::tr("Directory"));
    QLabel* preview = makePlainLabel("preview");
    dialog->form->addRow(preview);
    line->setPlaceholderText("python train.py --lr 0.1");
    directory->setText(QSettings().value("record/folder", QDir::currentPath()).toString());
    addBrowseButton(*directory);
    const auto validateCommand = [=] {
        try {
            const EnteredCommand command = parseEnteredCommand(line->text(), directory->text());
            preview->setText(FormDialog::tr("Runs %1").arg(toQString(
                formatArguments(SecretMasker::fromEnvironment().maskArguments(command.arguments).arguments))));
            dialog->acceptButton->setEnabled(true);
        } catch (const Error& error) {
            preview->setText(line->text().isEmpty() ? QString() : toLocalizedQString(error));
            dialog->acceptButton->setEnabled(false);
        }
        // A window does not grow automatically for word-wrapped text.
        dialog->layout()->activate();
        dialog->setMinimumHeight(dialog->layout()->totalHeightForWidth(dialog->width()));
    };
    QObject::connect(line, &QLineEdit::textChanged, dialog, validateCommand);
    QObject::connect(directory, &QLineEdit::textChanged, dialog, validateCommand);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        validateCommand();
        if (dialog->acceptButton->isEnabled()) {
            QSettings().setValue("record/folder", directory->text());
            onAccepted(parseEnteredCommand(line->text(), directory->text()));
        }
    });
    validateCommand();
    dialog->open();
}

void promptConfirmations(QWidget* parent, const RequiredConfirmations& requiredConfirmations,
                         const ConfirmationCallback& onAccepted)
{
    const QString acceptLabel = !requiredConfirmations.untrustedActions.empty()   ? FormDialog::tr("Allow and Run")
                                : !requiredConfirmations.overwrittenFiles.empty() ? FormDialog::tr("Overwrite")
                                                                                  : FormDialog::tr("Run");
    auto* dialog = new FormDialog(parent, FormDialog::tr("Confirm Rerun"), acceptLabel);
    if (!requiredConfirmations.untrustedActions.empty()) {
        dialog->addWarning(
            FormDialog::tr("This run is not trusted. A rerun executes the following with your permissions:"),
            requiredConfirmations.untrustedActions);
    }
    if (!requiredConfirmations.overwrittenFiles.empty()) {
        dialog->addWarning(FormDialog::tr("The rerun is likely to overwrite these files of its baseline. To keep them, "
                                          "cancel and change the script's output path."),
                           requiredConfirmations.overwrittenFiles);
    }
    std::map<std::string, QLineEdit*> fields;
    for (const auto& [variable, isRequired] : requiredConfirmations.missingSecrets) {
        QLineEdit* field = fields[variable] = dialog->addField("secret", toQString(variable));
        field->setEchoMode(QLineEdit::Password);
        field->setPlaceholderText(isRequired ? FormDialog::tr("Secret required by the command; it is not stored")
                                             : FormDialog::tr("Secret that was set for the baseline; optional"));
    }
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        Confirmations confirmations{.allowsUntrusted = !requiredConfirmations.untrustedActions.empty(),
                                    .overwritableFiles = requiredConfirmations.overwrittenFiles};
        for (const auto& [variable, field] : fields) {
            confirmations.secrets[variable] = field->text().toStdString();
        }
        onAccepted(confirmations);
    });
    dialog->open();
}

} // namespace rundiff
