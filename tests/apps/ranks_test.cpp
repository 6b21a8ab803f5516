// The applications under mpirun.
#include <H5Cpp.h>

#include <csignal>
#include <thread>

#include "transport_fixture.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

void expect_one_error(const Result& result, int status, const std::string& cause) {
  EXPECT_EQ(result.status, status) << result;
  EXPECT_THAT(result.err, HasSubstr(cause));
  EXPECT_EQ(result.err.find(cause), result.err.rfind(cause)) << result;
}

TEST(Ranks, GiveMinisweepsOneProcessBits) {
  const std::pair<int, Command> cases[] = {{2, {}},
                                           {3, {"--nblock_z=4", "--is_face_comm_async=0"}},
                                           {5, {"--nproc_x=5"}},
                                           {6, {"--nproc_x=2", "--nproc_y=3", "--nblock_z=50"}},
                                           {7, {}}};
  for (const char* energies : {"--ne=1", "--ne=5"}) {
    const Command flags = {"minisweep", "--json", "--state=rough", "--ncell_x=4", "--ncell_z=9", "--na=19", energies};
    const Json expected = untimed(run(on_ranks(1, flags)));
    for (auto [count, more] : cases) {
      more.insert(more.begin(), flags.begin(), flags.end());
      EXPECT_EQ(untimed(run(on_ranks(count, more))), expected) << count;
    }
  }
}

TEST(Ranks, EachTakeADevice) {
  const Command flags = {"minisweep", "--json", "--state=rough", "--ne=4", "--na=5", "--device=cuda"};
  EXPECT_EQ(untimed(run(on_ranks(4, flags, SWELL_EMULATED))), untimed(run(on_ranks(1, flags, SWELL_EMULATED))));
}

class TransportOnRanks : public Transport {
 protected:
  // Unequal cells, upscatter, a thick region, one mirror on z and two on x and y.
  void write_problem(int dimensions, const std::string& solver, bool has_source = true) const {
    folder.write(
        "problem.toml",
        fmt::format(R"(
        mesh.x = {{edges = [0, 4, 18], cells = [6, 7]}}
        mesh.y = {{edges = [0, 2, 6], cells = [2, 3]}}
        {}
        solver = {{{}}}
        quadrature = {{type = 'level-symmetric', order = 4}}
        materials.a = {{total = [0.5, 1], scatter = [[0.3, 0.1], [0.1, 0.6]], scatter_p1 = [[0.1, 0], [0, 0.2]]}}
        materials.b = {{total = [3, 9], scatter = [[2.5, 0.4], [0, 8.8]], nu_fission = [0, 0.1], chi = [1, 0]}}
        regions = [{{material = 'a'}}, {{material = 'b', x = [4, 12], y = [2, 6]{}}}]
        output.probes = [[5, 2.1{}]]
        {})",
                    dimensions == 3 ? "mesh.z = {edges = [0, 9], cells = 18}\nboundary.z_max = 'reflecting'" : "",
                    solver, has_source ? ", source = [1, 0]" : "", dimensions == 3 ? ", 4" : "",
                    mirrors({"x_min", "x_max", "y_min"}) + (dimensions == 3 ? mirrors({"y_max"}) : "")));
  }

  [[nodiscard]] Result on(int count, Command flags = {}) const {
    flags.insert(flags.begin(), {"transport", "problem.toml", "--json"});
    return folder.run(on_ranks(count, flags));
  }

  void expect_one_process_bits(const std::vector<std::pair<int, Command>>& cases) const {
    const Json expected = untimed(on(1, {"-o", "one.h5"}));
    for (auto [count, flags] : cases) {
      flags.insert(flags.end(), {"-o", "all.h5"});
      EXPECT_EQ(untimed(on(count, flags)), expected) << count;
      EXPECT_TRUE(folder.read("all.h5") == folder.read("one.h5")) << count;
    }
  }
};

TEST_F(TransportOnRanks, GivesTheOneProcessBitsInAsManySweeps) {
  write_problem(3, "tolerance = 1e-5");
  expect_one_process_bits({{2, {}}, {6, {"--nproc_x=3", "--nblock_z=5"}}, {7, {"--nproc_y=7"}}});
  write_problem(3, "mode = 'eigenvalue', scheme = 'step', adjoint = true", false);
  expect_one_process_bits({{4, {"--nproc_x=2", "--is_face_comm_async=0"}}, {7, {"--nproc_y=7"}}});
  write_problem(2, "mode = 'eigenvalue'", false);
  expect_one_process_bits({{3, {}}, {5, {}}});
}

TEST_F(TransportOnRanks, RestartsOnAnyNumberOfRanks) {
  write_problem(3, "tolerance = 1e-7");
  const Json whole = untimed(on(1));
  write_problem(3, "tolerance = 1e-7, max_sweeps = 12");
  expect_one_error(on(4, {"--checkpoint=four.h5", "--nproc_x=2"}), 1, "no convergence in 12 sweeps");
  EXPECT_EQ(on(1, {"--checkpoint=one.h5"}).status, 1);
  EXPECT_TRUE(folder.read("four.h5") == folder.read("one.h5"));

  write_problem(3, "tolerance = 1e-7");
  const Result resumed = on(3, {"--restart=four.h5", "-v"});
  EXPECT_THAT(resumed.err, testing::StartsWith("sweep 13 "));
  EXPECT_EQ(untimed(resumed), untimed(on(1, {"--checkpoint=one.h5"})));
  EXPECT_NEAR(probe(untimed(resumed)) / probe(whole), 1, 1e-6);
  // That run saved its end, from which there is next to nothing left to do.
  EXPECT_LE(untimed(on(2, {"--restart=one.h5"}))["sweeps"], untimed(resumed)["sweeps"].get<int>() + 4);
}

