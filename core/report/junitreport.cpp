#include "core/report/junitreport.h"

#include "core/report/textreport.h"
#include "core/report/texttable.h"

#include <QXmlStreamWriter>

#include <algorithm>

namespace rundiff {
namespace {

/// XML cannot hold control characters.
QString toXmlText(const std::string& text)
{
    return QString::fromStdString(toPrintable(text));
}

struct TestCase {
    std::string name;
    Verdict verdict;
};

/// The most severe test case has the comparison's verdict, so that a CI system agrees with the exit status.
std::vector<TestCase> makeTestCases(const Comparison& comparison)
{
    std::vector<TestCase> cases;
    if (comparison.basis >= Basis::Trace) {
        cases.push_back({"trace", comparison.verdict});
    }
    for (const MetricComparison& metric : comparison.metrics) {
        if (metric.isDeciding) {
            cases.push_back({metric.name, std::min(metric.verdict, comparison.verdict)});
        }
    }
    if (std::ranges::count(cases, comparison.verdict, &TestCase::verdict) == 0) {
        cases.push_back({"verdict", comparison.verdict});
    }
    return cases;
}

void writeSuite(QXmlStreamWriter& xml, const QString& name, const std::vector<TestCase>& cases,
                const std::string& message, const std::string& report)
{
    const auto countVerdicts = [&](Verdict verdict) {
        return QString::number(std::ranges::count(cases, verdict, &TestCase::verdict));
    };
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", name);
    xml.writeAttribute("tests", QString::number(cases.size()));
    xml.writeAttribute("failures", countVerdicts(Verdict::Diverged));
    xml.writeAttribute("errors", countVerdicts(Verdict::Undecided));
    for (const TestCase& testCase : cases) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", name);
        xml.writeAttribute("name", toXmlText(testCase.name));
        if (testCase.verdict >= Verdict::Undecided) {
            xml.writeEmptyElement(testCase.verdict == Verdict::Diverged ? "failure" : "error");
            xml.writeAttribute("message", toXmlText(message));
        }
        xml.writeEndElement();
    }
    xml.writeTextElement("system-out", QString::fromStdString(report));
    xml.writeEndElement();
}

} // namespace

std::string formatJunitReport(std::span<const Diagnosis> diagnoses, std::span<const ComparisonFailure> failures)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const Diagnosis& diagnosis : diagnoses) {
        const Comparison& comparison = diagnosis.comparison;
        writeSuite(xml, toXmlText(comparison.a + " vs " + comparison.b), makeTestCases(comparison),
                   formatVerdict(comparison), formatTextReport(diagnosis));
    }
    for (const ComparisonFailure& failure : failures) {
        writeSuite(xml, toXmlText(failure.a + " vs " + failure.b), {{"verdict", Verdict::Undecided}},
                   failure.errorMessage, "");
    }
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace rundiff
