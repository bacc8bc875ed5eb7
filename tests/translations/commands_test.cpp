// The command line under other locales: messages are translated, and machine-readable output is unchanged.
#include "tests/cli/clifixture.h"

#include <QRegularExpression>

#include <format>

using namespace rundiff::test;

namespace {

constexpr auto german = "de_DE.UTF-8";
constexpr auto chinese = "zh_CN.UTF-8";

class LocalizedCommandLine : public CliFixture {
public:
    LocalizedCommandLine(const std::filesystem::path& locales, const std::string& locale)
        : m_envArguments{"-u", "RUNDIFF_LANGUAGE", "-u", "LANGUAGE", "LOCPATH=" + locales.string(), "LC_ALL=" + locale}
    {
    }

    ProcessResult runCommand(const Argv& command) const
    {
        Argv arguments = m_envArguments;
        arguments.insert(arguments.end(), command.begin(), command.end());
        return runProcess("/usr/bin/env", arguments);
    }

    ProcessResult operator()(Argv arguments) const override
    {
        arguments.insert(arguments.begin(), {getProgramPath("rundiff"), "--workspace", getWorkspacePath()});
        return runCommand(arguments);
    }

private:
    Argv m_envArguments;
};

std::string makeCsv(double learningRate, int divergenceStep)
{
    std::string text = "step,loss,lr\n";
    for (int step = 0; step < 200; ++step) {
        const bool hasDiverged = step >= divergenceStep;
        text += std::format("{},{},{}\n", step, 1234.5 / (1 + step) + (step > divergenceStep ? 7.25 : 0),
                            hasDiverged ? learningRate : 0.125);
    }
    return text;
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory m_files;
    std::string m_a;
    std::string m_b;

    LocalizedCommandLine makeCommandLine(const std::string& locale) const { return {m_files.getPath(), locale}; }

private Q_SLOTS:
    /// Few machines have a locale with a decimal comma installed, or the sources of one.
    void initTestCase()
    {
        std::string characters = "<code_set_name> UTF-8\n<escape_char> /\nCHARMAP\n";
        for (int code = 0; code < 128; ++code) {
            characters += std::format("<U{0:04X}> /x{0:02x}\n", code);
        }
        runProcess(
            "/usr/bin/env",
            {"localedef", "--force", "-f", m_files.writeFile("characters", characters + "END CHARMAP\n"), "-i",
             m_files.writeFile("definition",
                               "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n"
                               "LC_COLLATE\norder_start forward\nUNDEFINED\norder_end\nEND LC_COLLATE\n"),
             m_files / german});
        QCOMPARE(makeCommandLine(german).runCommand({"printf", "%.1f", "2"}).standardOutput, "2,0");

        m_a = m_files.writeFile("a/metrics.csv", makeCsv(0.125, 999) + "200,oops,0.125\n").parent_path();
        m_b = m_files.writeFile("b/metrics.csv", makeCsv(0.5, 100)).parent_path();
        m_files.writeFile("a/hparams.yaml", "dropout: 0.25\nclip: .inf\n");
        m_files.writeFile("b/hparams.yaml", "dropout: 1.5e-3\nclip: 2.5\n");
        m_files.writeFile("text/train.log", "step 1 loss 0.75\nstep 2 loss 1.5e-3\nstep 3 loss 0.125\n");
    }

    void localeSelectsLanguage_data()
    {
        QTest::addColumn<QString>("locale");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("cause");
        QTest::newRow("German") << german << "Abweichung bei Schritt 101" << "Die Lernrate unterscheidet sich";
        QTest::newRow("Swiss") << "de_CH.UTF-8" << "Abweichung bei Schritt 101" << "Die Lernrate unterscheidet sich";
        QTest::newRow("Chinese") << chinese << "第 101 步出现分歧" << "学习率从第 100 步起不同";
        QTest::newRow("traditional Chinese") << "zh_TW.UTF-8" << "Diverged at step 101" << "the learning rate differs";
        QTest::newRow("French") << "fr_FR.UTF-8" << "Diverged at step 101" << "the learning rate differs";
    }

    void localeSelectsLanguage()
    {
        QFETCH(const QString, locale);
        QFETCH(const QString, verdict);
        QFETCH(const QString, cause);
        const ProcessResult outcome = makeCommandLine(locale.toStdString())({"compare", m_a, m_b});
        QCOMPARE(outcome.exitStatus, 1);
        VERIFY_CONTAINS(outcome.standardOutput, verdict.toStdString());
        VERIFY_CONTAINS(outcome.standardOutput, cause.toStdString());
        VERIFY_CONTAINS(outcome.standardOutput, "0.25 → 0.0015");
    }

    void optionOverridesVariableAndLocale()
    {
        const LocalizedCommandLine rundiff = makeCommandLine(chinese);
        const Argv help{"RUNDIFF_LANGUAGE=de", getProgramPath("rundiff"), "compare", "--help"};
        VERIFY_CONTAINS(rundiff.runCommand(help).standardOutput, "OPTIONEN:");
        for (const Argv& option : {Argv{"--language", "en"}, Argv{"--language=en_GB"}}) {
            Argv arguments = help;
            arguments.insert(arguments.end(), option.begin(), option.end());
            VERIFY_CONTAINS(rundiff.runCommand(arguments).standardOutput, "OPTIONS:");
        }
        const ProcessResult unknownLanguageResult = rundiff({"--language", "tlh", "list"});
        QCOMPARE(unknownLanguageResult.exitStatus, 2);
        VERIFY_CONTAINS(unknownLanguageResult.standardError, "en, de, zh_CN");
    }

    void parserAndSystemErrorsAreTranslated()
    {
        const LocalizedCommandLine rundiff = makeCommandLine(german);
        VERIFY_CONTAINS(rundiff({"compare"}).standardError, "RUN fehlt");
        VERIFY_CONTAINS(rundiff({"list", "--all"}).standardError, "Unerwartetes Argument: --all");
        VERIFY_CONTAINS(rundiff({"plot", "a", "-o"}).standardError, "--output erfordert");
        VERIFY_CONTAINS(rundiff({"import", "x", "--decimal", "dot"}).standardError, "eines von point,comma, nicht dot");
        VERIFY_CONTAINS(rundiff({"train", "mlp", "--seeds", "0"}).standardError, "von 1 bis 1000, nicht 0");
        VERIFY_CONTAINS(rundiff({"import", m_files / "absent"}).standardError,
                        "nicht lesen: Datei oder Verzeichnis nicht gefunden");
    }

    void machineReadableOutputIgnoresLocale()
    {
        const auto collectOutputs = [&](const std::string& locale) {
            const LocalizedCommandLine rundiff = makeCommandLine(locale);
            rundiff({"import", m_a, m_b, m_files / "text"});
            rundiff({"compare", "a", "b", "--junit", rundiff.directory / "junit.xml"});
            const QString listJson = QString::fromStdString(rundiff({"list", "--json"}).standardOutput)
                                         .remove(QRegularExpression("\"(file|created)\": .*"));
            return Argv{listJson.toStdString(), rundiff({"compare", "a", "b", "--json"}).standardOutput,
                        rundiff({"check", "a", "--json"}).standardOutput, rundiff({"export", "--all"}).standardOutput,
                        readFile(rundiff.directory / "junit.xml")};
        };
        const Argv englishOutputs = collectOutputs("C");
        VERIFY_CONTAINS(englishOutputs[0], "has non-numeric cells");
        VERIFY_CONTAINS(englishOutputs[1], "Suspected: the learning rate differs");
        VERIFY_CONTAINS(englishOutputs[3], "a,loss,0,,1234.5\n");
        VERIFY_CONTAINS(englishOutputs[3], "text,loss,2,,0.0015\n");
        VERIFY_CONTAINS(englishOutputs[4], "Diverged at step 101");
        for (const char* locale : {german, chinese}) {
            const Argv localizedOutputs = collectOutputs(locale);
            for (std::size_t index = 0; index < englishOutputs.size(); ++index) {
                QCOMPARE(localizedOutputs[index], englishOutputs[index]);
            }
        }
    }

    void storedWarningUsesReaderLanguage()
    {
        const LocalizedCommandLine rundiff = makeCommandLine(german);
        VERIFY_CONTAINS(rundiff({"import", m_a}).standardError, "hat nicht numerische Zellen");
        VERIFY_CONTAINS(rundiff({"import", m_a, "--language", "zh"}).standardError, "非数值单元格");
        VERIFY_CONTAINS(rundiff({"import", m_a, "--language", "en"}).standardError, "has non-numeric cells");
    }

    void workerFailureAndSettingsAreStoredUnlocalized()
    {
        const LocalizedCommandLine rundiff = makeCommandLine(german);
        const ProcessResult outcome =
            rundiff({"train", "two-heads", "--name", "r", "--set", "world_size=2", "--set", "steps=3", "--set",
                     "lr=0.025", "--set", "find_unused_parameters=false"});
        VERIFY_CONTAINS(outcome.standardError, "DDP kann kein All-Reduce");
        VERIFY_CONTAINS(outcome.standardError, "--set find_unused_parameters=true");
        const QJsonValue run = rundiff.findListedRun("r");
        QCOMPARE(run["failure_id"], "training.unused_parameters");
        QVERIFY(run["failure"].toString().startsWith("DDP cannot all-reduce"));
        QCOMPARE(run["settings"]["lr"].toDouble(), 0.025);
    }

    void recordedCommandKeepsLocaleAndArguments()
    {
        const LocalizedCommandLine rundiff = makeCommandLine(german);
        const ProcessResult outcome =
            rundiff({"--language", "zh_CN", "record", "--name", "r", "--", "sh", "-c",
                     R"(env printf "%.1f $LC_ALL $* ${RUNDIFF_LANGUAGE-} ${LANGUAGE-}|\n" 2; exit 3)", "sh",
                     "--language", "tlh"});
        VERIFY_CONTAINS(outcome.standardError, "2,0 de_DE.UTF-8 --language tlh  |");
        VERIFY_CONTAINS(outcome.standardError, "命令以状态 3 退出");
        VERIFY_CONTAINS(outcome.standardError, "探针未能挂载");
        const QJsonValue run = rundiff.findListedRun("r");
        QVERIFY(run["failure"].toString().startsWith("The command exited with status 3."));
        QCOMPARE(run["warning_ids"][0], "job.probe_not_attached");
        QVERIFY(run["warnings"][0].toString().startsWith("The run has no trace"));
    }

    void reportIsTranslatedExceptCommands()
    {
        const LocalizedCommandLine rundiff = makeCommandLine(german);
        rundiff({"compare", m_a, m_b, "--report", rundiff.directory / "report.html"});
        const std::string page = readFile(rundiff.directory / "report.html");
        for (const char* part : {"<html lang=\"de\">", "Zum Reproduzieren", "rundiff compare a b", "data:image/png"}) {
            VERIFY_CONTAINS(page, part);
        }
    }

    void chineseColumnsAreAligned()
    {
        const LocalizedCommandLine rundiff = makeCommandLine(chinese);
        rundiff({"import", m_a});
        QCOMPARE(rundiff({"list"}).standardOutput, "名称  状态    指标数  最后一步\n"
                                                   "a     已导入  2       200\n");
    }
};

QTEST_GUILESS_MAIN(CommandsTest)
#include "commands_test.moc"
