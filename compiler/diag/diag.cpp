#include "diag/diag.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "diag/wording.hpp"

namespace swell::diag {
namespace {

std::string heading(const ir::Site& site, const char* kind, const std::string& text) {
  return fmt::format("{}:{}:{}: {}: {}\n", site.file, site.line, site.column, kind, text);
}

// The line, without control characters that a terminal would obey, and a caret under the site.
std::string excerpt(const ir::Site& site) {
  if (site.column < 1 || site.column > std::ssize(site.line_text) + 1) return {};
  std::string shown = site.line_text, indent;
  for (char& c : shown) c = static_cast<unsigned char>(c) < ' ' && c != '\t' ? ' ' : c;
  for (const char c : shown.substr(0, site.column - 1)) {
    const bool continues_a_character = (static_cast<unsigned char>(c) & 0xc0) == 0x80;
    if (!continues_a_character) indent += c == '\t' ? '\t' : ' ';
  }
  return fmt::format("{:5} | {}\n      | {}^\n", site.line, shown, indent);
}

// The same, with the text to insert under the caret.
std::string fix_it(const ir::Site& site, const std::string& insertion) {
  const std::string shown = excerpt(site);
  if (shown.empty()) return {};
  const std::size_t last_line = shown.find('\n') + 1;
  return shown + shown.substr(last_line, shown.size() - last_line - 2) + insertion + '\n';
}

std::string words_for(const ir::DistanceRange& range) {
  if (range.least && range.least == range.greatest) return std::to_string(*range.least);
  if (!range.least && !range.greatest) return "*";
  return (range.least ? std::to_string(*range.least) : "") + ".." +
         (range.greatest ? std::to_string(*range.greatest) : "");
}

const char* words_for(const ir::Scalar& scalar, const ir::Role& role) {
  if (scalar.is_solved()) return "follows from the indices";
  if (role.recurs) return "is carried along each row";
  if (role.ordered) return "is a sum, added in serial order";
  switch (role.fold) {
    case ir::Fold::kNone: return "is private";
    case ir::Fold::kFollows: return "goes with the best value";
    case ir::Fold::kLast: return "is private, and keeps the last cell's value";
    case ir::Fold::kFlag: return "is a flag";
    case ir::Fold::kSum: return "is a sum";
    case ir::Fold::kProduct: return "is a product";
    case ir::Fold::kMin:
    case ir::Fold::kMinNumber: return "is a minimum";
    case ir::Fold::kMax:
    case ir::Fold::kMaxNumber: return "is a maximum";
    default: return "is a bitwise or logical reduction";
  }
}

}  // namespace

std::string error(const ir::Refusal& refusal) {
  return heading(refusal.site, "error", wording_of(refusal).cause) + excerpt(refusal.site);
}

std::string kept_serial(const ir::Site& directive, const ir::Refusal& refusal) {
  const Wording wording = wording_of(refusal);
  const ir::Site& site = refusal.site.line > 0 ? refusal.site : directive;
  std::string text = heading(site, "warning", "nest kept serial: " + wording.cause) + excerpt(site) +
                     heading(directive, "note", wording.remedy);
  const std::string& line = directive.line_text;
  if (refusal.reason != ir::Reason::kHiddenCall || !line.ends_with(')') || line.find('#') == std::string::npos)
    return text;
  ir::Site end = directive;
  end.column = static_cast<int>(line.size()) + 1;
  return text + fix_it(end, " depend(upwind)");
}

std::string kept_on_cpu(const ir::Site& directive, const ir::Refusal& refusal) {
  const Wording wording = wording_of(refusal);
  const ir::Site& site = refusal.site.line > 0 ? refusal.site : directive;
  return heading(site, "warning", "nest kept on the CPU: " + wording.cause) + excerpt(site) +
         heading(directive, "note", wording.remedy);
}

std::string context(const ir::Site& directive, const std::string& instantiation, std::size_t variants) {
  std::string text = instantiation.empty() ? "" : heading(directive, "note", fmt::format("in '{}'", instantiation));
  if (variants > 1)
    text += heading(directive, "note",
                    fmt::format("the nest has {} variants, one of which is chosen at run time", variants));
  return text;
}

std::string suggestion(const ir::Nest& nest, const ir::Schedule& schedule) {
  const char* const lanes =
      std::holds_alternative<ir::LanePlan>(schedule.lanes) || schedule.has_row_vectors() ? " and lanes" : "";
  const ir::Site& site = nest.directive.site;
  return heading(site, "remark", fmt::format("this nest can run on threads{}; put the directive above it", lanes)) +
         fix_it(site, fmt::format("#pragma acc wavefront({})", nest.rank()));
}

std::string batch_report(const ir::Site& first, std::size_t nests, const std::optional<ir::Refusal>& obstacle) {
  if (!obstacle)
    return heading(first, "remark",
                   fmt::format("the sweeps of {} run as one batch",
                               nests == 1 ? "this nest" : fmt::format("{} nests, from this one on,", nests)));
  return heading(first, "remark", "this 'async' nest overlaps no other sweep") +
         heading(obstacle->site, "note", wording_of(*obstacle).cause);
}

std::string failure_of(const ir::Check& check) {
  switch (check.kind) {
    case ir::Check::kInRange: return "an index or a bound wraps around";
    case ir::Check::kExponent:
      return fmt::format("the host compiler replaces pow for the exponent '{}'", check.subject);
    case ir::Check::kAboveLimit: return fmt::format("'{}' starts at the worst value of its type", check.subject);
    case ir::Check::kWithinRows: return fmt::format("the indices of '{}' leave their row", check.subject);
    default: return fmt::format("'{}' may overlap '{}'", check.subject, check.other);
  }
}

std::string report(const ir::Nest& nest, const ir::Schedule& schedule) {
  const ir::Site& site = nest.directive.site;
  if (schedule.slices) {
    return heading(site, "remark", "wavefront(1) runs on threads") +
           heading(site, "note", "its dependences go through index arrays, which are inspected at run time");
  }
  const auto* plan = std::get_if<ir::LanePlan>(&schedule.lanes);
  std::string text = heading(site, "remark",
                             fmt::format("wavefront({}) runs on {}threads{}", nest.loops.size(),
                                         schedule.on_device ? "a GPU if there is one, else on " : "",
                                         plan || schedule.has_row_vectors() ? " and lanes" : ""));
  std::string distances;
  for (const std::vector<ir::DistanceRange>& distance : schedule.distances) {
    std::vector<std::string> parts;
    parts.reserve(distance.size());
    for (const ir::DistanceRange& range : distance) parts.push_back(words_for(range));
    distances += fmt::format(" ({})", fmt::join(parts, ","));
  }
  text += heading(
      site, "note",
      fmt::format("distances{}:{}", schedule.promised ? ", as promised" : "", distances.empty() ? " none" : distances));
  if (nest.loops.size() > 1)
    text += heading(site, "note",
                    fmt::format("skew {} between tiles, and {} between rows", schedule.tile_skew, schedule.row_skew));
  for (std::size_t k = 0; k < nest.scalars.size(); ++k) {
    if (nest.scalars[k].declared_in_nest && !nest.scalars[k].in_cell().head) continue;
    text += heading(nest.scalars[k].site, "note",
                    fmt::format("'{}' {}", nest.scalars[k].site.text, words_for(nest.scalars[k], schedule.roles[k])));
  }
  std::set<std::string> failures;
  for (const ir::Check& check : schedule.checks) {
    if (failures.insert(failure_of(check)).second)
      text += heading(site, "note", "runs as written if " + failure_of(check));
  }
  if (!schedule.regions.empty())
    text += heading(site, "note", "runs as written if a row overlaps another row or array");
  for (const ir::Search& search : schedule.searches)
    text += heading(search.loop.body.site, "note", "neighbouring cells run most of this inner loop together, on lanes");
  for (const ir::Scan& scan : schedule.scans)
    text += heading(nest.scalars[scan.scalar].site, "note",
                    "its running sums are worked out ahead, with lanes along the row");
  if (!plan && schedule.has_row_vectors()) return text;
  if (!plan) {
    const auto& refusal = std::get<ir::Refusal>(schedule.lanes);
    text += heading(refusal.site, "note", "not on lanes: " + wording_of(refusal).cause);
    return refusal.site.line == site.line ? text : text + excerpt(refusal.site);
  }
  if (plan->rim) text += heading(site, "note", "the ends of each row run one cell at a time");
  for (const auto& [k, placement] : plan->placements) {
    const ir::Site& access = nest.accesses[k].site;
    if (placement.window < 0)
      text += heading(access, "note", fmt::format("'{}' is touched one lane at a time", access.text));
  }
  return text;
}

}  // namespace swell::diag
