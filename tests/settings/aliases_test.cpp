// The alias table, on the spellings that Lightning, Transformers, torchrun and hand-written scripts use.
#include "core/settings/aliases.h"
#include "core/settings/settingnames.h"
#include "tests/support/fixtures.h"

#include <map>

using namespace rundiff;

class AliasesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void settingNameMatchesOnlyItsKind()
    {
        using enum SettingKind;
        const std::map<SettingKind, std::vector<const char*>> namesByKind{
            {RankCount, {setting::worldSize, "trainer.devices", "num_gpus", "num_processes", "nproc", "num_nodes"}},
            {BatchSize, {setting::batchSize, "batchsize", "data.batchSize", "arg.bs", "per_device_train_batch_size"}},
            {AccumulationSteps, {setting::accumulate, "gradient_accumulation_steps", "accumulate_grad_batches"}},
            {LearningRate, {setting::lr, "optimizer.learningRate", "base_lr"}},
            {LearningRateSchedule, {setting::schedule, "lr_scheduler_type", "warmup_ratio"}},
        };
        for (const auto& [expectedKind, names] : namesByKind) {
            for (const char* name : names) {
                for (const SettingKind kind :
                     {RankCount, BatchSize, GlobalBatchSize, AccumulationSteps, LearningRate, LearningRateSchedule}) {
                    QVERIFY2(isSettingKind(name, kind) == (kind == expectedKind), name);
                }
            }
        }
    }

    void globalBatchSizeIsAlsoBatchSize()
    {
        QVERIFY(isSettingKind("global_batch_size", SettingKind::GlobalBatchSize));
        QVERIFY(isSettingKind("global_batch_size", {SettingKind::RankCount, SettingKind::BatchSize}));
        QVERIFY(!isSettingKind("global_batch_size", {SettingKind::RankCount, SettingKind::LearningRate}));
    }

    void aliasMatchesWholeTokensOnly()
    {
        QVERIFY(!isSettingKind("lr_backbone", SettingKind::LearningRate));
        QVERIFY(containsAlias("lr_backbone", SettingKind::LearningRate));
        QVERIFY(!containsAlias("simclr", SettingKind::LearningRate));
        QVERIFY(!containsAlias("num_jobs", SettingKind::BatchSize));
    }

    void dataSplitIsFoundInName()
    {
        const std::map<std::string, std::string> expectedSplits{
            {"Loss/train", "train"}, {"trn_loss", "train"},    {"valLoss", "val"},
            {"dev/acc", "val"},      {"evaluation/f1", "val"}, {"eval/test_acc", "test"},
            {"value_loss", ""},      {"latest", ""},           {"constraint", ""}};
        for (const auto& [name, expectedSplit] : expectedSplits) {
            const std::optional<DataSplit> split = findDataSplit(name);
            QCOMPARE(std::string(split ? getDataSplitName(*split) : ""), expectedSplit);
        }
    }

    void validationAndTestAreHeldOut()
    {
        QVERIFY(isHeldOutSplit("valid") && isHeldOutSplit("testing"));
        QVERIFY(!isHeldOutSplit("training") && !isHeldOutSplit("loss"));
    }
};

QTEST_GUILESS_MAIN(AliasesTest)
#include "aliases_test.moc"
