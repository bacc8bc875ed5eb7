// Series construction and metric classification.
#include "core/run/metricrole.h"
#include "tests/support/fixtures.h"

using namespace rundiff;

namespace {

using Steps = std::vector<std::int64_t>;
using Values = std::vector<double>;

/// Each point's value is its row in the log.
Series makeLoggedSeries(const Steps& steps)
{
    Points points;
    for (const std::int64_t step : steps) {
        points.append(step, 0, static_cast<double>(points.size()));
    }
    return makeSeries("loss", points);
}

} // namespace

class ValuesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void repeatedStepsAreResolved_data()
    {
        QTest::addColumn<Steps>("log");
        QTest::addColumn<Values>("keptRows");
        QTest::addColumn<Steps>("restarts");
        QTest::newRow("rising") << Steps{0, 1, 5} << Values{0, 1, 2} << Steps{};
        QTest::newRow("duplicate step") << Steps{0, 1, 1, 2} << Values{0, 2, 3} << Steps{};
        QTest::newRow("resumed") << Steps{0, 1, 2, 3, 2, 3, 4} << Values{0, 1, 4, 5, 6} << Steps{2};
        QTest::newRow("restart drops later steps") << Steps{0, 1, 2, 3, 4, 1, 2} << Values{0, 5, 6} << Steps{1};
        QTest::newRow("resumed at other steps") << Steps{10, 20, 30, 15, 25, 35} << Values{0, 3, 4, 5} << Steps{15};
        QTest::newRow("twice") << Steps{0, 1, 2, 1, 2, 0, 1} << Values{5, 6} << Steps{1, 0};
        QTest::newRow("a late evaluation") << Steps{10, 30, 20, 40} << Values{0, 2, 1, 3} << Steps{};
        QTest::newRow("final point at step 0") << Steps{0, 1, 2, 0} << Values{3, 1, 2} << Steps{};
        QTest::newRow("decreasing") << Steps{3, 2, 1} << Values{2, 1, 0} << Steps{};
    }

    void repeatedStepsAreResolved()
    {
        QFETCH(Steps, log);
        const Series series = makeLoggedSeries(log);
        QTEST(series.points.values, "keptRows");
        QTEST(findRestartSteps(series), "restarts");
        QCOMPARE(series.getRawPoints().steps, log);
    }

    void metricRoleIsInferredFromName()
    {
        using enum MetricRole;
        const std::map<MetricRole, std::vector<const char*>> expected{
            {Loss,
             {"loss", "train_loss_epoch", "epoch_val_loss", "Q_loss", "Loss/train", "valLoss", "eval/perplexity"}},
            {Quality,
             {"val_acc",
              "top1",
              "step_rewards_CartPole-v1",
              "metrics/mAP50",
              "epoch_mAP/epoch",
              "f1",
              "Prec@1",
              "coco/AP .75",
              "val/mIoU",
              "val_lpips",
              "eval_exact_match",
              "eval/rougeLsum",
              "chrF",
              "pass@1",
              "valid/SI-SNR",
              "test_wer",
              "rollout/ep_rew_mean",
              "critic/rewards/mean",
              "win_rate",
              "fid50k_full",
              "NDCG@10",
              "HR@20",
              "P@5",
              "MRR"}},
            {Other, {"grad_norm", "foo", "kl", "Average100", "reward_std", "ep_len_mean", "损失"}},
            {Schedule, {"lr", "lr-Adam", "train/learning_rate", "loss_scale", "lr/epoch", "reward_coef"}},
            {Counter, {"epoch", "train/epoch", "trainer/global_step", "num_input_tokens_seen", "consumed_samples"}},
            {Cost,
             {"cost/step_time", "eval/samples_per_second", "train_runtime", "it/s", "gpu_mem", "peak_alloc",
              "data_load", "global_step/sec", "step_avg", "timing_s/reward", "loss_time", "eval_loss_runtime",
              "cache_hit_rate"}},
            {Metadata, {"pid", "local_rank", "seed", "top_k", "config/precision"}},
        };
        for (const auto& [role, names] : expected) {
            for (const char* name : names) {
                QVERIFY2(classifyMetric(name) == role, name);
            }
        }
    }

    void betterDirectionIsInferredFromName()
    {
        for (const char* name : {"val_loss", "top1_error", "WER", "fid_score", "val/LPIPS"}) {
            QVERIFY2(getBetterDirection(name) == BetterDirection::Lower, name);
        }
        for (const char* name : {"val_acc", "mAP50", "ndcg@10", "episode_reward", "f1_score"}) {
            QVERIFY2(getBetterDirection(name) == BetterDirection::Higher, name);
        }
        for (const char* name : {"grad_norm", "elbo", "rewards/rejected", "score", "loss_scale"}) {
            QVERIFY2(getBetterDirection(name) == BetterDirection::Unknown, name);
        }
    }
};

QTEST_GUILESS_MAIN(ValuesTest)
#include "values_test.moc"
