// The exit status and the JSON of `compare` for empty or unreadable runs.
#include "tests/cli/clifixture.h"

#include <cmath>
#include <format>
#include <random>

using namespace rundiff::test;

namespace {

/// Seeds with the same index have the same mean, so that the groups are equal by construction.
void writeGroup(const TemporaryDirectory& scratch, const std::string& group, int firstSeed)
{
    for (int index = 0; index < 6; ++index) {
        std::mt19937 generator(firstSeed + index);
        std::normal_distribution<double> noise(1 + 0.01 * index, 0.05);
        std::string log = "step,loss\n";
        for (int step = 0; step < 200; ++step) {
            log += std::format("{},{}\n", step, (0.3 + std::exp(-step / 40.0)) * noise(generator));
        }
        scratch.writeFile(std::format("{}/seed{}/metrics.csv", group, index), log);
    }
}

} // namespace

class VerdictsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void emptySeedIsReported_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("emptySeed");
        QTest::newRow("named like the seeds") << "b/seed10/stderr.txt" << "b/seed10";
        QTest::newRow("contains an empty log") << "b/retry/metrics.csv" << "b/retry";
        QTest::newRow("unrelated directory") << "b/notes/plan.txt" << "";
    }

    void emptySeedIsReported()
    {
        QFETCH(QString, file);
        QFETCH(QString, emptySeed);
        const TemporaryDirectory scratch;
        const CliFixture rundiff;
        writeGroup(scratch, "a", 0);
        writeGroup(scratch, "b", 10);
        scratch.writeFile(file.toStdString(), "step,loss\n");
        const ProcessResult processResult = rundiff({"compare", "--json", scratch / "a", "--vs", scratch / "b"});
        const QJsonDocument result = QJsonDocument::fromJson(QByteArray::fromStdString(processResult.standardOutput));
        QCOMPARE(processResult.exitStatus, emptySeed.isEmpty() ? 0 : 3);
        QCOMPARE(result["compared_verdict"], "noise");
        QCOMPARE(result["missing_evidence"][0]["run"].toString(), emptySeed);
    }

    void unreadableRunIsNamedAndOthersAreCompared()
    {
        const TemporaryDirectory scratch;
        const CliFixture rundiff;
        writeGroup(scratch, "a", 0);
        const ProcessResult processResult =
            rundiff({"compare", "--json", scratch / "a/seed0", "absent", scratch / "a/seed1"});
        const QJsonDocument result = QJsonDocument::fromJson(QByteArray::fromStdString(processResult.standardOutput));
        QCOMPARE(processResult.exitStatus, 2);
        QCOMPARE(result[0]["b"], "absent");
        QVERIFY(result[0]["verdict"].isNull());
        QCOMPARE(result[1]["verdict"], "undecided");
    }
};

QTEST_GUILESS_MAIN(VerdictsTest)
#include "verdicts_test.moc"