// Each sweep changes the flux by far less than its error.
TEST_F(TransportOnRanks, DoesNotMistakeARestartForConvergence) {
  const auto write = [&](int sweeps) {
    folder.write("problem.toml", cube(100, 4, 2) + fmt::format(R"(
        solver = {{method = 'source-iteration', scheme = 'step', tolerance = 0.05, max_sweeps = {}}}
        materials.a = {{total = [1], scatter = [[0.9999]]}}
        regions = [{{material = 'a', source = [1]}}])",
                                                               sweeps));
  };
  write(30);
  ASSERT_EQ(on(1, {"--checkpoint=saved.h5"}).status, 1);
  write(35);
  EXPECT_GT(Json::parse(on(1, {"--checkpoint=saved.h5"}).out)["error"], 0.2);
}

// Later releases must go on reading this.
TEST_F(TransportOnRanks, ReadsCheckpointsOfVersionOne) {
  write_problem(2, "tolerance = 1e-5");
  const auto write = [&](double version) {
    const H5::H5File file(folder.path("saved.h5"), H5F_ACC_TRUNC);
    for (const auto& [name, value] :
         {std::pair{"checkpoint_version", version}, {"problem", 1941232884}, {"sweeps", 40}, {"error", 1}})
      file.createAttribute(name, H5::PredType::NATIVE_DOUBLE, {}).write(H5::PredType::NATIVE_DOUBLE, &value);
    const std::vector<double> ones(1000, 1);
    for (const auto& [name, sizes] : {std::pair{"source", std::array<hsize_t, 3>{6, 5, 13}}, {"lagged_x", {12, 5, 1}}})
      file.createDataSet(name, H5::PredType::NATIVE_DOUBLE, {3, sizes.data()})
          .write(ones.data(), H5::PredType::NATIVE_DOUBLE);
  };
  write(1);
  const Json resumed = untimed(on(2, {"--restart=saved.h5"}));
  EXPECT_GT(resumed["sweeps"], 40);
  EXPECT_NEAR(probe(resumed) / probe(untimed(on(1))), 1, 1e-4);
  write(2);
  expect_one_error(on(2, {"--restart=saved.h5"}), 2, "saved.h5: the checkpoint has version 2");
}

TEST_F(TransportOnRanks, SaysOnceWhatIsWrong) {
  write_problem(3, "max_sweeps = 2");
  EXPECT_EQ(on(1, {"--checkpoint=other.h5"}).status, 1);
  const std::string other = folder.read("other.h5");
  folder.write("cut.h5", other.substr(0, other.size() - 9));
  write_problem(2, "");
  const std::pair<Command, const char*> cases[] = {{{"--no-such-flag"}, "--no-such-flag"},
                                                   {{"--nproc_x=2"}, "must be the number of ranks, which is 3"},
                                                   {{"-o", "absent/flux.h5"}, "absent/flux.h5: cannot write"},
                                                   {{"-o", "a.h5", "--checkpoint=./a.h5"}, "different files"},
                                                   {{"--restart=none.h5"}, "none.h5: No such file"},
                                                   {{"--restart=cut.h5"}, "cut.h5: not a whole checkpoint"},
                                                   {{"--checkpoint=other.h5"}, "is of another problem"}};
  for (const auto& [flags, cause] : cases) expect_one_error(on(3, flags), 2, cause);
  EXPECT_TRUE(folder.read("other.h5") == other);

  // Only the last rank has a cell without a region, or lacks the file.
  folder.write("problem.toml",
               cube(6, 6, 2) + "materials.a.total = [1]\nregions = [{material = 'a', x = [0, 5], source = [1]}]");
  expect_one_error(on(3), 2, "is in no region");
  expect_one_error(folder.run(on_ranks(1, {"transport", "problem.toml", ":", "-n", "1", swell_command(), "transport",
                                           "none.toml", "--json"})),
                   2, "swell: error: ");
}

TEST_F(TransportOnRanks, EndsWithItsCheckpointWhenARankIsKilled) {
  const auto write = [&](const char* solver) {
    folder.write("problem.toml", cube(1e4, 20) + fmt::format(R"(
        solver = {{{}}}
        materials.a = {{total = [1], scatter = [[0.9999999]]}}
        regions = [{{material = 'a', source = [1]}}])",
                                                             solver));
  };
  write("method = 'source-iteration', max_sweeps = 100000000");
  folder.write_script("rank", fmt::format("echo $$ >pid$OMPI_COMM_WORLD_RANK\nexec '{}' \"$@\"\n", swell_command()));
  for (const char* victim : {"pid0", "pid2"}) {
    std::filesystem::remove(folder.path("saved.h5"));
    Process job(on_ranks(3, {"transport", "problem.toml", "--checkpoint=saved.h5", "--checkpoint-every=0"}, "./rank"),
                {.folder = folder.path()});
    for (int k = 0; k < 6000 && !folder.exists("saved.h5"); ++k)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ASSERT_EQ(kill(std::stoi(folder.read(victim)), SIGKILL), 0);
    EXPECT_EQ(job.wait().status, 128 + SIGKILL);
    ASSERT_TRUE(folder.exists("saved.h5"));
  }
  write("");
  EXPECT_EQ(untimed(on(2, {"--restart=saved.h5"}))["converged"], true);
}

}  // namespace
}  // namespace swell::test
