// Runs jobs, imports and log tailing concurrently in one process, as the GUI does. Also run under ThreadSanitizer.
#include "core/ingest/importjob.h"
#include "core/ingest/logtailer.h"
#include "core/jobs/jobqueue.h"
#include "core/journal/writer.h"
#include "core/plan/commandplan.h"
#include "tests/import/eventwriter.h"
#include "tests/support/fixtures.h"

#include <fstream>

using namespace rundiff;
using namespace rundiff::test;
namespace fs = std::filesystem;

namespace {

constexpr int stepCount = 200;

/// Writes a worker script that replays a journal in two chunks, and so needs no LibTorch.
fs::path writeFakeWorker(const TemporaryDirectory& directory)
{
    journal::Writer writer(directory / "worker.journal");
    writer.writeRecipe("mlp");
    for (int step = 0; step < stepCount; ++step) {
        writer.writeScalar("loss", step, step, step);
        writer.writeProgress(step + 1);
    }
    writer.writeEnd(RunStatus::Finished);
    const fs::path worker =
        directory.writeFile("worker", "#!/bin/sh\nhead -c 4000 $0.journal > $3/rank0.journal; sleep 0.3\n"
                                      "tail -c +4001 $0.journal >> $3/rank0.journal");
    fs::permissions(worker, fs::perms::owner_all);
    return worker;
}

} // namespace

class ThreadsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void jobsImportsAndTailingRunConcurrently()
    {
        const TemporaryDirectory directory;
        const Workspace workspace(directory / "workspace");
        // Large enough to be decoded in several chunks.
        constexpr int loggedStepCount = 150'000;
        for (const std::string name : {"a", "b", "c"}) {
            directory.writeFile("logs/" + name + "/events.out.tfevents.1", events::encodeLosses(0, loggedStepCount));
        }
        std::ofstream growingLog(directory.writeFile("live/metrics.csv", "step,loss\n"), std::ios::app);
        std::jthread tailerThread([&](const std::stop_token& stopToken) {
            LogTailer tailer(workspace, {});
            tailer.setPaths({directory / "live"});
            for (int step = 0; step < stepCount || !stopToken.stop_requested(); ++step) {
                tailer.poll();
                growingLog << (step < stepCount ? std::to_string(step) + ",1\n" : "") << std::flush;
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
            tailer.poll();
        });
        std::jthread importThread([&] { importPaths(workspace, {directory / "logs"}); });

        JobQueue queue(workspace, {.workerPath = writeFakeWorker(directory)}, {.coreCount = 8});
        std::size_t observedPointCount = 0;
        QObject::connect(&queue, &JobQueue::progressed, [&](const std::string&, const JobState& state) {
            observedPointCount += state.run->series.empty() ? 0 : state.run->series.front().points.size();
        });
        for (const JobSpec& job : expandSeeds(planTraining("mlp", {{"threads", std::int64_t{1}}}), 4)) {
            queue.submit(job);
        }
        queue.submit(
            planRecording({"sh", "-c", "(echo step,loss; seq -f %g,1 200) > out.csv"}, directory.getPath(), {}));
        QTRY_VERIFY_WITH_TIMEOUT(queue.isIdle(), 300'000);
        importThread.join();
        tailerThread.request_stop();
        tailerThread.join();

        QVERIFY(observedPointCount > 0);
        std::map<std::size_t, int> runsByLength;
        for (const RunEntry& entry : workspace.listEntries()) {
            ++runsByLength[Workspace::loadRun(entry).series.at(0).points.size()];
        }
        QVERIFY((runsByLength == std::map<std::size_t, int>{{stepCount, 6}, {loggedStepCount, 3}}));
    }
};

QTEST_GUILESS_MAIN(ThreadsTest)
#include "threads_test.moc"
