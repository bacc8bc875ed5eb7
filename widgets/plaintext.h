// String conversions for widgets, including escaping so that names and notes are never interpreted as markup.
#pragma once

#include "core/base/error.h"

#include <QLabel>

#include <string>

namespace rundiff {

inline QString toQString(std::string_view text)
{
    return QString::fromUtf8(text);
}

/// Translates an error, warning or failure into the user's language.
inline QString toLocalizedQString(const Message& message)
{
    return toQString(localizeMessage(message));
}

inline QString toLocalizedQString(const std::exception& exception)
{
    return toLocalizedQString(toMessage(exception));
}

/// For tooltips and labels that auto-detect markup: displays `text` literally, including line breaks.
inline QString toRichText(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// For menus and buttons, where & marks a mnemonic.
inline QString toMenuText(QString text)
{
    return text.replace('&', "&&");
}

/// Inserts zero-width spaces after underscores and commas for wrapping. Do not use it for text that can be copied.
inline QString insertBreakPoints(QString text)
{
    return text.replace('_', "_\u200b").replace(',', ",\u200b");
}

/// A selectable, word-wrapped plain text label that never widens its pane.
inline QLabel* makePlainLabel(const char* name)
{
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

} // namespace rundiff
