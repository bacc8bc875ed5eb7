// The worker against the same recipes in plain Python PyTorch, from one seed.
#include "core/store/runfile.h"
#include "core/train/data/corpus.h"
#include "tests/train/workers.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <format>

using namespace rundiff;
using namespace rundiff::test;

namespace {

struct ParityCase {
    QString recipe;
    QString settings;
    TrainingResult workerResult;
    QJsonObject pythonResult;

    Curve getPythonValues(const QString& metric) const
    {
        Curve values;
        for (const QJsonValue value : pythonResult[metric].toArray()) {
            values.push_back(value.toDouble());
        }
        return values;
    }
};

QJsonObject toJson(const Properties& settings)
{
    QJsonObject object;
    for (const auto& [name, value] : settings) {
        const QByteArray text = QByteArray::fromStdString(toString(value));
        object[name.c_str()] = std::holds_alternative<std::string>(value) ? QString(text) : QJsonValue::fromJson(text);
    }
    return object;
}

std::vector<ParityCase> makeSingleRankCases()
{
    std::vector<ParityCase> cases;
    for (const char* recipe : {"mlp", "lenet", "lstm", "vae"}) {
        cases.push_back({recipe, recipe == std::string_view("vae") ? "steps=200 optimizer=sgd lr=0.001"
                                                                   : "steps=200 optimizer=sgd lr=0.05"});
        cases.push_back({recipe, "steps=200 optimizer=adam lr=0.002"});
    }
    for (const char* recipe : {"resnet", "preact", "gpt", "two-heads"}) {
        cases.push_back({recipe, "steps=25 seed=7"});
    }
    for (const char* setting :
         {"momentum=0", "weight_decay=0.01", "optimizer=adam lr=0.01 weight_decay=0.1 momentum=0.5",
          "optimizer=adamw lr=0.01 weight_decay=0.1", "clip_norm=0.1", "accumulate=4", "loss_reduction=sum lr=0.001",
          "shuffle=false", "set_epoch=false", "same_batches=false", "sizes=20,30", "precision=bf16",
          "precision=fp16 clip_norm=0.1", "precision=fp16 loss_reduction=sum lr=0.001"}) {
        cases.push_back({"mlp", QString("steps=25 ") + setting});
    }
    cases.push_back({"preact", "steps=25 inplace=true"});
    cases.push_back({"lstm", "steps=25 tbptt=7"});
    return cases;
}

/// The hash and flags of each record in `features`, whose module names match in both implementations. Excludes
/// evaluation, which they batch differently.
std::map<std::pair<std::int64_t, TraceSite>, std::pair<std::uint64_t, int>> collectFeatureRecords(const Trace& trace)
{
    std::map<std::pair<std::int64_t, TraceSite>, std::pair<std::uint64_t, int>> records;
    for (const TensorRecord& record : trace.tensorRecords) {
        const TraceSite& site = trace.sites.at(record.siteIndex).site;
        if (site.module.starts_with("features.") && site.phase != Phase::Eval) {
            records[{record.step, site}] = {record.fingerprint.hash, record.flags};
        }
    }
    return records;
}

} // namespace

class ParityTest : public QObject {
    Q_OBJECT

    /// Python takes seconds to start, so one process per rank trains all cases.
    void trainInWorkerAndPython(std::vector<ParityCase> cases, int rankCount)
    {
        QJsonArray jobs;
        for (ParityCase& parityCase : cases) {
            parityCase.settings += QString(" world_size=%1").arg(rankCount);
            parityCase.workerResult = trainLocally(
                parityCase.recipe,
                parityCase.settings + (parityCase.recipe == "lstm" ? "" : formatDataSetting(m_data.getPath())));
            QVERIFY2(parityCase.workerResult.outcomes[0].exitStatus == 0,
                     parityCase.workerResult.outcomes[0].standardError.c_str());
            jobs << QJsonObject{{"recipe", parityCase.recipe},
                                {"settings", toJson(parityCase.workerResult.journals[0].info.settings)}};
        }
        const TemporaryDirectory scratch;
        ProcessSpec pythonCommand{getPythonPath(),
                                  {getSourcePath("tests/bench/peers/plain.py").c_str(),
                                   scratch.writeFile("jobs", QJsonDocument(jobs).toJson().toStdString()).c_str(),
                                   (scratch / "results").c_str()}};
        if (rankCount > 1) {
            pythonCommand.arguments << (scratch / "rendezvous").c_str();
        }
        const ProcessResult outcome = runConcurrently(makeRankCommands(pythonCommand, rankCount))[0];
        QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        const QJsonArray results =
            QJsonDocument::fromJson(QByteArray::fromStdString(readFile(scratch / "results"))).array();
        QCOMPARE(results.size(), jobs.size());
        for (qsizetype i = 0; i < results.size(); ++i) {
            cases[i].pythonResult = results[i].toObject();
            m_cases.push_back(std::move(cases[i]));
        }
    }

