#include "core/base/translation.h"
#include "core/import/formats/textlog/linepatterns.h"
#include "core/import/formats/textlog/patternpreview.h"
#include "tests/import/importhelpers.h"
#include "tests/import/textencodings.h"

using namespace rundiff;
using namespace rundiff::test;

class TextLogsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { qputenv("XDG_CONFIG_HOME", m_configDirectory.emplace().getPath().c_str()); }

    void encodingAndPrefixVariantsParseEqually_data()
    {
        const QString plainText =
            "Starting with loss_scale=8\niter 0: loss 2.5, time 10.5ms, mfu 25.00%\niter 1: loss nan, time 9.5ms, mfu 50.00%\n";
        addEncodingVariants(plainText);
        const auto addPrefix = [&](const char* prefix) {
            return QString(plainText).replace("iter ", prefix + QString("iter ")).toUtf8();
        };
        addVariantRow("ANSI colors", QString(plainText).replace("loss ", "\x1b[1;32mloss\x1b[0m ").toUtf8());
        addVariantRow("non-breaking spaces", QString(plainText).replace(' ', QChar::Nbsp).toUtf8());
        addVariantRow("embedded NUL", plainText.toUtf8().insert(8, '\0'));
        addVariantRow("torchrun", addPrefix("[rank3]:"));
        addVariantRow("srun", addPrefix(" 3: "));
        addVariantRow("mpirun", addPrefix("[1,3]<stdout>:"));
        addVariantRow("hostname prefix", addPrefix("dev-07: "));
        addVariantRow("logger prefix", addPrefix("2024-01-02 03:04:05,678 - INFO - test_loop.py:120 - "));
    }

    void encodingAndPrefixVariantsParseEqually()
    {
        QFETCH(std::string, bytes);
        QCOMPARE(formatImportedFile("train.log", bytes),
                 "[r]\nloss 0=2.5 1=nan\nmfu 0=0.25 1=0.5\ntime 0=10.5 1=9.5\n");
    }

    void progressLinesAreParsed_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("LBANN")
            << "model0 (instance 0) training epoch 3 objective function : 2.5\n"
               "model0 (instance 1) training epoch 3 objective function : 9\n"
               "model0 (instance 0) training epoch 3 mini-batch time statistics : 0.5s mean, 2s max\n"
               "model0 (instance 0) validation accuracy : 12.5%\nModel 1 test objective function : -nan\n"
            << "Model 1/test/loss 3=nan\ntrain/loss 3=2.5\ntrain/mini-batch time 3=0.5\nval/accuracy 3=0.125\n";
        QTest::newRow("Megatron")
            << "[default7]: [2024-01-02 03:04:05] iteration       10/     500 | elapsed time per iteration (ms): 75.5 | lm loss: 1.125000E+01 | number of nan iterations:   0 |\n"
               "[default7]: validation loss at iteration 10 | lm loss value: 9.5E+00 | lm loss PPL: 1.5E+04 | \n"
            << "elapsed time per iteration (ms) 10=75.5\nlm loss 10=11.25\nnumber of nan iterations 10=0\nval/lm loss 10=9.5\nval/lm loss PPL 10=15000\n";
        QTest::newRow("nanoGPT") << "step 0: train loss 4.5, val loss 4.25\niter 0: loss 4.75\n"
                                 << "loss 0=4.75\ntrain/loss 0=4.5\nval/loss 0=4.25\n";
        QTest::newRow("llm.c") << "s:0 tel:11.5\ns:0 trl:11.25 lr:0.000001 norm:15.5\n"
                               << "grad_norm 0=15.5\nlr 0=1e-06\ntrain/loss 0=11.25\nval/loss 0=11.5\n";
        QTest::newRow("Keras 2")
            << "Epoch 1/2\n 1/20 [>....] - ETA: 3s - loss: 9.0\b\b\b\r20/20 [=====] - 3s 4ms/step - loss: 0.5 - val_loss: 0.75\n"
               "Epoch 2/2\n20/20 - 2s - loss: 0.25 - val_loss: 0.5 - 2s/epoch - 4ms/step\n5/5 [=====] - 0s 2ms/step - loss: 7.0\n"
            << "loss 1=0.5 2=0.25\ntest/loss 2=7\nval_loss 1=0.75 2=0.5\n";
        QTest::newRow("Keras 3")
            << "Epoch 1/1\n\x1b[1m20/20\x1b[0m \x1b[32m━━━━\x1b[0m\x1b[37m\x1b[0m \x1b[1m3s\x1b[0m 4ms/step - accuracy: 0.5 - loss: 1.5\n"
            << "accuracy 1=0.5\nloss 1=1.5\n";
        QTest::newRow("Lightning")
            << "Epoch 0:  50%|██  | 1/2 [00:05<00:06, 19.5it/s, v_num=3, loss=2.5]\rEpoch 0: 100%|████| 2/2 [00:09<00:00,  1.5it/s, v_num=3, loss=1.5]\n"
               "Validation DataLoader 0:  50%|██  | 5/10 [00:00<00:00, 9.0it/s]\r"
               "Epoch 1:  50%|██  | 1/2 [00:05<00:06, 19.5it/s, v_num=3, loss=0.5]\r"
            << "loss 1=2.5 2=1.5 3=0.5\n";
        QTest::newRow("Trainer")
            << "{'loss': 2.5, 'epoch': 0.5}\n 9%|█ | 2/9 [00:01<00:02]{'loss': '1.5', 'epoch': '1'}\n{'eval_loss': 2.0, 'epoch': 1.0}\n"
            << "epoch 1=0.5 2=1\neval_loss 2=2\nloss 1=2.5 2=1.5\n";
        QTest::newRow("names and values")
            << "loss_weight=3\nstep=10 loss=0.5 lr=1e-3 tok/s=12,345\nglobal_step=20, loss=tensor(0.25), lr=2e-3\nval acc=0.75\n"
            << "loss 10=0.5 20=0.25\nlr 10=0.001 20=0.002\ntok/s 10=12345\nval acc 20=0.75\n";
        QTest::newRow("llm.c's output")
            << "val loss 11.5\nval_loss_every: 2\nstep    1/3 | loss 11.25 (+nanz)| lr 8.5e-07 | 2551.58 ms | 205476 tok/s\nval loss 9.5\n"
            << "loss 1=11.25\nlr 1=8.5e-07\nval loss 0=11.5 1=9.5\n";
        QTest::newRow("OpenMMLab")
            << "02/20 14:43:11 - mmengine - INFO - Epoch(train)   [1][ 5/7]  eta: 2 days, 6:12:01  loss: 2.5\n"
               "02/20 14:43:12 - mmengine - INFO - Epoch(val) [1][3/3]  accuracy/top1: 40.5\n02/20 14:43:13 - mmengine - INFO - Epoch(train)   [2][ 5/7]  loss: 1.5\n"
            << "loss 5=2.5 12=1.5\nval/accuracy/top1 5=40.5\n";
        QTest::newRow("timm")
            << "Train: 0 [   1/4 ( 25%)]  Loss: 6.5 (6.75)\nTrain: 1 [   1/4 ( 25%)]  Loss: 5.5 (5.75)\n"
            << "Loss 1=6.5 5=5.5\n";
        QTest::newRow("fairseq")
            << "| train_inner | epoch 001:    3 / 4 loss=4.5, num_updates=3\n| train_inner | epoch 002:    2 / 4 loss=3.5, num_updates=6\n| valid | epoch 002 | loss 3.75 | num_updates 8\n"
            << "loss 3=4.5 6=3.5\nval/loss 8=3.75\n";
        QTest::newRow("no steps") << "loss: 3\nloss: 2\n" << "loss 0=3 1=2\n";
        QTest::newRow("epochs")
            << "Epoch 1/3 | Train Loss: 0.5 | Val Loss: 0.75\nSaved model.pt at epoch 1\nEpoch 2/3 | Train Loss: 0.25 | Val Loss: 0.5\n"
            << "Train Loss 1=0.5 2=0.25\nVal Loss 1=0.75 2=0.5\n";
        QTest::newRow("batches in epochs")
            << "Train Epoch: 1 [0/200 (0%)]\tLoss: 2.5\nTrain Epoch: 1 [100/200 (50%)]\tLoss: 1.5\n"
               "Test set: Average loss: 0.75, Accuracy: 50/200 (25%)\nTrain Epoch: 2 [0/200 (0%)]\tLoss: 0.5\n"
            << "Loss 0=2.5 100=1.5 200=0.5\ntest/Accuracy 100=0.25\ntest/Average loss 100=0.75\n";
        QTest::newRow("running means")
            << "Epoch: [0][ 1/5]\tLoss 6.5 (6.75)\tAcc@1   1.5 (  2.0)\nTest: [ 3/4]\tLoss 9.0 (9.0)\nEpoch: [1][ 1/5]\tLoss 5.5 (5.75)\tAcc@1   3.5 (  2.0)\n"
            << "Acc@1 1=1.5 6=3.5\nLoss 1=6.5 6=5.5\ntest/Loss 1=9\n";
        QTest::newRow("source code before the log")
            << "def f(G, steps=10, eps=1e-7):\n    x = g(steps=10, eps=1e-7)\n    return x // 2\nval_loss = 0.0\nval_loss_every = 125\nstep:0/9 val_loss:10.5 train_time:0ms\nstep:5/9 val_loss:4.5 train_time:7ms\n"
            << "train_time 0=0 5=7\nval_loss 0=10.5 5=4.5\n";
        QTest::newRow("ranks in any order")
            << "[rank1]: step 0 loss 9\n[rank0]: step 0 loss 2\n[rank0]: step 1 loss 1\n[rank1]: step 1 loss 8\n"
            << "loss 0=2 1=1\n";
    }

    void progressLinesAreParsed() { frameworkOutputIsParsed(); }

    void durationsAndProgressCountsAreIgnored_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("durations with varying units")
            << "Epoch: 0\n [== 40/40 =>]  Step: 2s5ms | Tot: 1m3s | Loss: 4.5\n"
               " [== 8/8 =>]  Step: 20ms | Tot: 2s10ms | Loss: 3.5\n"
               "Epoch: 1\n [== 40/40 =>]  Step: 50ms | Tot: 1m | Loss: 2.5\n"
               " [== 8/8 =>]  Step: 21ms | Tot: 2s | Loss: 2.75\n"
               "Epoch: 2\n [== 40/40 =>]  Step: 1s | Tot: 58s7ms | Loss: 1.5\n"
               " [== 8/8 =>]  Step: 22ms | Tot: 990ms | Loss: 2.25\n"
            << "Loss 0=4.5 1=2.5 2=1.5\ntest/Loss 0=3.5 1=2.75 2=2.25\n";
        QTest::newRow("progress bar without a total")
            << "step 1 loss 2.5\n\rMean loss: 0it [00:00, ?it/s]\rMean loss: 7it [00:01,  6.50it/s]\nval loss 3.5\n"
               "step 2 loss 1.5\n\rMean loss: 0it [00:00, ?it/s]\rMean loss: 7it [00:01,  6.25it/s]\nval loss 2.5\n"
            << "loss 1=2.5 2=1.5\nval loss 1=3.5 2=2.5\n";
    }

    void durationsAndProgressCountsAreIgnored()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QCOMPARE(formatSeries(importBytes("train.log", text.toStdString())), expected.toStdString());
    }

    void uncaughtExceptionMarksRunAsFailed_data()
    {
        QTest::addColumn<QString>("suffix");
        QTest::addColumn<QString>("expected");
        const QString stackFrames = "Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    g()\n";
        const QString traceback = stackFrames + "KeyError: 'x'\n";
        const QString ignoredTraceback = "Exception ignored in: <function f>\n" + stackFrames + "OSError: closed\n";
        const QString chainSeparator = "\nDuring handling of the above exception, another exception occurred:\n\n";
        QTest::newRow("no traceback") << "" << "";
        QTest::newRow("uncaught") << traceback << "KeyError: 'x'";
        QTest::newRow("no message") << stackFrames + "StopIteration" << "StopIteration";
        QTest::newRow("metric in the message") << stackFrames + "ValueError: loss=nan\n" << "ValueError: loss=nan";
        QTest::newRow("training continues") << traceback + "step 4 loss 0.5\n" << "";
        QTest::newRow("ignored") << ignoredTraceback << "";
        QTest::newRow("ignored and chained") << ignoredTraceback + chainSeparator + traceback << "";
        QTest::newRow("ignored after uncaught") << traceback + ignoredTraceback << "KeyError: 'x'";
        QTest::newRow("thread") << "Exception in thread Thread-1:\n" + traceback << "";
        QTest::newRow("chained") << traceback + chainSeparator + stackFrames + "a.B: c\n" << "a.B: c";
        QTest::newRow("rank prefix") << "[rank1]: " + QString(traceback).replace("\n", "\n[rank1]: ")
                                     << "KeyError: 'x'";
        QTest::newRow("color") << stackFrames + "\x1b[35mKeyError\x1b[0m: 'x'\n" << "KeyError: 'x'";
        QTest::newRow("launcher") << traceback + stackFrames + "errors.ChildFailedError: \n  exitcode  : 1 (pid: 7)\n"
                                  << "KeyError: 'x'";
        QTest::newRow("W&B summary") << traceback + "wandb: Run summary:\nwandb: loss 1.5\n" << "KeyError: 'x'";
        const QString progressBar = " 30%|#  | 3/10 [00:01<00:02, loss=1.5]";
        QTest::newRow("redrawn progress bar") << progressBar + traceback + progressBar << "KeyError: 'x'";
        QTest::newRow("longer than a read buffer")
            << stackFrames + QString("    g()\n").repeated(50'000) + "OSError: full\n"
            << "OSError: full";
    }

    void uncaughtExceptionMarksRunAsFailed()
    {
        QFETCH(QString, suffix);
        QFETCH(QString, expected);
        const Run run =
            importBytes("train.log", "step 1 loss 3.5\nstep 2 loss 2.5\nstep 3 loss 1.5\n" + suffix.toStdString());
        QCOMPARE(run.info.failure.text, expected.toStdString());
        QCOMPARE(run.info.status, expected.isEmpty() ? RunStatus::Imported : RunStatus::Failed);
    }

    void exceptionFailsOnlyLastAttempt()
    {
        const TemporaryDirectory directory;
        const std::string launchOutput = "step 1 loss 3.5\nstep 2 loss 2.5\nstep 3 loss 1.5\n"
                                         "Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n";
        directory.writeFile("r/train.log", launchOutput + "OSError: first\n" + launchOutput + "OSError: second\n");
        const auto runs = readAllRuns({directory / "r"});
        QCOMPARE(runs.at("r").info.status, RunStatus::Imported);
        QCOMPARE(runs.at("r/attempt-2").info.status, RunStatus::Failed);
        QCOMPARE(runs.at("r/attempt-2").info.failure.text, "OSError: second");
    }

    void visionAndTrainerSummariesAreParsed_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("timm with EMA") << "Train: 0 [   0/1 (  0%)]  Loss: 6.5 (6.5)\n"
                                          "Train: 0 [   1/1 (100%)]  Loss: 5.5 (6.0)\n"
                                          "Test: [   0/3]  Loss:  1.0 ( 1.0)  Acc@1: 70.0 (70.0)\n"
                                          "Test: [   3/3]  Loss:  2.0 ( 3.5)  Acc@1: 80.0 (30.5)\n"
                                          "Test (EMA): [   3/3]  Loss:  7.0 ( 6.5)  Acc@1:  2.0 ( 1.5)\n"
                                          "Train: 1 [   0/1 (  0%)]  Loss: 4.5 (4.5)\n"
                                       << "EMA/test/Acc@1 1=1.5\n"
                                          "EMA/test/Loss 1=6.5\n"
                                          "Loss 0=6.5 1=5.5 2=4.5\n"
                                          "test/Acc@1 1=30.5\n"
                                          "test/Loss 1=3.5\n";
        QTest::newRow("torchvision") << "Epoch: [0]  [ 0/20]  eta: 0:01:00  loss: 6.5 (6.5)  acc1: 1.0 (1.0)\n"
                                        "Test:   [ 0/9]  eta: 0:00:09  loss: 2.5 (2.5)  acc1: 50.0 (50.0)\n"
                                        "Test:   [ 5/9]  eta: 0:00:04  loss: 1.5 (2.25)  acc1: 70.0 (60.0)\n"
                                        "Test:  Acc@1 61.5 Acc@5 80.5\n"
                                        "Test: EMA  [ 0/9]  eta: 0:00:09  loss: 9.5 (9.5)\n"
                                        "Test: EMA Acc@1 11.5 Acc@5 20.5\n"
                                     << "EMA/test/Acc@1 0=11.5\n"
                                        "EMA/test/Acc@5 0=20.5\n"
                                        "EMA/test/loss 0=9.5\n"
                                        "acc1 0=1\n"
                                        "loss 0=6.5\n"
                                        "test/Acc@1 0=61.5\n"
                                        "test/Acc@5 0=80.5\n"
                                        "test/acc1 0=60\n"
                                        "test/loss 0=2.25\n";
        QTest::newRow("ImageNet example") << "Epoch: [0][ 1/5]\tLoss 6.5e+00 (6.5e+00)\n"
                                             "Test: [1/4]\tLoss 9.0e+00 (9.0e+00)\tAcc@1  10.00 ( 10.00)\n"
                                             "Test: [3/4]\tLoss 7.0e+00 (8.0e+00)\tAcc@1  30.00 ( 20.00)\n"
                                             " *   Acc@1 21.500\n"
                                          << "Loss 1=6.5\n"
                                             "test/Acc@1 1=21.5\n"
                                             "test/Loss 1=8\n";
        QTest::newRow("Trainer among progress bars")
            << "Map: 100%|██| 30/30 [00:01<00:00, 52.5 examples/s]\n"
               " 25%|█ | 10/40 [00:01<00:03, 9.0it/s]\r{'loss': 2.5, 'epoch': 1.0}\n"
               "100%|██| 3/3 [00:01<00:00, 3.0it/s]\r{'eval_loss': 2.0, 'epoch': 1.0}\n"
               " 50%|█ | 20/40 [00:02<00:02, 9.0it/s]{'loss': 1.5, 'epoch': 2.0}\n"
            << "epoch 10=1 20=2\n"
               "eval_loss 10=2\n"
               "loss 10=2.5 20=1.5\n";
        QTest::newRow("MMEngine with numbers in names")
            << "INFO - Epoch(train) [1][4/4]  loss: 2.5\n"
               "INFO - Epoch(val) [1][2/2]    coco/AP: 0.25  coco/AP .5: 0.5  coco/AP .75: 0.125\n"
            << "loss 4=2.5\n"
               "val/coco/AP 4=0.25\n"
               "val/coco/AP .5 4=0.5\n"
               "val/coco/AP .75 4=0.125\n";
        QTest::newRow("MMCV") << "mmdet - INFO - Epoch [1][50/70]\tlr: 2.0e-02, eta: 1 day, 2:00:00, loss: 2.5\n"
                                 "mmdet - INFO - Epoch(val) [1][500]\tbbox_mAP: 0.25, bbox_mAP_copypaste: 0.25 0.5\n"
                                 "mmdet - INFO - Epoch [2][50/70]\tlr: 2.0e-02, eta: 23:00:00, loss: 1.5\n"
                              << "loss 50=2.5 120=1.5\n"
                                 "lr 50=0.02 120=0.02\n"
                                 "val/bbox_mAP 50=0.25\n";
    }

    void visionAndTrainerSummariesAreParsed() { frameworkOutputIsParsed(); }

    void frameworkOutputIsParsed_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("Stable-Baselines3") << "---------------------------------\n"
                                              "| rollout/           |          |\n"
                                              "|    ep_rew_mean     | 21.5     |\n"
                                              "| time/              |          |\n"
                                              "|    total_timesteps | 2048     |\n"
                                              "---------------------------------\n"
                                              "---------------------------------\n"
                                              "| rollout/           |          |\n"
                                              "|    ep_rew_mean     | -3       |\n"
                                              "| time/              |          |\n"
                                              "|    total_timesteps | 4096     |\n"
                                              "| train/             |          |\n"
                                              "|    loss            | 1.5e+03  |\n"
                                              "---------------------------------\n"
                                           << "rollout/ep_rew_mean 2048=21.5 4096=-3\n"
                                              "train/loss 4096=1500\n";
        QTest::newRow("Ray Train") << "│ Training result          │\n"
                                      "├──────────────────────────┤\n"
                                      "│ checkpoint_dir_name      │\n"
                                      "│ training_iteration     3 │\n"
                                      "│ loss                 0.5 │\n"
                                      "╰──────────────────────────╯\n"
                                   << "loss 3=0.5\n";
        QTest::newRow("Ray Tune before 2.7") << "Result for f_00000:\n"
                                                "  date: 2021-04-06_10-00-00\n"
                                                "  done: false\n"
                                                "  loss: 0.5\n"
                                                "  pid: 71\n"
                                                "  training_iteration: 2\n"
                                                "== Status ==\n"
                                             << "loss 2=0.5\n";
        QTest::newRow("verl")
            << "\033[36m(TaskRunner pid=71)\033[0m step:1 - actor/pg_loss:-0.5 - val-core/reward/mean@1:np.float64(0.25)\n"
            << "actor/pg_loss 1=-0.5\n"
               "val-core/reward/mean@1 1=0.25\n";
        QTest::newRow("DeepSpeed")
            << "Epoch: 0, Step: 1, Rank: 1, loss = 9.5\n"
               "Epoch: 0, Step: 1, Rank: 0, loss = 2.5\n"
               "[logging.py:96:log_dist] [Rank 0] step=1, skipped=0, lr=[0.5, 0.25], mom=[(0.9, 0.95)]\n"
               "[logging.py:96:log_dist] [Rank 0] rank=0 time (ms) | forward: 6.5 | step: 11.5\n"
            << "loss 1=2.5\n"
               "lr 1=0.5\n"
               "skipped 1=0\n";
        QTest::newRow("torchtitan")
            << "[rank0]:[titan] - root - INFO - step:  5  loss:  7.5  memory:  1.5GiB(2.00%)  tps: 10,050\n"
               "[rank0]:[titan] - root - INFO - validate step:  5  loss:  8.5  memory:  1.25GiB(1.75%)\n"
            << "loss 5=7.5\n"
               "memory 5=1.5\n"
               "tps 5=10050\n"
               "val/loss 5=8.5\n"
               "val/memory 5=1.25\n";
        QTest::newRow("nanoGPT speedruns") << "batch_tokens:65536 iterations:9000\n"
                                              "step:0/9000 val_loss:7.5\n"
                                              "step:9/9000 val_loss:3.5\n"
                                              "final_quantized val_loss:3.75\n"
                                           << "final_quantized val_loss 9=3.75\n"
                                              "val_loss 0=7.5 9=3.5\n";
        QTest::newRow("Ultralytics")
            << "      Epoch   box_loss       Size\n"
               "        1/2        2.5        640:  50%|█ | 1/2 [00:01<00:01]\r        1/2        1.5        640: 100%|██| 2/2 [00:02<00:00]\n"
               "                   all         31        100        0.5       0.25      0.125     0.0625\n"
               "        2/2        0.5        640: 100%|██| 2/2 [00:02<00:00]\n"
            << "Size 1=640 2=640\n"
               "box_loss 1=1.5 2=0.5\n"
               "val/mAP50 1=0.125\n"
               "val/mAP50-95 1=0.0625\n"
               "val/precision 1=0.5\n"
               "val/recall 1=0.25\n";
    }

    void splitsAndEpochsAreSeparated_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("one line per split")
            << "Epoch 0/1\ntrain Loss: 4 Acc: 0.5\nval Loss: 5 Acc: 0.25\nEpoch 1/1\ntrain Loss: 3 Acc: 0.75\n"
            << "Acc 0=0.5 1=0.75\ntrain Loss 0=4 1=3\nval Loss 0=5\nval/Acc 0=0.25\n";
        QTest::newRow("splits in names")
            << "Epoch 1 | Train Loss: 4 Acc: 0.5 | Val Loss: 5 Acc: 0.25 | lr: 0.125\nEpoch 2 | Train Loss: 3\n"
            << "Acc 1=0.5\nTrain Loss 1=4 2=3\nVal Loss 1=5\nlr 1=0.125\nval/Acc 1=0.25\n";
        QTest::newRow("splits as labels")
            << "Epoch 1 | train: loss=4 secs=9 | val: loss=5 secs=2 | test: loss=6\nEpoch 2 | val: loss=2 | train: loss=3\n"
            << "loss 1=4 2=3\nsecs 1=9\ntest/loss 1=6\nval/loss 1=5 2=2\nval/secs 1=2\n";
        QTest::newRow("a split within one name") << "step=1 val_loss=5 loss=4\nstep=2 val_loss=3 loss=2\n"
                                                 << "loss 1=4 2=2\nval_loss 1=5 2=3\n";
        QTest::newRow("split keywords that are not labels")
            << "step 1 | loss 4 | dev=cuda | acc 0.5\nstep 2 | loss 3 (val) | acc 0.75\n"
            << "acc 1=0.5 2=0.75\nloss 1=4 2=3\n";
        QTest::newRow("an epoch only in the closing message")
            << "loss: 4\nloss: 3\nloss: 2\nEarly stopping at epoch 3\nTest accuracy: 0.5\n"
            << "Test accuracy 0=0.5\nloss 0=4 1=3 2=2\n";
        QTest::newRow("one line per epoch")
            << "Epoch [1/2], Step [100/120], Loss: 4\nEpoch [2/2], Step [100/120], Loss: 3\n"
            << "Loss 100=4 220=3\n";
        QTest::newRow("different logged steps per epoch")
            << "Epoch 1 Step 200/250 loss: 4\nEpoch 2 Step 50/250 loss: 3\n"
            << "loss 200=4 300=3\n";
        QTest::newRow("global step across epochs")
            << "Epoch 1 step 50/900 loss: 4\nEpoch 1 step 100/900 loss: 3\nEpoch 2 step 100/900 loss: 3\nEpoch 2 step 150/900 loss: 2\n"
            << "loss 50=4 100=3 150=2\n";
    }

    void splitsAndEpochsAreSeparated() { frameworkOutputIsParsed(); }

    void frameworkOutputIsParsed()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QCOMPARE(formatImportedFile("train.log", text.toStdString()), "[r]\n" + expected.toStdString());
    }

    void onlyCountersDefineStepAxis_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("a step before a colon") << "0: loss=3\n"
                                                  "100: loss=2\n"
                                                  "200: loss=1\n"
                                               << "loss 0=3 100=2 200=1\n";
        QTest::newRow("srun ranks without steps") << "0: loss=3\n"
                                                     "1: loss=9\n"
                                                     "0: loss=2\n"
                                                     "1: loss=8\n"
                                                  << "loss 0=3 1=2\n";
        QTest::newRow("rank field") << "rank 1 step 1 loss 9\n"
                                       "rank 0 step 1 loss 2\n"
                                       "rank 0 step 2 loss 1\n"
                                    << "loss 1=2 2=1\n";
        QTest::newRow("an epoch after its number") << "1 epoch, LOSS 6.5\n"
                                                      "2 epoch, LOSS 5.5\n"
                                                   << "LOSS 1=6.5 2=5.5\n";
        QTest::newRow("a name before the step") << "Average loss at step 10: 2.5\n"
                                                   "Average loss at step 20: 1.5\n"
                                                << "Average loss 10=2.5 20=1.5\n";
        QTest::newRow("a bare fraction on an evaluation") << "0/90 val_loss: 8.5\n"
                                                             "10/90 train_loss: 4\n"
                                                             "20/90 train_loss: 3\n"
                                                             "27/90 val_loss: 3.5\n"
                                                          << "train_loss 10=4 20=3\n"
                                                             "val_loss 0=8.5 27=3.5\n";
        QTest::newRow("a constant batch size") << "epoch 1 batch: 32 loss: 3\n"
                                                  "epoch 2 batch: 32 loss: 2\n"
                                               << "loss 1=3 2=2\n";
        QTest::newRow("an episode length") << "Episode 1 step 90 reward 1\n"
                                              "Episode 2 step 30 reward 2\n"
                                              "Episode 3 step 70 reward 3\n"
                                           << "reward 1=1 2=2 3=3\n";
        QTest::newRow("a reference to the best epoch") << "Epoch 1\n"
                                                          "loss: 3\n"
                                                          "Epoch 2\n"
                                                          "Best model from epoch 1\n"
                                                          "loss: 2\n"
                                                       << "loss 1=3 2=2\n";
        QTest::newRow("settings with a counter's name") << "iter: 500 loss: 1\n"
                                                           "step 1 loss 3.5\n"
                                                           "step 2 loss 2.5\n"
                                                        << "loss 1=3.5 2=2.5\n";
        QTest::newRow("a process id") << "(w pid=71) app:120 - pid=71 step 1 loss 3\n"
                                         "(w pid=71) app:120 - pid=71 step 2 loss 2\n"
                                      << "loss 1=3 2=2\n";
        QTest::newRow("a resumed log") << "Epoch 3 [0/10] loss 3\n"
                                          "Epoch 5 [0/10] loss 2\n"
                                       << "loss 30=3 50=2\n";
    }

    void onlyCountersDefineStepAxis() { frameworkOutputIsParsed(); }

    void unmatchedLinesAreParsedByGeneralScanner_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("an epoch's summary") << "Epoch 1 batch 5/5 loss 4\n"
                                               "Epoch 1 loss 4.5\n"
                                               "Epoch 2 batch 5/5 loss 2\n"
                                               "Epoch 2 loss 2.5\n"
                                            << "epoch/loss 5=4.5 10=2.5\n"
                                               "loss 5=4 10=2\n";
        QTest::newRow("two labels") << "G step 1 loss 4\n"
                                       "D step 1 loss 9\n"
                                       "G step 2 loss 3\n"
                                       "D step 2 loss 8\n"
                                    << "D/loss 1=9 2=8\n"
                                       "loss 1=4 2=3\n";
        QTest::newRow("an optional metric") << "step 1 loss 4\n"
                                               "step 2 loss 3 acc 0.5\n"
                                               "step 3 loss 2\n"
                                            << "acc 2=0.5\n"
                                               "loss 1=4 2=3 3=2\n";
        QTest::newRow("a heading") << "Train epoch 1\n"
                                      "loss: 4\n"
                                      "Eval epoch 1\n"
                                      "loss: 5\n"
                                      "Train epoch 2\n"
                                      "loss: 2\n"
                                      "Eval epoch 2\n"
                                      "loss: 3\n"
                                   << "loss 1=4 2=2\n"
                                      "val/loss 1=5 2=3\n";
        QTest::newRow("epochs without a step line") << "step 1 loss 4\n"
                                                       "Epoch 1 val_loss 3\n"
                                                       "Epoch 2 val_loss 2\n"
                                                       "step 9 loss 1\n"
                                                       "Epoch 3 val_loss 1\n"
                                                    << "loss 1=4 9=1\n"
                                                       "val_loss 1=3 2=2 3=1\n";
        QTest::newRow("an evaluation before its epoch's line") << "val acc 0.25\n"
                                                                  "Epoch 1 loss 4\n"
                                                                  "val acc 0.5\n"
                                                                  "Epoch 2 loss 3\n"
                                                               << "loss 1=4 2=3\n"
                                                                  "val acc 1=0.25 2=0.5\n";
        QTest::newRow("an evaluation of a resumed checkpoint") << "val loss 3.5\nstep 910 loss 3\nstep 920 loss 2\n"
                                                               << "loss 910=3 920=2\nval loss 900=3.5\n";
        QTest::newRow("pairs that resemble a header")
            << "epoch:1/3,batch:1/9,train loss:2.5\nepoch:1/3,batch:2/9,train loss:1.5\n"
            << "train loss 1=2.5 2=1.5\n";
        QTest::newRow("a list of values") << "Epoch 1 dice [0.25, 0.5]\nEpoch 2 dice [0.5, 0.75]\n"
                                          << "dice[0] 1=0.25 2=0.5\ndice[1] 1=0.5 2=0.75\n";
        QTest::newRow("a number in a name's parentheses")
            << "Episode 5 | reward (last 100): 2.5\nEpisode 10 | reward (last 100): 3.5\n"
            << "reward (last 100) 5=2.5 10=3.5\n";
        QTest::newRow("a loss before its step's line") << "box loss: 2\nstep 1 loss 4\nbox loss: 1\nstep 2 loss 3\n"
                                                       << "box loss 1=2 2=1\nloss 1=4 2=3\n";
        QTest::newRow("a table after a logger's prefix")
            << "10:00:01 [INFO]: epoch  loss\n10:00:02 [INFO]:     1   2.5\n10:00:03 [INFO]:     2   1.5\n"
            << "loss 1=2.5 2=1.5\n";
        QTest::newRow("a table") << "epoch  train loss  valid loss\n"
                                    "    1         2.5         3.5\n"
                                    "    2         1.5         2.5\n"
                                 << "train loss 1=2.5 2=1.5\n"
                                    "valid loss 1=3.5 2=2.5\n";
    }

    void unmatchedLinesAreParsedByGeneralScanner() { frameworkOutputIsParsed(); }

    void ambiguousLinesProduceWarning_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        QTest::newRow("several lines per epoch") << "Epoch 1 loss 4\n"
                                                    "Epoch 1 loss 3\n"
                                                    "Epoch 2 loss 2\n"
                                                    "Epoch 2 loss 1\n"
                                                 << "loss 0=4 1=3 2=2 3=1\n"
                                                 << "import.ambiguous_numbered_points(1, 2, loss, ";
        QTest::newRow("two evaluations per step") << "Epoch 1\n"
                                                     "val acc 0.5\n"
                                                     "\n"
                                                     "val acc 0.25\n"
                                                     "Epoch 2\n"
                                                     "val acc 0.75\n"
                                                     "val acc 0.5\n"
                                                  << "val acc 1=0.5 2=0.75\n"
                                                     "val acc (2) 1=0.25 2=0.5\n"
                                                  << "import.ambiguous_duplicate_metric(2, 4, val acc (2), ";
        QTest::newRow("a warm-up before the steps") << "loss: 9\nloss: 8\nloss: 7\nstep 10 loss: 4\nstep 20 loss: 3\n"
                                                    << "loss 10=4 20=3\nloss (2) 0=9 1=8 2=7\n"
                                                    << "import.ambiguous_duplicate_metric(4, 1, loss (2), ";
        QTest::newRow("unlabeled ranks") << "step 1 loss 4\n"
                                            "step 1 loss 5\n"
                                            "step 2 loss 2\n"
                                            "step 2 loss 3\n"
                                         << "loss 1=5 2=3\n"
                                         << "import.ambiguous_last_value(1, 2, loss, ";
        QTest::newRow("evaluation batches") << "train 5/9 loss 5\n"
                                               "train 9/9 loss 4\n"
                                               "val 1/2 loss 7\n"
                                               "val 2/2 loss 6\n"
                                            << "loss 5=5 9=4\n"
                                               "val/loss 9=6\n"
                                            << "import.ambiguous_last_batch(3, 4, val/loss, ";
        QTest::newRow("different batch total") << "Epoch 1\n"
                                                  "8/9 loss 5\n"
                                                  "9/9 loss 4\n"
                                                  "2/2 loss 6\n"
                                               << "loss 8=5 9=4\n"
                                                  "test/loss 9=6\n"
                                               << "import.ambiguous_batch_total(";
    }

    void ambiguousLinesProduceWarning()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QFETCH(QString, warning);
        const Run run = importBytes("train.log", text.toStdString());
        QCOMPARE(formatSeries(run), expected.toStdString());
        VERIFY_CONTAINS(formatWarningFields(run), warning.toStdString());
        VERIFY_CONTAINS(formatWarningFields(run), "patterns.yaml");
    }

    void metricNamesAreDerivedFromContext_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("Detectron2") << "[01/02 03:04:05] d2.utils.events INFO:  eta: 0:01:00  iter: 19  total_loss: 4\n"
                                       "Inference done 1/9. Eval: 0.5 s/iter.\n"
                                       "[01/02 03:04:05] d2.evaluation.testing INFO: copypaste: Task: bbox\n"
                                       "[01/02 03:04:05] d2.evaluation.testing INFO: copypaste: AP,AP50\n"
                                       "[01/02 03:04:05] d2.evaluation.testing INFO: copypaste: 1.5,2.5\n"
                                       "[01/02 03:04:05] d2.evaluation.testing INFO: copypaste: Task: segm\n"
                                       "[01/02 03:04:05] d2.evaluation.testing INFO: copypaste: AP,APs\n"
                                       "[01/02 03:04:05] d2.evaluation.testing INFO: copypaste: 0.5,nan\n"
                                       "[01/02 03:04:05] d2.utils.events INFO:  eta: 0:01:00  iter: 39  total_loss: 3\n"
                                    << "total_loss 19=4 39=3\n"
                                       "val/bbox/AP 39=1.5\n"
                                       "val/bbox/AP50 39=2.5\n"
                                       "val/segm/AP 39=0.5\n"
                                       "val/segm/APs 39=nan\n";
        QTest::newRow("a table after a time stamp") << "[2024/01/02 03:04:05] - Epoch\tTrain Loss\n"
                                                       "[2024/01/02 03:04:06] - 0\t2.5\n"
                                                       "[2024/01/02 03:04:07] - 1\t1.5\n"
                                                    << "Train Loss 0=2.5 1=1.5\n";
        QTest::newRow("a step after a split, and a name after its value") << "iter 10 loss 4\n"
                                                                             "eval 11: val 3.5 | 1.5 bpc\n"
                                                                             "eval 21: val 2.5 | 1.25 bpc\n"
                                                                             "iter 30 loss 2\n"
                                                                             "eval 31: val 1.5 | 0.5 bpc\n"
                                                                          << "loss 10=4 30=2\n"
                                                                             "val 11=3.5 21=2.5 31=1.5\n"
                                                                             "val/bpc 11=1.5 21=1.25 31=0.5\n";
        QTest::newRow("an epoch after a split") << "Epoch 1 batch 5/5 loss 4\n"
                                                   "Validation 1: loss 5\n"
                                                   "Epoch 2 batch 5/5 loss 2\n"
                                                   "Validation 2: loss 3\n"
                                                << "loss 5=4 10=2\n"
                                                   "val/loss 5=5 10=3\n";
        QTest::newRow("a learning rate in an evaluation") << "[eval] iter 1: loss 4 lr 0.5\n"
                                                             "[eval] iter 2: loss 3 lr 0.25\n"
                                                          << "lr 1=0.5 2=0.25\n"
                                                             "val/loss 1=4 2=3\n";
        QTest::newRow("a value for each of two splits") << "Epoch 1 train/val loss: 4.5/5.5 acc: 0.5/0.25\n"
                                                           "Epoch 2 train/val loss: 2.5/3.5 acc: 0.75/0.5\n"
                                                        << "acc 1=0.5 2=0.75\n"
                                                           "loss 1=4.5 2=2.5\n"
                                                           "val/acc 1=0.25 2=0.5\n"
                                                           "val/loss 1=5.5 2=3.5\n";
        QTest::newRow("a verb after the epoch") << "Epoch 1 done loss 4\nEpoch 2 done loss 3\n" << "loss 1=4 2=3\n";
        QTest::newRow("nested parentheses") << "step 1 loss: 4 D(G(z)): 0.5\n"
                                               "step 2 loss: 3 D(G(z)): 0.25\n"
                                            << "D(G(z)) 1=0.5 2=0.25\n"
                                               "loss 1=4 2=3\n";
    }

    void metricNamesAreDerivedFromContext() { frameworkOutputIsParsed(); }

    void nonTrainingLinesAreIgnored_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("a bar that shows a loss before it counts the batch") << "0%|#| 0/2 [00:01<00:01, loss=4]\r"
                                                                               "50%|#| 1/2 [00:01<00:01, loss=4]\r"
                                                                               "50%|#| 1/2 [00:01<00:01, loss=3]\r"
                                                                               "100%|#| 2/2 [00:01<00:01, loss=3]\r"
                                                                            << "loss 1=4 2=3\n";
        QTest::newRow("a bar that counts a batch before it shows the loss") << "50%|#| 1/2 [00:01<00:01, loss=4]\r"
                                                                               "100%|#| 2/2 [00:01<00:01, loss=4]\r"
                                                                               "100%|#| 2/2 [00:01<00:01, loss=3]\r"
                                                                            << "loss 1=4 2=3\n";
        QTest::newRow("a fraction that is a result") << "step 1 loss 4\n"
                                                        "Passed 2/3 tests, reward=0.5\n"
                                                        "step 2 loss 3\n"
                                                        "Passed 1/3 tests, reward=0.25\n"
                                                     << "loss 1=4 2=3\n"
                                                        "reward 1=0.5 2=0.25\n";
        QTest::newRow("two Ray processes in one line") << "(a pid=7) step:1 - loss:4.5(b pid=8) /lib/x.py:12: Warning\n"
                                                       << "loss 1=4.5\n";
        QTest::newRow("settings that a resumed launch repeats") << "gamma: 0.5\n"
                                                                   "gamma: 0.5\n"
                                                                   "step 1 loss 4\n"
                                                                   "step 2 loss 3\n"
                                                                   "gamma: 0.25\n"
                                                                   "step 3 loss 2\n"
                                                                << "loss 1=4 2=3 3=2\n";
        QTest::newRow("numbered prose") << "step 1 loss 4\n"
                                           "1. He buys 3 pears\n"
                                           "step 2 loss 3\n"
                                           "2. He buys 5 pears\n"
                                           "step 3 loss 2\n"
                                           "3. He buys 4 pears\n"
                                        << "loss 1=4 2=3 3=2\n";
    }

    void nonTrainingLinesAreIgnored() { frameworkOutputIsParsed(); }

    void estimatedStepsProduceWarning_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        QTest::newRow("ESPnet") << "(trainer:779) INFO: 1epoch:train:1-50batch: loss=7.5\n"
                                   "(trainer:338) INFO: 1epoch results: [train] loss=7.25, [valid] loss=7.0\n"
                                   "(trainer:779) INFO: 2epoch:train:1-50batch: loss=6.5\n"
                                   "(trainer:338) INFO: 2epoch results: [train] loss=6.25, [valid] loss=6.0\n"
                                << "epoch/loss 50=7.25 100=6.25\n"
                                   "loss 50=7.5 100=6.5\n"
                                   "val/loss 50=7 100=6\n"
                                << "import.ambiguous_estimated_steps(";
        QTest::newRow("an epoch and a batch in brackets") << "[1,  20] loss: 3\n"
                                                             "[1,  40] loss: 2\n"
                                                             "[2,  20] loss: 1\n"
                                                          << "loss 20=3 40=2 60=1\n"
                                                          << "import.ambiguous_estimated_steps(";
        QTest::newRow("a plural counter within epochs")
            << "iters: 10, epoch: 1 | loss: 4\niters: 20, epoch: 1 | loss: 3\niters: 10, epoch: 2 | loss: 2\n"
            << "loss 10=4 20=3 30=2\n"
            << "import.ambiguous_estimated_steps(";
        QTest::newRow("batches without an epoch") << "5/9 loss 4\n"
                                                     "9/9 loss 3\n"
                                                     "5/9 loss 2\n"
                                                  << "loss 5=4 9=3 14=2\n"
                                                  << "import.ambiguous_estimated_steps(2, 3, ";
        QTest::newRow("an evaluation before each step") << "val acc 0.25\n"
                                                           "step 0 loss 4\n"
                                                           "val acc 0.5\n"
                                                           "step 10 loss 3\n"
                                                           "val acc 0.75\n"
                                                        << "loss 0=4 10=3\n"
                                                           "val acc 0=0.25 10=0.5 20=0.75\n"
                                                        << "import.ambiguous_following_step(1, 5, val acc, ";
    }

    void estimatedStepsProduceWarning() { ambiguousLinesProduceWarning(); }

    void heuristicParsingProducesWarning_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        QTest::newRow("different batch total under a heading") << "Epoch 1/2\n"
                                                                  "step 8/9 loss 5\n"
                                                                  "step 9/9 loss 4\n"
                                                                  "Eval begin\n"
                                                                  "step 1/2 loss 7\n"
                                                                  "step 2/2 loss 6\n"
                                                                  "Epoch 2/2\n"
                                                                  "step 8/9 loss 3\n"
                                                               << "loss 8=5 9=4 17=3\n"
                                                                  "val/loss 9=6\n"
                                                               << "import.ambiguous_batch_total(";
        QTest::newRow("one name twice in a line") << "step 1 loss 4.5/5.5\n"
                                                     "step 2 loss 2.5/3.5\n"
                                                  << "loss 1=4.5 2=2.5\n"
                                                     "loss (2) 1=5.5 2=3.5\n"
                                                  << "import.ambiguous_duplicate_metric(1, 1, loss (2), ";
        QTest::newRow("one repeated step") << "step 1 loss 9\n"
                                              "step 2 loss 8\n"
                                              "step 2 loss 7\n"
                                              "step 3 loss 6\n"
                                              "step 4 loss 5\n"
                                              "step 5 loss 4\n"
                                              "step 6 loss 3\n"
                                           << "loss 1=9 2=7 3=6 4=5 5=4 6=3\n"
                                           << "import.ambiguous_last_value(2, 3, ";
        QTest::newRow("skipped lines") << "step 1 loss 4\n"
                                          "gap: 0.1\n"
                                          "gap: 0.2\n"
                                          "gap: 0.3\n"
                                          "step 2 loss 3\n"
                                          "gap: 0.4\n"
                                          "gap: 0.5\n"
                                       << "loss 1=4 2=3\n"
                                       << "import.unread_lines(5, 2, gap, ";
    }

    void heuristicParsingProducesWarning() { ambiguousLinesProduceWarning(); }

    void appendedAttemptsBecomeSeparateRuns_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("epochs") << "Epoch 1 loss 4\n"
                                   "Epoch 2 loss 3\n"
                                   "test acc 0.5\n"
                                   "Epoch 1 loss 6\n"
                                   "Epoch 2 loss 5\n"
                                << "[r]\n"
                                   "loss 1=4 2=3\n"
                                   "test acc 2=0.5\n"
                                   "[r/attempt-2]\n"
                                   "loss 1=6 2=5\n";
        QTest::newRow("different logger, metric and interval") << "a - INFO - step 1 loss 4\n"
                                                                  "a - INFO - step 2 loss 3\n"
                                                                  "a - INFO - step 50 loss 2\n"
                                                                  "train - INFO - step 10 loss 6 lr 1\n"
                                                                  "train - INFO - step 20 loss 5 lr 2\n"
                                                               << "[r]\n"
                                                                  "loss 1=4 2=3 50=2\n"
                                                                  "[r/attempt-2]\n"
                                                                  "loss 10=6 20=5\n"
                                                                  "lr 10=1 20=2\n";
        QTest::newRow("an initial evaluation") << "val loss 9.5\n"
                                                  "step 1 loss 4\n"
                                                  "step 2 loss 3\n"
                                                  "val loss 3.5\n"
                                                  "val loss 8.5\n"
                                                  "step 1 loss 6\n"
                                                  "step 2 loss 5\n"
                                                  "val loss 5.5\n"
                                               << "[r]\n"
                                                  "loss 1=4 2=3\n"
                                                  "val loss 0=9.5 2=3.5\n"
                                                  "[r/attempt-2]\n"
                                                  "loss 1=6 2=5\n"
                                                  "val loss 0=8.5 2=5.5\n";
        QTest::newRow("a repeated heading")
            << "Epoch 1/9\nstep 1 loss 4\nstep 2 loss 3\nEpoch 1/9\nval acc 0.5\nstep 1 loss 6\nstep 2 loss 5\n"
            << "[r]\nloss 1=4 2=3\n[r/attempt-2]\nloss 1=6 2=5\nval acc 0=0.5\n";
        QTest::newRow("an abort in the first epoch") << "Epoch 0 [0/9] loss 4\n"
                                                        "Epoch 0 [2/9] loss 3\n"
                                                        "Epoch 0 [0/9] loss 6\n"
                                                        "Epoch 1 [0/9] loss 5\n"
                                                     << "[r]\n"
                                                        "loss 0=4 2=3\n"
                                                        "[r/attempt-2]\n"
                                                        "loss 0=6 9=5\n";
        QTest::newRow("Trainer") << "{'loss': 4, 'epoch': 0.5}\n"
                                    "{'loss': 3, 'epoch': 1.0}\n"
                                    "{'loss': 6, 'epoch': 0.5}\n"
                                 << "[r]\n"
                                    "epoch 1=0.5 2=1\n"
                                    "loss 1=4 2=3\n"
                                    "[r/attempt-2]\n"
                                    "epoch 1=0.5\n"
                                    "loss 1=6\n";
        QTest::newRow("resumed launch") << "step 1 loss 9\n"
                                           "step 3 loss 8\n"
                                           "step 4 loss 7\n"
                                           "step 3 loss 6\n"
                                           "step 4 loss 5\n"
                                        << "[r]\n"
                                           "loss 1=9 3=6 4=5\n";
        QTest::newRow("local epochs of federated learning") << "epoch 1 loss 4\n"
                                                               "epoch 2 loss 1\n"
                                                               "Round 1 test acc 0.5\n"
                                                               "epoch 1 loss 4\n"
                                                               "epoch 2 loss 2\n"
                                                               "Round 2 test acc 0.5\n"
                                                               "epoch 1 loss 4\n"
                                                               "epoch 2 loss 3\n"
                                                               "Round 3 test acc 0.5\n"
                                                            << "[r]\n"
                                                               "loss 1=4 2=3\n"
                                                               "test acc 1=0.5 2=0.5 3=0.5\n";
    }

    void appendedAttemptsBecomeSeparateRuns()
    {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        const TemporaryDirectory directory;
        directory.writeFile("r/train.log", text.toStdString());
        std::string actual;
        for (const auto& [name, run] : readAllRuns({directory / "r"})) {
            actual.append("[").append(name).append("]\n").append(formatSeries(run));
            VERIFY_CONTAINS(formatWarningFields(run),
                            expected.contains("attempt") ? "import.multiple_attempts(2)" : "import.restarted(");
        }
        QCOMPARE(actual, expected.toStdString());
    }

    void attemptsHaveSeparateSettings()
    {
        const TemporaryDirectory directory;
        directory.writeFile("r/train.log", "Namespace(width=1)\nNamespace(width=2)\nstep 1 loss 4\nstep 2 loss 3\n"
                                           "Namespace(width=3)\nstep 1 loss 6\nstep 2 loss 5\n");
        const auto runs = readAllRuns({directory / "r"});
        QCOMPARE(formatProperties(runs.at("r").info.settings), "width=2 ");
        QCOMPARE(formatProperties(runs.at("r/attempt-2").info.settings), "width=3 ");
        QCOMPARE(getArgumentTexts(findMessage(runs.at("r").info.warnings, "import.attempt_start_lines")),
                 std::vector<std::string>{"3, 6"});
    }

    void tableWithStepResetIsSplitIntoAttempts()
    {
        const TemporaryDirectory directory;
        directory.writeFile("r/metrics.csv", "step,loss,acc\n0,4,1\n1,3,\n2,2,2\n0,6,3\n1,5,4\n");
        directory.writeFile("r/config.yaml", "width: 2\n");
        const auto runs = readAllRuns({directory / "r"});
        QCOMPARE(formatSeries(runs.at("r")), "acc 0=1 2=2\nloss 0=4 1=3 2=2\n");
        QCOMPARE(formatSeries(runs.at("r/attempt-2")), "acc 0=3 1=4\nloss 0=6 1=5\n");
        QCOMPARE(formatProperties(runs.at("r").info.settings), "");
        QCOMPARE(formatProperties(runs.at("r/attempt-2").info.settings), "width=2 ");
        VERIFY_CONTAINS(formatWarningFields(runs.at("r/attempt-2")), "import.multiple_attempts(2)");
    }

    void ambiguitiesAboveLimitAreListedByLine()
    {
        std::string text;
        for (const char* name : {"a", "b", "c", "d", "e", "f", "g"}) {
            text.append("step 1 ").append(name).append("_loss 0.5/0.25\n");
        }
        const Run run = importBytes("train.log", text + "step 2 loss 4\nstep 3 loss 3\n");
        VERIFY_CONTAINS(formatWarningFields(run), "import.more_ambiguous_lines(2, 6, 7)");
    }

    void restartWarningNamesEveryMetric()
    {
        const Run run = importBytes("metrics.csv", "step,loss,acc\n0,4,1\n1,3,2\n2,3,3\n1,2,4\n2,1,5\n");
        VERIFY_CONTAINS(formatWarningFields(run), "import.restarted(1, 4, acc, loss)");
    }

    void rayTuneTrialsBecomeSeparateRuns()
    {
        const auto makeResult = [](const std::string& trial, const std::string& iteration, const std::string& loss) {
            return "│ Trial " + trial + " result │\n├────┤\n│ training_iteration " + iteration + " │\n│ loss " + loss +
                   " │\n╰────╯\n";
        };
        QCOMPARE(formatImportedFile("train.log", makeResult("f_01", "1", "3") + makeResult("f_02", "1", "9") +
                                                     makeResult("f_01", "2", "2")),
                 "[r/f_01]\nloss 1=3 2=2\n[r/f_02]\nloss 1=9\n");
    }

    void tablesWithTrailingSpacesAndChangingRowsAreParsed()
    {
        const auto makeTable = [](const std::string& step, const std::string& row) {
            return "--------------  \n| step | " + step + " |  \n" + row + "  \n--------------  \n";
        };
        QCOMPARE(formatImportedFile("train.log", makeTable("1", "| loss | 4    |") + makeTable("2", "| loss | nan  |") +
                                                     makeTable("3", "| loss2 | 7   |") +
                                                     makeTable("4", "| loss | -1.5 |")),
                 "[r]\nloss 1=4 2=nan 4=-1.5\nloss2 3=7\n");
    }

    void userPatternResolvesAmbiguity()
    {
        m_configDirectory->writeFile("rundiff/patterns.yaml",
                                     "- match: '^w(?<rank>\\d) step (?<step>\\d+) loss (?<loss>\\S+)'\n");
        QCOMPARE(
            formatImportedFile("train.log", "w0 step 1 loss 4\nw1 step 1 loss 5\nw1 step 2 loss 3\nw0 step 2 loss 2\n"),
            "[r]\nloss 1=4 2=2\n");
    }

    void userPatternMatchesFullWidthPunctuation()
    {
        const std::string text = "step：1，loss：4\nstep：2，loss：3\n";
        QCOMPARE(formatImportedFile("train.log", text), "[r]\nloss 1=4 2=3\n");
        addUserPattern(R"(step：(?<step>\d+)，loss：(?<cost>\S+))");
        QCOMPARE(formatImportedFile("train.log", text), "[r]\ncost 1=4 2=3\n");
    }

    void proseAndTracebacksCreateNoRuns()
    {
        QCOMPARE(formatImportedFile("folds.log", "Fold 0 AUC: 0.5\nFold 1 AUC: 0.75\n"), "");
        QCOMPARE(formatImportedFile("notes.txt",
                                    "The loss was 3 percent lower in 2020.\nWe lost 2 runs; error 404 at step 7.\n"),
                 "");
        QCOMPARE(formatImportedFile(
                     "crash.log",
                     "Traceback:\n  File \"loss.py\", line 35, in f\n    loss = 3\n    loss = 4\nValueError: 5\n"),
                 "");
    }

    void printedSettingsAreImported()
    {
        const Run run = importBytes(
            "train.log",
            "  micro_batch_size ........ 2\nNamespace(betas=(0.9, 0.99), name='a, b', resume=None)\ns:0 trl:1\n");
        QCOMPARE(formatProperties(run.info.settings), "betas=(0.9, 0.99) micro_batch_size=2 name=a, b resume=null ");
    }

    void userPatternIsPreviewedAndApplied()
    {
        const TemporaryDirectory directory;
        const auto file = directory.writeFile("r/train.log", "hello\n[rank0]: #3 -> 2.5\n#4 -> 50%\n");
        const std::string pattern = R"(^#(?<step>\d+) -> (?<cost>\S+))";
        QCOMPARE(formatImportedRuns(directory / "r"), "");
        const PatternPreview preview = previewPattern(file, pattern);
        QCOMPARE(preview.lines.at(0).parsedValues, "");
        QCOMPARE(preview.lines.at(1).parsedValues, "step 3: cost = 2.5");
        QCOMPARE(previewPattern(file, "(?<a").error.id, "import.invalid_regex");
        QCOMPARE(previewPattern(file, "(\\d)").error.id, "import.no_named_group");
        addUserPattern(pattern);
        addUserPattern("it's (?<other>\\d)");
        QCOMPARE(formatImportedRuns(directory / "r"), "[r]\ncost 3=2.5 4=0.5\n");
    }

    void invalidPatternsFileIsReported()
    {
        m_configDirectory->writeFile("rundiff/patterns.yaml", "- mach: x\n");
        const TemporaryDirectory directory;
        directory.writeFile("train.log", "s:0 trl:1\n");
        const Message warning = findRuns({directory.getPath()}).warnings.at(0);
        QCOMPARE(warning.id, "import.invalid_patterns_file");
        QCOMPARE(warning.arguments.at(0).text, getUserPatternsFile().string());
        QVERIFY_THROWS_EXCEPTION(Error, addUserPattern("(?<a>1)"));
    }

private:
    std::optional<TemporaryDirectory> m_configDirectory;
};

QTEST_GUILESS_MAIN(TextLogsTest)
#include "textlogs_test.moc"
