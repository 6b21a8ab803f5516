// For libFuzzer. SWELL_PARSER names the parser, which may refuse its input but must do nothing worse.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <map>
#include <sstream>

#include "frontend/directive.hpp"
#include "io/gmsh.hpp"
#include "io/matrix_market.hpp"
#include "io/score_table.hpp"
#include "io/sequences.hpp"
#include "io/text.hpp"
#include "swell/io/error.hpp"
#include "swell/machine/mapping.hpp"
#include "trace/picture.hpp"
#include "trace/summary.hpp"

namespace {

using namespace swell;

void parse_words(const std::string& path) {
  std::istringstream text{std::string(io::Text(path).bytes())};
  std::vector<ir::Site> words;
  while (text >> words.emplace_back().text) {
  }
  try {
    frontend::parse_directive({}, words);
  } catch (const ir::Refusal& refusal) {
    throw io::InputError(refusal.site.text);
  }
}

void explain(const std::string& path) {
  const timeline::Timeline events = timeline::read_timeline(path);
  for (const timeline::Summary& sweeps : summarise(events)) {
    if (sweeps.typical->form != "graph") picture_of(events, *sweeps.typical);
  }
}

const std::map<std::string, void (*)(const std::string&)> parsers = {
    {"directive", parse_words},
    {"machine", [](const std::string& path) { load_machine(path); }},
    {"mapping", [](const std::string& path) { load_mapping(path); }},
    {"matrix", [](const std::string& path) { io::read_matrix_market(path); }},
    {"mesh", [](const std::string& path) { io::read_gmsh(path); }},
    {"scores", [](const std::string& path) { io::read_score_table(path); }},
    {"sequences",
     [](const std::string& path) {
       for (io::SequenceReader reader(path); reader.next();) {
       }
     }},
    {"timeline", explain}};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const auto parse = parsers.at(std::getenv("SWELL_PARSER"));
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != static_cast<long>(size)) std::abort();
  try {
    parse(text_of("/proc/self/fd/", file));
  } catch (const io::InputError&) {
    return 0;
  }
  return 0;
}
