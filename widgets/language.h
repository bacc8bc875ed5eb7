// The window's language, and the menu that changes it.
#pragma once

#include "translations/translations.h"

#include <QString>

class QMenu;

namespace rundiff {

class MainWindow;

/// The language selected in the menu, else the system language.
Language getPreferredLanguage();

/// Applies to widgets created afterward. If no font supports `language`, it is not applied and an error is returned.
QString applyLanguage(Language language);

void fillLanguageMenu(QMenu& menu, MainWindow& window);

} // namespace rundiff
