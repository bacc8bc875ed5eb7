// Selects the language and loads its translations.
#pragma once

#include <array>
#include <string_view>

namespace rundiff {

struct Language {
    std::string_view code;
    /// The native name.
    std::string_view name;

    bool operator==(const Language&) const = default;
};

inline constexpr Language english{"en", "English"};
inline constexpr Language chinese{"zh_CN", "简体中文"};
inline constexpr std::array languages{english, Language{"de", "Deutsch"}, chinese};

/// Also accepts a locale name, such as de_AT.UTF-8 or zh-Hans. Throws Error.
Language parseLanguage(std::string_view name);
/// RUNDIFF_LANGUAGE, else the first supported language of the system locale, else English.
Language getSystemLanguage();
Language getCurrentLanguage();

/// Applies to tr(), Qt's dialogs, rundiff::translate() and localizeMessage(), and replaces the previous language.
/// Requires the application object.
void installTranslations(Language language = getSystemLanguage());

} // namespace rundiff
