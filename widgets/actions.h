// Creates the actions shared by menus, buttons and keyboard shortcuts.
#pragma once

#include <QAction>
#include <QToolButton>

namespace rundiff {

/// Adds an action to `owner`. `shortcut` is active while the focus is within `scope`.
template <typename Owner, typename Slot>
QAction* makeAction(Owner* owner, const char* name, const QString& text, const QKeySequence& shortcut, Slot slot,
                    Qt::ShortcutContext scope = Qt::WindowShortcut)
{
    QAction* action = owner->addAction(text, shortcut, owner, std::move(slot));
    action->setObjectName(name);
    action->setShortcutContext(scope);
    return action;
}

inline QToolButton* makeActionButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setObjectName(action->objectName());
    button->setAccessibleName(action->iconText());
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    return button;
}

} // namespace rundiff
