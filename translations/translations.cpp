#include "translations/translations.h"

#include "core/base/error.h"
#include "core/base/stringlist.h"
#include "translations/messages.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

#include <atomic>
#include <clocale>

namespace rundiff {
namespace {

std::atomic<const Language*> activeLanguage = &english;

std::optional<Language> findLanguage(const QString& name)
{
    const QLocale requestedLocale(name);
    for (const Language& language : languages) {
        const QLocale languageLocale(QString::fromUtf8(language.code));
        if (languageLocale.language() == requestedLocale.language() &&
            languageLocale.script() == requestedLocale.script()) {
            return language;
        }
    }
    return std::nullopt;
}

std::string translateSource(const char* context, const char* source, int count)
{
    return QCoreApplication::translate(context, source, nullptr, count).toStdString();
}

/// Other threads may be translating, so the previous translator is removed but neither reloaded nor deleted.
void replaceTranslator(const char* objectName, const QString& file)
{
    QCoreApplication& application = *QCoreApplication::instance();
    if (auto* previousTranslator = application.findChild<QTranslator*>(objectName, Qt::FindDirectChildrenOnly)) {
        previousTranslator->setObjectName({});
        QCoreApplication::removeTranslator(previousTranslator);
    }
    auto* translator = new QTranslator(&application);
    translator->setObjectName(objectName);
    if (!file.isEmpty() && translator->load(file)) {
        QCoreApplication::installTranslator(translator);
    }
}

} // namespace

Language parseLanguage(std::string_view name)
{
    if (const std::optional<Language> language = findLanguage(QString::fromUtf8(name))) {
        return *language;
    }
    throw Error(translate("Language", "--language must be one of %1, not \"%2\".")
                    .arg(joinWithCommas(languages, &Language::code), name));
}

Language getSystemLanguage()
{
    QStringList preferredNames = QLocale::system().uiLanguages();
    // Qt also lists plain "zh" for Traditional Chinese, and it would match Simplified Chinese.
    preferredNames.removeAll("zh");
    preferredNames.prepend(qEnvironmentVariable("RUNDIFF_LANGUAGE"));
    for (const QString& name : preferredNames) {
        if (const std::optional<Language> language = findLanguage(name)) {
            return *language;
        }
    }
    return english;
}

Language getCurrentLanguage()
{
    return *activeLanguage;
}

void installTranslations(Language language)
{
    // Qt has called setlocale(), but the C library's number formats and error texts are stored in files.
    for (const int category : {LC_NUMERIC, LC_MESSAGES}) {
        std::setlocale(category, "C");
    }
    activeLanguage = &*std::ranges::find(languages, language);
    const QString code = QString::fromUtf8(language.code);
    // English has a file too, for its plural forms.
    replaceTranslator("rundiffTranslator", ":/i18n/rundiff_" + code + ".qm");
    replaceTranslator("qtTranslator", language == english ? QString()
                                                          : QLibraryInfo::path(QLibraryInfo::TranslationsPath) +
                                                                "/qtbase_" + code + ".qm");
    installTranslator({translateSource, [](const std::string& id) {
                           return getCurrentLanguage() == english ? std::string() : translateMessageId(id);
                       }});
}

} // namespace rundiff
