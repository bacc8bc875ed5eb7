#include "widgets/language.h"

#include "widgets/actions.h"
#include "widgets/mainwindow.h"
#include "widgets/plaintext.h"

#include <QActionGroup>
#include <QApplication>
#include <QFontDatabase>
#include <QMenu>
#include <QRegularExpression>
#include <QSettings>

namespace rundiff {
namespace {

constexpr auto languageSettingKey = "language";

/// Glyphs from a fallback font exceed the line height, and often are the Japanese variants.
QFont selectSystemFont(const QStringList& families)
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::GeneralFont);
    if (!families.isEmpty() && !families.contains(QFontInfo(font).family())) {
        const QStringList preferredFamilies = families.filter(QRegularExpression("Sans (CJK )?SC$"));
        font.setFamily((preferredFamilies + families).front());
    }
    return font;
}

void selectLanguage(MainWindow& window, const QString& code)
{
    QSettings().setValue(languageSettingKey, code);
    AppController& controller = window.getController();
    if (getPreferredLanguage() == getCurrentLanguage()) {
        return;
    }
    if (controller.isBusy()) {
        Q_EMIT controller.errorOccurred(MainWindow::tr(
            "The language changes at the next start, or if you select it again after all jobs have finished."));
    } else if (const QString fontError = applyLanguage(getPreferredLanguage()); fontError.isEmpty()) {
        window.switchWorkspace(controller.workspaceModel.getWorkspace());
    } else {
        Q_EMIT controller.errorOccurred(fontError);
    }
}

} // namespace

Language getPreferredLanguage()
{
    const std::string code = QSettings().value(languageSettingKey).toString().toStdString();
    const auto* it = std::ranges::find(languages, code, &Language::code);
    return it == languages.end() ? getSystemLanguage() : *it;
}

QString applyLanguage(Language language)
{
    const QStringList families =
        language == chinese ? QFontDatabase::families(QFontDatabase::SimplifiedChinese) : QStringList();
    if (language == chinese && families.isEmpty()) {
        installTranslations(getCurrentLanguage() == chinese ? english : getCurrentLanguage());
        return MainWindow::tr(
            "No installed font supports Chinese. Install one, such as Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu).");
    }
    if (language == chinese || getCurrentLanguage() == chinese) {
        QApplication::setFont(selectSystemFont(families));
    }
    installTranslations(language);
    return {};
}

void fillLanguageMenu(QMenu& menu, MainWindow& window)
{
    auto* actionGroup = new QActionGroup(&menu);
    const auto addLanguageAction = [&](const QString& text, const QString& code) {
        QAction* action = actionGroup->addAction(
            makeAction(&menu, "language", text, {}, [&window, code] { selectLanguage(window, code); }));
        action->setCheckable(true);
        return action;
    };
    QAction* systemAction = addLanguageAction(MainWindow::tr("&System Default"), {});
    for (const Language& language : languages) {
        addLanguageAction(toQString(language.name), toQString(language.code))
            ->setChecked(language == getCurrentLanguage());
    }
    systemAction->setChecked(QSettings().value(languageSettingKey).toString().isEmpty() &&
                             getSystemLanguage() == getCurrentLanguage());
}

} // namespace rundiff
