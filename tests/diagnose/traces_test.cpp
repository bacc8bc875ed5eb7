// The trace rules, on real training runs with the faults and benign changes of injected_faults.py.
#include "tests/cli/clifixture.h"

#include <array>
#include <set>

using namespace rundiff::test;

namespace {

/// Run A has the options `a`; run B has `a` and `b`.
struct FaultCase {
    const char* a;
    const char* b;
    const char* expectedCauses;
    /// A value, name or keyword in the JSON of the causes, which distinguishes variants of one cause.
    const char* expectedText = "";

    std::string getNameOfB() const { return std::string(a) + ',' + b; }
};

// For each cause, its positive cases and then similar benign changes.
constexpr auto faultCases = std::to_array<FaultCase>({
    {"base", "seed=1", "init_differs", "random initial"},
    {"base", "zero-head", "init_differs", "norm of head.weight"},
    {"base", "again", ""},

    {"base", "wider", "structure_differs", "stem.0.weight has 384 elements in base and 768"},
    {"base", "tied", "structure_differs", "block.linear.weight is tied to stem.2.weight"},
    {"base", "no-bias", "structure_differs", "head.bias"},
    {"base,tied", "rounding", ""},

    {"base,bn", "eps", "attribute_differs", "1e-05 → 0.1"},
    {"base", "rectifies", "attribute_differs", "rectifies of gate (Gate) differs: False → True"},
    {"base", "backend", ""},
    {"base", "backend,forward", "forward_differs", "backend of gate also differs"},

    {"base", "labels", "argument_differs", "labels"},
    {"base", "mask", "argument_differs", "mask to the root module"},
    {"base,mask", "inverted", "argument_differs", "mask of gate"},
    {"base", "full-mask", ""},
    {"base", "full-mask,forward,at=7", "forward_differs", "mask of gate also differs"},

    {"base", "reset-state,at=2", "state_differs", "optimizer state"},
    {"base", "shrink,at=3", "state_differs", "head.weight is modified"},
    {"base", "averaged", "state_differs", "replaces head.weight"},
    {"base,averaged", "rounding", ""},
    {"base,bf16", "outer-autocast", "state_differs", "autocast's cache"},
    {"base,bf16", "outer-autocast,cleared-cache", ""},

    {"base,dropout,checkpoint", "lost-rng", "recompute_differs", "output of drop"},
    {"base,dropout", "checkpoint", ""},

    {"base", "sampler-seed", "data_differs", "different samples from step 0"},
    {"base", "unnormalized,at=3", "data_differs", "2 times as large"},
    {"base", "eval-scaled", "data_differs", "evaluated on different input"},
    {"base", "augment", "data_differs"},
    {"base", "shuffle", "data_differs", "sampler.class"},
    {"base,shuffle,batch=36", "drop-last", "data_differs", "loader.drop_last is false in"},
    {"base,shuffle", "drop-last", ""},
    {"base", "ranks=2", ""},

    {"base,shuffle", "sanity", "rng_consumed", "batches from step 0"},
    {"base,dropout", "sanity", "rng_consumed", "dropout masks"},
    {"base,shuffle", "sanity,forked", ""},
    {"base", "sanity", ""},

    {"base", "no-set-epoch", "epoch_order_repeats", "From step 6"},
    {"base,no-set-epoch", "rounding", ""},

    {"base,ranks=2", "rank0-data", "ranks_share_data", "16 of 16 steps"},
    {"base,ranks=2,dropout", "shared-seed", "ranks_share_rng"},
    {"base,ranks=2", "shared-seed", ""},

    {"base", "ranks=2,batch=64", "batch_size_differs", "2 × 1 × 32"},
    {"base", "micro=2", ""},

    {"base,bn", "ranks=2", "batchnorm_per_rank", "sync_batchnorm=true"},
    {"base,bn", "micro=2", "batchnorm_per_rank", "per micro-batch"},

    {"base,dropout", "no-train", "train_eval_mode", "trains with drop in eval mode"},
    {"base,bn", "no-eval", "train_eval_mode", "evaluates with norm in training mode"},
    {"base,functional-dropout", "dropout-ignores-mode", "train_eval_mode", "active in gate (Gate)"},
    {"base", "functional-dropout", "forward_differs", "consumes random numbers"},
    {"base", "no-train", ""},
    {"base", "no-train,forward,at=7", "forward_differs"},

    {"base", "inplace", "inplace_overwrite", "block.act overwrites in place a tensor that block"},
    {"base", "benign-inplace", ""},
    {"base", "benign-inplace,functional", "forward_differs", "the root module"},

    {"base", "forward,at=7", "forward_differs", R"("module": "gate")"},
    {"base", "forward", "forward_differs", "injected_faults.py:"},
    {"base,steps=1040,spike", "forward,at=1010", "forward_differs", "trace_steps=1010:1010"},
    {"base", "damped-skip", "forward_differs", R"("module": "block")"},
    {"base", "smoothing", "forward_differs", "loss function"},
    {"base", "ranks=2,smoothing", "forward_differs", "loss function"},
    {"base", "rounding", ""},

    {"base", "backward,at=3", "backward_differs", "backward pass of gate"},

    {"base,adam", "sum", "gradient_scaled", "32 is the number of samples"},
    {"base", "micro=2,undivided", "gradient_scaled", "2 micro-batches"},
    {"base", "ranks=2,manual-reduce,summed", "gradient_scaled", "has 2 ranks"},
    {"base", "halved", "gradient_scaled", "0.5 times"},
    {"base", "head-halved", "gradient_scaled", "gradients of head"},
    {"base", "sum,rate-for-sum", ""},
    {"base", "ranks=2,manual-reduce", ""},
    {"base", "scaler", ""},

    {"base,ragged", "micro=4,mean-of-means", "loss_weighting", "4 shards"},
    {"base,ragged", "ranks=2,mean-of-means", "loss_weighting", "2 shards"},
    {"base,ragged,micro=4", "mean-of-means", "loss_weighting"},
    {"base,ragged", "micro=4", ""},
    {"base", "micro=4,mean-of-means", ""},

    {"base", "clip", "gradient_clipping", "norm to 0.1"},
    {"base,clip", "clip-lower", "gradient_clipping", "norm to 0.05"},
    {"base,clip,scaler", "still-scaled", "gradient_clipping"},
    {"base", "clip-values", "gradient_clipping", "by value"},
    {"base,steps=1040,spike", "clip-high", "gradient_clipping", "trace_steps=1020:1020"},
    {"base", "clip-high", ""},

    {"base", "no-zero", "stale_gradients", "At step 1"},
    {"base", "no-zero,seed=1", "stale_gradients init_differs"},
    {"base,clip", "no-zero", "stale_gradients"},
    {"base,micro=2", "zero-each", "stale_gradients", "only the last of 2"},
    {"base,extra,intermittent", "zero-not-none", "stale_gradients", "set_to_none"},
    {"base", "zero-not-none", ""},
    {"base", "zero-late", "not_learning", "zero_grad()"},
    {"base", "zero-backward", "backward_differs not_learning", "zero only in base,zero-backward"},
    {"base", "zero-backward,seed=1", "not_learning init_differs", "only zero gradients"},

    {"base,ranks=2", "bypass", "ranks_out_of_sync", "different gradients"},
    {"base,ranks=2", "per-rank-lr", "ranks_out_of_sync", "same learning rate"},
    {"base,ranks=2,manual-reduce", "per-rank-init", "ranks_out_of_sync init_differs", "different initial weights"},
    {"base,ranks=2", "micro=2,no-sync", ""},

    {"base,extra", "skipped", "unused_parameters", "extra.weight, extra.bias"},
    {"base", "detach", "unused_parameters", "stem.0.weight"},
    {"base", "detach,seed=1", "unused_parameters init_differs"},
    {"base", "frozen", "unused_parameters", "stem.0.weight"},
    {"base,extra,skipped", "ranks=2,find-unused", ""},
    {"base,extra,skipped,ranks=2,find-unused", "bypass", "ranks_out_of_sync"},

    {"base", "rate", "learning_rate_differs", "lr is 0.1 in"},
    {"base", "schedule-twice", "learning_rate_differs", "reaches at step 2"},
    {"base", "groups,rate", "learning_rate_differs"},
    {"base", "groups", ""},

    {"base", "momentum", "optimizer_differs", "momentum is 0.9"},
    {"base,adam", "adamw", "optimizer_differs"},
    {"base", "adam", "optimizer_differs learning_rate_differs"},
    {"base", "unoptimized-head", "optimizer_differs", "No optimizer"},
    {"base", "foreach", ""},

    {"base", "bf16", "precision_differs", "bfloat16"},
    {"base", "fp16,scaler", "precision_differs", "float16"},
    {"base,ranks=2", "compress", "precision_differs", "all-reduce"},
    {"base,fp16,tiny", "scaler", "precision_differs", "underflows"},
    {"base,fp16", "scaler", ""},
    {"base", "double", ""},
    {"base,bf16", "backward,at=3", "backward_differs"},

    {"base", "nan,at=7", "non_finite", "the output of gate"},
    {"base,nan", "positive", "non_finite", "the input of gate has relative error"},
    {"base,fp16,scaler", "overflow", ""},

    {"base,odd", "ranks=2", "validation_padding", "34 samples"},

    {"base,logs", "logs-double", "logging_only", "a ratio of 2"},
    {"base,logs", "micro=2,undivided", "gradient_scaled"},
});

/// The expected causes of `rundiff check`. All other runs must have none.
constexpr auto singleRunCauses = std::to_array<std::pair<const char*, const char*>>({
    {"base,no-set-epoch", "epoch_order_repeats"},
    {"base,no-set-epoch,rounding", "epoch_order_repeats"},
    {"base,ranks=2,rank0-data", "ranks_share_data"},
    {"base,ranks=2,dropout,shared-seed", "ranks_share_rng"},
    {"base,no-zero", "stale_gradients"},
    {"base,clip,no-zero", "stale_gradients"},
    {"base,ranks=2,bypass", "ranks_out_of_sync"},
    {"base,ranks=2,per-rank-lr", "ranks_out_of_sync"},
    {"base,ranks=2,manual-reduce,per-rank-init", "ranks_out_of_sync"},
    {"base,extra,skipped", "unused_parameters"},
    {"base,detach", "unused_parameters"},
    {"base,detach,seed=1", "unused_parameters"},
    {"base,no-zero,seed=1", "stale_gradients"},
    {"base,extra,skipped,ranks=2,find-unused", "unused_parameters"},
    {"base,extra,skipped,ranks=2,find-unused,bypass", "ranks_out_of_sync unused_parameters"},
    {"base,zero-late", "not_learning"},
    {"base,zero-backward", "not_learning"},
    {"base,zero-backward,seed=1", "not_learning"},
    {"base,dropout,checkpoint,lost-rng", "recompute_differs"},
    {"base,nan", "non_finite"},
    {"base,nan,at=7", "non_finite"},
    {"base,odd,ranks=2", "validation_padding"},
    {"base,sequential", ""},
    // Different initial weights and the same data are typical of model parallelism.
    {"base,ranks=2,manual-reduce,per-rank-init,rank0-data", ""},
});

std::set<std::string> collectRunNames()
{
    std::set<std::string> runs;
    for (const FaultCase& faultCase : faultCases) {
        runs.insert({faultCase.a, faultCase.getNameOfB()});
    }
    for (const auto& [run, causes] : singleRunCauses) {
        runs.insert(run);
    }
    return runs;
}

} // namespace

