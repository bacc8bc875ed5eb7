#include "core/store/hdf5driver.h"

#include <hdf5.h>

#include <cerrno>
#include <stdexcept>
#include <utility>

namespace rundiff::hdf5driver {
namespace {

H5FD_class_t baseDriver;
int firstWriteError = 0;
/// Only the last attempt counts, since HDF5 tries to open a file before creating it.
int lastOpenError = 0;

H5FD_t* openAndRecordError(const char* name, unsigned flags, hid_t access, haddr_t maxAddress)
{
    H5FD_t* file = baseDriver.open(name, flags, access, maxAddress);
    lastOpenError = file ? 0 : errno;
    return file;
}

template <auto Member, typename... Arguments>
herr_t callAndRecordError(Arguments... arguments)
{
    errno = 0;
    if ((baseDriver.*Member)(arguments...) < 0 && firstWriteError == 0) {
        firstWriteError = errno == 0 ? EIO : errno;
    }
    return 0;
}

hid_t registerDriver()
{
    // The driver's function table is accessible only through an open file.
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access);
    H5FD_t* file = H5FDopen("/dev/null", H5F_ACC_RDONLY, access, HADDR_UNDEF);
    H5Pclose(access);
    if (!file) {
        throw std::runtime_error("HDF5 cannot open /dev/null");
    }
    baseDriver = *file->cls;
    H5FDclose(file);

    H5FD_class_t driverClass = baseDriver;
    driverClass.terminate = nullptr;
    driverClass.open = openAndRecordError;
    driverClass.write = callAndRecordError<&H5FD_class_t::write>;
    driverClass.truncate = callAndRecordError<&H5FD_class_t::truncate>;
    driverClass.close = callAndRecordError<&H5FD_class_t::close>;
    return H5FDregister(&driverClass);
}

} // namespace

hid_t getDriverId()
{
    static const hid_t driver = registerDriver();
    return driver;
}

int takeError()
{
    const int openError = std::exchange(lastOpenError, 0);
    const int writeError = std::exchange(firstWriteError, 0);
    return writeError != 0 ? writeError : openError;
}

} // namespace rundiff::hdf5driver
