// An HDF5 file driver that defers write errors, since HDF5 corrupts the heap when it closes a file after one.
#pragma once

#include <H5Ipublic.h>

/// Not thread-safe, like HDF5 itself.
namespace rundiff::hdf5driver {

/// The sec2 driver, except that write, truncate and close always report success.
hid_t getDriverId();

/// Returns and clears the errno of the first failed write, or else of a failed open; 0 if there was none.
int takeError();

} // namespace rundiff::hdf5driver
