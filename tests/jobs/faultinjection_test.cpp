// Crash consistency: SIGKILL, a full disk and a read-only disk at random writes to a workspace.
#include "tests/cli/storedmessages.h"
#include "tests/jobs/faultinjection.h"

#include <numeric>
#include <random>

using namespace rundiff;
using namespace rundiff::test;

namespace {

struct Operation {
    Argv arguments;
    /// Each disk error is injected a third as often.
    int killCount;
};

std::vector<Operation> makeOperations(const fs::path& workspace)
{
    const std::string rundiff = getProgramPath("rundiff");
    return {{{rundiff, "import", "logs"}, 60},
            {{RUNDIFF_EDIT_RUN, workspace, "stays", "renamed", "annotate", "delete", "restore", "delete"}, 40},
            {{rundiff, "record", "--", "sh", "script.sh", "8", "other"}, 50},
            {{rundiff, "rerun", "script", "--overwrite", "--", "sh", "script.sh", "9", "other"}, 40},
            {{rundiff, "train", "mlp", "--set", "steps=200", "--set", "device=cpu"}, 24}};
}

/// Calls `injectFault` with `count` call numbers of the operation's writes, sampled with a fixed seed.
void forEachRandomWrite(FaultInjectionFixture& fixture, const Operation& operation, int count,
                        const std::function<void(int)>& injectFault)
{
    std::vector<int> callNumbers(fixture.runWithoutFault(operation.arguments));
    std::iota(callNumbers.begin(), callNumbers.end(), 1);
    std::ranges::shuffle(callNumbers, std::mt19937(qEnvironmentVariableIntValue("RUNDIFF_TEST_SEED")));
    for (int iteration = 0; iteration < count && !QTest::currentTestFailed(); ++iteration) {
        injectFault(callNumbers[iteration % callNumbers.size()]);
    }
}

std::string formatFailure(const Operation& operation, int callNumber, const ProcessResult& outcome,
                          const std::string& inconsistency)
{
    return std::format("{} with a fault at write {} exited with {}: {}\n{}", operation.arguments.at(1), callNumber,
                       outcome.exitStatus, inconsistency, outcome.standardError);
}

} // namespace

class FaultInjectionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void killAtRandomWriteKeepsWorkspaceConsistent()
    {
        FaultInjectionFixture fixture;
        int killCount = 0;
        const std::vector<Operation> operations = makeOperations(fixture.getWorkspacePath());
        const auto killAtWrite = [&](const Operation& operation, int callNumber) {
            const ProcessResult outcome = fixture.runWithFault("kill", callNumber);
            killCount += outcome.exitStatus == -1 ? 1 : 0;
            const std::string inconsistency = fixture.findInconsistency(outcome.exitStatus == 0);
            QVERIFY2(inconsistency.empty() && outcome.exitStatus <= 0,
                     formatFailure(operation, callNumber, outcome, inconsistency).c_str());
        };
        for (const Operation& operation : operations) {
            forEachRandomWrite(fixture, operation, operation.killCount,
                               [&](int callNumber) { killAtWrite(operation, callNumber); });
        }
        // A job's write count depends on timing, so it may exit before the selected call. An import's count is fixed.
        forEachRandomWrite(fixture, operations.front(), 200 - killCount,
                           [&](int callNumber) { killAtWrite(operations.front(), callNumber); });
        QCOMPARE_GE(killCount, 200);
    }

    void diskErrorIsReportedAndKeepsWorkspaceConsistent_data()
    {
        QTest::addColumn<int>("error");
        QTest::newRow("full") << ENOSPC;
        QTest::newRow("read-only") << EROFS;
    }

    void diskErrorIsReportedAndKeepsWorkspaceConsistent()
    {
        QFETCH(int, error);
        FaultInjectionFixture fixture;
        for (const Operation& operation : makeOperations(fixture.getWorkspacePath())) {
            int failureCount = 0;
            forEachRandomWrite(fixture, operation, operation.killCount / 3, [&](int callNumber) {
                const ProcessResult outcome = fixture.runWithFault(std::to_string(error), callNumber);
                const bool isErrorReported =
                    outcome.standardError.find(std::strerror(error)) != std::string::npos &&
                    outcome.standardError.find(fixture.getWorkspacePath()) != std::string::npos &&
                    outcome.standardError.find("HighFive") == std::string::npos &&
                    outcome.standardError.find("HDF5") == std::string::npos;
                // `record` still runs its command, and exits with that command's status.
                const bool hasFailed =
                    isErrorReported && outcome.exitStatus == (operation.arguments.at(1) == "record" ? 0 : 2);
                failureCount += hasFailed ? 1 : 0;
                const std::string inconsistency = fixture.findInconsistency(outcome.exitStatus == 0 && !hasFailed);
                QVERIFY2(inconsistency.empty() && (hasFailed || outcome.exitStatus == 0),
                         formatFailure(operation, callNumber, outcome, inconsistency).c_str());
            });
            QVERIFY(QTest::currentTestFailed() || failureCount > 0);
        }
    }

    void workerErrorIsReportedOnFullDisk()
    {
        const FaultInjectionFixture fixture;
        const auto worker =
            fixture.directory.writeFile("worker", "#!/bin/sh\n: > $FAULT_FLAG_FILE; echo No room here; exit 2\n");
        std::filesystem::permissions(worker, std::filesystem::perms::owner_all);
        Argv arguments = fixture.makeFaultVariables(std::to_string(ENOSPC), 0);
        arguments.insert(arguments.end(),
                         {"RUNDIFF_WORKER=" + worker.string(), getProgramPath("rundiff"), "--workspace",
                          fixture.getWorkspacePath(), "train", "mlp", "--set", "device=cpu"});
        VERIFY_CONTAINS(runProcess("env", arguments).standardError, "No room here");
    }

    void readOnlyWorkspaceIsReadable()
    {
        const FaultInjectionFixture fixture;
        fixture.directory.writeFile("sign", "");
        for (const Argv& command : {Argv{"list"},
                                    {"export", "--all"},
                                    {"check", "stays"},
                                    {"import", fixture.directory / "logs/stays"},
                                    {"compare", "stays", "stays"}}) {
            Argv arguments = fixture.makeFaultVariables(std::to_string(EROFS), 0);
            arguments.insert(arguments.end(), {getProgramPath("rundiff"), "--workspace", fixture.getWorkspacePath()});
            arguments.insert(arguments.end(), command.begin(), command.end());
            const ProcessResult outcome = runProcess("env", arguments);
            VERIFY_STATUS(outcome, 0);
            VERIFY_CONTAINS(outcome.standardOutput, "stays");
        }
    }

    void temporarilyFullDiskDoesNotStopRecording()
    {
        FaultInjectionFixture fixture;
        // The disk stays full for longer than the store interval.
        fixture.directory.writeFile("wait.sh",
                                    "echo step,loss > long.csv; echo 0,3 >> long.csv; sleep 0.5; touch sign; echo lost;"
                                    "sleep 2.5; rm sign; echo 1,2 >> long.csv");
        Argv arguments{"-C", fixture.directory.getPath()};
        std::ranges::copy(fixture.makeFaultVariables(std::to_string(ENOSPC), 0), std::back_inserter(arguments));
        arguments.insert(arguments.end(), {getProgramPath("rundiff"), "--workspace", fixture.getWorkspacePath(),
                                           "record", "--", "sh", "wait.sh"});
        const ProcessResult outcome = runProcess("env", arguments);
        VERIFY_STATUS(outcome, 0);
        VERIFY_CONTAINS(outcome.standardError, "output.log");
        QVERIFY(hasMessage(loadRunInfo(fixture, "wait"), "job.output_truncated"));
        QCOMPARE(findMetric(fixture.findListedRun("wait"), "loss")["count"], 2);
    }
};

QTEST_GUILESS_MAIN(FaultInjectionTest)
#include "faultinjection_test.moc"
