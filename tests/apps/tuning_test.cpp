// swell machine, swell trace and swell tune. What depends on speed is given times that are made up.
#include <pugixml.hpp>

#include "transport_fixture.hpp"
#include "tune/diagnosis.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

const std::string launcher = SWELL_SOURCE_FOLDER "/tests/mpi/launch";
const Command small_sweep = {"minisweep", "--ncell_x", "8",    "--ncell_y", "24",      "--ncell_z", "24",
                             "--ne",      "2",         "--na", "8",         "--state", "rough",     "--json"};

Command joined(Command first, const Command& rest) {
  return first.insert(first.end(), rest.begin(), rest.end()), first;
}

TEST(MachineCommand, MeasuresSavesAndLoads) {
  const TempFolder folder;
  const Result measured = folder.run({SWELL_EMULATED, "machine", "--json", "-o", "m.toml"});
  ASSERT_TRUE(measured.ok()) << measured;
  const Json machine = Json::parse(measured.out),
             again = Json::parse(folder.run({swell_command(), "machine", "m.toml", "--json"}).out);
  for (const char* level : {"node", "core", "lanes", "device", "sm"}) {
    for (const char* figure : {"count", "capacity", "width", "latency", "bandwidth", "flops"}) {
      EXPECT_GT(machine[level][figure], 0) << level << ' ' << figure;
      EXPECT_NEAR(again[level][figure].get<double>() / machine[level][figure].get<double>(), 1, 1e-5)
          << level << ' ' << figure;
    }
  }
  EXPECT_THAT(folder.run({swell_command(), "machine", "--plan", "900", "900", "m.toml"}).out,
              testing::AllOf(HasSubstr("`- warp"), HasSubstr("900 x 900 cells in tiles")));
}

TEST(MachineCommand, KeepsToItsAffinityMask) {
  const Json machine = Json::parse(
      run({"taskset", "-c", std::to_string(sched_getcpu()), swell_command(), "machine", "--quick", "--json"}).out);
  EXPECT_EQ(machine["processors"], 1);
  EXPECT_EQ(machine["core"]["count"], 1);
}

TEST(MachineFile, KeepsTheLanesOfTheProgram) {
  const TempFolder folder;
  folder.write("m.toml", "version = 1\nlanes.width = 16\n");
  const auto plan_with = [&](const char* file) {
    return folder.run(joined({swell_command()}, small_sweep), {{"SWELL_MACHINE", file}, {"SWELL_VERBOSE", "1"}}).err;
  };
  EXPECT_EQ(plan_with("m.toml"), plan_with(""));
}

TEST(MappingFile, ChangesThePlanAndNoResult) {
  const TempFolder folder;
  folder.write("m.toml", "version = 1\n[sweeps.faces]\nstrip = 3\ntile = 2\nthreads = 1\n");
  const Result mapped =
      folder.run(joined({swell_command()}, small_sweep), {{"SWELL_MAPPING", "m.toml"}, {"SWELL_VERBOSE", "1"}});
  EXPECT_THAT(mapped.err, testing::ContainsRegex("boxes of 3 x 2 x 8.* 1 thread"));
  EXPECT_EQ(Json::parse(mapped.out)["normsq"], Json::parse(run(joined({swell_command()}, small_sweep)).out)["normsq"]);
  folder.write("m.toml", "version = 1\nthreads = \"many\"\n");
  const Result refused = folder.run(joined({swell_command()}, small_sweep), {{"SWELL_MAPPING", "m.toml"}});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("SWELL_MAPPING: m.toml:2: threads: must be a whole number"));
}

Json trace_of(const TempFolder& folder, const Command& command, Environment environment = {}) {
  environment["SWELL_TRACE"] = "run.json";
  const Result result = folder.run(command, environment);
  EXPECT_TRUE(result.ok()) << result;
  const Result summary = folder.run({swell_command(), "trace", "run.json", "--json"}, environment);
  EXPECT_TRUE(summary.ok()) << summary;
  return Json::parse(summary.out);
}

