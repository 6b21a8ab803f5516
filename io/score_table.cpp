#include "io/score_table.hpp"

#include <cctype>

#include <fmt/core.h>
#include "io/text.hpp"
#include "swell/io/error.hpp"

namespace swell::io {
namespace {

char read_letter(Scanner& scanner) {
  const std::string_view word = scanner.word();
  const auto letter = static_cast<unsigned char>(word[0]);
  if (word.size() != 1 || !(std::isalpha(letter) || letter == '*')) scanner.fail(shown(word) + " is not a letter or *");
  return static_cast<char>(std::toupper(letter));
}

}  // namespace

ScoreTable read_score_table(const std::string& path) {
  const Text text(path);
  Scanner scanner(text, text.bytes());
  ScoreTable table;
  if (!scanner.find_word('#')) scanner.fail("the line of letters is missing");
  while (scanner.has_word()) {
    const char letter = read_letter(scanner);
    if (table.alphabet.find(letter) != std::string::npos) scanner.fail(fmt::format("{} has two columns", letter));
    table.alphabet += letter;
  }
  const std::size_t size = table.alphabet.size();
  table.scores.resize(size * size);
  std::string missing = table.alphabet;
  while (scanner.find_word('#')) {
    const char letter = read_letter(scanner);
    if (std::erase(missing, letter) == 0) scanner.fail(fmt::format("{} has no column, or a second row", letter));
    for (std::size_t k = 0; k < size; ++k)
      table.scores[table.alphabet.find(letter) * size + k] = static_cast<int>(scanner.integer("a score", -127, 127));
    scanner.require_line_end();
  }
  if (!missing.empty()) scanner.fail(fmt::format("the row of {} is missing", missing[0]));
  return table;
}

}  // namespace swell::io
