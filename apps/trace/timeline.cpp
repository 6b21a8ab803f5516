#include "trace/timeline.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "swell/io/error.hpp"

namespace swell::timeline {
namespace {

using Json = nlohmann::json;

class TimelineReader {
 public:
  void add(const Json& event) {
    if (event.at("ph") != "X") return;
    const double begin = time_of(event.at("ts"));
    const Interval time{begin, begin + time_of(event.at("dur"))};
    const Worker worker{whole_of(event.at("pid"), 0), whole_of(event.at("tid"), 0)};
    const std::string category = event.at("cat");
    const Json& arguments = event.at("args");
    const auto number = [&](const char* key, long least = 0) {
      return arguments.contains(key) ? whole_of(arguments[key], least) : least;
    };
    timeline_.span = {std::min(timeline_.span.value_or(time).begin, time.begin),
                      std::max(timeline_.span.value_or(time).end, time.end)};
    if (category == "cells" || category == "faces" || category == "graph") {
      Sweep& sweep = sweeps_[{worker.rank, number("sweep")}];
      sweep = {time,
               event.at("name"),
               category,
               worker,
               number("threads", 1),
               number("rows"),
               number("columns"),
               number("strip", 1),
               number("tile", 1),
               number("skew"),
               number("lead"),
               arguments.value("bytes", 0L),
               number("coupled") != 0,
               number("lanes") != 0,
               std::move(sweep.pieces),
               {}};
    } else if (category == "tiles" || category == "task") {
      sweeps_[{worker.rank, number("sweep")}].pieces.push_back(
          {time, worker, std::min(1e-9 * static_cast<double>(number("waited")), time.seconds()), number("chain"),
           number(category == "task" ? "task" : "strip"), number("from"), number("to"), number("needs", -1)});
    } else if (category == "ranks") {
      wholes_[worker].push_back(time);
    } else if (category == "stage") {
      stages_[worker].push_back({0, time, number("row"), number("column"), number("pass")});
    } else {
      Total& total = timeline_.others[{category, event.at("name")}];
      ++total.count, total.seconds += time.seconds();
    }
  }

  // A thread's events of one kind are in order.
  Timeline finish() {
    for (auto& [key, sweep] : sweeps_) {
      if (sweep.form.empty() || sweep.pieces.empty()) continue;
      for (const Piece& piece : sweep.pieces) sweep.end = std::max(sweep.end, piece.end);
      const std::vector<Interval>& wholes = wholes_[sweep.caller];
      const std::vector<Part>& stages = stages_[sweep.caller];
      const auto whole = std::ranges::lower_bound(wholes, sweep.begin, {}, &Interval::end);
      const auto stage =
          std::ranges::lower_bound(stages, sweep.begin, {}, [](const Part& part) { return part.time.end; });
      if (whole != wholes.end() && whole->begin <= sweep.begin && stage != stages.end() &&
          stage->time.begin <= sweep.begin)
        sweep.part = {whole - wholes.begin(), *whole, stage->row, stage->column, stage->pass};
      timeline_.sweeps.push_back(std::move(sweep));
    }
    return std::move(timeline_);
  }

 private:
  static double time_of(const Json& value) {
    const double microseconds = value;
    if (!(microseconds >= 0 && microseconds < 1e15)) throw std::range_error("a time is out of range");
    return 1e-6 * microseconds;
  }
  static long whole_of(const Json& value, long least) {
    const double number = value;
    if (!(number >= static_cast<double>(least) && number < 0x1p46)) throw std::range_error("a number is out of range");
    return static_cast<long>(number);
  }

  Timeline timeline_;
  std::map<std::pair<long, long>, Sweep> sweeps_;
  std::map<Worker, std::vector<Interval>> wholes_;
  std::map<Worker, std::vector<Part>> stages_;
};

long line_reached(std::ifstream& file) {
  file.clear();
  const long offset = file.tellg();
  file.seekg(0);
  long line = 1;
  for (long k = 1; k < offset; ++k) line += file.get() == '\n';
  return line;
}

}  // namespace

std::string printable(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  return name;
}

Timeline read_timeline(const std::string& path) {
  constexpr int kDeepest = 16, kEventDepth = 2;
  std::ifstream file(path, std::ios::binary);
  if (!file) throw io::InputError(path, 0, text_of("cannot read: ", std::strerror(errno)));
  TimelineReader reader;
  Json rest;
  try {
    // Each event is dropped once it has been read.
    rest = Json::parse(file, [&](int depth, Json::parse_event_t what, const Json& value) {
      if (depth > kDeepest) throw std::range_error("the values are nested too deeply");
      if (depth != kEventDepth || what != Json::parse_event_t::object_end) return true;
      return reader.add(value), false;
    });
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    const std::string_view words = error.what();
    throw io::InputError(
        path, line_reached(file),
        text_of("not a timeline of Swell: ", words.substr(words.starts_with('[') ? words.find(' ') + 1 : 0, 200)));
  }
  const Json::json_pointer version("/otherData/swell_version");
  if (!rest.contains(version) || !rest.contains("traceEvents"))
    throw io::InputError(path, 0, "not a timeline of Swell");
  if (rest[version] != 1) throw io::InputError(path, 0, "the timeline is from a later release of Swell");
  return reader.finish();
}

}  // namespace swell::timeline
