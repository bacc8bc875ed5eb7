#include "core/probe/tensorrecorder.h"

namespace rundiff::probe {
namespace {

Object getItem(const Object& table, const Object& key)
{
    return Object::fromNewReference(PyObject_GetItem(table.getPointer(), key.getPointer()));
}

} // namespace

std::int64_t getVersion(const Object& tensor)
{
    try {
        return tensor.getAttribute<"_version">().toInteger();
    } catch (const python::PythonException&) {
        python::clearExceptionOrRethrow(PyExc_RuntimeError);
        return -1;
    }
}

TensorRecorder::TensorRecorder(Tracer& tracer, const Object& host)
    : m_tracer(tracer),
      m_host(host),
      m_isPlainType(host.getAttribute<"is_plain_type">()),
      m_activationRegions(host.getAttribute<"activation_regions">()),
      m_dtypes(host.getAttribute<"dtypes">()),
      m_cpuDevice(host.getAttribute<"cpu_device">()),
      m_getStream(host.getAttribute<"get_stream">()),
      m_disableTorchFunction(host.getAttribute<"disable_torch_function">())
{
}

std::uint32_t TensorRecorder::registerSite(Phase phase, TensorRole role, const SharedModule& module,
                                           const std::string& slot, bool isSummarized)
{
    ModuleInfo& owner = *getModuleOrOutside(module);
    const std::string key = std::string{static_cast<char>(phase), static_cast<char>(role), isSummarized} + slot;
    if (const auto cacheEntry = owner.siteIndices.find(key); cacheEntry != owner.siteIndices.end()) {
        return cacheEntry->second;
    }
    const SiteInfo info{{phase, role, owner.name, slot},
                        owner.className,
                        owner.caller ? owner.caller->name : "",
                        owner.caller != nullptr};
    return owner.siteIndices[key] = m_tracer.registerSite(info, isSummarized);
}

std::optional<Tracer::FingerprintHandle> TensorRecorder::recordTensor(std::uint32_t site, std::uint8_t flags,
                                                                      const Object& tensor, bool isBatched)
{
    const std::optional<TensorStorage> storage = tryReadStorage(tensor, isBatched, isBatched);
    return storage ? std::optional(m_tracer.recordTensor({site, flags, storage->view})) : std::nullopt;
}

std::optional<Tracer::FingerprintHandle> TensorRecorder::submitDeferred(const Object& tensor)
{
    const std::optional<TensorStorage> storage = tryReadStorage(tensor, true, false);
    return storage ? std::optional(m_tracer.submitDeferred(storage->view)) : std::nullopt;
}

void TensorRecorder::recordTensors(const Object& items, std::uint8_t flags)
{
    const std::int64_t count = items.size();
    std::vector<TensorStorage> storages;
    std::vector<Tracer::TensorItem> presentItems;
    storages.reserve(count);
    presentItems.reserve(count);
    for (std::int64_t index = 0; index < count; ++index) {
        const Object item = items[index];
        const auto site = static_cast<std::uint32_t>(item[0].toInteger());
        if (const Object tensor = item[1]; tensor.isNone()) {
            m_tracer.recordAbsentGradient(site);
        } else if (std::optional<TensorStorage> storage = tryReadStorage(tensor, false, false)) {
            const bool isPaddedCopy =
                storage->view.shard && storage->view.getWidth() > storage->view.shard->elementCount;
            presentItems.push_back({site, flags, storages.emplace_back(std::move(*storage)).view});
            // At most one padded copy exists at a time.
            if (isPaddedCopy) {
                m_tracer.recordTensors(presentItems);
                presentItems.clear();
                storages.clear();
            }
        }
    }
    m_tracer.recordTensors(presentItems);
}

std::optional<TensorRecorder::TensorStorage> TensorRecorder::tryReadStorage(const Object& tensor, bool isBatched,
                                                                            bool isActivation)
{
    try {
        const bool mayBeShard = !isPlainTensor(tensor) || (isActivation && m_activationRegions.isTrue());
        if (std::optional<TensorStorage> storage =
                mayBeShard ? readShard(tensor, isBatched) : readStorage(tensor, isBatched)) {
            return storage;
        }
    } catch (const python::PythonException&) {
        python::clearExceptionOrRethrow(PyExc_RuntimeError);
    }
    m_host.callMethod<"report_untraced_tensor">(tensor);
    return std::nullopt;
}

bool TensorRecorder::isPlainTensor(const Object& tensor) const
{
    return getItem(m_isPlainType, tensor.getType()).isTrue();
}

std::optional<TensorRecorder::TensorStorage> TensorRecorder::readShard(const Object& tensor, bool isBatched) const
{
    const Object location = m_host.callMethod<"locate_shard">(tensor, python::toPython(isBatched));
    std::optional<TensorStorage> storage;
    if (const Object localTensor = location[0]; localTensor.isNone()) {
        static constexpr std::int64_t emptySize = 0;
        storage = {.view = {.sizes = {&emptySize, 1}, .strides = {&emptySize, 1}}};
    } else if (isPlainTensor(localTensor)) {
        storage = readStorage(localTensor, isBatched);
    }
    if (storage && location.size() > 1) {
        storage->view.shard = {location[1].toInteger(), location[2].toInteger(), location[3].toInteger(),
                               static_cast<std::uint32_t>(location[4].toInteger()),
                               static_cast<std::uint16_t>(location[5].toInteger())};
    }
    return storage;
}

std::optional<TensorRecorder::TensorStorage> TensorRecorder::readStorage(const Object& tensor, bool isBatched) const
{
    const Object type = m_dtypes.callMethod<"get">(tensor.getAttribute<"dtype">());
    const auto* data = std::bit_cast<const void*>(tensor.callMethod<"data_ptr">().toInteger());
    if (type.isNone() || !data) {
        return std::nullopt;
    }
    TensorStorage storage{
        tensor, {}, {.data = data, .type = static_cast<DType>(type.toInteger()), .isBatched = isBatched}};
    if (!tensor.getAttribute<"device">().equals(m_cpuDevice)) {
        if (m_getStream.isNone() || !tensor.getAttribute<"is_cuda">().isTrue()) {
            return std::nullopt;
        }
        const Object device = tensor.callMethod<"get_device">();
        storage.view.device = static_cast<int>(device.toInteger());
        storage.view.stream = std::bit_cast<void*>(m_getStream(device).toInteger());
    }
    const Object sizes = tensor.getAttribute<"shape">();
    const Object strides = tensor.callMethod<"stride">();
    const std::int64_t count = sizes.size();
    storage.sizesAndStrides.resize(2 * count);
    for (std::int64_t axis = 0; axis < count; ++axis) {
        storage.sizesAndStrides[axis] = sizes[axis].toInteger();
        storage.sizesAndStrides[count + axis] = strides[axis].toInteger();
    }
    storage.view.sizes = std::span(storage.sizesAndStrides).first(count);
    storage.view.strides = std::span(storage.sizesAndStrides).last(count);
    return storage;
}

Object TensorRecorder::fetchException()
{
    PyObject* exceptionType = nullptr;
    PyObject* error = nullptr;
    PyObject* traceback = nullptr;
    PyErr_Fetch(&exceptionType, &error, &traceback);
    PyErr_NormalizeException(&exceptionType, &error, &traceback);
    if (traceback) {
        PyException_SetTraceback(error, traceback);
    }
    Py_DecRef(exceptionType);
    Py_DecRef(traceback);
    return Object::fromNewReference(error);
}

} // namespace rundiff::probe
