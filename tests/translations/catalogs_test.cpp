// The .ts files against the current sources. `./dev build update_translations` adds missing entries.
#include "core/base/message.h"
#include "tests/support/fixtures.h"
#include "translations/messages.h"
#include "translations/translations.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QXmlStreamReader>

using namespace rundiff;
using namespace rundiff::test;

namespace {

struct Entry {
    QString context;
    QString source;
    bool isPlural = false;
    bool isFinished = false;
    QStringList translationForms;

    QString getKey() const { return context + ": " + source; }
};

QList<Entry> readEntries(const std::filesystem::path& path)
{
    QXmlStreamReader xml(QByteArray::fromStdString(readFile(path)));
    QList<Entry> entries;
    for (QString context; !xml.atEnd();) {
        if (xml.readNext() != QXmlStreamReader::StartElement) {
            continue;
        }
        if (xml.name() == u"name") {
            context = xml.readElementText();
        } else if (xml.name() == u"message") {
            entries << Entry{.context = context, .isPlural = xml.attributes().hasAttribute("numerus")};
        } else if (xml.name() == u"source") {
            entries.back().source = xml.readElementText();
        } else if (xml.name() == u"translation" || xml.name() == u"numerusform") {
            Entry& entry = entries.back();
            entry.isFinished |= xml.name() == u"translation" && !xml.attributes().hasAttribute("type");
            if (entry.isPlural == (xml.name() == u"numerusform")) {
                entry.translationForms << xml.readElementText();
            }
        }
    }
    return entries;
}

QList<Entry> readCatalog(const QString& code)
{
    return readEntries(getSourcePath("translations/rundiff_" + code.toStdString() + ".ts"));
}

QSet<QString> findMatches(const QString& expression, const QString& text)
{
    QSet<QString> matches;
    for (const QRegularExpressionMatch& match : QRegularExpression(expression).globalMatch(text)) {
        matches << match.captured();
    }
    return matches;
}

/// Empty if the translation is valid.
QString validateTranslation(const Entry& entry, const QString& code)
{
    if (!entry.isFinished || entry.translationForms.contains("")) {
        return "not translated";
    }
    if (entry.translationForms.size() != (entry.isPlural && code != "zh_CN" ? 2 : 1)) {
        return "wrong number of plural forms";
    }
    for (const QString& form : entry.translationForms) {
        if (findMatches("%[1-9npvm]", form) != findMatches("%[1-9npvm]", entry.source)) {
            return "mismatched placeholders";
        }
        // Options, settings, calls and file filters must not be translated.
        const QString literal = R"(--[a-z][a-z-]+|[A-Za-z]+_[A-Za-z_]+|[a-z]+\(\)|\(\*\.\w+\)|</?(b|tr|td|table)\b)";
        if (!findMatches(literal, form).contains(findMatches(literal, entry.source))) {
            return "lacks a name that is not to be translated";
        }
        if (form.count('&') != entry.source.count('&')) {
            return "wrong number of mnemonics";
        }
        if (code != "en" && form == entry.source && findMatches("[A-Za-z]{3,}", form).size() > 1) {
            return "still English";
        }
    }
    return {};
}

} // namespace

class CatalogsTest : public QObject {
    Q_OBJECT

    QList<Entry> m_sources;

