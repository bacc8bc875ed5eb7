// Scripts with faults from public bug reports. They take minutes, and so run only with RUNDIFF_TEST_REPORTED set.
#include "tests/cli/scriptfixture.h"

#include <QRegularExpression>

using namespace rundiff::test;

class ReportedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        if (qEnvironmentVariableIsEmpty("RUNDIFF_TEST_REPORTED")) {
            QSKIP("RUNDIFF_TEST_REPORTED is not set");
        }
    }

    void reportedFaultIsFirstCause_data()
    {
        QTest::addColumn<QString>("script");
        for (const auto& file : std::filesystem::directory_iterator(getSourcePath("tests/diagnose/reported"))) {
            if (file.path().extension() == ".py" && file.path().stem() != "toy") {
                QTest::newRow(file.path().stem().c_str()) << QString(file.path().c_str());
            }
        }
    }

    void reportedFaultIsFirstCause()
    {
        QFETCH(QString, script);
        const QRegularExpressionMatch header = QRegularExpression(R"(Cause: (\w+)\nRanks: (\d) (\d))")
                                                   .match(QString::fromStdString(readFile(script.toStdString())));
        QVERIFY(header.hasMatch());
        ScriptFixture rundiff;
        rundiff.variables = {{"GLOO_SOCKET_IFNAME", "lo"}, {"PYTHONDONTWRITEBYTECODE", "1"}};
        for (const bool isFaulty : {false, true}) {
            Argv arguments{"record", "--name", isFaulty ? "faulty" : "correct", "--", getPythonPath()};
            if (header.captured(2) + header.captured(3) != "11") {
                arguments.insert(arguments.end(),
                                 {"-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1",
                                  "--nproc-per-node=" + header.captured(2 + isFaulty).toStdString()});
            }
            arguments.insert(arguments.end(), {script.toStdString(), isFaulty ? "--faulty" : "--correct"});
            VERIFY_STATUS(rundiff(arguments), 0);
        }
        QVERIFY2(joinCauseIds(rundiff.runJson({"compare", "correct", "faulty"})).section(' ', 0, 0) ==
                     header.captured(1),
                 rundiff({"compare", "correct", "faulty"}).standardOutput.c_str());
    }
};

QTEST_GUILESS_MAIN(ReportedTest)
#include "reported_test.moc"
