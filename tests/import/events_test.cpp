#include "tests/import/eventwriter.h"
#include "tests/import/importhelpers.h"
#include "tests/import/warningarguments.h"

#include <format>
#include <numeric>
#include <random>

using namespace rundiff;
using namespace rundiff::test;
using namespace rundiff::test::events;

namespace {

Steps makeStepRange(int begin, int end)
{
    Steps steps(end - begin);
    std::iota(steps.begin(), steps.end(), begin);
    return steps;
}

std::string encodeTensor(int dtype, const std::string& content)
{
    return encodeBytesField(8, encodeVarintField(1, dtype) + content);
}

std::string encodePlugin(const std::string& name)
{
    return encodeBytesField(9, encodeBytesField(1, encodeBytesField(1, name)));
}

} // namespace

class EventsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsScalarTensorsOfEachType_data()
    {
        QTest::addColumn<std::string>("content");
        QTest::addColumn<double>("value");
        QTest::newRow("float bytes") << encodeTensor(1, encodeBytesField(4, toBytes(1.5F))) << 1.5;
        QTest::newRow("packed float") << encodeTensor(1, encodeBytesField(5, toBytes(-2.25F))) << -2.25;
        QTest::newRow("double") << encodeTensor(2, encodeBytesField(6, toBytes(0.1))) << 0.1;
        QTest::newRow("negative int") << encodeTensor(3, encodeBytesField(7, encodeVarint(-7))) << -7.0;
        QTest::newRow("long") << encodeTensor(9, encodeBytesField(4, toBytes(std::int64_t{1} << 40)))
                              << 1099511627776.0;
        QTest::newRow("bool") << encodeTensor(10, encodeBytesField(11, encodeVarint(1))) << 1.0;
        QTest::newRow("half") << encodeTensor(19, encodeBytesField(13, encodeVarint(0x3e00))) << 1.5;
        QTest::newRow("bfloat") << encodeTensor(14, encodeBytesField(13, encodeVarint(0x4020))) << 2.5;
        QTest::newRow("shape [1]") << encodeTensor(1,
                                                   encodeBytesField(2, encodeBytesField(2, encodeVarintField(1, 1))) +
                                                       encodeBytesField(5, toBytes(3.F)))
                                   << 3.0;
    }

    void readsScalarTensorsOfEachType()
    {
        QFETCH(std::string, content);
        QFETCH(double, value);
        const Run run = importBytes(eventFileName, encodeSummaryEvent(3, "x", content + encodePlugin("scalars")) +
                                                       encodeSummaryEvent(4, "x", content));
        QCOMPARE(getPoints(run, "x").steps, (Steps{3, 4}));
        QCOMPARE(getPoints(run, "x").values, (Values{value, value}));
    }

    void duplicateLastStepGivesWarning()
    {
        const std::string curve =
            encodeScalar(1, "mAP", 0.5F) + encodeScalar(2, "mAP", 0.75F) + encodeScalar(3, "mAP", 0.25F);
        const Run run = importBytes(eventFileName, curve + encodeScalar(3, "mAP", 0.75F));
        QCOMPARE(getPoints(run, "mAP").values, (Values{0.5, 0.75, 0.75}));
        QCOMPARE(formatWarningArguments(run, "import.duplicate_last_step"), std::format("{} {}", eventFileName, "mAP"));
        QCOMPARE(formatWarnings(importBytes(eventFileName, curve + encodeScalar(3, "mAP", 0.25F))), "");
    }

    void ignoresNonScalarPluginTensors()
    {
        const std::string number = encodeTensor(1, encodeBytesField(5, toBytes(1.F)));
        const std::string pair = encodeTensor(1, encodeBytesField(2, encodeBytesField(2, encodeVarintField(1, 2))) +
                                                     encodeBytesField(5, toBytes(1.0)));
        // The plugin is named once, a megabyte before the tag's next value.
        const Run run = importBytes(
            eventFileName, encodeSummaryEvent(0, "mesh", number + encodePlugin("mesh")) + encodeLosses(0, 30'000) +
                               encodeSummaryEvent(1, "mesh", number) + encodeSummaryEvent(1, "pair", pair) +
                               encodeSummaryEvent(1, "text", encodeTensor(7, encodeBytesField(8, "hello"))));
        QCOMPARE(run.series.size(), 1);
        QCOMPARE(run.series.front().name, "loss");
    }

    void separatesTagsInRandomOrder()
    {
        std::mt19937 generator(1);
        std::string bytes;
        std::map<std::string, Values> expected;
        for (int step = 0; step < 50'000; ++step) {
            const std::string tag = "tag" + std::to_string(generator() % 3);
            bytes += encodeScalar(step, tag, static_cast<float>(step));
            expected[tag].push_back(step);
        }
        const Run run = importBytes(eventFileName, bytes);
        for (const auto& [tag, values] : expected) {
            QVERIFY(getPoints(run, tag).values == values);
        }
    }

    void ignoresRecordsEmbeddedInBlob()
    {
        const std::string blob =
            encodeSummaryEvent(0, "blob", encodeTensor(7, encodeBytesField(8, encodeLosses(0, 60'000, 1000))));
        const Run run = importBytes(eventFileName, encodeLosses(0, 10) + blob + encodeLosses(10, 40'000));
        QVERIFY(run.findSeries("loss")->getRawPoints().steps == makeStepRange(0, 40'000));
        QCOMPARE(formatWarnings(run), "");
    }

    void truncatedFileKeepsCompleteRecords()
    {
        const std::string completeRecords = encodeLosses(0, 5);
        const std::string lastRecord = encodeLosses(5, 6);
        for (std::size_t byteCount = 1; byteCount < lastRecord.size(); ++byteCount) {
            const Run run = importBytes(eventFileName, completeRecords + lastRecord.substr(0, byteCount));
            QCOMPARE(getPoints(run, "loss").steps, makeStepRange(0, 5));
            QCOMPARE(formatWarningArguments(run, "import.truncated_file"),
                     std::format("{} {}", eventFileName, completeRecords.size()));
        }
    }

    void bitFlipDropsOnlyOneRecord()
    {
        const std::string leadingRecords = encodeLosses(0, 5);
        for (std::size_t offset = 0; offset < encodeLosses(5, 6).size(); ++offset) {
            std::string bytes = encodeLosses(0, 8);
            bytes[leadingRecords.size() + offset] ^= 0x10;
            const Run run = importBytes(eventFileName, bytes);
            QCOMPARE(getPoints(run, "loss").steps, (Steps{0, 1, 2, 3, 4, 6, 7}));
            QCOMPARE(formatWarningArguments(run, "import.corrupt_file"),
                     std::format("{} {}", eventFileName, leadingRecords.size()));
        }
    }

    void resynchronizesAfterZeroFilledRange()
    {
        const std::string leadingRecords = encodeLosses(0, 20'000);
        const Run run =
            importBytes(eventFileName, leadingRecords + std::string(1'500'000, '\0') + encodeLosses(20'000, 50'000));
        QVERIFY(getPoints(run, "loss").steps == makeStepRange(0, 50'000));
        QCOMPARE(formatWarningArguments(run, "import.corrupt_file"),
                 std::format("{} {}", eventFileName, leadingRecords.size()));
    }

    void resynchronizesAfterPartialRecord()
    {
        const std::string partialRecord =
            encodeSummaryEvent(0, "image", encodeBytesField(4, std::string(100'000, 'x'))).substr(0, 50);
        QCOMPARE(getPoints(importBytes(eventFileName, encodeLosses(0, 3) + partialRecord + encodeLosses(3, 6)), "loss")
                     .steps,
                 makeStepRange(0, 6));
    }

    void restartInLaterFileSupersedesPoints()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("events.out.tfevents.1700000000.host.9", encodeLosses(0, 4));
        scratch.writeFile("events.out.tfevents.1700000000.host.10", encodeLosses(2, 5, 100));
        const Run run = readSingleRun(scratch.getPath());
        QCOMPARE(getPoints(run, "loss").values, (Values{0, 1, 102, 103, 104}));
        QCOMPARE(run.findSeries("loss")->getRawPoints().values, (Values{0, 1, 2, 3, 102, 103, 104}));
    }

    void invalidFileDoesNotAbortImport()
    {
        const TemporaryDirectory scratch;
        scratch.writeFile("events.out.tfevents.1",
                          "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
        scratch.writeFile("events.out.tfevents.2", "this is some other file altogether");
        scratch.writeFile("events.out.tfevents.3", encodeLosses(0, 2));
        const Run run = readSingleRun(scratch.getPath());
        QCOMPARE(getPoints(run, "loss").steps, makeStepRange(0, 2));
        QCOMPARE(formatWarningArguments(run, "import.git_lfs_pointer"), "events.out.tfevents.1");
        QCOMPARE(formatWarningArguments(run, "import.invalid_event_file"), "events.out.tfevents.2");
    }
};

QTEST_GUILESS_MAIN(EventsTest)
#include "events_test.moc"
