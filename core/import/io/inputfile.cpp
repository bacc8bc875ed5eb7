#include "core/import/io/inputfile.h"

#include "core/import/warnings.h"

#include <algorithm>

#include <fcntl.h>
#include <unistd.h>

namespace rundiff {

InputFile::InputFile(std::filesystem::path path)
    : m_path(std::move(path)), m_descriptor(::open(m_path.c_str(), O_RDONLY | O_CLOEXEC))
{
    if (m_descriptor < 0) {
        throwReadError();
    }
    m_size = std::max<off_t>(0, ::lseek(m_descriptor, 0, SEEK_END));
}

InputFile::~InputFile()
{
    ::close(m_descriptor);
}

void InputFile::throwReadError() const
{
    throw Error(makeReadFailedMessage(m_path, describeErrno()));
}

void InputFile::readBytes(std::uint64_t offset, char* bytes, std::size_t byteCount) const
{
    for (std::size_t totalCount = 0; totalCount < byteCount;) {
        const ssize_t readCount =
            ::pread(m_descriptor, bytes + totalCount, byteCount - totalCount, static_cast<off_t>(offset + totalCount));
        if (readCount < 0) {
            throwReadError();
        }
        if (readCount == 0) {
            throw Error(defineMessage("import.truncated_during_read",
                                      "%1 was truncated while it was being read. Import it again.")
                            .arg(m_path));
        }
        totalCount += readCount;
    }
}

} // namespace rundiff
