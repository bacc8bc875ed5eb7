#include "core/plot/chartlist.h"
#include "core/plot/seedgroups.h"
#include "tests/support/fixtures.h"

using namespace rundiff;

namespace {

using Strings = std::vector<std::string>;

RunInfo makeNamedRun(const std::string& name, Properties settings = {}, const std::string& recipe = {})
{
    return {.id = name, .name = name, .recipe = recipe, .settings = std::move(settings)};
}

RunInfo makeRunWithMetrics(const Strings& metrics)
{
    RunInfo run;
    for (const std::string& metric : metrics) {
        run.metrics.push_back({.name = metric});
    }
    return run;
}

std::vector<const RunInfo*> toPointers(const std::vector<RunInfo>& runs)
{
    std::vector<const RunInfo*> pointers(runs.size());
    std::ranges::transform(runs, pointers.begin(), [](const RunInfo& run) { return &run; });
    return pointers;
}

Strings listTitles(const std::vector<RunInfo>& runs, const MetricPairs& manualPairs = {})
{
    Strings titles;
    std::ranges::transform(listCharts(toPointers(runs), manualPairs), std::back_inserter(titles),
                           &ChartEntry::getTitle);
    return titles;
}

} // namespace

class ChartLayoutTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesDifferingInSeedFormGroup()
    {
        const SeedGroups groups = detectSeedGroups(
            toPointers({makeNamedRun("dqn_seed_0"), makeNamedRun("dqn_seed_10"), makeNamedRun("ppo_seed_0"),
                        makeNamedRun("exp/fold1/train"), makeNamedRun("exp/fold2/train"), makeNamedRun("version_1"),
                        makeNamedRun("version_2"), makeNamedRun("unfold1"), makeNamedRun("unfold2")}));
        QCOMPARE(groups, (SeedGroups{{"dqn_seed_0", "dqn"},
                                     {"dqn_seed_10", "dqn"},
                                     {"exp/fold1/train", "exp/train"},
                                     {"exp/fold2/train", "exp/train"}}));
    }

    void settingsDifferingOnlyInSeedFormGroup()
    {
        const auto makeSeedRun = [](const char* name, int seed, double learningRate) {
            return makeNamedRun(name, {{"seed", seed}, {"lr", learningRate}}, "mlp");
        };
        const SeedGroups groups =
            detectSeedGroups(toPointers({makeSeedRun("a", 0, 0.1), makeSeedRun("b", 1, 0.1),
                                         makeSeedRun("repeat", 0, 0.1), makeSeedRun("faster", 2, 0.2)}));
        QCOMPARE(groups, (SeedGroups{{"a", "a"}, {"b", "a"}}));
    }

    void differentSettingOrPackagePreventsGrouping()
    {
        std::vector runs{makeNamedRun("x_seed_0", {{"out", "logs/seed_0"}}),
                         makeNamedRun("x_seed_1", {{"out", "logs/seed_1"}})};
        QCOMPARE(detectSeedGroups(toPointers(runs)).size(), 2);
        runs[1].packages["torch"] = "2.1";
        QVERIFY(detectSeedGroups(toPointers(runs)).empty());
        QVERIFY(
            detectSeedGroups(toPointers({makeNamedRun("x_seed_0", {{"lr", 1}}), makeNamedRun("x_seed_1", {{"lr", 2}})}))
                .empty());
    }

    void userGroupOverridesDetectedGroup()
    {
        std::vector runs{makeNamedRun("x_seed_0"), makeNamedRun("x_seed_1"), makeNamedRun("x_seed_2"),
                         makeNamedRun("other")};
        runs[0].annotations.group = "";
        runs[3].annotations.group = "x";
        QCOMPARE(detectSeedGroups(toPointers(runs)),
                 (SeedGroups{{"x_seed_1", "x"}, {"x_seed_2", "x"}, {"other", "x"}}));
    }

    void longLabelsDropCommonTokens()
    {
        QCOMPARE(
            shortenLabels({"experiments/2024/resnet_adam_env_Lunar_v2", "experiments/2024/resnet_adamw_env_Lunar_v2"}),
            (Strings{"adam_env_Lunar_v2", "adamw_env_Lunar_v2"}));
        QCOMPARE(shortenLabels({"Rainbow_env_LunarLander-v2_number_1", "DQN_Dueling_env_LunarLander-v2_number_1"}),
                 (Strings{"Rainbow", "DQN_Dueling"}));
        QCOMPARE(shortenLabels({"my/project/lightning_logs/version_3", "my/project/lightning_logs/version_4"}),
                 (Strings{"version_3", "version_4"}));
        QCOMPARE(shortenLabels({"lenet", "lenet lr=1"}), (Strings{"lenet", "lenet lr=1"}));
    }

    void chartsSortByRoleThenPrefix()
    {
        QCOMPARE(listTitles({makeRunWithMetrics(
                     {"a/norm", "b/norm", "a/lr", "epoch", "test/loss", "val/accuracy", "val/loss"})}),
                 (Strings{"val/loss", "test/loss", "val/accuracy", "epoch", "a/norm", "a/lr", "b/norm"}));
    }

    void pairedMetricNamesShareOneChart()
    {
        const std::vector runs{makeRunWithMetrics({"objective", "train/loss"}),
                               makeRunWithMetrics({"cost", "train_loss"})};
        QCOMPARE(listTitles(runs), (Strings{"train/loss = train_loss", "cost", "objective"}));
        QCOMPARE(listTitles(runs, {{"objective", "cost"}}), (Strings{"train/loss = train_loss", "objective = cost"}));
    }
};

QTEST_GUILESS_MAIN(ChartLayoutTest)
#include "chartlayout_test.moc"
