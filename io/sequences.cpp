#include "io/sequences.hpp"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hts_log.h>
#include <htslib/kstring.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include <fmt/core.h>
#include "io/text.hpp"
#include "swell/io/error.hpp"

namespace swell::io {

// Those that are not blank, without the spaces around them.
class SequenceReader::Lines {
 public:
  // By descriptor, since htslib would take some paths for addresses on the network.
  Lines(const std::string& path, bool is_standard_input) : path_(path) {
    hts_set_log_level(HTS_LOG_OFF);
    const int descriptor = is_standard_input ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
    if (descriptor >= 0) file_.reset(bgzf_dopen(descriptor, "r"));
    if (!file_) throw InputError(path, 0, std::strerror(errno));
  }
  Lines(const Lines&) = delete;
  ~Lines() { ks_free(&buffer_); }

  void advance() {
    for (text = {}; text.empty();) {
      if (rest_.empty() && !read()) return;
      // A lone carriage return ends a line too.
      text = rest_.substr(0, rest_.find('\r'));
      rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
      if (++number == 1 && text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
      text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
      text = text.substr(0, text.find_last_not_of(" \t") + 1);
    }
  }

  std::string_view text;  // Empty at the end.
  long number = 0;

 private:
  struct Close {
    void operator()(BGZF* file) const { bgzf_close(file); }
  };

  bool read() {
    const int size = bgzf_getline(file_.get(), '\n', &buffer_);
    if (size < -1 || file_->errcode != 0)
      throw InputError(path_, number + 1, "cannot be read, or its compression is damaged");
    if (size >= 0) rest_ = {buffer_.s, buffer_.l};
    return size >= 0;
  }

  const std::string& path_;
  std::unique_ptr<BGZF, Close> file_;
  kstring_t buffer_ = KS_INITIALIZE;
  std::string_view rest_;
};

SequenceReader::SequenceReader(const std::string& path)
    : path_(path == "-" ? "standard input" : path), lines_(std::make_unique<Lines>(path_, path == "-")) {
  lines_->advance();
  if (lines_->text.empty()) fmt::print(stderr, "swell: warning: {}: there is no record\n", path_);
}

SequenceReader::~SequenceReader() = default;

void SequenceReader::fail(const Sequence& record, const std::string& cause) const {
  throw InputError(path_, record.line, fmt::format("record {}: {}", shown(record.name), cause));
}

std::optional<Sequence> SequenceReader::next() {
  const std::string_view& line = lines_->text;
  if (line.empty()) return std::nullopt;
  const bool is_fastq = line[0] == '@';
  if (!is_fastq && line[0] != '>')
    throw InputError(path_, lines_->number,
                     fmt::format("not FASTA or FASTQ: a record must begin with > or @, not {}", shown(line)));
  const std::string_view header = line.substr(std::min(line.find_first_not_of(" \t", 1), line.size()));
  Sequence record{.name = std::string(header.substr(0, header.find_first_of(" \t"))), .line = lines_->number};
  if (record.name.empty()) throw InputError(path_, record.line, "a record has no name");
  if (std::ranges::any_of(record.name, [](unsigned char c) { return c < ' '; }))
    fail(record, "its name has a control character");
  for (lines_->advance(); !line.empty() && (is_fastq ? line[0] != '+' : line[0] != '>' && line[0] != '@');
       lines_->advance())
    add_letters(record);
  if (is_fastq) read_qualities(record);
  return record;
}

void SequenceReader::add_letters(Sequence& record) const {
  const auto is_letter = [](char c) { return (static_cast<unsigned char>((c | 0x20) - 'a') < 26) | (c == '*'); };
  unsigned char are_all = 1;
  for (const char c : lines_->text) are_all &= is_letter(c);
  if (are_all) return void(record.letters += lines_->text);
  for (const char c : lines_->text) {
    if (c == ' ' || c == '\t') continue;
    if (!is_letter(c))
      fail({.name = record.name, .line = lines_->number}, shown({&c, 1}) + " is not a letter of a sequence");
    record.letters += c;
  }
}

void SequenceReader::read_qualities(Sequence& record) {
  if (lines_->text.empty()) fail(record, "the file ends before its + line");
  for (lines_->advance(); !lines_->text.empty() && record.qualities.size() < record.letters.size(); lines_->advance())
    record.qualities += lines_->text;
  if (record.qualities.size() != record.letters.size()) fail(record, "its qualities are not as many as its letters");
  unsigned char are_all = 1;
  for (const char c : record.qualities) are_all &= static_cast<unsigned char>(c - '!') <= '~' - '!';
  if (!are_all) fail(record, "a quality is not a printable character");
}

}  // namespace swell::io
