#include "core/journal/reader.h"
#include "core/journal/writer.h"
#include "tests/support/messages.h"

using namespace rundiff;
using namespace rundiff::journal;

namespace {

std::string makeJournalBytes(int stepCount)
{
    const test::TemporaryDirectory scratch;
    Writer writer(scratch / "j");
    for (int step = 0; step < stepCount; ++step) {
        writer.writeScalar("loss", step, 100 + step, 0.5 * step);
        writer.writeProgress(step + 1);
    }
    return test::readFile(scratch / "j");
}

/// Writes `message` as an omission and as the failure of `file`, and reads the file back.
Contents writeAndReadMessage(const std::filesystem::path& file, const Message& message)
{
    Writer writer(file);
    writer.writeMessage(MessageKind::Untraced, message);
    writer.writeEnd(RunStatus::Failed, message);
    Reader reader(file);
    reader.readNewRecords();
    return reader.getContents();
}

} // namespace

class JournalTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void checksumMatchesCrc32CheckValue() { QCOMPARE(computeChecksum("123456789"), 0xcbf43926U); }

    void recordsRoundTrip()
    {
        const test::TemporaryDirectory scratch;
        const Properties settings{{"a", true}, {"b", std::int64_t{-3}}, {"c", 0.1}, {"d", std::string("é")}, {"e", {}}};
        Writer writer(scratch / "j");
        writer.writeRecipe("lenet");
        writer.writeProperties(Section::Settings, settings);
        writer.writeProperties(Section::SuggestedSettings, {{"x", true}});
        writer.writeScalar("loss", 7, 1.5, 0.25);
        writer.writeEnd(RunStatus::Failed, "why");

        Reader reader(scratch / "j");
        QVERIFY(reader.readNewRecords());
        const Contents& contents = reader.getContents();
        QCOMPARE(contents.info.recipe, "lenet");
        QVERIFY(contents.info.settings == settings);
        QVERIFY(contents.info.suggestedSettings.contains("x"));
        QCOMPARE(contents.info.status, RunStatus::Failed);
        QCOMPARE(contents.info.failure, Message("why"));
        QCOMPARE(contents.scalars.at("loss").steps, std::vector<std::int64_t>{7});
        QCOMPARE(contents.scalars.at("loss").wallTimes, std::vector{1.5});
        QCOMPARE(contents.scalars.at("loss").values, std::vector{0.25});
        QVERIFY(!reader.readNewRecords());
    }

    void nestedMessageRoundTrips()
    {
        const test::TemporaryDirectory scratch;
        const Message message("test.outer", {"", Message("test.inner", {"é"}, "inner é"), "7"}, "outer text");
        const Contents contents = writeAndReadMessage(scratch / "j", message);
        QCOMPARE(contents.info.failure, message);
        QCOMPARE(contents.info.warnings, std::vector{message});
        QCOMPARE(contents.trace.omissions, std::vector{message});
    }

    void secretInMessageArgumentIsMasked()
    {
        const test::TemporaryDirectory scratch;
        const std::string url = "https://user:hunter2hunter2@example.org";
        const Message message("test.outer", {Message("test.inner", {url}, "at " + url)}, "failed at " + url);
        const Contents contents = writeAndReadMessage(scratch / "j", message);
        QCOMPARE(test::readFile(scratch / "j").find("hunter2"), std::string::npos);
        VERIFY_CONTAINS(test::findMessage(contents.info.failure, "test.inner").arguments.at(0).text, "***@example.org");
    }

    void messageNestingIsBounded()
    {
        const test::TemporaryDirectory scratch;
        Message message("text");
        for (int depth = 0; depth < 3 * maxMessageDepth; ++depth) {
            message = Message("test.wrapper", {message}, "text");
        }
        const Contents contents = writeAndReadMessage(scratch / "j", message);
        int depth = 0;
        const Message* innermost = &contents.info.failure;
        for (; !innermost->arguments.empty(); ++depth) {
            innermost = &innermost->arguments.front();
        }
        QCOMPARE(depth, maxMessageDepth);
        QCOMPARE(*innermost, Message("text"));
    }

    /// The journal::Writer of that commit wrote the file.
    void journalOfCommit22b9855IsReadCompletely()
    {
        Reader reader(test::getSourcePath("tests/journal/commit22b9855.journal"));
        QVERIFY(reader.readNewRecords());
        QVERIFY(!reader.getCorruptionOffset() && !reader.getIncompleteRecordOffset());
        const auto& [info, scalars, completedStepCount, process, trace, shardSummaries] = reader.getContents();
        QCOMPARE(info.recipe, "lenet");
        QVERIFY(info.settings == (Properties{{"lr", 0.5}}));
        QCOMPARE(info.status, RunStatus::Failed);
        QCOMPARE(info.failure, Message("ZeroDivisionError"));
        QCOMPARE(test::listMessageIds(info.warnings),
                 (std::vector<std::string>{"", "probe.compiled_module_untraced", ""}));
        QCOMPARE(trace.omissions, std::vector(info.warnings.begin() + 1, info.warnings.end()));
        QCOMPARE(trace.omissions.at(1).text, "Nothing is traced after 1 steps: the script replays a CUDA graph.");
        QCOMPARE(scalars.at("loss").values, std::vector{1.5});
        QCOMPARE(completedStepCount, 1);
        QVERIFY(trace.isLockstepFollower);
        QCOMPARE(trace.sites.at(0).className, "Linear");
        QCOMPARE(trace.steps.at(0).loss, 1.5F);
        QCOMPARE(trace.tensorRecords.at(0).fingerprint.norm, 3.0F);
        QCOMPARE(trace.scalarRecords.at(0).value, 0.25);
    }

    void fileGrowingBytewiseIsReadCompletely()
    {
        const test::TemporaryDirectory scratch;
        const std::string journalBytes = makeJournalBytes(5);
        Reader reader(scratch / "j");
        QVERIFY(!reader.readNewRecords());
        for (std::size_t size = 0; size <= journalBytes.size(); ++size) {
            scratch.writeFile("j", journalBytes.substr(0, size));
            reader.readNewRecords();
        }
        QCOMPARE(reader.getContents().scalars.at("loss").values, (std::vector{0.0, 0.5, 1.0, 1.5, 2.0}));
        QCOMPARE(reader.getContents().completedStepCount, 5);
        QVERIFY(!reader.getCorruptionOffset() && !reader.getIncompleteRecordOffset());
    }

    void corruptRecordIsSkipped()
    {
        const test::TemporaryDirectory scratch;
        std::string bytes = makeJournalBytes(5);
        const std::size_t thirdStepOffset = makeJournalBytes(2).size();
        bytes[thirdStepOffset + 1] ^= 0x40;
        Reader reader(scratch.writeFile("j", bytes));
        reader.readNewRecords();
        QCOMPARE(reader.getContents().scalars.at("loss").steps, (std::vector<std::int64_t>{0, 1, 3, 4}));
        QCOMPARE(reader.getCorruptionOffset(), thirdStepOffset);
    }

    void foreignFileIsRejected()
    {
        const test::TemporaryDirectory scratch;
        Reader reader(scratch.writeFile("j", "something else entirely"));
        VERIFY_THROWS_MESSAGE("journal.unsupported_format", reader.readNewRecords());
        VERIFY_THROWS_MESSAGE("journal.file_exists", Writer(scratch / "j"));
    }
};

QTEST_GUILESS_MAIN(JournalTest)
#include "journal_test.moc"
