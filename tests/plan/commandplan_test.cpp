// Applies settings to the arguments of a command.
#include "core/base/error.h"
#include "core/plan/commandplan.h"
#include "tests/support/fixtures.h"
#include "tests/support/messages.h"

using namespace rundiff;
using namespace rundiff::test;

class CommandPlanTest : public QObject {
    Q_OBJECT

    /// `specification` is "COMMAND | SETTING"; a setting without a value is unset.
    static std::string rewriteCommand(const QString& specification)
    {
        const QStringList parts = specification.split(" | ");
        const std::string setting = parts[1].toStdString();
        const Properties observedSettings{
            {"arg.sizes", "[8]"}, {"arg.fast", false}, {"arg.max_steps", 3}, {"arg.flip", "False"}};
        JobSpec job{.command =
                        CommandSpec{.arguments = splitCommandLine(parts[0].toStdString()), .workingDirectory = "/"}};
        applySettings(job, parts[1].contains('=') ? parseAssignments({&setting, 1}) : Properties{{setting, {}}},
                      observedSettings);

        return formatArguments(job.command->arguments);
    }

private Q_SLOTS:
    void settingRewritesArguments_data()
    {
        QTest::addColumn<QString>("expected");
        QTest::newRow("python t.py --lr 1 data | arg.lr=2") << "python t.py --lr 2 data";
        QTest::newRow("python t.py --lr=1 | arg.lr=-2") << "python t.py --lr=-2";
        QTest::newRow("python t.py --lr -1 --lr 3 | arg.lr=2") << "python t.py --lr 2";
        QTest::newRow("python t.py +opt.lr=1 | arg.opt.lr=2") << "python t.py +opt.lr=2";
        QTest::newRow("python t.py a=1 | arg.b=[1,2]") << "python t.py a=1 'b=[1,2]'";
        QTest::newRow("python t.py | arg.+b=1") << "python t.py +b=1";
        QTest::newRow("python t.py -b 1 | arg.b=2") << "python t.py -b 2";
        QTest::newRow("python t.py --x 1 a=1 | arg.-b=2") << "python t.py --x 1 a=1 -b 2";
        QTest::newRow("python t.py --x 1 a=1 | arg.b=true") << "python t.py --x 1 a=1 --b";
        QTest::newRow("python t.py --batch_size 1 | arg.batch-size=2") << "python t.py --batch_size 2";
        QTest::newRow("python t.py | arg.max-steps=2") << "python t.py --max_steps 2";
        QTest::newRow("python t.py --dims 1 2 3 -v | arg.dims=4,5") << "python t.py --dims 4 5 -v";
        QTest::newRow("python t.py | arg.sizes=[4, 5]") << "python t.py --sizes 4 5";
        QTest::newRow("python t.py --sizes [1] | arg.sizes=[4,5]") << "python t.py --sizes '[4,5]'";
        QTest::newRow("python t.py --gpus 0,1 | arg.gpus=2,3") << "python t.py --gpus 2,3";
        QTest::newRow("python t.py | arg.title=a b; c") << "python t.py --title 'a b; c'";
        QTest::newRow("python t.py data | arg.fast=true") << "python t.py data --fast";
        QTest::newRow("python t.py --fast data | arg.fast=false") << "python t.py data";
        QTest::newRow("python t.py | arg.flip=true") << "python t.py --flip true";
        QTest::newRow("python t.py --lr 1 -- x | arg.wd=2") << "python t.py --lr 1 --wd 2 -- x";
        QTest::newRow("python t.py --lr 1 --wd 2 | arg.lr") << "python t.py --wd 2";
        QTest::newRow("python t.py a.yaml --lr 1 | arg.1=b.yaml") << "python t.py b.yaml --lr 1";
        QTest::newRow("python -m tool.train --config c.py | arg.config=d.py") << "python -m tool.train --config d.py";
        QTest::newRow("torchrun --nnodes 1 t.py | arg.nnodes=2") << "torchrun --nnodes 1 t.py --nnodes 2";
        QTest::newRow("./lbann --epochs=3 | arg.epochs=1") << "./lbann --epochs=1";
        QTest::newRow("torchrun --nproc-per-node 4 t.py | world_size=2") << "torchrun --nproc_per_node=2 t.py";
        QTest::newRow("python -m torch.distributed.launch --nproc_per_node=4 -m t | world_size=2")
            << "python -m torch.distributed.launch --nproc_per_node=2 -m t";
        QTest::newRow("accelerate launch t.py | world_size=2") << "accelerate launch --num_processes=2 t.py";
        QTest::newRow("/a/bin/python3.9 -u t.py | python=/bin/sh") << "/bin/sh -u t.py";
        QTest::newRow("torchrun t.py | python=/bin/sh") << "/bin/sh -m torch.distributed.run t.py";
        QTest::newRow("poetry run /a/bin/python t.py | python=/bin/sh") << "poetry run /bin/sh t.py";
        QTest::newRow("apptainer exec i.sif torchrun t.py | world_size=2")
            << "apptainer exec i.sif torchrun --nproc_per_node=2 t.py";
        QTest::newRow("timeout 20 ./lbann --fused --lr 1 | arg.fused=false") << "timeout 20 ./lbann --lr 1";
        QTest::newRow("srun --chdir ./work ./lbann --lr 1 | arg.lr=2") << "srun --chdir ./work ./lbann --lr 2";
        QTest::newRow("env A=1 B=1 python t.py A=3 | env.A=2") << "env B=1 python t.py A=3";
        QTest::newRow("python t.py --resume c.pt --lr 1 | arg.resume=") << "python t.py --resume '' --lr 1";
        QTest::newRow("./t.py | python=/bin/sh") << "/bin/sh ./t.py";
        QTest::newRow("numactl -m 0 python t.py --lr 1 | arg.lr=2") << "numactl -m 0 python t.py --lr 2";
        QTest::newRow("numactl -m 0 python t.py a | arg.1=b") << "numactl -m 0 python t.py b";
        QTest::newRow("numactl -m 0 python -m t | python=/bin/sh") << "numactl -m 0 /bin/sh -m t";
        QTest::newRow("numactl -m 0 train a | arg.1=b") << "numactl -m 0 train b";
        QTest::newRow("srun -m block -c 4 torchrun t.py | world_size=2")
            << "srun -m block -c 4 torchrun --nproc_per_node=2 t.py";
        QTest::newRow("srun --prolog p.sh python t.py | python=/bin/sh") << "srun --prolog p.sh /bin/sh t.py";
        QTest::newRow("srun -n 4 train --lr 1 | arg.lr=2") << "srun -n 4 train --lr 2";
        QTest::newRow("srun --exclusive -- train --lr 1 | arg.lr=2") << "srun --exclusive -- train --lr 2";
        QTest::newRow("srun ./t.py | python=/bin/sh") << "srun /bin/sh ./t.py";
        QTest::newRow("srun --export=ALL,B=1 python t.py | env.A=2") << "srun --export=ALL,B=1 python t.py";
        QTest::newRow("torchrun --nnodes 2 t.py | world_size=8") << "torchrun --nproc_per_node=4 --nnodes 2 t.py";
        QTest::newRow("accelerate launch --multi_gpu --num_processes 2 t.py | world_size=1")
            << "accelerate launch --num_processes=1 t.py";
        QTest::newRow("accelerate launch --multi-gpu t.py | world_size=1")
            << "accelerate launch --num_processes=1 t.py";
        QTest::newRow("accelerate launch --multi_gpu t.py | world_size=4")
            << "accelerate launch --num_processes=4 --multi_gpu t.py";
    }

