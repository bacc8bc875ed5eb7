#include "core/base/error.h"
#include "core/base/translation.h"
#include "core/compare/trace/tracecomparison.h"
#include "core/diagnose/numberformat.h"
#include "core/report/bugreport.h"
#include "core/report/csvexport.h"
#include "core/report/jsonreport.h"
#include "core/report/junitreport.h"
#include "core/report/textreport.h"
#include "tests/compare/syntheticcurves.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValue>

using namespace rundiff;
using namespace rundiff::test;

namespace {

Diagnosis makeDivergedDiagnosis(const std::string& name = "b")
{
    const ValueTransform setValueA = [](int step, double value) { return step == 40 ? 1.5 : value; };
    const ValueTransform setValueB = [](int step, double value) { return step == 40 ? 1.75 : value; };
    return diagnosePair(makeRun("a", {makeLoss(setValueA), makeLoss(keepValue, 1, 1, "extra")}, {{"inplace", false}}),
                        makeRun(name, {makeLoss(setValueB)}, {{"inplace", true}}));
}

} // namespace

class ReportsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void textReportRendersVerdictAndCaveats()
    {
        VERIFY_CONTAINS(formatTextReport(makeDivergedDiagnosis()),
                        "Diverged at step 40: loss is 1.75 in b and 1.5 in a.\nb does not log extra.\n");
        const Comparison unequalLengths{.a = "a", .b = "b", .lastStepA = 99, .lastStepB = 49};
        VERIFY_CONTAINS(formatCaveats(unequalLengths).at(0), "b stops early, at step 49");
        VERIFY_CONTAINS(formatVerdict(unequalLengths), "up to step 49");
    }

    void jsonReportHasDocumentedKeys()
    {
        const QJsonDocument json =
            QJsonDocument::fromJson(QByteArray::fromStdString(formatJsonReport(makeDivergedDiagnosis("\xff"))));
        QCOMPARE(json["verdict"], "diverged");
        QCOMPARE(json["basis"], "values");
        QCOMPARE(json["first_difference"]["step"], 40);
        QCOMPARE(json["first_divergence"]["metric"], "loss");
        QVERIFY(json["first_divergence"]["phase"].isNull());
        QVERIFY(json["causes"].isArray());
        QCOMPARE(json["differences"][0]["key"], "inplace");
        QCOMPARE(json["differences"][0]["b"], true);
        QCOMPARE(json["metrics"][0]["first_divergence"]["step"], 40);
    }

    void jsonRunListHasMessageTextsAndIds()
    {
        std::array runs{ListedRun(), ListedRun()};
        runs[0].info.failure = Message("training.example", {}, "Failed.");
        runs[0].info.warnings = {Message("import.example", {}, "First."), Message("Stored without an id.")};
        const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(formatJsonRunList(runs)));
        QCOMPARE(json[0]["failure"], "Failed.");
        QCOMPARE(json[0]["failure_id"], "training.example");
        QCOMPARE(json[0]["warnings"].toArray(), (QJsonArray{"First.", "Stored without an id."}));
        QCOMPARE(json[0]["warning_ids"].toArray(), (QJsonArray{"import.example", QJsonValue::Null}));
        QVERIFY(json[1]["failure"].isNull() && json[1]["failure_id"].isNull());
        QVERIFY(json[1]["warning_ids"].isArray());
    }

    void smallRelativeErrorUsesScientificNotation()
    {
        QCOMPARE(formatRelativeError(0.412), "41%");
        QCOMPARE(formatRelativeError(0.003), "0.3%");
        QCOMPARE(formatRelativeError(12.5), "1250%");
        QCOMPARE(formatRelativeError(2.34e-4), "2.3e-04");
        QCOMPARE(formatRelativeError(2.34e-7, 1), "2e-07");
    }

    void textReportEscapesControlCharacters()
    {
        const std::string text = formatTextReport(makeDivergedDiagnosis("\x1b[2J"));
        QCOMPARE(text.find('\x1b'), std::string::npos);
        VERIFY_CONTAINS(text, "\\x1b[2J");
    }

    void csvPreservesNumbersAndEscapesFormulas()
    {
        Points points;
        points.append(-1, 1.5, -0.1F);
        points.append(2, std::nan(""), std::nan(""));
        std::ostringstream out;
        writeCsvRows(out, "=1+1", "a,\"b\"", points);
        QCOMPARE(out.str(), "'=1+1,\"a,\"\"b\"\"\",-1,1.5,-0.10000000149011612\n'=1+1,\"a,\"\"b\"\"\",2,,nan\n");
    }

    void junitSuiteFailsWhenOnlyTracesDiverge()
    {
        Diagnosis diagnosis = diagnosePair(makeRun("a", {makeLoss()}), makeRun("b", {makeLoss()}));
        VERIFY_CONTAINS(formatJunitReport({&diagnosis, 1}), R"(tests="1" failures="0" errors="0")");
        diagnosis.comparison.basis = Basis::Trace;
        diagnosis.comparison.verdict = Verdict::Diverged;
        diagnosis.comparison.firstDivergence = DivergencePoint{.step = 3, .phase = Phase::Eval};
        VERIFY_CONTAINS(formatJunitReport({&diagnosis, 1}), R"(tests="2" failures="1" errors="0")");
    }

    void equalLengthTracesHaveNoEarlyStopCaveat()
    {
        const auto traceComparison = std::make_shared<tracing::TraceComparison>(
            tracing::TraceComparison{.stepCount = 50, .hasEqualLength = true});
        Comparison comparison{.a = "a", .b = "b", .lastStepA = 99, .lastStepB = 49};
        comparison.trace = traceComparison;
        QVERIFY(formatCaveats(comparison).empty());
    }

    void savedReportEscapesMarkupInNames()
    {
        const TemporaryDirectory scratch;
        const std::string name = "<b>|[x](y)*";
        const std::array sections{
            ReportSection{makeDivergedDiagnosis(name), {{.name = "a"}}, {{.name = name}}, {}, "png"}};
        saveReport(sections, scratch / "my report.html");
        saveReport(sections, scratch / "my report.md");
        const std::string html = readFile(scratch / "my report.html");
        QCOMPARE(html.find("<b>"), std::string::npos);
        VERIFY_CONTAINS(html, "loss is 1.75 in &lt;b&gt;|[x](y)* and 1.5 in a.");
        VERIFY_CONTAINS(html, "<td>inplace</td><td>false</td><td>true</td>");
        VERIFY_CONTAINS(html, "src=\"data:image/png;base64,cG5n\"");
        const std::string markdown = readFile(scratch / "my report.md");
        VERIFY_CONTAINS(markdown, R"(| name | a | \<b\>\|\[x\](y)\* |)");
        VERIFY_CONTAINS(markdown, "(my%20report-charts.png)");
        VERIFY_CONTAINS(markdown, "rundiff compare a '<b>|[x](y)*'");
        QCOMPARE(readFile(scratch / "my report-charts.png"), "png");
        QVERIFY_THROWS_EXCEPTION(Error, saveReport(sections, scratch / "report.pdf"));
    }
};

QTEST_GUILESS_MAIN(ReportsTest)
#include "reports_test.moc"
