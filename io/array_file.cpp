#include "io/array_file.hpp"

#include <unistd.h>

#include <cstring>
#include <numeric>

#include <fmt/core.h>
#include "io/hdf5.hpp"
#include "swell/io/error.hpp"

namespace swell::io {
namespace {

long values_in(const std::vector<long>& sizes) {
  return std::reduce(sizes.begin(), sizes.end(), 1L, std::multiplies());
}

std::vector<hsize_t> in_hdf5(const std::vector<long>& sizes) { return {sizes.begin(), sizes.end()}; }

H5::DataSpace space_of(const std::vector<long>& sizes) {
  return {static_cast<int>(sizes.size()), in_hdf5(sizes).data()};
}

}  // namespace

// HDF5 does not recover from a failed write. So it only lays the file out, and only once there is room for that.
ArrayWriter::ArrayWriter(const std::filesystem::path& path, const Attributes& attributes,
                         const std::vector<ArrayShape>& arrays)
    : file_(path) {
  const long layout_bytes = (1 << 16) + (1 << 13) * std::ssize(arrays);
  long bytes = layout_bytes;
  for (const ArrayShape& array : arrays) bytes += values_in(array.sizes) * static_cast<long>(sizeof(double));
  file_.require_room(layout_bytes, bytes);
  try {
    H5::H5File file(file_.temporary(), H5F_ACC_TRUNC, H5::FileCreatPropList::DEFAULT, without_locks());
    for (const auto& [name, value] : attributes)
      file.createAttribute(name, H5::PredType::IEEE_F64LE, H5::DataSpace()).write(H5::PredType::NATIVE_DOUBLE, &value);
    const H5::DSetCreatPropList unfilled;
    unfilled.setAllocTime(H5D_ALLOC_TIME_EARLY);
    unfilled.setFillTime(H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(unfilled.getId(), false);
    for (const ArrayShape& array : arrays) {
      const H5::DataSet set =
          file.createDataSet(array.name, array.is_integer ? H5::PredType::NATIVE_LONG : H5::PredType::NATIVE_DOUBLE,
                             space_of(array.sizes), unfilled);
      arrays_.push_back({static_cast<long>(set.getOffset()), static_cast<long>(set.getStorageSize())});
    }
    file.close();
  } catch (const H5::Exception& error) {
    throw std::runtime_error(fmt::format("{}: cannot write: {}", path.string(), error.getDetailMsg()));
  }
}

void ArrayWriter::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    Unwritten& array = arrays_.at(current_);
    const long count = std::min(array.bytes, std::ssize(bytes));
    file_.seek(array.offset);
    file_.write({reinterpret_cast<const char*>(bytes.data()), static_cast<std::size_t>(count)});
    array.offset += count, array.bytes -= count;
    current_ += array.bytes == 0;
    bytes = bytes.subspan(count);
  }
}

auto ArrayReader::guarded(const auto& work) const {
  try {
    return work();
  } catch (const H5::Exception&) {
    throw InputError(path_, 0, "not a whole " + kind_);
  }
}

ArrayReader::ArrayReader(std::filesystem::path path, std::string kind)
    : path_(std::move(path)), kind_(std::move(kind)) {
  if (access(path_.c_str(), R_OK) != 0) throw InputError(path_, 0, std::strerror(errno));
  file_ = guarded([&] {
    return std::make_unique<H5::H5File>(path_, H5F_ACC_RDONLY, H5::FileCreatPropList::DEFAULT, without_locks());
  });
}

ArrayReader::~ArrayReader() = default;

bool ArrayReader::has_attribute(const std::string& name) const {
  return guarded([&] { return file_->attrExists(name); });
}

double ArrayReader::attribute(const std::string& name) const {
  if (!has_attribute(name))
    throw InputError(path_, 0, fmt::format("not a whole {}: it has no attribute {}", kind_, name));
  return guarded([&] {
    const H5::Attribute found = file_->openAttribute(name);
    if (found.getSpace().getSimpleExtentNpoints() != 1) throw InputError(path_, 0, name + " is not one number");
    double value = 0;
    found.read(H5::PredType::NATIVE_DOUBLE, &value);
    return value;
  });
}

std::vector<double> ArrayReader::read(const ArrayShape& array, const std::vector<long>& first,
                                      const std::vector<long>& counts) const {
  return guarded([&] {
    const H5::DataSet set = file_->openDataSet(array.name);
    const H5::DataSpace stored = set.getSpace();
    std::vector<hsize_t> sizes(stored.getSimpleExtentNdims());
    stored.getSimpleExtentDims(sizes.data());
    if (sizes != in_hdf5(array.sizes)) throw InputError(path_, 0, array.name + " has another shape than it should");
    std::vector<double> values(values_in(counts));
    stored.selectHyperslab(H5S_SELECT_SET, in_hdf5(counts).data(), in_hdf5(first).data());
    set.read(values.data(), H5::PredType::NATIVE_DOUBLE, space_of(counts), stored);
    return values;
  });
}

}  // namespace swell::io
