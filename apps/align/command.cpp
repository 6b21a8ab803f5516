#include "align/command.hpp"

#include <filesystem>

#include <fmt/core.h>
#include "align/formats.hpp"
#include "common/memory.hpp"
#include "io/score_table.hpp"
#include "swell/io/error.hpp"

namespace swell::align {
namespace {

// In the order of Mode, and of Format.
const std::vector<std::string> kModes = {"local", "global", "semi-global"},
                               kFormats = {"score", "paf", "sam", "blast", "pretty"};

struct Request {
  std::string queries, targets, table, device, mode = "local", format = "score";
  long match = 2, mismatch = -3;
  Search search;
};

Letters letters_of(const Request& request) {
  if (request.table.empty()) return Letters(request.match, request.mismatch);
  if (const auto named = Letters::named(request.table)) return *named;
  if (!std::filesystem::exists(request.table))
    throw io::InputError(request.table, 0, "neither a file, nor blosum45, 50, 62, 80 or 90, nor pam30, 70, 120 or 250");
  const io::ScoreTable table = io::read_score_table(request.table);
  return {table.alphabet, table.scores};
}

// Queries come a chunk at a time. So do their targets, if they are paired and no header needs them first.
class Stream {
 public:
  Stream(const Request& request, const Search& search, const Report& report)
      : search_(search), report_(report), query_file_(request.queries), target_file_(request.targets) {
    if (holds_targets()) {
      while (auto target = target_file_.next()) targets_.push_back(std::move(*target));
    }
    for (const io::Sequence& target : targets_) report_.searched += search.is_paired ? 0 : std::ssize(target.letters);
    if (report.format == Format::kSam) print_sam_header(out_, targets_, target_file_);
  }

  void run() {
    do {
      const std::size_t first_target = read_chunk();
      const std::vector<Hit> hits = find_hits(search_, queries_, std::span(targets_).subspan(first_target));
      auto next = hits.begin();
      for (const Query& query : queries_) {
        const auto end = std::find_if(next, hits.end(), [&](const Hit& hit) { return hit.query != &query; });
        report_.print(out_, query, {std::exchange(next, end), end});
      }
      if (std::fwrite(out_.data(), 1, out_.size(), stdout) != out_.size())
        throw std::runtime_error("cannot write the standard output");
      out_.clear();
    } while (!queries_.empty());
    if (search_.is_paired && has_partner())
      target_file_.fail(targets_[partners_], "--paired, but the queries have ended");
  }

 private:
  [[nodiscard]] bool holds_targets() const { return !search_.is_paired || report_.format == Format::kSam; }

  bool has_partner() {
    if (auto target = holds_targets() ? std::nullopt : target_file_.next()) targets_.push_back(std::move(*target));
    return partners_ < targets_.size();
  }

  // Returns the place of its first target.
  std::size_t read_chunk() {
    constexpr std::size_t kLetters = 1 << 26;
    const std::size_t pairs = search_.is_on_device ? 1 << 18 : 1 << 14;
    queries_.clear();
    if (!holds_targets()) targets_.clear(), partners_ = 0;
    const std::size_t first = partners_, each = search_.is_paired ? 1 : std::max<std::size_t>(targets_.size(), 1);
    for (std::size_t letters = 0; queries_.size() * each < pairs && letters < kLetters;) {
      auto record = query_file_.next();
      if (!record) break;
      Query& query = queries_.emplace_back(Query{std::move(*record)});
      prepare(query), letters += query.record.letters.size();
      if (!search_.is_paired) continue;
      if (!has_partner()) query_file_.fail(query.record, "--paired, but the targets have ended");
      letters += targets_[partners_++].letters.size();
    }
    return first;
  }

  void prepare(Query& query) const {
    if (report_.format == Format::kSam) check_sam_query(query.record, query_file_);
    if (!search_.has_both_strands) return;
    auto reversed = reverse_complement(query.record.letters);
    if (!reversed) query_file_.fail(query.record, "--both-strands needs nucleotides");
    query.reversed = std::move(*reversed);
  }

  const Search& search_;
  Report report_;
  io::SequenceReader query_file_, target_file_;
  std::vector<Query> queries_;
  std::vector<io::Sequence> targets_;
  std::size_t partners_ = 0;  // The targets that have their query.
  fmt::memory_buffer out_;
};

void run(const Request& request) {
  if (request.queries == "-" && request.targets == "-") throw io::InputError("only one file can be the standard input");
  Search search = request.search;
  Options& options = search.options;
  options.scoring.letters = letters_of(request);
  options.mode = static_cast<Mode>(std::ranges::find(kModes, request.mode) - kModes.begin());
  Report report{static_cast<Format>(std::ranges::find(kFormats, request.format) - kFormats.begin()),
                options.scoring.letters};
  search.is_on_device = request.device == "cuda";
  if (search.is_on_device && options.band) throw io::InputError("--band is for --device cpu");
  if (search.is_on_device) app::require_device(0, {});
  options.traces = report.format != Format::kScore;
  if (report.format == Format::kBlast) {
    if (options.mode != Mode::kLocal)
      throw io::InputError("the statistics of --format blast hold only for --mode local");
    report.statistics = statistics_of(request.table, options.scoring);
  }
  Stream(request, search, report).run();
}

}  // namespace

app::Action describe_command(CLI::App& command) {
  const auto request = std::make_shared<Request>();
  Search& search = request->search;
  constexpr long kMost = Letters::kLargestScore;
  command.description("Aligns every query with every target, exactly.");
  command.footer(
      "Example:\n  swell align --matrix blosum62 --gap-open 11 --gap-extend 1 --top 10 --format blast q.fa db.fa");
  command.add_option("query", request->queries, "FASTA or FASTQ, plain or gzipped; - is the standard input")
      ->required();
  command.add_option("target", request->targets, "The same")->required();
  command.add_flag("--paired", search.is_paired, "Aligns each query only with the target at its own place");
  command.add_flag("--both-strands", search.has_both_strands, "Also tries the query's reverse complement");
  command.add_option("--top", search.top, "Keeps each query's best targets, best first")
      ->check(CLI::Range(1, INT_MAX, ""));
  command.add_option("--min-score", search.least_score, "Drops alignments that score less");
  command.add_option("--band", search.options.band, "How far a path may stray from the corners' diagonals")
      ->check(CLI::Range(0, INT_MAX, ""));
  CLI::Option* const table =
      command.add_option("--matrix", request->table, "A name such as blosum62, or a file in NCBI's format");
  command.option_defaults()->always_capture_default();
  command.add_option("--match", request->match)->check(CLI::Range(1L, kMost))->excludes(table);
  command.add_option("--mismatch", request->mismatch)->check(CLI::Range(-kMost, 0L))->excludes(table);
  command.add_option("--gap-open", search.options.scoring.open, "A gap of length k costs open + k x extend")
      ->check(CLI::Range(0L, kMost));
  command.add_option("--gap-extend", search.options.scoring.extend)->check(CLI::Range(0L, kMost));
  command.add_option("--mode", request->mode, "semi-global fits the whole query into the target")
      ->transform(CLI::IsMember(kModes, CLI::ignore_case));
  command.add_option("--format", request->format)->transform(CLI::IsMember(kFormats, CLI::ignore_case));
  app::add_device_option(command, request->device);
  return [request](const Communicator& ranks) {
    app::as_one_process(ranks, [&] { run(*request); });
    return app::kDone;
  };
}

}  // namespace swell::align
