#pragma once

#include <string>

namespace swell::driver {

/// A private temporary folder, made on first use and removed with all that it holds.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// A path that ends in `name`, alone in a new folder: names cannot clash, and an #include finds nothing beside it.
  std::string path_for(const std::string& name);

  bool in_use() const { return !root_.empty(); }

 private:
  std::string root_;
  int folders_ = 0;
};

}  // namespace swell::driver
