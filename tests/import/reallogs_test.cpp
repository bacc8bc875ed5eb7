#include "tests/import/importhelpers.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <format>
#include <numeric>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

/// Keyed by TensorBoard's name, in which each directory is a run: "keras/train/epoch_loss".
std::map<fs::path, Points> readRawSeries(const fs::path& directory)
{
    std::map<fs::path, Points> pointsByName;
    for (const RunSource& source : findRuns({directory}).runs) {
        for (LogFile log : source.logs) {
            log.prefix = (fs::relative(log.path.parent_path(), directory) / "").native();
            for (const Series& series : readLastRun({.logs = {log}}).run.series) {
                pointsByName[fs::path(series.name).lexically_normal()].append(series.getRawPoints());
            }
        }
    }
    return pointsByName;
}

std::size_t countImportedPoints(const fs::path& directory)
{
    std::size_t pointCount = 0;
    for (const auto& [name, run] : readAllRuns({directory})) {
        for (const Series& series : run.series) {
            pointCount += series.getRawPoints().size();
        }
    }
    return pointCount;
}

void verifySeries(const Points& points, const QJsonObject& expected)
{
    QCOMPARE(points.size(), expected["count"].toInteger());
    QCOMPARE(points.steps.front(), expected["first"][0].toInteger());
    QCOMPARE(points.steps.back(), expected["last"][0].toInteger());
    QVERIFY(points.values.front() == expected["first"][1].toDouble());
    QVERIFY(points.values.back() == expected["last"][1].toDouble());
    QCOMPARE(std::accumulate(points.values.begin(), points.values.end(), 0.0), expected["sum"].toDouble());
}

} // namespace

class RealLogsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void pyTorchAndLightningLogsRoundTrip()
    {
        const TemporaryDirectory directory;
        const ProcessResult result =
            runProcess(getPythonPath(), {getSourcePath("tests/import/write_with_pytorch.py"), directory.getPath()});
        QVERIFY2(result.exitStatus == 0, result.standardError.c_str());
        const auto runs = readAllRuns({directory.getPath()});
        const Run& run = runs.at("writer");
        const Run& csvRun = runs.at("csv/version_0");
        Values doubleValues;
        Values floatValues;
        for (int step = 0; step < 300; ++step) {
            doubleValues.push_back(1.0 / (step + 1));
            floatValues.push_back(static_cast<float>(doubleValues.back()));
        }
        QCOMPARE(runs.size(), 2);
        QCOMPARE(run.series.size(), 5);
        QVERIFY(getPoints(run, "train/loss").values == floatValues);
        QVERIFY(getPoints(run, "tensor").values == floatValues);
        QVERIFY(getPoints(run, "double").values == doubleValues);
        QCOMPARE(getPoints(run, "train/loss").wallTimes.back(), 1299.0);
        QCOMPARE(getPoints(run, "损失").steps, Steps{std::int64_t{1} << 40});
        QVERIFY(std::isnan(getPoints(run, "损失").values.at(0)));
        QVERIFY((run.info.settings ==
                 Properties{{"lr", 0.1}, {"batch", std::int64_t{64}}, {"optimizer", std::string("sgd")}}));
        QVERIFY(getPoints(csvRun, "loss").values == doubleValues);
        QCOMPARE(getPoints(csvRun, "acc").steps, Steps{200});
        QCOMPARE(toString(csvRun.info.settings.at("model.width")), "8");
    }

    void publicEventFilesMatchTensorBoard()
    {
        SKIP_WITHOUT_REAL_DATA();
        std::size_t seriesCount = 0;
        for (const fs::path& file : fs::directory_iterator(getTestDataDirectory() / "expected")) {
            std::map<fs::path, Points> actualSeries =
                readRawSeries(getTestDataDirectory() / "runs/tfevents" / file.stem());
            const QJsonObject runs = QJsonDocument::fromJson(QByteArray::fromStdString(readFile(file))).object();
            std::size_t pointCount = 0;
            for (const QString& run : runs.keys()) {
                const QJsonObject tags = runs[run].toObject();
                for (const QString& tag : tags.keys()) {
                    const fs::path name = (fs::path(run.toStdString()) / tag.toStdString()).lexically_normal();
                    QVERIFY2(actualSeries.contains(name), name.c_str());
                    verifySeries(actualSeries.extract(name).mapped(), tags[tag].toObject());
                    QVERIFY2(!QTest::currentTestFailed(), name.c_str());
                    pointCount += tags[tag]["count"].toInteger();
                    ++seriesCount;
                }
            }
            QVERIFY2(actualSeries.empty(), file.c_str());
            // Grouping the files into runs and attempts must not lose a point.
            QCOMPARE(countImportedPoints(getTestDataDirectory() / "runs/tfevents" / file.stem()), pointCount);
        }
        QVERIFY(seriesCount > 300);
    }

    void publicLogsMatchReferenceReader()
    {
        SKIP_WITHOUT_REAL_DATA();
        const ProcessResult result = runProcess(
            getPythonPath(), {getSourcePath("tests/import/reference_reader.py"), getTestDataDirectory() / "runs"});
        QVERIFY2(result.exitStatus == 0, result.standardError.c_str());
        const QJsonArray expectedSeries =
            QJsonDocument::fromJson(QByteArray::fromStdString(result.standardOutput)).array();
        std::map<std::string, std::map<std::string, Run>> runsByPath;
        for (const QJsonValue expected : expectedSeries) {
            const std::string path = expected["path"].toString().toStdString();
            const std::string name = expected["run"].toString().toStdString();
            const std::string metric = expected["metric"].toString().toStdString();
            const auto& runs = runsByPath.contains(path) ? runsByPath[path] : runsByPath[path] = readAllRuns({path});
            const auto run = name.empty() ? runs.begin() : runs.find(name);
            const std::string context = std::format("{} {} {}", path, name, metric);
            QVERIFY2(run != runs.end() && run->second.findSeries(metric), context.c_str());
            Values values;
            for (const QJsonValue value : expected["values"].toArray()) {
                values.push_back(value.toString().toDouble());
            }
            const Points& points = run->second.findSeries(metric)->getRawPoints();
            QVERIFY2(std::ranges::equal(points.values, values, isSameValue), context.c_str());
            QVERIFY2(std::ranges::equal(points.steps, expected["steps"].toArray(), {}, {},
                                        [](const QJsonValue& step) { return step.toInteger(); }),
                     context.c_str());
        }
        QCOMPARE_GT(expectedSeries.size(), 600);
    }

    void publicExportsAndCsvLogsAreImported()
    {
        SKIP_WITHOUT_REAL_DATA();
        const auto downloads = readAllRuns({getTestDataDirectory() / "runs/tb-export"});
        QCOMPARE(downloads.size(), 5);
        for (const auto& [name, run] : downloads) {
            QCOMPARE(run.series.size(), 4);
            QCOMPARE(getPoints(run, "Val_Loss").size(), 100);
        }
        const auto logs = readAllRuns({getTestDataDirectory() / "runs/lightning-csv"});
        QCOMPARE(logs.size(), 36);
        for (const auto& [name, run] : logs) {
            QCOMPARE(formatWarnings(run), "");
            QVERIFY(run.findSeries("epoch"));
        }
    }
};

QTEST_GUILESS_MAIN(RealLogsTest)
#include "reallogs_test.moc"
