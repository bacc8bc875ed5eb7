#include "core/import/limits.h"
#include "tests/import/importhelpers.h"
#include "tests/import/wandbwriter.h"

using namespace rundiff;
using namespace rundiff::test;

namespace {

std::string concatenateItems(std::size_t itemCount, const std::function<std::string(const std::string&)>& formatItem)
{
    std::string text;
    for (std::size_t index = 0; index < itemCount; ++index) {
        text += formatItem(std::to_string(index));
    }
    return text;
}

std::string importAndGetWarnings(const std::string& name, std::string_view bytes, std::uint64_t size = 0)
{
    const TemporaryDirectory directory;
    const auto file = directory.writeFile(name, bytes);
    std::filesystem::resize_file(file, std::max<std::uint64_t>(size, bytes.size()));
    return formatWarningFields(readSingleRun(file));
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void oversizedLineOrRecordIsRejected()
    {
        const std::string oversizedLine(17 << 20, 'x');
        for (const char* name : {"a.csv", "a.jsonl", "a.log"}) {
            VERIFY_CONTAINS(importAndGetWarnings(name, "step,loss\n" + oversizedLine), "import.line_too_long(16, ");
        }
        VERIFY_CONTAINS(importAndGetWarnings("a.wandb", wandb::encodeFile({oversizedLine})),
                        "import.wandb_record_too_large(16, ");
    }

    void oversizedFileIsRejected()
    {
        VERIFY_CONTAINS(importAndGetWarnings("metrics.csv", "step,loss\n", std::uint64_t{3} << 30),
                        "import.file_too_large(2048)");
        VERIFY_CONTAINS(importAndGetWarnings("trainer_state.json", "{", 257 << 20), "import.file_too_large(256)");
    }

    void excessiveNestingIsRejected()
    {
        const auto makeNestedJson = [](std::size_t depth) {
            return concatenateItems(depth, [](const auto&) { return "{\"a\":"; }) + '1' + std::string(depth, '}');
        };
        QCOMPARE(importAndGetWarnings("a.jsonl", makeNestedJson(64)), "");
        for (const char* name : {"a.jsonl", "a.json", "golden_values.json"}) {
            VERIFY_CONTAINS(importAndGetWarnings(name, makeNestedJson(65)), "import.nesting_too_deep(64)");
        }
    }

    void columnCountAboveLimitIsRejected()
    {
        const auto makeTable = [](std::size_t metricCount) {
            return "step" + concatenateItems(metricCount, [](const auto& index) { return ",m" + index; }) + "\n0" +
                   concatenateItems(metricCount, [](const auto&) { return ",1"; }) + '\n';
        };
        QCOMPARE(importBytes("metrics.csv", makeTable(limits::maxColumnCount - 1)).series.size(),
                 limits::maxColumnCount - 1);
        VERIFY_CONTAINS(importAndGetWarnings("metrics.csv", makeTable(limits::maxColumnCount)),
                        "import.too_many_metrics(100000)");
        VERIFY_CONTAINS(importAndGetWarnings(
                            "a.jsonl", concatenateItems(limits::maxColumnCount + 1,
                                                        [](const auto& index) { return "{\"m" + index + "\":1}\n"; })),
                        "import.too_many_metrics(100000)");
        VERIFY_CONTAINS(
            importAndGetWarnings("a.log", concatenateItems(limits::maxColumnCount + 1,
                                                           [](const auto& index) { return "s:1 m" + index + ":1\n"; })),
            "import.too_many_metrics(100000)");
    }

    void runCountAboveLimitIsRejected()
    {
        VERIFY_CONTAINS(importAndGetWarnings("a.csv", "run,step,loss\n" + concatenateItems(limits::maxRunsPerFile + 1,
                                                                                           [](const auto& index) {
                                                                                               return index + ",0,1\n";
                                                                                           })),
                        "import.too_many_runs(10000)");
    }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