std::set<std::string> categories_in(const Json& summary) {
  std::set<std::string> all;
  for (const Json& other : summary["others"]) all.insert(other["category"]);
  return all;
}

TEST(Trace, EveryTileIsThereOnce) {
  const TempFolder folder;
  trace_of(folder, joined({swell_command()}, small_sweep), {{"SWELL_STRESS", "1"}, {"OMP_NUM_THREADS", "3"}});
  const timeline::Timeline events = timeline::read_timeline(folder.path("run.json"));
  ASSERT_EQ(events.sweeps.size(), 1);
  std::map<std::pair<long, long>, long> lengths;
  for (const timeline::Piece& piece : events.sweeps[0].pieces)
    lengths[{piece.chain, piece.number}] += piece.to - piece.from;
  EXPECT_EQ(lengths.size() % (8 * 12), 0);
  for (const auto& [strip, length] : lengths) EXPECT_EQ(length, 24);
  pugi::xml_document picture;
  EXPECT_TRUE(picture.load_file(folder.path("run.front.svg").c_str()));
  EXPECT_THAT(folder.read("run.front.svg"), testing::Not(HasSubstr("#eeeeee")));
}

TEST(Trace, OfADevice) {
  EXPECT_THAT(categories_in(trace_of(TempFolder(), {SWELL_EMULATED, "minisweep", "--device", "cuda", "--ne", "2"})),
              testing::IsSupersetOf({"kernel", "copy"}));
}

// Two strips of 100 us on two threads, the second 25 us behind the first and waiting 10 us more; then a graph.
TEST(Trace, FiguresOfAStoredFileOfVersion1) {
  const TempFolder folder;
  folder.write("t.json", R"({"otherData":{"swell_version":1},"traceEvents":[
{"ph":"X","cat":"cells","name":"<a>","pid":0,"tid":0,"ts":0,"dur":0,"args":{"threads":2,"rows":2,"columns":4,"strip":1,"tile":1,"coupled":1,"sweep":1}},
{"ph":"X","cat":"tiles","name":"<a>","pid":0,"tid":0,"ts":0,"dur":100,"args":{"sweep":1,"strip":0,"from":0,"to":4,"waited":0}},
{"ph":"X","cat":"tiles","name":"<a>","pid":0,"tid":1,"ts":25,"dur":110,"args":{"sweep":1,"strip":1,"from":0,"to":4,"waited":10000}},
{"ph":"X","cat":"graph","name":"b","pid":0,"tid":0,"ts":200,"dur":0,"args":{"threads":2,"sweep":2}},
{"ph":"X","cat":"task","name":"b","pid":0,"tid":0,"ts":200,"dur":10,"args":{"sweep":2,"task":0,"chain":0,"needs":-1}},
{"ph":"X","cat":"task","name":"b","pid":0,"tid":0,"ts":210,"dur":5,"args":{"sweep":2,"task":1,"chain":0,"needs":-1}},
{"ph":"X","cat":"task","name":"b","pid":0,"tid":1,"ts":213,"dur":20,"args":{"sweep":2,"task":2,"chain":1,"needs":0}}]})");
  const Json sweeps = Json::parse(folder.run({swell_command(), "trace", "t.json", "--json"}).out)["sweeps"];
  EXPECT_NEAR(sweeps[0]["utilisation"], 200 / 270.0, 1e-9);
  EXPECT_NEAR(sweeps[0]["ramp"], 60 / 270.0, 1e-9);
  EXPECT_NEAR(sweeps[0]["waits"], 10 / 270.0, 1e-9);
  EXPECT_NEAR(sweeps[0]["critical_path"], 125e-6, 1e-12);
  EXPECT_NEAR(sweeps[1]["critical_path"], 30e-6, 1e-12);
  EXPECT_THAT(folder.read("t.front.svg"), HasSubstr("&lt;a&gt;"));
  folder.write("t.json", "{\"traceEvents\":[\n{\"ph\":\"X\"}]}");
  EXPECT_THAT(folder.run({swell_command(), "trace", "t.json"}).err,
              HasSubstr("t.json:2: not a timeline of Swell: key 'ts' not found"));
}

