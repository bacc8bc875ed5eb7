// Asynchronous input dialogs. None runs a nested event loop; `onAccepted` is called only if the user accepts.
#pragma once

#include <QWidget>

#include <functional>

class QLineEdit;

namespace rundiff {

using TextCallback = std::function<void(const QString&)>;

void promptChoice(QWidget* parent, const QString& title, const QString& label, const QStringList& choices,
                  bool isEditable, const TextCallback& onAccepted);
void promptMultilineText(QWidget* parent, const QString& title, const QString& label, const QString& initialValue,
                         const TextCallback& onAccepted);
void promptColor(QWidget* parent, const QColor& initialValue, const TextCallback& onAccepted);
void promptDirectory(QWidget* parent, const QString& title, const TextCallback& onAccepted);
/// Adds a button that fills `field` from promptDirectory().
void addBrowseButton(QLineEdit& field);
void promptFiles(QWidget* parent, const QString& title, const std::function<void(const QStringList&)>& onAccepted);
/// Each filter ends in (*.SUFFIX); that suffix is appended to a file name that has none.
void promptSaveFile(QWidget* parent, const QString& name, const QStringList& filters, const TextCallback& onAccepted);

} // namespace rundiff
