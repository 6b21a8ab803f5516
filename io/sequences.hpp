/// FASTA and FASTQ, plain or gzipped, a record at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace swell::io {

struct Sequence {
  std::string name;       ///< The header's first word.
  std::string letters{};  ///< As written, without spaces.
  std::string qualities{};
  long line = 0;
};

class SequenceReader {
 public:
  /// `-` is the standard input. All of these throw InputError.
  explicit SequenceReader(const std::string& path);
  ~SequenceReader();

  std::optional<Sequence> next();
  [[noreturn]] void fail(const Sequence& record, const std::string& cause) const;

 private:
  class Lines;

  void add_letters(Sequence& record) const;
  void read_qualities(Sequence& record);

  std::string path_;
  std::unique_ptr<Lines> lines_;
};

}  // namespace swell::io