    void settingRewritesArguments()
    {
        QFETCH(const QString, expected);
        QCOMPARE(rewriteCommand(QTest::currentDataTag()), expected.toStdString());
    }

    void inapplicableSettingThrowsError_data()
    {
        QTest::addColumn<QString>("expectedId");
        QTest::newRow("python t.py | world_size=2") << "launch.no_launcher";
        QTest::newRow("srun -n 4 python t.py | world_size=2") << "launch.no_launcher";
        QTest::newRow("torchrun --nnodes 2 t.py | world_size=3") << "launch.world_size_not_divisible";
        QTest::newRow("accelerate launch --num_machines 2 t.py | world_size=1") << "launch.world_size_not_divisible";
        QTest::newRow("torchrun --nnodes 1:4 t.py | world_size=4") << "launch.elastic_node_count";
        QTest::newRow("srun --exclusive train --lr 1 | arg.lr=2") << "launch.ambiguous_script";
        QTest::newRow("srun --export=NONE python t.py | env.A=2") << "launch.variable_not_inherited";
        QTest::newRow("srun --export ALL,A=1 python t.py | env.A=2") << "launch.variable_not_inherited";
        QTest::newRow("env -i python t.py | env.A=2") << "launch.variable_not_inherited";
        QTest::newRow("python t.py | lr=2") << "launch.recipe_only_setting";
        QTest::newRow("python t.py | python=/no/such") << "launch.interpreter_not_found";
        QTest::newRow("python t.py | arg.2=x") << "launch.positional_out_of_range";
        QTest::newRow("bash -lc 'python t.py' | arg.lr=2") << "launch.shell_command_string";
        QTest::newRow("bash -e -c 'python t.py' | arg.lr=2") << "launch.shell_command_string";
        QTest::newRow("bash -c 'python t.py' | arg.lr=2") << "launch.shell_command_string";
    }

    void inapplicableSettingThrowsError()
    {
        QFETCH(const QString, expectedId);
        QCOMPARE(captureError([] { rewriteCommand(QTest::currentDataTag()); }).id, expectedId.toStdString());
    }

    void reversedTraceStepsThrowsError()
    {
        VERIFY_CONTAINS(captureError([] { rewriteCommand("python t.py | trace_steps=5:2"); }).text, "5:2");
    }
};

QTEST_GUILESS_MAIN(CommandPlanTest)
#include "commandplan_test.moc"
