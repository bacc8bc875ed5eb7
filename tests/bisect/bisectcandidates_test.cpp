// Which differences between two runs a bisection can apply.
#include "core/bisect/bisectcandidates.h"
#include "tests/support/fixtures.h"

using namespace rundiff;

class BisectCandidatesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void differentInterpreterIsCandidateWithoutProbe()
    {
        const auto makeRunInfo = [](const std::string& python) {
            return RunInfo{.command = {.arguments = {python, "t.py"}, .workingDirectory = "/"}};
        };
        QCOMPARE(
            findBisectCandidates(makeRunInfo("/a/bin/python"), makeRunInfo("/b/bin/python"), true).candidates.size(),
            1);
    }

    void differentScriptIsCandidateButEditedScriptIsNot()
    {
        const auto makeRunInfo = [](const std::string& script, const std::string& digest) {
            return RunInfo{.settings = {{"script", script}, {"script.digest", digest}},
                           .command = {.arguments = {"python", script}, .workingDirectory = "/"}};
        };
        const CandidateSet differentScript =
            findBisectCandidates(makeRunInfo("a.py", "aa"), makeRunInfo("b.py", "bb"), true);
        QVERIFY(differentScript.candidates.size() == 1 && differentScript.candidates.front().isCommand &&
                differentScript.inapplicableNames.empty());
        const CandidateSet editedScript =
            findBisectCandidates(makeRunInfo("a.py", "aa"), makeRunInfo("a.py", "bb"), true);
        QVERIFY(editedScript.candidates.empty());
        QCOMPARE(editedScript.inapplicableNames.size(), 1);
        VERIFY_CONTAINS(editedScript.inapplicableNames.front(), "a.py");
    }
};

QTEST_GUILESS_MAIN(BisectCandidatesTest)
#include "bisectcandidates_test.moc"
