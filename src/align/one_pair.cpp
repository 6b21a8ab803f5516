#include "align/one_pair.hpp"

#include "align/fronts.hpp"

namespace swell::align::detail {
namespace {

Box with_loose_band(Box box, long band) { return box.is_loose = true, with_band(box, band); }

// A global path that strays far pays for gaps both ways. So this band holds every one with at least the given score.
long band_for(const Box& box, const Scoring& scoring, long score) {
  const long gain = scoring.letters.highest(), loss = gain + 2 * scoring.extend;
  const long ceiling =
      gain * std::min(box.rows(), box.columns()) - scoring.extend * std::abs(box.rows() - box.columns());
  return loss == 0 ? -kNever : (ceiling - score) / loss + 1;
}

// False if the band would save nothing.
bool narrow_to(const BoxSweeper& sweeper, Box& box, long band) {
  const Box narrow = with_loose_band(box, band);
  if (sweeper.cost(narrow) * (box.is_loose ? 1 : sweeper.workers()) >= sweeper.cost(box)) return false;
  return box = narrow, true;
}

bool may_narrow(const Box& box) {
  return box.start.mode == Mode::kGlobal && box.end.mode == Mode::kGlobal && (box.is_loose || !box.is_banded());
}

// The best path within a band bounds the score from below. Returns the score, if that has come out.
std::optional<long> find_band(const BoxSweeper& sweeper, Box& box) {
  // Beyond a few sweeps of the narrowest band, the lanes are faster than fronts.
  const double steps = std::min(4 * sweeper.cost(with_loose_band(box, 48)), sweeper.cost(box) / sweeper.workers());
  if (const std::optional<long> score = score_by_fronts(box, sweeper.scoring, steps))
    return narrow_to(sweeper, box, band_for(box, sweeper.scoring, *score)), score;
  const double spare = sweeper.cost(box) / sweeper.workers() / 6;
  for (long band = 48; sweeper.cost(with_loose_band(box, band)) < spare; band *= 8) {
    const long score = sweeper.sweep(with_loose_band(box, band)).faces.back().score;
    const long enough = band_for(box, sweeper.scoring, score);
    if (narrow_to(sweeper, box, enough)) return enough <= band ? std::optional(score) : std::nullopt;
  }
  return std::nullopt;
}

// After Myers and Miller. The target's middle letter is paired or deleted, or the path lies to one side of it; a sweep
// from each end tells which.
class Tracer {
 public:
  Tracer(const BoxSweeper& sweeper, const Box& whole) : sweeper_(sweeper), whole_(whole) {}

  Alignment run() {
    path_.score = trace(whole_);
    return std::move(path_);
  }

 private:
  struct Crossing {
    long score = kNever, row = 0;
    char operation = 0;
    long before = 0, after = 0;  // The scores of the two sides.
  };

  long trace(const Box& box) {
    constexpr long kSmall = 100 * 100;
    if (box.columns() < 2 || box.rows() * box.columns() < kSmall) return trace_whole(box);
    const long middle = box.columns() / 2;
    const auto [left, right, crossing] = compare_sides(box, middle);
    const Box before = part(box, 0, box.rows(), 0, middle), after = part(box, 0, box.rows(), middle + 1, box.columns());
    if (std::max(left, right) >= crossing.score) return trace(left >= right ? before : after);
    const Terminal inner{Mode::kGlobal, crossing.operation == 'D'};
    Box first = part(box, 0, crossing.row, 0, middle),
        second = part(box, crossing.row + !inner.joins, box.rows(), middle + 1, box.columns());
    first.end = second.start = inner;
    if (may_narrow(first)) narrow_to(sweeper_, first, band_for(first, scoring_, crossing.before));
    if (may_narrow(second)) narrow_to(sweeper_, second, band_for(second, scoring_, crossing.after));
    trace(first);
    append(path_.cigar, crossing.operation, 1);
    trace(second);
    return crossing.score;
  }

