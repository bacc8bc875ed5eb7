// The values of Cause::id. They appear in the JSON output and the manual, so they must not change.
#pragma once

namespace rundiff::cause_id {

constexpr const char* argumentDiffers = "argument_differs";
constexpr const char* attributeDiffers = "attribute_differs";
constexpr const char* backwardDiffers = "backward_differs";
constexpr const char* batchSizeDiffers = "batch_size_differs";
constexpr const char* batchnormPerRank = "batchnorm_per_rank";
constexpr const char* dataDiffers = "data_differs";
constexpr const char* epochOrderRepeats = "epoch_order_repeats";
constexpr const char* forwardDiffers = "forward_differs";
constexpr const char* gradientClipping = "gradient_clipping";
constexpr const char* gradientScaled = "gradient_scaled";
constexpr const char* initDiffers = "init_differs";
constexpr const char* inplaceOverwrite = "inplace_overwrite";
constexpr const char* learningRateDiffers = "learning_rate_differs";
constexpr const char* loggingOnly = "logging_only";
constexpr const char* lossWeighting = "loss_weighting";
constexpr const char* nonFinite = "non_finite";
constexpr const char* nondeterministic = "nondeterministic";
constexpr const char* notLearning = "not_learning";
constexpr const char* optimizerDiffers = "optimizer_differs";
constexpr const char* precisionDiffers = "precision_differs";
constexpr const char* precisionLoss = "precision_loss";
constexpr const char* ranksOutOfSync = "ranks_out_of_sync";
constexpr const char* ranksShareData = "ranks_share_data";
constexpr const char* ranksShareRng = "ranks_share_rng";
constexpr const char* recomputeDiffers = "recompute_differs";
constexpr const char* resumeMismatch = "resume_mismatch";
constexpr const char* rngConsumed = "rng_consumed";
constexpr const char* runFailed = "run_failed";
constexpr const char* staleGradients = "stale_gradients";
constexpr const char* stateDiffers = "state_differs";
constexpr const char* stepAxisDiffers = "step_axis_differs";
constexpr const char* structureDiffers = "structure_differs";
constexpr const char* trainEvalMode = "train_eval_mode";
constexpr const char* unusedParameters = "unused_parameters";
constexpr const char* validationPadding = "validation_padding";

} // namespace rundiff::cause_id
