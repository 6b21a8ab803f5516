#pragma once

#include <H5Cpp.h>

namespace swell::io {

/// Parallel file systems often have no locks, and Swell never changes a file in place. Also keeps HDF5 from printing.
inline H5::FileAccPropList without_locks() {
  H5::Exception::dontPrint();
  const H5::FileAccPropList access;
  H5Pset_file_locking(access.getId(), false, true);
  return access;
}

}  // namespace swell::io
