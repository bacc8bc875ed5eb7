#include "widgets/dialogs/prompts.h"

#include "widgets/plaintext.h"

#include <QColorDialog>
#include <QCoreApplication>
#include <QFileDialog>
#include <QInputDialog>
#include <QStyle>

namespace rundiff {
namespace {

template <typename Dialog>
Dialog* makeDialog(QWidget* parent, const QString& title)
{
    auto* dialog = new Dialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    return dialog;
}

QInputDialog* makeInputDialog(QWidget* parent, const QString& title, const QString& label,
                              const TextCallback& onAccepted)
{
    auto* dialog = makeDialog<QInputDialog>(parent, title);
    dialog->setLabelText(toRichText(toMenuText(label)));
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent, onAccepted);
    return dialog;
}

} // namespace

void promptChoice(QWidget* parent, const QString& title, const QString& label, const QStringList& choices,
                  bool isEditable, const TextCallback& onAccepted)
{
    QInputDialog* dialog = makeInputDialog(parent, title, label, onAccepted);
    dialog->setComboBoxEditable(isEditable);
    dialog->setComboBoxItems(choices);
    dialog->open();
}

void promptMultilineText(QWidget* parent, const QString& title, const QString& label, const QString& initialValue,
                         const TextCallback& onAccepted)
{
    QInputDialog* dialog = makeInputDialog(parent, title, label, onAccepted);
    dialog->setOption(QInputDialog::UsePlainTextEditForTextInput);
    dialog->setTextValue(initialValue);
    dialog->open();
}

void promptColor(QWidget* parent, const QColor& initialValue, const TextCallback& onAccepted)
{
    auto* dialog = makeDialog<QColorDialog>(parent, QCoreApplication::translate("Dialogs", "Color"));
    dialog->setCurrentColor(initialValue);
    QObject::connect(dialog, &QColorDialog::colorSelected, parent,
                     [onAccepted](const QColor& color) { onAccepted(color.name()); });
    dialog->open();
}

void promptDirectory(QWidget* parent, const QString& title, const TextCallback& onAccepted)
{
    auto* dialog = makeDialog<QFileDialog>(parent, title);
    dialog->setFileMode(QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, onAccepted);
    dialog->open();
}

void addBrowseButton(QLineEdit& field)
{
    QAction* browseAction =
        field.addAction(field.style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
    browseAction->setText(QCoreApplication::translate("Dialogs", "Choose a directory"));
    QObject::connect(browseAction, &QAction::triggered, &field, [&field] {
        promptDirectory(&field, field.accessibleName(),
                        [&field](const QString& directory) { field.setText(directory); });
    });
}

void promptFiles(QWidget* parent, const QString& title, const std::function<void(const QStringList&)>& onAccepted)
{
    auto* dialog = makeDialog<QFileDialog>(parent, title);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, onAccepted);
    dialog->open();
}

void promptSaveFile(QWidget* parent, const QString& name, const QStringList& filters, const TextCallback& onAccepted)
{
    auto* dialog = makeDialog<QFileDialog>(parent, QCoreApplication::translate("Dialogs", "Save"));
    const auto applyFilterSuffix = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
    };
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    dialog->selectFile(name);
    applyFilterSuffix(filters.front());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, applyFilterSuffix);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, onAccepted);
    dialog->open();
}

} // namespace rundiff