  static Box part(const Box& box, long first_row, long end_row, long first_column, long end_column) {
    const long shift = first_column - first_row;
    return {box.query.substr(first_row, end_row - first_row),
            box.target.substr(first_column, end_column - first_column),
            box.start,
            box.end,
            box.low - shift,
            box.high - shift,
            box.is_loose};
  }

  [[nodiscard]] std::tuple<long, long, Crossing> compare_sides(const Box& box, long middle) const {
    const long rows = box.rows(), lead = box.columns() - rows;
    const std::string query(box.query.rbegin(), box.query.rend()),
        target(box.target.rbegin(), box.target.rend() - middle - 1);
    const Outflow left = sweeper_.sweep(part(box, 0, rows, 0, middle)),
                  right = sweeper_.sweep(
                      {query, target, box.end, box.start, lead - box.high, lead - box.low, box.is_loose});
    Crossing best;
    const char letter = box.target[middle];
    const long first = scoring_.open + scoring_.extend;
    for (long i = 0; i <= rows; ++i) {
      if (i < rows) {
        const long paired =
            left.faces[i].score + scoring_.letters.score(box.query[i], letter) + right.faces[rows - i - 1].score;
        if (paired > best.score)
          best = {paired, i, scoring_.letters.are_same(box.query[i], letter) ? '=' : 'X', left.faces[i].score,
                  right.faces[rows - i - 1].score};
      }
      // Both sides have opened the gap, and have paid for the letter.
      const long deleted = left.faces[i].gap + right.faces[rows - i].gap + first;
      if (deleted > best.score) best = {deleted, i, 'D', left.faces[i].gap + first, right.faces[rows - i].gap + first};
    }
    return {box.end.mode == Mode::kGlobal ? kNever : left.best, box.start.mode == Mode::kGlobal ? kNever : right.best,
            best};
  }

  long trace_whole(const Box& box) {
    const long rows = box.rows(), columns = box.columns();
    scores_.assign((rows + 1) * (columns + 1), kNever);
    (void)sweeper_.sweep_cells(box, scores_.data());
    const auto at = [&](long i, long j) { return scores_[j * (rows + 1) + i]; };
    const auto ending = [&](long i, long j) {
      return at(i, j) - (box.end.joins ? (columns - j) * scoring_.extend : 0);
    };
    long end_row = rows, end_column = columns;
    for (long i = rows; i >= (box.end.mode == Mode::kLocal ? 0 : rows); --i) {
      for (long j = columns; j >= 0 && (box.end.mode != Mode::kGlobal || box.end.joins); --j) {
        if (ending(i, j) >= ending(end_row, end_column)) end_row = i, end_column = j;
      }
    }
    const Alignment own = trace_back(box, scoring_, at, end_row, end_column);
    const long first_row = box.query.data() - whole_.query.data(),
               first_column = box.target.data() - whole_.target.data();
    if (path_.cigar.empty())
      path_.query_begin = first_row + own.query_begin, path_.target_begin = first_column + own.target_begin;
    for (const Run& run : own.cigar) append(path_.cigar, run.operation, run.length);
    if (box.end.joins) append(path_.cigar, 'D', columns - end_column);
    path_.query_end = first_row + end_row, path_.target_end = first_column + end_column;
    return own.score;
  }

  const BoxSweeper& sweeper_;
  const Scoring& scoring_ = sweeper_.scoring;
  const Box& whole_;
  Alignment path_;
  std::vector<long> scores_;
};

}  // namespace

Box box_of(const Pair& pair, const Options& options) {
  const Box box{pair.query, pair.target, {options.mode}, {options.mode}};
  return options.band ? with_band(box, *options.band) : box;
}

Alignment align_box(const BoxSweeper& sweeper, Box box, bool traces) {
  const auto score = may_narrow(box) ? find_band(sweeper, box) : std::nullopt;
  if (traces) return Tracer(sweeper, box).run();
  if (score) return {*score};
  const Outflow outflow = sweeper.sweep(box);
  return {box.end.mode == Mode::kGlobal ? outflow.faces.back().score : outflow.best};
}

}  // namespace swell::align::detail
