/// Values on the cells of a mesh, as an HDF5 file with an XDMF file beside it that ParaView and VisIt open.
#pragma once

#include <optional>

#include "io/array_file.hpp"

namespace swell::io {

struct Dataset {
  /// The planes between the cells along x, y and, in three dimensions, z. Cells along x are contiguous.
  std::vector<std::vector<double>> planes;
  std::vector<std::string> fields;
  Attributes attributes;
  /// If there are these, they are the cells.
  std::span<const std::array<int, 4>> tetrahedra = {};
  std::span<const std::array<double, 3>> nodes = {};
};

/// Throws InputError if DatasetWriter could not create its files.
void check_dataset_path(const std::filesystem::path& path);

/// Writes `path`, and the same with the extension .xdmf.
class DatasetWriter {
 public:
  DatasetWriter(const std::filesystem::path& path, Dataset dataset);

  /// The values of the fields, in order.
  void append(std::span<const double> values) { data_->append(values); }
  void commit() { data_->commit(), index_.commit(); }

 private:
  OutputFile index_;
  std::optional<ArrayWriter> data_;
};

}  // namespace swell::io
