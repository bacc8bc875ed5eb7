// Output files never overwrite a run file or an input, and names are escaped in every output format.
#include "tests/cli/scriptfixture.h"

#include <QScopeGuard>
#include <QXmlStreamReader>

#include <format>

using namespace rundiff;
using namespace rundiff::test;

namespace fs = std::filesystem;

namespace {

constexpr const char* lossTable = "step,loss\n0,0.91\n1,0.52\n2,0.33\n";

bool isWellFormedXml(const std::string& text)
{
    QXmlStreamReader reader(QByteArray::fromStdString(text));
    while (!reader.atEnd()) {
        reader.readNext();
    }
    return !reader.hasError();
}

bool isPrintableUtf8(const std::string& text)
{
    const auto isForbidden = [](QChar c) {
        return c != '\n' && (c.category() == QChar::Other_Control || c == u'\xffff');
    };
    return !text.empty() && QByteArrayView(text).isValidUtf8() &&
           std::ranges::none_of(QString::fromStdString(text), isForbidden);
}

} // namespace

class OutputsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void outputDoesNotReplaceProtectedFile_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("protectedFile");
        QTest::newRow("run file") << "compare a a --junit golden.h5" << "golden.h5";
        QTest::newRow("run file as report") << "compare a a --report run.html" << "run.html";
        QTest::newRow("link to run file") << "plot a -o link.svg" << "golden.h5";
        QTest::newRow("journal") << "compare a a --junit copy.bin" << "copy.bin";
        QTest::newRow("named log") << "compare a b.csv --junit ./b.csv" << "b.csv";
        QTest::newRow("log of stored run") << "compare a a --junit a.csv" << "a.csv";
        QTest::newRow("log in directory") << "compare a --vs c --junit c/metrics.csv" << "c/metrics.csv";
        QTest::newRow("settings in directory") << "compare a c --junit c/hparams.yaml" << "c/hparams.yaml";
    }

    void outputDoesNotReplaceProtectedFile()
    {
        QFETCH(const QString, command);
        QFETCH(const QString, protectedFile);
        const ScriptFixture rundiff;
        for (const char* name : {"a.csv", "b.csv", "c/metrics.csv"}) {
            rundiff.directory.writeFile(name, lossTable);
        }
        rundiff.directory.writeFile("c/hparams.yaml", "lr: 0.1\n");
        rundiff.directory.writeFile("copy.bin", "RUNDIFF\x01");
        VERIFY_STATUS(rundiff({"import", "a.csv"}), 0);
        for (const char* name : {"golden.h5", "run.html"}) {
            fs::copy(rundiff.findListedRun("a")["file"].toString().toStdString(), rundiff.directory / name);
        }
        fs::create_symlink("golden.h5", rundiff.directory / "link.svg");
        const std::string expected = readFile(rundiff.directory / protectedFile.toStdString());
        Argv arguments;
        std::ranges::transform(command.split(' '), std::back_inserter(arguments), &QString::toStdString);
        const ProcessResult result = rundiff(arguments);
        QCOMPARE(result.exitStatus, 2);
        VERIFY_CONTAINS(result.standardError, "different output path");
        QVERIFY(readFile(rundiff.directory / protectedFile.toStdString()) == expected);
    }

    void outputReplacesEarlierOutputInInputDirectory()
    {
        const ScriptFixture rundiff;
        rundiff.directory.writeFile("a/metrics.csv", lossTable);
        rundiff.directory.writeFile("b/metrics.csv", lossTable);
        rundiff.directory.writeFile("a/junit.xml", "<stale/>");
        VERIFY_STATUS(rundiff({"compare", "a", "b", "--junit", "a/junit.xml"}), 0);
        VERIFY_CONTAINS(readFile(rundiff.directory / "a/junit.xml"), "<testsuites");
    }

    void controlCharactersAndInvalidUtf8AreEscapedInAllFormats()
    {
        // ESC, BEL, the C1 control CSI, U+FFFF and an invalid UTF-8 byte.
        const std::string unprintableText = "\x1b[2J\x07\xc2\x9b\xef\xbf\xbf\xff<&";
        const std::string jsonEscapedText = R"(\u001b[2J\u0007\u009b\uffff<&)";
        const ScriptFixture rundiff;
        // QTemporaryDir cannot remove a path with invalid UTF-8.
        const auto cleanup = qScopeGuard([&] { fs::remove_all(rundiff.directory.getPath()); });
        for (const std::string side : {"1", "2"}) {
            const fs::path directory = std::format("logs/{}{}", side, unprintableText);
            rundiff.directory.writeFile(
                directory / "metrics.csv",
                std::format("step,loss {},loss\n0,0.9,0.9\n1,0.5,0.5\n2,0.{},0.4\n", unprintableText, side));
            rundiff.directory.writeFile(directory / "config.json",
                                        std::format(R"({{"lr{0}": "{1}{0}"}})", jsonEscapedText, side));
        }
        VERIFY_STATUS(rundiff({"import", "logs"}), 0);
        // Arguments pass through QString, so the runs are named by links.
        for (const std::string side : {"1", "2"}) {
            fs::create_directory_symlink(std::format("logs/{}{}", side, unprintableText),
                                         rundiff.directory / ("side" + side));
        }
        for (const Argv& arguments : {Argv{"list"},
                                      {"list", "--json"},
                                      {"export", "--all"},
                                      {"compare", "side1", "side2", "--json", "--report", "report.html"},
                                      {"compare", "side1", "side2", "--junit", "junit.xml", "--report", "report.md"}}) {
            const ProcessResult result = rundiff(arguments);
            VERIFY_CONTAINS(result.standardOutput, "[2J");
            QVERIFY2(isPrintableUtf8(result.standardOutput + result.standardError), arguments.back().c_str());
            QVERIFY(std::ranges::count(arguments, "--json") == 0 ||
                    !QJsonDocument::fromJson(result.standardOutput.c_str()).isNull());
        }
        VERIFY_STATUS(rundiff({"plot", "side1", "side2", "-o", "plot.svg"}), 0);
        QVERIFY(fs::exists(rundiff.directory / "report-charts.png"));
        for (const std::string name : {"junit.xml", "plot.svg", "report.html", "report.md"}) {
            const std::string text = readFile(rundiff.directory / name);
            VERIFY_CONTAINS(text, "x1b");
            QVERIFY2(isPrintableUtf8(text) && (name.starts_with("report") || isWellFormedXml(text)), name.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(OutputsTest)
#include "outputs_test.moc"
