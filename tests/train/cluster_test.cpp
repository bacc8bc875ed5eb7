// Ranks started by torchrun or Slurm, and the addresses that they listen on.
#include "core/base/translation.h"
#include "core/train/distributed/rankconfig.h"
#include "tests/support/messages.h"
#include "tests/train/workers.h"

#include <QScopeGuard>
#include <netinet/in.h>
#include <unistd.h>

#include <set>

using namespace rundiff;
using namespace rundiff::test;

namespace {

QString findFreePort()
{
    const int socketFd = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* genericAddress = reinterpret_cast<sockaddr*>(&address);
    const bool isBound = bind(socketFd, genericAddress, size) == 0 && getsockname(socketFd, genericAddress, &size) == 0;
    close(socketFd);
    return isBound ? QString::number(ntohs(address.sin_port)) : "none";
}

train::RankConfig readRankConfigWithVariables(const QByteArray& variables)
{
    const QByteArrayList assignments = variables.split(' ');
    const auto environmentGuard = qScopeGuard([&] {
        for (const QByteArray& assignment : assignments) {
            qunsetenv(assignment.split('=')[0]);
        }
    });
    for (const QByteArray& assignment : assignments) {
        qputenv(assignment.split('=')[0], assignment.split('=')[1]);
    }
    return train::readRankConfig({});
}

/// The addresses of a process's listening TCP sockets, in the kernel's hexadecimal.
QStringList listListeningAddresses(qint64 process)
{
    std::set<std::string> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/" + std::to_string(process) + "/fd")) {
        files.insert(std::filesystem::read_symlink(entry, error));
    }
    QStringList addresses;
    for (const QString& line :
         QString::fromStdString(readFile("/proc/net/tcp") + readFile("/proc/net/tcp6")).split('\n')) {
        const QStringList fields = line.split(' ', Qt::SkipEmptyParts);
        if (fields.value(3) == "0A" && files.contains("socket:[" + fields[9].toStdString() + ']')) {
            addresses << fields[1].section(':', 0, 0);
        }
    }
    return addresses;
}

} // namespace

class ClusterTest : public QObject {
    Q_OBJECT

    static void compareWithLocalJob(const TrainingResult& run, const QString& settings)
    {
        for (const ProcessResult& outcome : run.outcomes) {
            QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        }
        const TrainingResult localRun = trainLocally("resnet", settings);
        QCOMPARE(run.journals.size(), localRun.journals.size());
        QVERIFY(run.journals[0].info.settings == localRun.journals[0].info.settings);
        QCOMPARE(run.getLosses(), localRun.getLosses());
        QCOMPARE(run.getValues("val/loss"), localRun.getValues("val/loss"));
    }

private Q_SLOTS:
    void twoTorchrunAgentsMatchLocalJob()
    {
        const TemporaryDirectory scratch;
        const ProcessSpec worker = makeWorkerCommand("resnet", "steps=20", scratch.getPath());
        const QString agent =
            "-m torch.distributed.run --nnodes 2 --nproc-per-node 2 --master-addr 127.0.0.1 --master-port " +
            findFreePort();
        std::vector<ProcessSpec> agents;
        for (const char* node : {"0", "1"}) {
            agents.push_back({getPythonPath(), agent.split(' ') << "--node-rank" << node << "--no-python"
                                                                << worker.program.c_str() << worker.arguments});
        }
        compareWithLocalJob(collectResult(runConcurrently(agents), scratch.getPath()), "steps=20 world_size=4");
    }

    void slurmTasksMatchLocalJob()
    {
        const TemporaryDirectory scratch;
        std::vector<ProcessSpec> tasks(2, makeWorkerCommand("resnet", "steps=20", scratch.getPath()));
        const QString port = findFreePort();
        for (const int task : {0, 1}) {
            tasks[task].variables =
                QString(
                    "SLURM_PROCID=%1 SLURM_LOCALID=0 SLURM_NTASKS=2 SLURM_STEP_NODELIST=127.0.0.[1-2] MASTER_PORT=%2")
                    .arg(task)
                    .arg(port)
                    .split(' ');
        }
        compareWithLocalJob(collectResult(runConcurrently(tasks), scratch.getPath()), "steps=20 world_size=2");
    }

