#include "core/jobs/jobqueue.h"
#include "tests/support/fixtures.h"

using namespace rundiff;
using namespace rundiff::test;

namespace {

constexpr int timeoutMs = 120'000;

JobSpec makeJob(const std::string& name, std::int64_t stepCount, Properties settings = {})
{
    settings["steps"] = stepCount;
    return planTraining("mlp", settings, name);
}

JobSpec makeEndlessJob(const std::string& name, Properties settings = {})
{
    return makeJob(name, 100'000'000, std::move(settings));
}

/// A queue and the last reported state of each job, by name.
struct QueueFixture {
    TemporaryDirectory directory;
    Workspace workspace{directory.getPath()};
    JobQueue queue;
    std::map<std::string, JobState> latestStates;
    std::vector<Message> dropReasons;

    explicit QueueFixture(JobQueue::Capacity capacity,
                          const std::filesystem::path& worker = getProgramPath("rundiff-worker"))
        : queue(workspace, {.workerPath = worker}, std::move(capacity))
    {
        const auto recordState = [this](const std::string& /*id*/, const JobState& state) {
            latestStates[state.run->info.name] = state;
        };
        QObject::connect(&queue, &JobQueue::progressed, recordState);
        QObject::connect(&queue, &JobQueue::finished, recordState);
        QObject::connect(&queue, &JobQueue::dropped,
                         [this](const auto& /*id*/, const auto& reason) { dropReasons.push_back(reason); });
    }
};

} // namespace

class JobQueueTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void jobStartsOnlyWhenCoresAreFree()
    {
        QueueFixture fixture({.coreCount = 2});
        const JobSpec firstJob = makeEndlessJob("first");
        fixture.queue.submit(firstJob);
        fixture.queue.submit(makeJob("beside", 5));
        fixture.queue.submit(makeJob("large", 5, {{"threads", std::int64_t{3}}}));
        QTRY_VERIFY_WITH_TIMEOUT(
            fixture.latestStates.contains("beside") && fixture.latestStates["beside"].completedStepCount == 5 &&
                fixture.latestStates.contains("first") && fixture.latestStates["first"].completedStepCount > 2000,
            timeoutMs);
        QVERIFY(fixture.latestStates["first"].remainingSeconds > 1);
        QVERIFY(!fixture.latestStates.contains("large"));

        fixture.queue.cancel(firstJob.id);
        QTRY_VERIFY_WITH_TIMEOUT(fixture.queue.isIdle(), timeoutMs);
        QCOMPARE(fixture.latestStates["first"].run->info.status, RunStatus::Cancelled);
        QCOMPARE(fixture.latestStates["large"].run->info.status, RunStatus::Finished);
        QVERIFY(std::filesystem::exists(fixture.latestStates["large"].logPaths.at(0)));
    }

    void cancelledPendingJobStoresNoRun()
    {
        QueueFixture fixture({.coreCount = 1});
        const JobSpec waitingJob = makeJob("waiting", 5);
        fixture.queue.submit(makeJob("first", 5));
        fixture.queue.submit(waitingJob);
        fixture.queue.cancel(waitingJob.id);
        QTRY_VERIFY_WITH_TIMEOUT(fixture.queue.isIdle(), timeoutMs);
        QVERIFY(fixture.dropReasons == std::vector<Message>(1));
        QCOMPARE(fixture.workspace.listEntries().size(), 1);
    }

    void concurrentJobsGetDisjointGpus()
    {
        const TemporaryDirectory directory;
        const auto worker = directory.writeFile("worker", "#!/bin/sh\necho \"$CUDA_VISIBLE_DEVICES $EXTRA\"; exit 2\n");
        std::filesystem::permissions(worker, std::filesystem::perms::owner_all);
        QueueFixture fixture({.coreCount = 8, .gpus = {"4", "5", "6"}}, worker);
        fixture.queue.submit(makeJob("two", 1, {{"world_size", std::int64_t{2}}, {"env.EXTRA", std::string("x")}}));
        fixture.queue.submit(makeJob("one", 1, {{"env.EXTRA", std::string("y")}}));
        QTRY_VERIFY_WITH_TIMEOUT(fixture.queue.isIdle(), timeoutMs);
        std::ranges::sort(fixture.dropReasons, {}, &Message::text);
        QCOMPARE(fixture.dropReasons.size(), 2);
        QCOMPARE(fixture.dropReasons[0].text, "4,5 x");
        QCOMPARE(fixture.dropReasons[1].text, "6 y");
    }

    void missingWorkerIsReported()
    {
        QueueFixture fixture({}, "/no/such/worker");
        fixture.queue.submit(makeJob("a", 1));
        QTRY_VERIFY_WITH_TIMEOUT(fixture.queue.isIdle(), timeoutMs);
        QCOMPARE(fixture.dropReasons.at(0).id, "launch.worker_start_failed");
        QCOMPARE(fixture.dropReasons.at(0).arguments.at(0).text, "/no/such/worker");
        QVERIFY(std::filesystem::is_empty(fixture.workspace.getJobsDirectory()));
    }
};

QTEST_GUILESS_MAIN(JobQueueTest)
#include "jobqueue_test.moc"
