#include "align/formats.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <unordered_map>

namespace swell::align {
namespace {

using Out = fmt::appender;

struct Counts {
  long columns = 0, same = 0, different = 0, gaps = 0;

  explicit Counts(const Alignment& alignment) {
    for (const auto [operation, length] : alignment.cigar)
      columns += length, operation == '=' ? same += length : operation == 'X' ? different += length : ++gaps;
  }
};

void print_cigar(Out out, const Alignment& alignment) {
  for (const auto [operation, length] : alignment.cigar) fmt::format_to(out, FMT_COMPILE("{}{}"), length, operation);
}

// On the strand that was read.
std::pair<long, long> query_range(const Hit& hit) {
  const long size = std::ssize(hit.query->record.letters), begin = hit.alignment.query_begin,
             end = hit.alignment.query_end;
  return hit.is_reversed ? std::pair(size - end, size - begin) : std::pair(begin, end);
}

void print_paf(Out out, const Hit& hit) {
  const Alignment& found = hit.alignment;
  const Counts counts(found);
  const auto [begin, end] = query_range(hit);
  fmt::format_to(out, FMT_COMPILE("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t255\tAS:i:{}\tNM:i:{}\tcg:Z:"),
                 hit.query->record.name, hit.query->record.letters.size(), begin, end, hit.is_reversed ? '-' : '+',
                 hit.target->name, hit.target->letters.size(), found.target_begin, found.target_end, counts.same,
                 counts.columns, found.score, counts.columns - counts.same);
  print_cigar(out, found), *out = '\n';
}

void print_sam_read(Out out, const Query& query, bool is_reversed) {
  std::string letters = is_reversed ? query.reversed : query.record.letters, qualities = query.record.qualities;
  std::ranges::replace(letters, '*', 'X');
  if (is_reversed) std::ranges::reverse(qualities);
  fmt::format_to(out, FMT_COMPILE("\t*\t0\t0\t{}\t{}"), letters.empty() ? "*" : letters,
                 qualities.empty() ? "*" : qualities);
}

bool is_mapped(const Hit& hit) {
  return hit.alignment.query_end > hit.alignment.query_begin && hit.alignment.target_end > hit.alignment.target_begin;
}

void print_sam(Out out, const Query& query, std::span<const Hit> hits) {
  constexpr int kUnmapped = 4, kReversed = 16, kSecondary = 256;
  const auto best = std::ranges::max_element(
      hits, {}, [](const Hit& hit) { return is_mapped(hit) ? hit.alignment.score : LONG_MIN; });
  if (best == hits.end() || !is_mapped(*best)) {
    fmt::format_to(out, "{}\t{}\t*\t0\t0\t*", query.record.name, kUnmapped);
    return print_sam_read(out, query, false), void(*out = '\n');
  }
  for (const Hit& hit : hits) {
    if (!is_mapped(hit)) continue;
    const Alignment& found = hit.alignment;
    const Counts counts(found);
    const auto clip = [&](long length) { length > 0 ? fmt::format_to(out, FMT_COMPILE("{}S"), length) : out; };
    fmt::format_to(out, FMT_COMPILE("{}\t{}\t{}\t{}\t255\t"), query.record.name,
                   (hit.is_reversed ? kReversed : 0) | (&hit == &*best ? 0 : kSecondary), hit.target->name,
                   found.target_begin + 1);
    clip(found.query_begin), print_cigar(out, found), clip(std::ssize(query.record.letters) - found.query_end);
    print_sam_read(out, query, hit.is_reversed);
    // SAM's integers have 32 bits.
    fmt::format_to(out, FMT_COMPILE("\tAS:{}:{}\tNM:i:{}\n"),
                   found.score < INT_MIN || found.score > UINT_MAX ? 'Z' : 'i', found.score,
                   counts.columns - counts.same);
  }
}

void print_blast(Out out, const Hit& hit, const Report& report) {
  const Alignment& found = hit.alignment;
  const Counts counts(found);
  const auto [begin, end] = query_range(hit);
  const double cells = static_cast<double>(hit.query->record.letters.size()) *
                       static_cast<double>(report.searched > 0 ? report.searched : std::ssize(hit.target->letters));
  fmt::format_to(out, "{}\t{}\t{:.3f}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.2e}\t{:.1f}\n", hit.query->record.name,
                 hit.target->name, 100.0 * static_cast<double>(counts.same) / static_cast<double>(counts.columns),
                 counts.columns, counts.different, counts.gaps, begin + 1, end,
                 hit.is_reversed ? found.target_end : found.target_begin + 1,
                 hit.is_reversed ? found.target_begin + 1 : found.target_end,
                 report.statistics.expected(found.score, cells), report.statistics.bits(found.score));
}

void print_pretty(Out out, const Hit& hit, const Letters& letters) {
  constexpr long kWidth = 60;
  const Alignment& found = hit.alignment;
  const Counts counts(found);
  fmt::format_to(out, "{}{} against {}: score {}, {} of {} identical\n\n", hit.query->record.name,
                 hit.is_reversed ? " (reversed)" : "", hit.target->name, found.score, counts.same, counts.columns);
  const auto [query, target] = hit.pair();
  const auto place = [&](long i) { return hit.is_reversed ? std::ssize(query) + 1 - i : i; };
  long i = found.query_begin, j = found.target_begin, first_i = i, first_j = j, column = 0;
  std::string above, marks, below;
  for (const auto [operation, length] : found.cigar) {
    for (long k = 0; k < length; ++k) {
      above += operation == 'D' ? '-' : query[i++], below += operation == 'I' ? '-' : target[j++];
      marks += operation == '='                                ? '|'
               : operation != 'X'                              ? ' '
               : letters.score(above.back(), below.back()) > 0 ? '+'
                                                               : '.';
      if (++column % kWidth != 0 && column < counts.columns) continue;
      fmt::format_to(out, "query  {:>9} {} {}\n{:17}{}\ntarget {:>9} {} {}\n\n", place(first_i + 1), above, place(i),
                     "", marks, first_j + 1, below, j);
      above.clear(), marks.clear(), below.clear(), first_i = i, first_j = j;
    }
  }
}

}  // namespace

void Report::print(fmt::memory_buffer& buffer, const Query& query, std::span<const Hit> hits) const {
  const Out out(buffer);
  if (format == Format::kSam) return print_sam(out, query, hits);
  for (const Hit& hit : hits) {
    if (format == Format::kScore)
      fmt::format_to(out, FMT_COMPILE("{}\t{}\t{}\n"), query.record.name, hit.target->name, hit.alignment.score);
    if (format == Format::kPretty) print_pretty(out, hit, letters);
    if (format == Format::kPaf && !hit.alignment.cigar.empty()) print_paf(out, hit);
    if (format == Format::kBlast && !hit.alignment.cigar.empty()) print_blast(out, hit, *this);
  }
}

void print_sam_header(fmt::memory_buffer& out, std::span<const io::Sequence> targets,
                      const io::SequenceReader& reader) {
  fmt::format_to(Out(out), "@HD\tVN:1.6\tGO:query\n");
  std::unordered_map<std::string_view, const io::Sequence*> known;
  for (const io::Sequence& target : targets) {
    const auto [first, is_new] = known.try_emplace(target.name, &target);
    if (first->second->letters != target.letters)
      reader.fail(target,
                  fmt::format("SAM cannot tell it from the other of that name, on line {}", first->second->line));
    if (target.name[0] == '*' || target.name[0] == '=')
      reader.fail(target, "in SAM a target's name must not begin with * or =");
    if (is_new && !target.letters.empty())
      fmt::format_to(Out(out), "@SQ\tSN:{}\tLN:{}\n", target.name, target.letters.size());
  }
  fmt::format_to(Out(out), "@PG\tID:swell\tPN:swell\n");
}

void check_sam_query(const io::Sequence& query, const io::SequenceReader& reader) {
  if (query.name.size() > 254 || query.name[0] == '@')
    reader.fail(query, "in SAM a query's name must not begin with @, or have more than 254 characters");
}

}  // namespace swell::align
