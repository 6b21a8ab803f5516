#include "cpu/index_copy.hpp"

#include <cstring>
#include <utility>

#include "swell/core/buffer.hpp"

namespace swell::cpu {
namespace {

using Word [[gnu::may_alias, gnu::aligned(1)]] = unsigned;
constexpr long kWord = sizeof(Word);

bool repeats(const Word* words, long count, int period, unsigned shift) {
  unsigned differences = 0;
  for (long k = 0; k < count; ++k) differences |= words[k] - words[k - period] - shift;
  return differences == 0;
}

long repeating(const Word* words, long most, int period, unsigned shift) {
  constexpr long kAtOnce = 32;
  long count = 0;
  if (words[0] - words[-period] != shift) return 0;
  while (count + kAtOnce <= most && repeats(words + count, kAtOnce, period, shift)) count += kAtOnce;
  while (count < most && words[count] - words[count - period] == shift) ++count;
  return count;
}

}  // namespace

// A loop that descends takes each row upwards, so a run may come to touch the one before it only as it ends.
void IndexCopy::add(int site, Span bytes) {
  if (site >= std::ssize(latest_)) latest_.resize(site + 1, {-1, -1});
  auto& [last, before] = latest_[site];
  const auto touches = [&](long run, Span other) { return run >= 0 && overlap(runs_[run], other).size() >= 0; };
  if (!touches(last, bytes)) return before = std::exchange(last, std::ssize(runs_)), runs_.push_back(bytes);
  runs_[last] = hull(runs_[last], bytes);
  if (!touches(before, runs_[last])) return;
  runs_[before] = hull(runs_[before], std::exchange(runs_[last], {}));
  last = std::exchange(before, -1);
}

// The last rule is tried often, and a new one is looked for ever more rarely.
void IndexCopy::find_repeats(Span run) {
  constexpr long kLeast = 48, kStride = 8, kLongestPeriod = 128;
  const auto* const words = reinterpret_cast<const Word*>(run.begin);
  const long count = run.size() / kWord;
  Stretch rule{{}, 1, 0};
  long done = run.begin;
  for (long k = kLongestPeriod, next_search = 0; k + kLeast <= count;) {
    long length = repeating(words + k, count - k, rule.period, rule.shift);
    for (int period = 1; k >= next_search && period <= kLongestPeriod && length < kLeast; ++period) {
      length = repeating(words + k, count - k, period, words[k] - words[k - period]);
      if (length >= kLeast) rule = {{}, period, words[k] - words[k - period]};
    }
    if (length < kLeast) {
      if (k >= next_search) next_search = k + kStride + k - (done - run.begin) / kWord;
      k += kStride;
      continue;
    }
    rule.bytes = shifted({k * kWord, (k + length) * kWord}, run.begin);
    stretches_.push_back({{std::exchange(done, rule.bytes.end), rule.bytes.begin}}), stretches_.push_back(rule);
    k += length, next_search = k + kLongestPeriod;
  }
  if (done < run.end) stretches_.push_back({{done, run.end}});
}

void IndexCopy::take_copy() {
  for (const Span run : std::exchange(runs_, {})) find_repeats(run), pieces_ += run.size() > 0;
  long size = 0;
  for (const Stretch& stretch : stretches_) size += stretch.period == 0 ? stretch.bytes.size() : 0;
  bytes_.reserve(size);
  prefer_huge_pages(bytes_.data(), size);
  for (const auto& [bytes, period, shift] : stretches_) {
    if (period == 0)
      bytes_.insert(bytes_.end(), reinterpret_cast<const std::byte*>(bytes.begin),
                    reinterpret_cast<const std::byte*>(bytes.end));
  }
}

bool IndexCopy::is_current() const {
  const std::byte* copy = bytes_.data();
  return std::ranges::all_of(stretches_, [&](const Stretch& stretch) {
    const auto* const words = reinterpret_cast<const Word*>(stretch.bytes.begin);
    const long size = stretch.bytes.size();
    return stretch.period > 0 ? repeats(words, size / kWord, stretch.period, stretch.shift)
                              : std::memcmp(words, std::exchange(copy, copy + size), size) == 0;
  });
}

}  // namespace swell::cpu