// A sweep that is fastest with 2 ranks of 4 threads, strips of 4 and tiles of 64.
tune::Run made_up_run(const tune::Setting& setting) {
  const SweepMapping mapping = setting.mapping.sweep("a");
  timeline::Sweep sweep;
  sweep.name = "a", sweep.form = "cells", sweep.rows = sweep.columns = 1000, sweep.threads = setting.threads,
  sweep.bytes = 9e9;
  sweep.strip = mapping.strip > 0 ? mapping.strip : 16, sweep.tile = mapping.tile > 0 ? mapping.tile : 16;
  const auto off = [](long value, double best) { return 0.1 * std::abs(std::log2(static_cast<double>(value) / best)); };
  sweep.end = 1 + off(setting.ranks, 2) + off(setting.threads, 4) + off(sweep.strip, 4) + off(sweep.tile, 64);
  for (long thread = 0; thread < sweep.threads; ++thread) sweep.pieces.push_back({sweep, {0, thread}, 0, 0, thread});
  tune::Run run;
  run.setting = setting, run.timeline = std::make_shared<timeline::Timeline>(timeline::Timeline{{sweep}, {}, sweep});
  run.sweep_seconds = sweep.end, run.sweeps = summarise(*run.timeline);
  return run;
}

TEST(Tune, FindsTheBestOfAMadeUpProgram) {
  const tune::Result result = tune::search({made_up_run, 8, true, {}});
  EXPECT_EQ(result.tuned.setting.ranks, 2);
  EXPECT_EQ(result.tuned.setting.threads, 4);
  EXPECT_EQ(result.tuned.setting.mapping.sweep("a"), (SweepMapping{{}, 0, 4, 64}));
  EXPECT_LE(result.runs, 22);
  tune::Result alone = result;
  alone.layouts.clear();
  Machine machine;
  for (const auto& [bandwidth, limit] : {std::pair(1e10, "memory"), std::pair(1e11, "compute")}) {
    machine[Level::kNode].bandwidth = bandwidth;
    EXPECT_STREQ(diagnose(alone, machine)[0].limit, limit);
  }
}

