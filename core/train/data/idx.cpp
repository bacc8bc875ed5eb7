#include "core/base/error.h"
#include "core/base/value.h"
#include "core/train/data/images.h"

#include <array>
#include <fstream>
#include <memory>
#include <vector>

#ifdef RUNDIFF_ZLIB
#include <zlib.h>
#endif

namespace rundiff::train {
namespace {

namespace fs = std::filesystem;

constexpr MessageTemplate readFailedMessage = defineMessage("data.read_failed", "Cannot read %1: %2");

#ifdef RUNDIFF_ZLIB
/// zlib reads an uncompressed file unchanged.
std::string readBytes(const fs::path& file)
{
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rb"), gzclose);
    if (!stream) {
        throw Error(readFailedMessage.arg(file, describeErrno()));
    }
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (gzeof(stream.get()) == 0) {
        const int count = gzread(stream.get(), block.data(), block.size());
        // gzread() succeeds on a truncated file; only gzerror() reports it.
        int status = Z_OK;
        if (const std::string_view message = gzerror(stream.get(), &status); status != Z_OK) {
            throw Error(readFailedMessage.arg(file, message.substr(message.rfind(": ") + 2)));
        }
        bytes.append(block.data(), count);
    }
    return bytes;
}
#else
std::string readBytes(const fs::path& file)
{
    if (file.extension() == ".gz") {
        throw Error(defineMessage("data.zlib_unavailable",
                                  "%1 is gzip-compressed, but this worker was built without zlib. Decompress the file.")
                        .arg(file));
    }
    std::ifstream stream(file, std::ios::binary);
    if (!stream) {
        throw Error(readFailedMessage.arg(file, describeErrno()));
    }
    return {std::istreambuf_iterator<char>(stream), {}};
}
#endif

struct IdxArray {
    fs::path file;
    std::vector<std::int64_t> shape;
    std::string bytes;
};

/// Some copies of MNIST have a dot before "idx".
fs::path findIdxFile(const fs::path& directory, const std::string& name, int dimensionCount)
{
    const std::string suffix = "idx" + std::to_string(dimensionCount) + "-ubyte";
    const std::string standardName = name + '-' + suffix;
    const std::array candidates{standardName, standardName + ".gz", name + '.' + suffix};
    for (const std::string& candidate : candidates) {
        if (fs::is_regular_file(directory / candidate)) {
            return directory / candidate;
        }
    }
    throw Error(defineMessage("data.idx_file_not_found",
                              "%1 is not an MNIST-format directory: it contains neither %2 nor %2.gz.")
                    .arg(directory, standardName));
}

/// An IDX file has two zero bytes, the element type, the dimension count, a big-endian uint32 per dimension, and data.
IdxArray readIdxArray(const fs::path& directory, const std::string& name, int dimensionCount)
{
    constexpr char unsignedByteType = 8;
    IdxArray array{.file = findIdxFile(directory, name, dimensionCount)};
    array.bytes = readBytes(array.file);
    const std::size_t headerSize = 4 + 4 * dimensionCount;
    if (array.bytes.size() < headerSize ||
        !array.bytes.starts_with(std::string{0, 0, unsignedByteType, static_cast<char>(dimensionCount)})) {
        throw Error(
            defineMessage("data.invalid_idx_header", "%1 is not an IDX file of unsigned bytes with %2 dimensions.")
                .arg(array.file, dimensionCount));
    }
    double expectedSize = 1;
    for (std::size_t offset = 4; offset < headerSize; offset += 4) {
        std::int64_t size = 0;
        for (const unsigned char byte : array.bytes.substr(offset, 4)) {
            size = size << 8 | byte;
        }
        array.shape.push_back(size);
        expectedSize *= static_cast<double>(size);
    }
    array.bytes.erase(0, headerSize);
    if (expectedSize == 0) {
        throw Error(defineMessage("data.empty_idx_file", "%1 is empty.").arg(array.file));
    }
    if (expectedSize != static_cast<double>(array.bytes.size())) {
        throw Error(
            defineMessage("data.idx_size_mismatch", "%1 contains %2 bytes of data, but its header specifies %3.")
                .arg(array.file, array.bytes.size(), formatNumber(expectedSize)));
    }
    return array;
}

Images readImages(const fs::path& directory, const std::string& split)
{
    IdxArray images = readIdxArray(directory, split + "-images", 3);
    IdxArray labels = readIdxArray(directory, split + "-labels", 1);
    if (images.shape[0] != labels.shape[0]) {
        throw Error(defineMessage("data.label_count_mismatch", "%1 has %2 images, but %3 has %4 labels.")
                        .arg(images.file, images.shape[0], labels.file, labels.shape[0]));
    }
    return {images.shape[1], images.shape[2], std::move(images.bytes), std::move(labels.bytes)};
}

} // namespace

ImageSet readMnist(const fs::path& directory)
{
    ImageSet imageSet{readImages(directory, "train"), readImages(directory, "t10k")};
    if (imageSet.training.rowCount != imageSet.validation.rowCount ||
        imageSet.training.columnCount != imageSet.validation.columnCount) {
        throw Error(defineMessage("data.image_size_mismatch", "The train and t10k images in %1 have different sizes.")
                        .arg(directory));
    }
    return imageSet;
}

} // namespace rundiff::train
