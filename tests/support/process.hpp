#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

namespace swell::test {

using Command = std::vector<std::string>;
/// Variables to set on top of the test's own environment.
using Environment = std::map<std::string, std::string>;

struct RunOptions {
  std::filesystem::path folder = {};
  Environment environment = {};
  std::string input = {};
};

struct Result {
  int status = -1;  ///< -1 if a signal ended the process; 127 if it could not start.
  int signal = 0;
  std::string out;
  std::string err;

  bool ok() const { return status == 0; }
};

/// For `ASSERT_TRUE(result.ok()) << result`.
std::ostream& operator<<(std::ostream& stream, const Result& result);

/// A running program, started without a shell. It is killed if nobody waits for it.
class Process {
 public:
  explicit Process(const Command& command, const RunOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(int signal) const;
  Result wait();

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<std::FILE, Close>;

  // Files, unlike pipes, never fill up and block the child.
  File out_;
  File err_;
  pid_t id_ = 0;
};

Result run(const Command& command, const RunOptions& options = {});

}  // namespace swell::test
