/// HDF5 files of arrays and attributes, of which no more than a part need ever be in memory.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "swell/io/output_file.hpp"

namespace H5 {
class H5File;
}

namespace swell::io {

struct ArrayShape {
  std::string name;
  std::vector<long> sizes;  ///< The last is contiguous.
  bool is_integer = false;  ///< Of 64 bits.
};

using Attributes = std::vector<std::pair<std::string, double>>;

class ArrayWriter {
 public:
  ArrayWriter(const std::filesystem::path& path, const Attributes& attributes, const std::vector<ArrayShape>& arrays);

  /// The values of the arrays, in order.
  void append(std::span<const double> values) { append(std::as_bytes(values)); }
  void append(std::span<const long> values) { append(std::as_bytes(values)); }
  void commit() { file_.commit(); }

 private:
  struct Unwritten {
    long offset, bytes;
  };

  void append(std::span<const std::byte> bytes);

  OutputFile file_;
  std::vector<Unwritten> arrays_;
  std::size_t current_ = 0;
};

/// Throws InputError, with `kind` as the name of what the file should be.
class ArrayReader {
 public:
  ArrayReader(std::filesystem::path path, std::string kind);
  ~ArrayReader();

  [[nodiscard]] bool has_attribute(const std::string& name) const;
  [[nodiscard]] double attribute(const std::string& name) const;
  /// A box of an array, which must have this shape.
  [[nodiscard]] std::vector<double> read(const ArrayShape& array, const std::vector<long>& first,
                                         const std::vector<long>& counts) const;

 private:
  auto guarded(const auto& work) const;

  std::filesystem::path path_;
  std::string kind_;
  std::unique_ptr<H5::H5File> file_;
};

}  // namespace swell::io
