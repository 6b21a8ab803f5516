// The files of machines and mappings.
#include "swell/io/error.hpp"
#include "swell/io/toml.hpp"
#include "swell/machine/mapping.hpp"

namespace swell {
namespace {

using io::TomlValue;

constexpr long kFileVersion = 1, kMostThreads = 1 << 16, kMostUnits = 1 << 24, kMostCapacity = 1L << 60;
const io::Words& level_names() {
  static const io::Words names(kLevelNames.begin(), kLevelNames.end());
  return names;
}

void require_version(const TomlValue& root) {
  const TomlValue version = root.at("version");
  if (version.integer(1, kMostUnits) > kFileVersion) version.fail("the file is from a later release of Swell");
}

void read_whole(const TomlValue& table, const char* key, auto& value, long least, long most) {
  if (const auto given = table.find(key)) value = given->integer(least, most);
}

void read_real(const TomlValue& table, const char* key, double& value, double least, double most) {
  const auto given = table.find(key);
  if (given) value = given->number();
  if (given && (value < least || value > most)) given->fail(text_of("must be from ", least, " to ", most));
}

void read_units(const TomlValue& table, Level level, Units& units) {
  table.allow({"count", "capacity", "width", "latency", "bandwidth", "flops"});
  read_whole(table, "count", units.count, is_on_device(level) ? 0 : 1, level == Level::kCluster ? 1 : kMostUnits);
  const bool is_lanes = level == Level::kLanes;
  read_whole(table, "capacity", units.capacity, is_lanes ? 1024 : 0, is_lanes ? 1L << 30 : kMostCapacity);
  read_whole(table, "width", units.width, 0, kMostUnits);
  if (is_lanes && units.width != 16 && units.width != 32 && units.width != 64)
    table.at("width").fail("must be 16, 32 or 64");
  read_real(table, "latency", units.latency, 0, 1);
  read_real(table, "bandwidth", units.bandwidth, level == Level::kCluster ? 1 : 0, 1e20);
  read_real(table, "flops", units.flops, 0, 1e24);
}

Level read_level(const TomlValue& value) {
  const auto level = static_cast<Level>(value.choice(level_names()));
  if (level == Level::kLanes) value.fail("lanes take the cells within a core's work; map it to \"core\"");
  return level;
}

SweepMapping read_sweep(const TomlValue& table) {
  SweepMapping sweep;
  table.allow({"level", "threads", "strip", "tile", "lanes"});
  if (const auto level = table.find("level")) sweep.level = read_level(*level);
  read_whole(table, "threads", sweep.threads, 0, kMostThreads);
  read_whole(table, "strip", sweep.strip, 0, kMostUnits);
  read_whole(table, "tile", sweep.tile, 0, kMostUnits);
  if (const auto lanes = table.find("lanes")) sweep.lanes = lanes->boolean();
  return sweep;
}

std::string line_of(const char* key, auto value) { return value > 0 ? text_of(key, " = ", value, '\n') : ""; }

}  // namespace

Machine load_machine(const std::string& path) {
  const io::TomlFile file(path);
  const TomlValue root = file.root();
  require_version(root);
  io::Words keys = {"version", "name", "processors", "hertz", "hand_over"};
  keys.insert(keys.end(), kLevelNames.begin(), kLevelNames.end());
  root.allow(keys);
  Machine machine = detected_machine();
  if (const auto name = root.find("name")) machine.name = name->text();
  read_real(root, "hertz", machine.hertz, 1e6, 1e12);
  read_real(root, "hand_over", machine.hand_over, 1e-10, 1e-3);
  for (std::size_t k = 0; k < kLevelNames.size(); ++k) {
    if (const auto table = root.find(kLevelNames[k])) read_units(*table, static_cast<Level>(k), machine.levels[k]);
  }
  machine.set_vector_bytes(machine.vector_bytes());
  double cores = 1;
  for (const Level level : {Level::kNuma, Level::kCache, Level::kCore})
    cores *= static_cast<double>(machine[level].count);
  if (cores > kMostThreads) root.fail(text_of("a node has more than ", kMostThreads, " cores"));
  machine.processors = static_cast<int>(cores);
  read_whole(root, "processors", machine.processors, 1, kMostThreads);
  return machine;
}

std::string to_toml(const Machine& machine) {
  std::string text =
      text_of("# In bytes and seconds, for one unit of each level.\nversion = ", kFileVersion,
              "\nname = ", io::toml_string(machine.name), '\n', line_of("processors", machine.processors),
              line_of("hertz", machine.hertz), line_of("hand_over", machine.hand_over));
  for (std::size_t k = 0; k < kLevelNames.size(); ++k) {
    const Units& units = machine.levels[k];
    if (units.count == 0) continue;
    text += text_of("\n[", kLevelNames[k], "]\n", line_of("count", units.count), "capacity = ", units.capacity, '\n',
                    line_of("width", units.width), line_of("latency", units.latency),
                    line_of("bandwidth", units.bandwidth), line_of("flops", units.flops));
  }
  return text;
}

Mapping load_mapping(const std::string& path) {
  const io::TomlFile file(path);
  const TomlValue root = file.root();
  require_version(root);
  root.allow({"version", "threads", "sweeps", "spaces"});
  Mapping mapping;
  mapping.file = path;
  read_whole(root, "threads", mapping.threads, 0, kMostThreads);
  if (const auto sweeps = root.find("sweeps")) {
    for (const auto& [name, table] : sweeps->entries()) mapping.sweeps[name] = read_sweep(table);
  }
  if (const auto spaces = root.find("spaces")) {
    for (const auto& [name, level] : spaces->entries()) mapping.spaces[name] = {read_level(level), level.line()};
  }
  return mapping;
}

std::string to_toml(const Mapping& mapping) {
  std::string text = text_of("version = ", kFileVersion, '\n', line_of("threads", mapping.threads));
  if (!mapping.spaces.empty()) text += "\n[spaces]\n";
  for (const auto& [name, space] : mapping.spaces)
    text += text_of(io::toml_string(name), " = \"", name_of(space.level), "\"\n");
  for (const auto& [name, sweep] : mapping.sweeps) {
    text += text_of("\n[sweeps.", io::toml_string(name), "]\n",
                    sweep.level ? text_of("level = \"", name_of(*sweep.level), "\"\n") : "",
                    line_of("threads", sweep.threads), line_of("strip", sweep.strip), line_of("tile", sweep.tile),
                    sweep.lanes ? "" : "lanes = false\n");
  }
  return text;
}

}  // namespace swell
