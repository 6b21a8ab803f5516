#include "frontend/directive.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace swell::frontend {
namespace {

using ir::Fold;
using ir::Reason;
using ir::Refusal;

class Parser {
 public:
  explicit Parser(std::span<const ir::Site> words) : words_(words) {}

  ir::Directive parse() {
    if (!accept("wavefront")) throw Refusal{Reason::kUnknownDirective, peek()};
    expect("(");
    const ir::Site depth_site = peek();
    const long depth = integer().value_or(0);
    if (depth < 1 || depth > ir::kMostLoops) throw Refusal{Reason::kBadDepth, depth_site};
    directive_.depth = static_cast<int>(depth);
    expect(")");
    while (!peek().text.empty()) {
      accept(",");
      clause();
    }
    return directive_;
  }

 private:
  [[nodiscard]] const ir::Site& peek() const { return words_.front(); }

  const ir::Site& take() {
    const ir::Site& word = peek();
    if (words_.size() > 1) words_ = words_.subspan(1);
    return word;
  }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    take();
    return true;
  }

  void expect(const std::string& text) {
    if (!accept(text)) throw Refusal{Reason::kExpectedToken, peek(), "'" + text + "'"};
  }

  std::optional<long> integer() {
    if (accept("(")) {  // As a macro's value often is.
      const std::optional<long> inner = integer();
      expect(")");
      return inner;
    }
    const bool negative = accept("-");
    if (!negative) accept("+");
    const std::string& text = take().text;
    short number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return negative ? -number : number;
  }

  // An expression of the user's, if one follows.
  void skip_group(const std::string& opening, const std::string& closing) {
    if (!accept(opening)) return;
    while (!peek().text.empty() && peek().text != closing)
      peek().text == opening ? skip_group(opening, closing) : static_cast<void>(take());
    expect(closing);
  }

  void clause() {
    const ir::Site& name = take();
    if (name.text == "async") {
      directive_.is_async = true;
      return skip_group("(", ")");
    }
    if (name.text != "depend" && name.text != "private" && name.text != "reduction") {
      throw Refusal{Reason::kUnknownClause, name};
    }
    expect("(");
    if (name.text == "depend") {
      depend();
    } else {
      variables(name.text == "reduction" ? std::optional(fold()) : std::nullopt);
    }
    expect(")");
  }

  void depend() {
    if (!directive_.promise) directive_.promise.emplace();
    do {
      if (accept("upwind")) {
        std::ranges::copy(ir::upwind(directive_.depth), std::back_inserter(*directive_.promise));
      } else {
        directive_.promise->push_back(distance());
      }
    } while (accept(","));
  }

  std::vector<long> distance() {
    const ir::Site& start = peek();
    if (!accept("(")) throw Refusal{Reason::kExpectedToken, start, "'upwind' or a distance such as (1,0)"};
    std::vector<long> parts;
    do {
      const ir::Site& site = peek();
      const std::optional<long> part = integer();
      if (!part) throw Refusal{Reason::kExpectedToken, site, "an integer from -32767 to 32767"};
      parts.push_back(*part);
    } while (accept(","));
    expect(")");
    if (std::ssize(parts) != directive_.depth) {
      throw Refusal{Reason::kWrongDistanceLength, start, std::to_string(directive_.depth)};
    }
    if (parts <= std::vector<long>(parts.size())) throw Refusal{Reason::kBadDistance, start};
    return parts;
  }

  Fold fold() {
    static const std::map<std::string, Fold> operators = {
        {"+", Fold::kSum}, {"*", Fold::kProduct}, {"min", Fold::kMin}, {"max", Fold::kMax}, {"&", Fold::kAnd},
        {"|", Fold::kOr},  {"^", Fold::kXor},     {"&&", Fold::kAll},  {"||", Fold::kAny}};
    const ir::Site& word = take();
    const auto found = operators.find(word.text);
    if (found == operators.end()) throw Refusal{Reason::kUnknownOperator, word};
    expect(":");
    return found->second;
  }

  void variables(std::optional<Fold> listed) {
    do {
      const ir::Site& name = take();
      const auto first = static_cast<unsigned char>(name.text.empty() ? ' ' : name.text[0]);
      if (!std::isalpha(first) && first != '_' && first < 0x80) {
        throw Refusal{Reason::kExpectedToken, name, "the name of a variable"};
      }
      // Sweeps that add into one array keep their program order, so a section needs no permission.
      if (listed && peek().text == "[") {
        while (peek().text == "[") skip_group("[", "]");
        continue;
      }
      const auto same = [&](const ir::Directive::Variable& other) { return other.site.text == name.text; };
      if (std::ranges::any_of(directive_.variables, same)) throw Refusal{Reason::kListedTwice, name};
      directive_.variables.push_back({name, listed});
    } while (accept(","));
  }

  std::span<const ir::Site> words_;
  ir::Directive directive_;
};

}  // namespace

ir::Directive parse_directive(const ir::Site& site, std::span<const ir::Site> words) {
  ir::Directive directive = Parser(words).parse();
  directive.site = site;
  return directive;
}

}  // namespace swell::frontend