    void addCases()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < m_cases.size(); ++i) {
            QTest::addRow("%s %s", qPrintable(m_cases[i].recipe), qPrintable(m_cases[i].settings)) << i;
        }
    }

    TemporaryDirectory m_data;
    std::vector<ParityCase> m_cases;

private Q_SLOTS:
    void initTestCase()
    {
        // Ten steps per epoch, and a sample count that needs padding for two ranks.
        writeMnist(m_data, train::generateDigits(639 + 64, 101));
        m_data.writeFile("sums.txt", train::generateAdditionText(12'000));
        trainInWorkerAndPython(makeSingleRankCases(), 1);
        trainInWorkerAndPython({{"resnet", "steps=20"},
                                {"resnet", "steps=20 accumulate=2"},
                                {"vae", "steps=20"},
                                {"vae", "steps=20 seed_per_rank=false"},
                                {"mlp", "steps=20 loss_reduction=sum lr=0.001"},
                                {"two-heads", "steps=20 find_unused_parameters=true"}},
                               2);
    }

    void probeAndWorkerRecordIdenticalTensors()
    {
        const TrainingResult workerResult =
            trainLocally("lenet", "steps=3 inplace=true" + formatDataSetting(m_data.getPath()));
        const QJsonObject job{{"recipe", "lenet"}, {"settings", toJson(workerResult.journals.at(0).info.settings)}};
        const TemporaryDirectory scratch;
        const ProcessResult outcome = runProcess(
            getProgramPath("rundiff"),
            {"--workspace", scratch / "runs", "record", "--", getPythonPath(),
             getSourcePath("tests/bench/peers/plain.py"),
             scratch.writeFile("jobs", QJsonDocument(QJsonArray{job}).toJson().toStdString()), scratch / "results"});
        QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        const auto file = std::ranges::find(std::filesystem::directory_iterator(scratch / "runs"), ".h5",
                                            [](const auto& entry) { return entry.path().extension(); });
        const auto probeRecords = collectFeatureRecords(*runfile::readRun(file->path(), {}).trace);
        const auto workerRecords = collectFeatureRecords(workerResult.journals[0].trace);
        QVERIFY(workerRecords.size() > 200);
        for (const auto& [key, record] : probeRecords) {
            const TraceSite& site = key.second;
            QVERIFY2(workerRecords.contains(key) && workerRecords.at(key) == record,
                     std::format("{} {} {}", getPhaseName(site.phase), site.module, site.slot).c_str());
        }
        QCOMPARE(workerRecords.size(), probeRecords.size());
    }

    void trainingLossIsBitwiseIdentical_data() { addCases(); }
    void trainingLossIsBitwiseIdentical()
    {
        QFETCH(const std::size_t, index);
        const ParityCase& parityCase = m_cases[index];
        QCOMPARE(findFirstDifference(parityCase.workerResult.getLosses(), parityCase.getPythonValues("train/loss")),
                 -1);
    }

    /// Python validates in a single batch, so its sums round differently.
    void validationMetricsMatch_data() { addCases(); }
    void validationMetricsMatch()
    {
        QFETCH(const std::size_t, index);
        const ParityCase& parityCase = m_cases[index];
        const bool isHalfPrecision = parityCase.settings.contains("precision=");
        QCOMPARE_LT(computeMaxRelativeError({parityCase.workerResult.getValues("val/loss").back()},
                                            parityCase.getPythonValues("val/loss")),
                    isHalfPrecision ? 1e-3 : 1e-5);
        QCOMPARE(parityCase.workerResult.journals[0].scalars.contains("val/accuracy"),
                 parityCase.pythonResult.contains("val/accuracy"));
        if (parityCase.pythonResult.contains("val/accuracy") && !isHalfPrecision) {
            QCOMPARE(parityCase.workerResult.getValues("val/accuracy").back(),
                     parityCase.getPythonValues("val/accuracy")[0]);
        }
    }
};

QTEST_GUILESS_MAIN(ParityTest)
#include "parity_test.moc"