class TracesTest : public QObject {
    Q_OBJECT

    CliFixture m_rundiff;

private Q_SLOTS:
    void initTestCase()
    {
        Argv arguments{getSourcePath("tests/diagnose/fork_runner.py"), getProgramPath("../lib/rundiff/probe"),
                       m_rundiff.directory / "runs"};
        std::ranges::copy(collectRunNames(), std::back_inserter(arguments));
        const ProcessResult outcome = runProcess(getPythonPath(), arguments);
        QVERIFY2(outcome.exitStatus == 0, outcome.standardError.c_str());
        QCOMPARE(m_rundiff({"import", m_rundiff.directory / "runs"}).exitStatus, 0);
    }

    void compareReportsExpectedCauses_data()
    {
        QTest::addColumn<std::size_t>("row");
        for (std::size_t row = 0; row < faultCases.size(); ++row) {
            QTest::addRow("%s + %s", faultCases[row].a, faultCases[row].b) << row;
        }
    }

    void compareReportsExpectedCauses()
    {
        QFETCH(std::size_t, row);
        const FaultCase& faultCase = faultCases[row];
        const QJsonDocument result = m_rundiff.runJson({"compare", faultCase.a, faultCase.getNameOfB()});
        const std::string causes = QJsonDocument(result["causes"].toArray()).toJson().toStdString();
        QVERIFY2(result.isObject() && joinCauseIds(result) == faultCase.expectedCauses,
                 (result["summary"].toString().toStdString() + causes).c_str());
        VERIFY_CONTAINS(causes, faultCase.expectedText);
        for (const QJsonValue cause : result["causes"].toArray()) {
            QVERIFY(!cause["evidence"].toArray().empty() && !cause["next"].toString().isEmpty());
        }
        // The causes do not depend on which run is the baseline.
        QCOMPARE(joinCauseIds(m_rundiff.runJson({"compare", faultCase.getNameOfB(), faultCase.a})),
                 faultCase.expectedCauses);
    }

    void checkReportsExpectedCauses()
    {
        const std::map<std::string, const char*> expected(singleRunCauses.begin(), singleRunCauses.end());
        std::string mismatches;
        for (const std::string& run : collectRunNames()) {
            const QJsonDocument result = m_rundiff.runJson({"check", run});
            if (!result.isObject() || joinCauseIds(result) != (expected.contains(run) ? expected.at(run) : "")) {
                mismatches += run + ": " + joinCauseIds(result).toStdString() + '\n';
            }
        }
        QVERIFY2(mismatches.empty(), mismatches.c_str());
    }
};

QTEST_GUILESS_MAIN(TracesTest)
#include "traces_test.moc"
