#include "core/train/distributed/dataparallel.h"

#include "core/settings/settingnames.h"

#include <torch/csrc/distributed/c10d/logger.hpp>

#include <iostream>

namespace rundiff::train {
namespace {

/// PyTorch 2.11 added a parameter for bucket sizes; an empty list keeps the earlier behavior.
template <typename... Arguments>
std::shared_ptr<c10d::Reducer> constructReducer(const Arguments&... arguments)
{
    if constexpr (std::is_constructible_v<c10d::Reducer, Arguments...>) {
        return std::make_shared<c10d::Reducer>(arguments...);
    } else {
        return std::make_shared<c10d::Reducer>(arguments..., std::vector<std::int64_t>());
    }
}

std::shared_ptr<c10d::Reducer> makeReducer(const Model& model, const ProcessGroup& group, const Properties& settings)
{
    const std::vector<at::Tensor> parameters = model.parameters();
    std::unordered_map<std::size_t, std::string> names;
    for (const std::string& name : model.named_parameters().keys()) {
        names.emplace(names.size(), name);
    }
    const bool findUnused = getSetting<bool>(settings, setting::findUnusedParameters);
    const auto bucketBytes = static_cast<std::int64_t>(getSetting<double>(settings, setting::bucketCapMb) * (1 << 20));
    const std::int64_t firstBucketBytes =
        bucketBytes == c10d::kDefaultBucketBytesCap ? c10d::kDefaultFirstBucketBytes : bucketBytes;
    // Without find_unused_parameters, step 0 uses one bucket, and the Reducer then rebuilds them in gradient order.
    const std::vector<std::size_t> bucketLimits =
        findUnused ? std::vector<std::size_t>{std::size_t(firstBucketBytes), std::size_t(bucketBytes)}
                   : std::vector{std::numeric_limits<std::size_t>::max()};
    auto buckets = std::get<0>(c10d::compute_bucket_assignment_by_size(parameters, bucketLimits));
    std::ranges::reverse(buckets);
    const bool gradientAsBucketView = false;
    const bool skipUnusedBuckets = false;
    const bool usePythonReducer = false;
    return constructReducer(parameters, buckets, group.getNativeGroup(), std::vector<bool>(parameters.size()),
                            bucketBytes, findUnused, gradientAsBucketView, names, firstBucketBytes, skipUnusedBuckets,
                            usePythonReducer);
}

} // namespace

DataParallel::DataParallel(Model& model, const ProcessGroup& group, const Properties& settings)
    : m_model(model), m_group(group), m_buffers(model.buffers())
{
    if (group.getWorldSize() > 1) {
        group.broadcast(model.parameters());
        m_reducer = makeReducer(model, group, settings);
        // The Reducer reports its errors through the logger.
        m_logger = std::make_shared<c10d::Logger>(m_reducer);
        m_reducer->set_logger(m_logger);
    }
}

void DataParallel::runPass(const std::function<at::Tensor()>& forward, bool shouldReduce)
{
    if (!m_reducer || !shouldReduce) {
        forward().backward();
        return;
    }
    m_reducer->prepare_for_forward();
    if (m_reducer->rebuild_buckets()) {
        std::cerr << defineMessage("training.bucket_count", "Gradient buckets: %1.")
                         .arg(m_reducer->get_grad_buckets(false).size())
                         .text
                  << '\n';
    }
    const at::Tensor loss = forward();
    m_reducer->prepare_for_backward({loss});
    loss.backward();
    checkReductionFinished();
}

/// Python's DDP raises this error only in the next forward pass, after an update with unreduced gradients.
void DataParallel::checkReductionFinished() const
{
    try {
        m_reducer->check_finalized();
    } catch (const c10::Error& error) {
        std::vector<std::string> unusedNames;
        for (const auto& parameter : m_model.named_parameters()) {
            if (!parameter->grad().defined()) {
                unusedNames.push_back(parameter.key());
            }
        }
        if (unusedNames.empty()) {
            throw;
        }
        std::cerr << error.what_without_backtrace() << '\n';
        throw UnusedParametersError(
            defineMessage("training.unused_parameters",
                          "DDP cannot all-reduce the gradients, because these parameters were unused in the "
                          "backward pass: %1. Set find_unused_parameters=true.")
                .arg(c10::Join(", ", unusedNames)));
    }
}

} // namespace rundiff::train
