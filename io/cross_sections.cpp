#include "io/cross_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numeric>

#include "io/hdf5.hpp"
#include "swell/io/error.hpp"

namespace swell::io {
namespace {

bool is_any(const std::vector<double>& values) {
  return std::ranges::any_of(values, [](double value) { return value > 0; });
}

class LibraryEntry {
 public:
  LibraryEntry(const std::string& path, const std::string& name)
      : path_(path), name_(name), file_(path, H5F_ACC_RDONLY, H5::FileCreatPropList::DEFAULT, without_locks()) {
    if (text(file_, "filetype", "") != "mgxs") throw InputError(path, 0, "not a multigroup library of OpenMC");
    groups_ = integer(file_, "energy_groups");
    if (groups_ < 1 || groups_ > kMostGroups) fail(fmt::format("the number of groups must be 1 to {}", kMostGroups));
    const std::vector<std::string> names = children(file_);
    if (std::ranges::count(names, name) == 0) fail(fmt::format("no such entry; there are {}", fmt::join(names, ", ")));
    entry_ = file_.openGroup(name);
  }

  CrossSections read(std::optional<long> temperature) const {
    require(entry_, "representation", "isotropic");
    require(entry_, "scatter_format", "legendre");
    require(entry_, "scatter_shape", "[G][G'][Order]");
    if (entry_.attrExists("atomic_weight_ratio")) fail("holds a nuclide's microscopic data, not a material's");
    const H5::Group data = child(entry_, choose(temperature));
    CrossSections made;
    made.total = numbers(data, "total", groups_);
    made.scatter = scatter(child(data, "scatter_data"));
    if (data.nameExists("fission")) made.fission = numbers(data, "fission", groups_);
    if (data.nameExists("nu-fission") && data.nameExists("chi")) {
      const std::vector<double> born = numbers(data, "nu-fission", groups_), chi = numbers(data, "chi", groups_);
      if (is_any(born) && !is_any(chi)) fail("chi is all zero, though nu-fission is not");
      made.set_production(born, chi);
    } else if (data.nameExists("nu-fission") && data.openDataSet("nu-fission").getSpace().getSimpleExtentNdims() == 2) {
      made.production = numbers(data, "nu-fission", groups_ * groups_);
    } else if (data.nameExists("nu-fission") || data.nameExists("prompt-nu-fission") || is_any(made.fission)) {
      fail("fission must be given as nu-fission with chi, or as a nu-fission matrix");
    }
    return made;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(path_, 0, name_ + ": " + cause); }

  static std::vector<std::string> children(const H5::Group& group) {
    std::vector<std::string> names(group.getNumObjs());
    for (std::size_t k = 0; k < names.size(); ++k) names[k] = group.getObjnameByIdx(k);
    return names;
  }

  void require_member(const H5::Group& group, const std::string& name) const {
    if (!group.nameExists(name)) fail(fmt::format("{} is missing", name));
  }

  [[nodiscard]] H5::Group child(const H5::Group& group, const std::string& name) const {
    require_member(group, name);
    return group.openGroup(name);
  }

  H5::Attribute single(const H5::H5Object& object, const char* name) const {
    if (!object.attrExists(name) || object.openAttribute(name).getSpace().getSimpleExtentNpoints() != 1) {
      fail(fmt::format("the attribute {} must have one value", name));
    }
    return object.openAttribute(name);
  }

  std::string text(const H5::H5Object& object, const char* name, std::string value) const {
    if (object.attrExists(name)) single(object, name).read(single(object, name).getStrType(), value);
    return value;
  }

  long integer(const H5::H5Object& object, const char* name) const {
    long value = 0;
    single(object, name).read(H5::PredType::NATIVE_LONG, &value);
    return value;
  }

  void require(const H5::H5Object& object, const char* name, const std::string& wanted) const {
    const std::string found = text(object, name, wanted);
    if (found != wanted) fail(fmt::format(R"({} is "{}", and only "{}" can be used)", name, found, wanted));
  }

  [[nodiscard]] std::string choose(std::optional<long> temperature) const {
    const std::vector<std::string> all = children(child(entry_, "kTs"));
    const std::string wanted = temperature ? fmt::format("{}K", *temperature) : all.size() == 1 ? all[0] : "";
    if (std::ranges::count(all, wanted) == 0)
      fail(fmt::format("the temperature must be one of {}", fmt::join(all, ", ")));
    return wanted;
  }

  std::vector<double> numbers(const H5::Group& group, const char* name, long count, bool is_signed = false) const {
    require_member(group, name);
    const H5::DataSet set = group.openDataSet(name);
    const long found = set.getSpace().getSimpleExtentNpoints();
    if (found != count) fail(fmt::format("{} has {} values, and {} are needed", name, found, count));
    std::vector<double> values(count);
    set.read(values.data(), H5::PredType::NATIVE_DOUBLE);
    for (const double value : values) {
      if (!std::isfinite(value) || (value < 0 && !is_signed)) fail(fmt::format("{} holds {}", name, value));
    }
    return values;
  }

  // The matrix includes the particles that (n,xn) reactions add, so the multiplicities are not needed.
  [[nodiscard]] std::vector<std::vector<double>> scatter(const H5::Group& group) const {
    constexpr long kMostOrder = 32;
    const long order = integer(entry_, "order");
    if (order < 0 || order > kMostOrder) fail(fmt::format("the Legendre order must be 0 to {}", kMostOrder));
    const std::vector<double> first = numbers(group, "g_min", groups_), last = numbers(group, "g_max", groups_);
    long count = 0;
    for (long from = 0; from < groups_; ++from) {
      if (first[from] < 1 || last[from] < first[from] || last[from] > static_cast<double>(groups_)) {
        fail(fmt::format("g_min and g_max of group {} are out of range", from + 1));
      }
      count += static_cast<long>(last[from]) - static_cast<long>(first[from]) + 1;
    }
    const std::vector<double> flat = numbers(group, "scatter_matrix", count * (order + 1), true);
    if (group.openDataSet("scatter_matrix").getSpace().getSimpleExtentNdims() > 1) fail("scatter_matrix must be flat");
    std::vector matrices(order + 1, std::vector<double>(groups_ * groups_));
    auto next = flat.begin();
    for (long from = 0; from < groups_; ++from) {
      for (auto to = static_cast<long>(first[from]) - 1; to < static_cast<long>(last[from]); ++to) {
        if (*next < 0) fail(fmt::format("scattering from group {} to {} is negative: {}", from + 1, to + 1, *next));
        for (std::vector<double>& matrix : matrices) matrix[from * groups_ + to] = *next++;
      }
    }
    return matrices;
  }

  const std::string &path_, &name_;
  H5::H5File file_;
  H5::Group entry_;
  long groups_ = 0;
};

}  // namespace

void CrossSections::set_production(const std::vector<double>& nu_fission, const std::vector<double>& chi) {
  const double sum = std::accumulate(chi.begin(), chi.end(), 0.0);
  production.clear();
  for (const double born : nu_fission) {
    for (const double share : chi) production.push_back(sum > 0 ? born * share / sum : 0);
  }
}

CrossSections read_openmc_library(const std::string& path, const std::string& name, std::optional<long> temperature) {
  if (!std::ifstream(path)) throw InputError(path, 0, fmt::format("cannot read: {}", std::strerror(errno)));
  try {
    return LibraryEntry(path, name).read(temperature);
  } catch (const H5::Exception& error) {
    throw InputError(path, 0, "not a whole multigroup library in HDF5: " + error.getDetailMsg());
  }
}

}  // namespace swell::io
