#include <algorithm>
#include <stdexcept>

#include "swell/align/terms.hpp"

namespace swell::align {
namespace {

constexpr int kStop = 26, kQueryOther = 27, kTargetOther = 28;

int code_of(int letter, int other) {
  const int lower = letter | 0x20;
  return lower >= 'a' && lower <= 'z' ? lower - 'a' : letter == '*' ? kStop : other;
}

}  // namespace

Letters::Letters(long match, long mismatch) : is_table_(false), highest_(match), lowest_(mismatch) {
  if (match < 1 || match > kLargestScore) throw std::invalid_argument("swell: a match must score from 1 to 1000000");
  if (mismatch > 0 || mismatch < -kLargestScore)
    throw std::invalid_argument("swell: a mismatch must score from -1000000 to 0");
  for (int side = 0; side < 2; ++side) {
    auto& codes = codes_[side];
    for (int letter = 0; letter < 256; ++letter) codes[letter] = code_of(letter, kQueryOther + side);
    codes['N'] = codes['n'] = kQueryOther + side, codes['U'] = codes['u'] = codes['T'];
  }
}

Letters::Letters(std::string_view alphabet, std::span<const int> scores) : is_table_(true) {
  if (scores.empty() || scores.size() != alphabet.size() * alphabet.size())
    throw std::invalid_argument("swell: a table needs a score for each two letters");
  highest_ = std::max(std::ranges::max(scores), 0), lowest_ = std::min(std::ranges::min(scores), 0);
  if (highest_ > 127 || lowest_ < -127) throw std::invalid_argument("swell: a table's scores must be from -127 to 127");
  std::array<long, kCodes> places;
  places.fill(-1);
  for (long k = 0; k < std::ssize(alphabet); ++k) {
    const int code = code_of(alphabet[k], -1);
    if (code < 0 || places[code] >= 0)
      throw std::invalid_argument("swell: a table's letters must be different ones from A to Z, or *");
    places[code] = k;
  }
  const auto place = [&](char letter) -> long& { return places[code_of(letter, 0)]; };
  if (place('E') < 0 && place('U') < 0) place('U') = place('T');
  if (place('E') < 0 && place('X') < 0) place('X') = place('N');
  std::replace(places.begin(), places.begin() + kTargetOther + 1, -1L, +place('X'));
  for (int query = 0; query < kCodes; ++query) {
    for (int target = 0; target < kCodes; ++target) {
      table_[query][target] = transposed_[target][query] = static_cast<std::int8_t>(
          places[query] < 0 || places[target] < 0 ? lowest_ : scores[places[query] * alphabet.size() + places[target]]);
    }
  }
  for (int letter = 0; letter < 256; ++letter)
    codes_[0][letter] = code_of(letter, kQueryOther), codes_[1][letter] = code_of(letter, kTargetOther);
}

}  // namespace swell::align