    static void addLanguages()
    {
        QTest::addColumn<QString>("code");
        for (const Language& language : languages) {
            QTest::newRow(std::string(language.code).c_str()) << QString::fromUtf8(language.code);
        }
    }

private Q_SLOTS:
    void initTestCase()
    {
        QStringList arguments = QProcess::splitCommand(qEnvironmentVariable("RUNDIFF_LUPDATE"));
        QVERIFY2(!arguments.isEmpty(), "ctest sets RUNDIFF_LUPDATE");
        const TemporaryDirectory scratch;
        QProcess lupdate;
        lupdate.setWorkingDirectory(getSourcePath("translations").c_str());
        lupdate.start(arguments.front(), arguments.sliced(1) << "-ts" << (scratch / "current.ts").c_str());
        QVERIFY(lupdate.waitForFinished(60'000));
        // lupdate warns about text without a context, which would stay in English.
        QCOMPARE(lupdate.readAllStandardError(), "");
        m_sources = readEntries(scratch / "current.ts");
        QVERIFY(m_sources.size() > 1000);
    }

    void everySourceTextIsTranslated_data() { addLanguages(); }
    void everySourceTextIsTranslated()
    {
        QFETCH(const QString, code);
        QStringList errors;
        QSet<QString> expectedKeys;
        for (const Entry& entry : m_sources) {
            if (code != "en" || entry.isPlural) {
                expectedKeys << entry.getKey();
            }
        }
        for (const Entry& entry : readCatalog(code)) {
            if (const QString error =
                    expectedKeys.remove(entry.getKey()) ? validateTranslation(entry, code) : "no longer used";
                !error.isEmpty()) {
                errors << error + ": " + entry.getKey();
            }
        }
        for (const QString& key : expectedKeys) {
            errors << "missing: " + key;
        }
        QVERIFY2(errors.isEmpty(), qUtf8Printable(errors.join('\n')));
    }

    void probeWarningsHaveIds()
    {
        int warningCallCount = 0;
        for (const auto& file : std::filesystem::recursive_directory_iterator(getSourcePath("resources/probe"))) {
            const QString code = QString::fromStdString(file.path().extension() == ".py" ? readFile(file) : "");
            const QString call = R"(\b(warn|report_untraced|stop_tracing)\(\s*)";
            warningCallCount += findMatches(call, code).size();
            const auto unmarkedTexts = findMatches(call + R"(f?\x22[^\x22]{12,})", code);
            QVERIFY2(unmarkedTexts.isEmpty(), qUtf8Printable(unmarkedTexts.values().join('\n')));
        }
        QCOMPARE_GT(warningCallCount, 3);
    }

    void eachMessageIdHasOneTextWithoutPluralForms()
    {
        QSet<QString> ids;
        for (const Entry& entry : m_sources) {
            if (isMessageId(entry.context.toStdString())) {
                QVERIFY2(!ids.contains(entry.context) && !entry.isPlural, qUtf8Printable(entry.getKey()));
                ids << entry.context;
            }
        }
        QCOMPARE_GT(ids.size(), 100);
    }

    void storedMessageIsTranslatedById_data() { addLanguages(); }
    void storedMessageIsTranslatedById()
    {
        QFETCH(const QString, code);
        installTranslations(parseLanguage(code.toStdString()));
        for (const Entry& entry : readCatalog(code == "en" ? "de" : code)) {
            const std::string id = entry.context.toStdString();
            if (!isMessageId(id)) {
                continue;
            }
            std::vector<std::string> values{"/logs/my run. v2/a.csv", "17", "100%1", "val/loss", "3", "x", "y"};
            values.resize(findMatches("%[1-9]", entry.source).size());
            const Message message(id, {values.begin(), values.end()}, "English text of an earlier release");
            QCOMPARE(localizeMessage(message),
                     code == "en" ? message.text
                                  : fillPlaceholders(entry.translationForms.front().toStdString(), values));
        }
    }

    void messageIsCreatedInEnglishUnderAnyLanguage()
    {
        installTranslations(parseLanguage("de"));
        const Message message = toMessage(std::make_error_code(std::errc::permission_denied));
        QCOMPARE(message.id, "system.eacces");
        QCOMPARE(message.text, "Permission denied");
        QCOMPARE(localizeMessage(message), "Keine Berechtigung");
    }

    void nestedAndJoinedMessagesAreTranslated()
    {
        installTranslations(parseLanguage("de"));
        const Message cause = toMessage(std::make_error_code(std::errc::permission_denied));
        QCOMPARE(localizeMessage(joinMessages(cause, "ValueError: lr is required.")),
                 "Keine Berechtigung ValueError: lr is required.");
        const auto outer = std::ranges::find_if(m_sources, [](const Entry& entry) {
            return isMessageId(entry.context.toStdString()) && findMatches("%[1-9]", entry.source).size() == 1;
        });
        QVERIFY(outer != m_sources.end());
        VERIFY_CONTAINS(localizeMessage({outer->context.toStdString(), {cause}, "English"}), "Keine Berechtigung");
    }

    void messageWithoutMatchingIdKeepsItsText()
    {
        installTranslations(parseLanguage("de"));
        QCOMPARE(localizeMessage("Permission denied"), "Permission denied");
        QCOMPARE(localizeMessage({"future.message", {}, "From a later release."}), "From a later release.");
        QCOMPARE(localizeMessage({"system.eacces", {"extra"}, "With other arguments."}), "With other arguments.");
    }

    void countSelectsPluralForm()
    {
        const auto formatCancellation = [](const char* language, int stepCount) {
            installTranslations(parseLanguage(language));
            return translate("Terminal", "%1 was cancelled after %n step(s), which are kept.", nullptr, stepCount)
                .arg("a");
        };
        QCOMPARE(formatCancellation("en", 1), "a was cancelled after 1 step, which is kept.");
        QCOMPARE(formatCancellation("en", 0), "a was cancelled after 0 steps, which are kept.");
        QCOMPARE(formatCancellation("de_AT.UTF-8", 1), "a wurde nach 1 Schritt abgebrochen, der erhalten bleibt.");
        QCOMPARE(formatCancellation("de", 2000), "a wurde nach 2000 Schritten abgebrochen, die erhalten bleiben.");
        QCOMPARE(formatCancellation("zh-Hans", 2), "a 在 2 步后被取消，这些步已保留。");
    }
};

QTEST_GUILESS_MAIN(CatalogsTest)
#include "catalogs_test.moc"
