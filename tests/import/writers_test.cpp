#include "tests/import/importhelpers.h"

using namespace rundiff;
using namespace rundiff::test;

class WritersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        const ProcessResult outcome =
            runProcess(getPythonPath(), {getSourcePath("tests/import/write_with_trackers.py"), m_scratch.getPath()});
        QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        m_runs = readAllRuns({m_scratch.getPath()});
    }

    void findsEachRunOnceByName()
    {
        std::string names;
        for (const auto& [name, run] : m_runs) {
            names += name + ' ' + formatWarnings(run);
        }
        QCOMPARE(
            names,
            "async-files async-sqlite calm-sun-1 in-files in-sqlite job purged tbx trainer trainer-printed trainer-with-events trainer-with-events-printed ");
    }

    void readsWandbAndBothMlflowStores()
    {
        std::string losses = "loss";
        for (int step = 0; step < 300; ++step) {
            losses += ' ' + std::to_string(step) + '=' + formatNumber(1.0 / (step + 1));
        }
        const RunInfo& wandb = m_runs.at("calm-sun-1").info;
        QCOMPARE(formatSeries(m_runs.at("calm-sun-1")), losses + "\nodd 300=nan 301=-inf\nval.acc 300=0.5\n");
        QCOMPARE(formatProperties(wandb.settings), "api_key=*** late=true lr=0.1 model.width=8 ");
        QVERIFY(toString(wandb.packages.at("python")).starts_with("3."));
        QVERIFY(wandb.packages.contains("wandb") && wandb.hardware.contains("os"));
        for (const char* name : {"in-files", "in-sqlite"}) {
            QCOMPARE(formatSeries(m_runs.at(name)), losses + "\nodd 300=nan 301=-inf\nval/acc 300=0.5\n");
            QCOMPARE(formatProperties(m_runs.at(name).info.settings), "lr=0.1 model.width=8 ");
            QCOMPARE(getPoints(m_runs.at(name), "loss").wallTimes.back(), 299.0);
        }
    }

    void resumedOfflineWandbRunContinuesEachAxis()
    {
        QCOMPARE(formatSeries(m_runs.at("job")),
                 "loss 0=0 1=1 2=2 3=3\nupdate 0=0 1=10 2=20 3=30\nval/score 0=0 10=1 20=2 30=3\n");
    }

    void outOfOrderMlflowRowsAreKept()
    {
        for (const char* name : {"async-files", "async-sqlite"}) {
            QCOMPARE(formatSeries(m_runs.at(name)), "loss 0=0 1=1 2=2 3=3 4=4\nstepless 0=0 1=1 2=2\n");
        }
    }

    void summaryWriterPurgeStepSupersedesEveryTag()
    {
        QCOMPARE(formatSeries(m_runs.at("purged")), "loss 0=0 1=1 2=9\nstepless 0=7 1=8\nval 0=0 1=1\n");
    }

    void readsTensorboardX()
    {
        const Run& run = m_runs.at("tbx");
        QCOMPARE(run.series.size(), 2);
        QCOMPARE(getPoints(run, "loss").values.at(299), 74.75);
        QCOMPARE(getPoints(run, "best").values, Values{0.25});
        QCOMPARE(formatProperties(run.info.settings), "lr=0.1 ");
    }

    void readsTrainerStateEventsAndOutput()
    {
        for (const auto& [name, loss, evaluation] : {std::tuple{"trainer", "loss", "eval_loss"},
                                                     {"trainer-printed", "loss", "eval_loss"},
                                                     {"trainer-with-events", "train/loss", "eval/loss"}}) {
            QCOMPARE(getPoints(m_runs.at(name), loss).steps, (Steps{1, 2, 3, 4}));
            QCOMPARE(getPoints(m_runs.at(name), loss).values, (Values{1, 2, 3, 4}));
            QCOMPARE(getPoints(m_runs.at(name), evaluation).steps, (Steps{2, 4}));
            QCOMPARE(getPoints(m_runs.at(name), evaluation).values, (Values{2, 4}));
        }
    }

private:
    TemporaryDirectory m_scratch;
    std::map<std::string, Run> m_runs;
};

QTEST_GUILESS_MAIN(WritersTest)
#include "writers_test.moc"