    void localRanksListenOnLoopbackOnly_data()
    {
        QTest::addColumn<bool>("throughFile");
        QTest::newRow("file") << true;
        QTest::newRow("port") << false;
    }

    void localRanksListenOnLoopbackOnly()
    {
        QFETCH(const bool, throughFile);
        const TemporaryDirectory scratch;
        const QString settings = "steps=100000000 world_size=2";
        ProcessSpec tcpCommand = makeWorkerCommand("mlp", settings, scratch.getPath());
        tcpCommand.variables << "MASTER_ADDR=localhost" << "MASTER_PORT=" + findFreePort();
        const std::vector<ProcessSpec> job =
            throughFile ? makeLocalJob("mlp", settings, scratch.getPath()) : makeRankCommands(tcpCommand, 2);
        const std::array ranks{startProcess(job[0]), startProcess(job[1])};
        QTRY_VERIFY_WITH_TIMEOUT(collectResult({}, scratch.getPath()).journals.size() == 2, 60'000);
        const QStringList addresses =
            listListeningAddresses(ranks[0]->processId()) + listListeningAddresses(ranks[1]->processId());
        for (const auto& rank : ranks) {
            rank->kill();
            waitForProcess(*rank);
        }
        QCOMPARE(addresses, QStringList(throughFile ? 2 : 3, "0100007F"));
    }

    void firstSlurmNodeIsRendezvousHost_data()
    {
        QTest::addColumn<QString>("host");
        QTest::newRow("gpu7") << "gpu7";
        QTest::newRow("a1,b2") << "a1";
        QTest::newRow("node[03-05,9],gpu1") << "node03";
        QTest::newRow("rack[2,4]-n[10-11].ib") << "rack2-n10.ib";
    }

    void firstSlurmNodeIsRendezvousHost()
    {
        const train::RankConfig rankConfig = readRankConfigWithVariables(
            QByteArray(
                "SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=3 SLURM_LOCALID=1 SLURM_JOB_ID=120007 SLURM_STEP_NODELIST=") +
            QTest::currentDataTag());
        QTEST(QString::fromStdString(rankConfig.host), "host");
        QCOMPARE(std::tuple(rankConfig.rank, rankConfig.worldSize, rankConfig.localRank, rankConfig.port),
                 std::tuple(3, 4, 1, std::uint16_t{29493}));
        QVERIFY(!rankConfig.isLocal());
    }

    void torchrunVariablesOverrideSlurm()
    {
        const train::RankConfig rankConfig = readRankConfigWithVariables(
            "SLURM_NTASKS=2 SLURM_PROCID=1 SLURM_STEP_NODELIST=a RANK=5 WORLD_SIZE=8 MASTER_ADDR=b");
        QCOMPARE(std::tuple(rankConfig.rank, rankConfig.worldSize, rankConfig.host),
                 std::tuple(5, 8, std::string("b")));
    }

    void workerInBatchScriptWithoutSrunIsOneRank()
    {
        QCOMPARE(readRankConfigWithVariables("SLURM_NTASKS=8 SLURM_PROCID=0 SLURM_JOB_ID=7 SLURM_JOB_NODELIST=n[1-2]")
                     .worldSize,
                 1);
    }

    void invalidVariablesAreRejected()
    {
        for (const auto& [variables, expectedId] :
             {std::pair("WORLD_SIZE=2 RANK=2 MASTER_ADDR=a", "cluster.invalid_variable"),
              {"WORLD_SIZE=two", "cluster.invalid_variable"},
              {"WORLD_SIZE=2 MASTER_ADDR=a", "cluster.rank_not_set"},
              {"WORLD_SIZE=2 RANK=0", "cluster.no_rendezvous_address"},
              {"WORLD_SIZE=2 RANK=0 MASTER_ADDR=a MASTER_PORT=70000", "cluster.invalid_variable"}}) {
            VERIFY_THROWS_MESSAGE(expectedId, readRankConfigWithVariables(variables));
        }
    }
};

QTEST_GUILESS_MAIN(ClusterTest)
#include "cluster_test.moc"
