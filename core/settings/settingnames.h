// The name of each setting, as `--set`, run files and the JSON reports spell it.
#pragma once

/// These are `const char*`, which converts implicitly to both `std::string` and `std::string_view`.
namespace rundiff::setting {

// The rows of getSettingTable().
constexpr const char* inplace = "inplace";
constexpr const char* findUnusedParameters = "find_unused_parameters";
constexpr const char* syncBatchnorm = "sync_batchnorm";
constexpr const char* setEpoch = "set_epoch";
constexpr const char* worldSize = "world_size";
constexpr const char* seed = "seed";
constexpr const char* steps = "steps";
constexpr const char* batchSize = "batch_size";
constexpr const char* accumulate = "accumulate";
constexpr const char* optimizer = "optimizer";
constexpr const char* lr = "lr";
constexpr const char* momentum = "momentum";
constexpr const char* weightDecay = "weight_decay";
constexpr const char* schedule = "schedule";
constexpr const char* clipNorm = "clip_norm";
constexpr const char* lossReduction = "loss_reduction";
constexpr const char* tbptt = "tbptt";
constexpr const char* shuffle = "shuffle";
constexpr const char* sameBatches = "same_batches";
constexpr const char* seedPerRank = "seed_per_rank";
constexpr const char* padValidation = "pad_validation";
constexpr const char* syncMetrics = "sync_metrics";
constexpr const char* device = "device";
constexpr const char* precision = "precision";
constexpr const char* tf32 = "tf32";
constexpr const char* deterministic = "deterministic";
constexpr const char* cudaGraph = "cuda_graph";
constexpr const char* backend = "backend";
constexpr const char* bucketCapMb = "bucket_cap_mb";
constexpr const char* threads = "threads";
constexpr const char* evalEvery = "eval_every";
constexpr const char* logEvery = "log_every";
constexpr const char* data = "data";
constexpr const char* sizes = "sizes";
constexpr const char* trace = "trace";
constexpr const char* traceSteps = "trace_steps";
constexpr const char* compile = "compile";
constexpr const char* traceCompiled = "trace_compiled";
constexpr const char* python = "python";

// Observed by the probe or the recorder; `--set` does not accept them.
constexpr const char* script = "script";
constexpr const char* scriptDigest = "script.digest";
constexpr const char* scriptSeed = "script_seed";
constexpr const char* ranksPrint = "ranks_print";
constexpr const char* modelParallel = "model_parallel";
constexpr const char* samplerShuffle = "sampler.shuffle";

} // namespace rundiff::setting
