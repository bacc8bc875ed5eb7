#include "core/train/tracing/tensorrecorder.h"

#include "core/train/cuda.h"

namespace rundiff::train {
namespace {

DType getTensorDtype(const at::Tensor& tensor)
{
    // In the order of DType.
    constexpr std::array types{at::kFloat, at::kDouble, at::kHalf, at::kBFloat16, at::kLong,
                               at::kInt,   at::kShort,  at::kChar, at::kByte,     at::kBool};
    const auto match = std::ranges::find(types, tensor.scalar_type());
    TORCH_CHECK(match != types.end(), "No fingerprint for ", tensor.scalar_type());
    return static_cast<DType>(match - types.begin());
}

} // namespace

std::uint32_t TensorRecorder::registerSite(Phase phase, TensorRole role, const ModuleInfo& module, std::string slot,
                                           bool isSummarized)
{
    return m_tracer.registerSite({.site = {phase, role, module.name, std::move(slot)},
                                  .className = module.className,
                                  .caller = module.caller ? module.caller->name : "",
                                  .hasCaller = module.caller != nullptr},
                                 isSummarized);
}

std::uint32_t TensorRecorder::registerSite(Phase phase, TensorRole role, ModuleInfo& module, std::size_t index,
                                           int callIndex, bool isSummarized)
{
    const auto [entry, isNew] = module.sites.try_emplace({phase, role, index, callIndex});
    if (isNew) {
        const std::string slot = std::to_string(index) + (callIndex > 1 ? '#' + std::to_string(callIndex) : "");
        entry->second = registerSite(phase, role, module, slot, isSummarized);
    }
    return entry->second;
}

Tracer::TensorItem TensorRecorder::makeItem(std::uint32_t site, std::uint8_t flags, const at::Tensor& tensor)
{
    TensorView view{tensor.const_data_ptr(), getTensorDtype(tensor), tensor.sizes(), tensor.strides()};
    if (tensor.is_cuda()) {
        view.device = static_cast<unsigned char>(tensor.get_device());
        view.stream = getCurrentStream(tensor.device());
    }
    return {site, flags, view};
}

void TensorRecorder::recordTensor(std::uint32_t site, std::uint8_t flags, const at::Tensor& tensor)
{
    const auto cacheEntry = std::find_if(m_cache.rbegin(), m_cache.rend(), [&](const CachedTensor& entry) {
        return entry.tensor._unsafe_get_target() == tensor.unsafeGetTensorImpl() && entry.version == tensor._version();
    });
    if (cacheEntry != m_cache.rend()) {
        m_tracer.recordByHandle(site, flags, cacheEntry->handle);
        return;
    }
    Tracer::TensorItem batchItem = makeItem(site, flags, tensor);
    batchItem.tensor.isBatched = true;
    constexpr std::size_t maxCacheSize = 16;
    if (m_cache.size() == maxCacheSize) {
        m_cache.erase(m_cache.begin());
    }
    m_cache.push_back({decltype(CachedTensor::tensor)(tensor.getIntrusivePtr()), tensor._version(),
                       m_tracer.recordTensor(batchItem)});
}

} // namespace rundiff::train
