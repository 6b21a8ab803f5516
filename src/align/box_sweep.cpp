#include "align/box_sweep.hpp"

#include <cmath>
#include <utility>

#include "cpu/choices.hpp"

namespace swell::align::detail {
namespace {

// Short tiles fill the lanes sooner, and long ones load the held faces less often.
long tile_of(long columns, long lanes) { return std::clamp(columns / (16 * lanes), 4L, 48L); }

// A pass is cut into chunks, each of which needs the chunk of the pass before that writes its last tile.
void run_passes(const Engine& engine, int workers, long passes, long steps, long lanes,
                const std::function<void(long, long, long)>& work) {
  constexpr int kChunkCycles = 100'000;
  const long length = std::max(8L, steps / 256), chunks = divide_up(steps, length), lag = divide_up(lanes - 1, length);
  const auto run = [&](long node) {
    work(node / chunks, node % chunks * length, std::min((node % chunks + 1) * length, steps));
  };
  if (workers == 1) {
    for (long node = 0; node < passes * chunks; ++node) run(node);
    return;
  }
  std::vector<int> starts = {0}, needs, owners;
  for (long pass = 0; pass < passes; ++pass) {
    for (long chunk = 0; chunk < chunks; ++chunk) {
      if (chunk > 0) needs.push_back(static_cast<int>(pass * chunks + chunk - 1));
      if (pass > 0) needs.push_back(static_cast<int>((pass - 1) * chunks + std::min(chunk + lag, chunks - 1)));
      starts.push_back(static_cast<int>(needs.size())), owners.push_back(static_cast<int>(pass % workers));
    }
  }
  const GraphOptions options{
      .workers = workers, .node_cycles = kChunkCycles, .task_cycles = kChunkCycles / 2, .lanes = 1, .owners = owners};
  engine.run({.threads = workers}, make_plan(Graph({starts, needs}, Rows::kLower), options), run);
}

long width_of(const Box& box) { return std::min(box.columns(), box.high - box.low); }

// A pass over a band takes a rectangle, which a low one fits better.
long most_held(const Box& box, long lanes) {
  constexpr long kFitsInCache = 1024;
  return box.is_loose ? std::min(round_up(width_of(box) / (12 * lanes) + 1, kHeld), kFitsInCache) : kFitsInCache;
}

double cells_in_band(const Box& box) {
  return static_cast<double>(box.columns()) * static_cast<double>(std::min(box.rows(), box.high - box.low) + 1);
}

}  // namespace

std::optional<Range> range_of(const Scoring& scoring, Mode start, long rows, long columns, int bytes, bool is_banded) {
  const long greatest = bytes == 8 ? -kNever : (1L << (8 * bytes - 1)) - 1, gain = scoring.letters.highest();
  // Within a band a path may have to take every mismatch, and must still beat one that begins at the floor outside it.
  const long in_band = 1 + scoring.open + (rows + columns) * scoring.extend +
                       std::min(rows, columns) * (std::max(gain, 0L) - std::min(scoring.letters.lowest(), 0L));
  const long deepest = start == Mode::kLocal        ? 0
                       : is_banded                  ? in_band
                       : start == Mode::kSemiGlobal ? scoring.open + rows * scoring.extend
                                                    : 2 * scoring.open + (rows + columns) * scoring.extend;
  const long loss = std::max(scoring.open + 2 * scoring.extend, -scoring.letters.lowest());
  const long zero = -greatest + deepest + loss, highest = greatest - gain - zero;
  // Less than this would overflow at once.
  constexpr long kLeastMatches = 8;
  const long matches = std::min({rows, columns, start == Mode::kLocal ? kLeastMatches : rows});
  if (std::max(loss, gain) > greatest || highest < gain * matches) return std::nullopt;
  return Range{bytes, zero, zero - deepest, highest};
}

double lane_cost(const Scoring& scoring) { return scoring.letters.is_table() ? 5 : 1; }

BoxSweeper::BoxSweeper(const Engine& engine, const Scoring& with, const Cpu& cpu)
    : scoring(with), engine_(engine), workers_(cpu::team_size(HUGE_VAL, cpu.threads)) {}

double BoxSweeper::cost_on_lanes(const Box& box) const {
  constexpr long kShifting = 6, kSetUp = 1000;
  const long lanes = engine_.vector_bytes / (range_of(scoring, box.start.mode, box.rows(), box.columns(), 2) ? 2 : 4);
  if ((box.is_banded() && !box.is_loose) || box.query.empty() || box.target.empty()) return HUGE_VAL;
  const long most = most_held(box, lanes), held = round_up(divide_up(box.rows(), lanes), kHeld);
  const long steps = std::min(box.columns(), width_of(box) + lanes * most) + lanes * tile_of(width_of(box), lanes);
  return kSetUp +
         (lane_cost(scoring) * static_cast<double>(held) + static_cast<double>(kShifting * divide_up(held, most))) *
             static_cast<double>(steps);
}

double BoxSweeper::cost(const Box& box) const { return std::min(cost_on_lanes(box), cells_in_band(box)); }

Outflow BoxSweeper::sweep(const Box& box) const {
  if (cells_in_band(box) <= cost_on_lanes(box)) return sweep_cells(box, nullptr);
  Outflow outflow{std::vector(box.rows() + 1, Face<long>{kNever, kNever})};
  // A sweep that outgrows its integers stops there, which is early for sequences that are alike.
  for (int bytes = box.rows() >= engine_.vector_bytes * kHeld ? 1 : 2; !sweep_lanes(box, bytes, outflow);) bytes *= 2;
  outflow.faces[0] = {box.border(scoring, 0, box.columns()), box.start.mode == Mode::kGlobal
                                                                 ? box.border(scoring, 0, box.columns() + 1)
                                                                 : -scoring.open - scoring.extend};
  outflow.best = std::max(outflow.best, box.border(scoring, box.end.mode == Mode::kLocal ? 0 : box.rows(), 0));
  return outflow;
}

bool BoxSweeper::sweep_lanes(const Box& box, int bytes, Outflow& outflow) const {
  // A thread is worth its start only for so many cells.
  constexpr long kLeastShare = 1 << 20;
  const long lanes = engine_.vector_bytes / bytes, tile = tile_of(width_of(box), lanes);
  const long workers =
      box.is_loose
          ? 1
          : std::clamp<long>(std::min({box.rows() / (lanes * kHeld), box.rows() * box.columns() / kLeastShare}), 1,
                             workers_);
  const long passes = round_up(divide_up(box.rows(), lanes * most_held(box, lanes)), workers);
  const long held = round_up(divide_up(box.rows(), lanes * passes), kHeld);
  const auto range = range_of(scoring, box.start.mode, passes * lanes * held, box.columns(), bytes);
  const auto pipeline = [&](long steps, const std::function<void(long, long, long)>& work) {
    run_passes(engine_, static_cast<int>(workers), passes, steps, lanes, work);
  };
  return range && engine_.long_pair({box, scoring, *range, passes, held, tile, pipeline, outflow});
}

Outflow BoxSweeper::sweep_cells(const Box& box, long* scores) const {
  constexpr Face<long> kOutside{kNever, kNever};
  const Costs<long> costs{scoring.open + scoring.extend, scoring.extend, box.start.mode == Mode::kLocal ? 0 : kNever};
  const long rows = box.rows();
  Outflow outflow{std::vector(rows + 1, kOutside)};
  Face<long>* const held = outflow.faces.data();
  // From the right place on, the scores against any one code.
  std::array<long, 2 * Letters::kCodes> matches;
  matches.fill(scoring.letters.lowest()), matches[Letters::kCodes] = scoring.letters.highest();
  long best = kNever, stale = 0;
  for (long j = 0; j <= box.columns(); ++j) {
    const long first = std::max(j - box.high, 0L), last = std::min(j - box.low, rows);
    long i = first, diagonal = first <= rows ? held[std::max(first - 1, 0L)].score : kNever, of_column = kNever;
    for (; stale < std::min(first, rows + 1); ++stale) held[stale] = kOutside;
    Face<long> passing = kOutside;
    for (; i <= last && (i == 0 || j == 0); ++i) {
      const long score = box.border(scoring, i, j);
      passing = held[i] = {score, score - costs.first}, of_column = std::max(of_column, score);
      if (i == 0 && box.start.mode == Mode::kGlobal) held[0].gap = box.border(scoring, 0, j + 1);
    }
    if (i <= last) {
      const int code = scoring.letters.target_code(box.target[j - 1]);
      const auto run = [&](const auto* gains) {
        for (; i <= last; ++i) {
          const long paired =
              std::exchange(diagonal, held[i].score) + gains[scoring.letters.query_code(box.query[i - 1])];
          of_column = std::max(of_column, relax(costs, paired, held[i], passing));
        }
      };
      scoring.letters.is_table() ? run(scoring.letters.column(code)) : run(&matches[Letters::kCodes - code]);
    }
    best = std::max(best, box.end.mode == Mode::kLocal ? of_column : held[rows].score);
    for (i = first; scores && i <= last; ++i) scores[j * (rows + 1) + i] = held[i].score;
  }
  outflow.best = best;
  return outflow;
}

}  // namespace swell::align::detail