TEST(Tune, AFailingCommandLeavesNothing) {
  const TempFolder folder;
  const Result result = folder.run(
      {swell_command(), "tune", "--", "sh", "-c", "echo no $0 $1 $2 >&2; exit 3", "[in,put]", "--", "align"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("ended with status 3\nno [in,put] -- align"));
  EXPECT_EQ(folder.run({swell_command(), "tune", "--", "sh", "-c", "kill -INT $PPID"}).signal, SIGINT);
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

TEST(Tune, WritesAMappingThatRunsUse) {
  const TempFolder folder;
  folder.write("machine.toml", "version = 1\nnode.bandwidth = 1e10\n");
  const Result result =
      folder.run(joined({swell_command(), "tune", "--json", "-o", "it's mine", "--", swell_command()}, small_sweep),
                 {{"SWELL_MACHINE", "machine.toml"}});
  ASSERT_TRUE(result.ok()) << result;
  const Json tuned = Json::parse(result.out);
  EXPECT_EQ(tuned["sweeps"][0]["name"], "faces");
  EXPECT_EQ(load_mapping(folder.path("it's mine")).threads, tuned["threads"]);
  EXPECT_TRUE(folder.run({"sh", "-c", tuned["command"]}).ok());
}

TEST(Tune, SeesEveryProcessOfAScript) {
  const TempFolder folder;
  folder.write("machine.toml", "version = 1\nnode.bandwidth = 1e10\n");
  const Result result = folder.run(
      {swell_command(), "tune", "--json", "--", "sh", "-c",
       "\"$0\" minisweep; PMI_RANK=1 PMI_SIZE=1 \"$0\" minisweep --niterations 3; \"$0\" --version", swell_command()},
      {{"SWELL_MACHINE", "machine.toml"}});
  ASSERT_TRUE(result.ok()) << result;
  EXPECT_EQ(Json::parse(result.out)["sweeps"][0]["count"], 3);
  EXPECT_THAT(folder.files(), testing::ElementsAre("machine.toml", "mapping.toml"));
}

#ifdef SWELL_HAS_MPI
TEST(Trace, RanksShareOneFile) {
  const TempFolder folder;
  const Json summary =
      trace_of(folder, joined({launcher, "3", swell_command()}, small_sweep), {{"OMP_NUM_THREADS", "1"}});
  EXPECT_EQ(summary["sweeps"][0]["workers"], 3);
  EXPECT_EQ(summary["sweeps"][0]["count"], 1);
  EXPECT_THAT(categories_in(summary), testing::Contains("message"));
  EXPECT_THAT(folder.files(), testing::ElementsAre("run.front.svg", "run.json"));
}

TEST(MappingFile, RanksMustAgree) {
  const TempFolder folder;
  folder.write("m.toml", "version = 1\nthreads = 1\n");
  const Result result = folder.run({launcher, "1", swell_command(), "minisweep", ":", "-n", "1", "-x",
                                    "SWELL_MAPPING=m.toml", swell_command(), "minisweep"});
  EXPECT_FALSE(result.ok());
  EXPECT_THAT(result.err, HasSubstr("the ranks differ in SWELL_MAPPING"));
}

// Work is measured in the thread's own time, so a busy machine changes nothing.
TEST(Tune, SeesTheImbalanceOfAnyMpiProgram) {
  const TempFolder folder;
  folder.write("uneven.c", R"(#include <mpi.h>
#include <time.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (clock_t start = clock(); rank == 0 && clock() - start < CLOCKS_PER_SEC / 2;)
    for (volatile int k = 0; k < 100000; k++) {}
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
})");
  ASSERT_TRUE(folder.run({"mpicc", "uneven.c", "-o", "uneven"}).ok());
  const Result result = folder.run({swell_command(), "tune", "--json", "--", launcher, "2", "./uneven"});
  ASSERT_TRUE(result.ok()) << result;
  const Json layout = Json::parse(result.out)["layouts"][0];
  EXPECT_EQ(layout["ranks"], 2);
  EXPECT_NEAR(layout["rank_imbalance"], 0.4, 0.15);
}
#endif

// The five programs, under each mapping, against the results of bench/by_hand.cpp.
TEST(SpacesExamples, AgreeOnThreadsRanksAndADevice) {
  const std::string mappings = SWELL_SOURCE_FOLDER "/examples/spaces/";
  for (const auto& [problem, expected] : std::map<Command, double>{{{"product", "67"}, 1048.43432},
                                                                   {{"lu", "70"}, 1066.14594},
                                                                   {{"cg", "4100"}, 1638.96124},
                                                                   {{"stencil", "19"}, 3.90570353},
                                                                   {{"area", "7"}, 3.13903061}}) {
    const std::string& program = problem[0];
    const auto result_of = [&](const Command& command, const std::string& mapping = "") {
      const Result result = run(joined(command, problem), {.environment = {{"SWELL_MAPPING", mapping}}});
      EXPECT_TRUE(result.ok()) << result;
      return std::stod(result.out.substr(program.size()));
    };
    EXPECT_NEAR(result_of({SWELL_SPACES}) / expected, 1, 1e-8) << program;
    EXPECT_NEAR(result_of({SWELL_EMULATED_SPACES}, mappings + "gpu.toml") / expected, 1, 1e-8) << program;
#ifdef SWELL_HAS_MPI
    EXPECT_NEAR(result_of({launcher, "3", SWELL_SPACES}, mappings + "ranks.toml") / expected, 1, 1e-8) << program;
#endif
  }
}

}  // namespace
}  // namespace swell::test
