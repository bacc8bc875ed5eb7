#include "core/store/hdf5file.h"

#include "core/base/error.h"

#include <crc32c/crc32c.h>

namespace rundiff::runfile {
namespace {

constexpr const char* checksumName = "crc32c";

Error makeExternalDataError(const h5::File& file)
{
    return Error(
        defineMessage("store.external_data", "Cannot read %1: it references external data.").arg(file.getName()));
}

} // namespace

std::uint32_t computeChecksum(std::span<const std::byte> bytes, std::uint32_t initialChecksum)
{
    return crc32c::Extend(initialChecksum, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

Error makeCorruptionError(const std::filesystem::path& file, const std::string& partName)
{
    return Error(
        defineMessage("store.corrupt_data", "%1 is corrupt: \"%2\" failed the integrity check.").arg(file, partName));
}

h5::DataSet openInternalDataSet(const h5::File& file, const std::string& name)
{
    if (file.getLinkType(name) != h5::LinkType::Hard) {
        throw makeExternalDataError(file);
    }
    h5::DataSet dataSet = file.getDataSet(name);
    const h5::DataSetCreateProps creationProperties = dataSet.getCreatePropertyList();
    const H5D_layout_t layout = H5Pget_layout(creationProperties.getId());
    if (layout == H5D_VIRTUAL || H5Pget_external_count(creationProperties.getId()) != 0) {
        throw makeExternalDataError(file);
    }
    if (layout != H5D_CONTIGUOUS || H5Pget_nfilters(creationProperties.getId()) != 0) {
        throw Error(
            defineMessage("store.repacked_file", "Cannot read %1: it was compressed or repacked by another program.")
                .arg(file.getName()));
    }
    const std::size_t elementCount = dataSet.getElementCount();
    const std::size_t elementSize = std::max<std::size_t>(1, dataSet.getDataType().getSize());
    if (elementCount > file.getFileSize() / elementSize ||
        H5Dget_storage_size(dataSet.getId()) != elementCount * elementSize) {
        throw makeCorruptionError(file.getName(), name);
    }
    return dataSet;
}

void writeWithChecksum(h5::File& file, const std::string& name, const h5::DataSpace& space, const h5::DataType& type,
                       std::span<const std::byte> bytes)
{
    h5::DataSet dataSet = file.createDataSet(name, space, type);
    dataSet.createAttribute(checksumName, computeChecksum(bytes));
    if (!bytes.empty()) {
        dataSet.write_raw(bytes.data(), type);
    }
}

void readWithChecksum(const h5::DataSet& dataSet, std::span<std::byte> bytes)
{
    if (!bytes.empty()) {
        dataSet.read_raw(bytes.data(), dataSet.getDataType());
    }
    if (dataSet.hasAttribute(checksumName) &&
        dataSet.getAttribute(checksumName).read<std::uint32_t>() != computeChecksum(bytes)) {
        throw makeCorruptionError(dataSet.getFile().getName(), dataSet.getPath().substr(1));
    }
}

void writeText(h5::File& file, const std::string& name, const std::string& text)
{
    const h5::FixedLengthStringType type(text.size(), h5::StringPadding::NullPadded, h5::CharacterSet::Utf8);
    writeWithChecksum(file, name, h5::DataSpace::Scalar(), type, std::as_bytes(std::span(text)));
}

std::string readText(const h5::File& file, const std::string& name)
{
    const h5::DataSet dataSet = openInternalDataSet(file, name);
    const h5::DataType type = dataSet.getDataType();
    if (!type.isFixedLenStr() || dataSet.getElementCount() != 1) {
        throw makeCorruptionError(file.getName(), name);
    }
    std::string text(type.getSize(), '\0');
    readWithChecksum(dataSet, std::as_writable_bytes(std::span(text)));
    return text;
}

} // namespace rundiff::runfile
