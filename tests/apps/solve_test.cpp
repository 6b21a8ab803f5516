#include "transport_fixture.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

class Solve : public testing::Test {
 protected:
  [[nodiscard]] Result run(const std::string& matrix, Command flags, const Environment& environment = {}) const {
    folder.write("a.mtx", matrix);
    flags.insert(flags.begin(), {swell_command(), "solve", "a.mtx", "--json", "-o", "x.mtx", "--method"});
    return folder.run(flags, environment);
  }

  [[nodiscard]] std::vector<double> solution(const std::string& matrix, const Command& flags) const {
    const Result result = run(matrix, flags);
    EXPECT_TRUE(result.ok()) << result << matrix.substr(0, 200);
    std::istringstream text(folder.read("x.mtx"));
    text.ignore(100, '\n').ignore(100, '\n');
    return {std::istream_iterator<double>(text), {}};
  }

  static std::string laplacian(int side) {
    std::string text = fmt::format("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n", side * side,
                                   side * (3 * side - 2));
    for (int k = 0; k < side * side; ++k) {
      text += fmt::format("{0} {0} 4.000000000000000e+00\n", k + 1);
      for (const int stride : {1, side})
        text += k / stride % side > 0 ? fmt::format("{} {} -1\n", k + 1, k + 1 - stride) : "";
    }
    return text;
  }

  TempFolder folder;
};

const std::string kGeneral = "%%MatrixMarket matrix coordinate real general\n";

TEST_F(Solve, LeavesTheFileOfItsStandardOutputAlone) {
  folder.write("a.mtx", laplacian(2)), folder.write("log", "kept");
  EXPECT_EQ(folder.run({"sh", "-c", R"("$0" solve a.mtx --method cg -o /dev/stdout >>log)", swell_command()}).status,
            2);
  EXPECT_EQ(folder.read("log"), "kept");
}

TEST_F(Solve, ReadsEveryKindOfFile) {
  // All of these are [2 1; 1 4].
  for (const std::string& text :
       {kGeneral + "2 2 4\n1 1 2\n1 2 1\n2 1 1\n2 2 4\n",
        kGeneral + "% a comment\n\n 2\t2 5 \n2 2 +1.5D0\n\n2,1,1\n% more\n1 1 2 % here\n2 2 2.5\n1 2 1",
        std::string(
            "\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Integer SYMMETRIC\r\n2 2 3\r\n1 1 2\r\n1 2 1\r\n2 2 4\r\n"),
        std::string("%%MatrixMarket matrix array real general\r2 2\r2\r1\r1\r4\r"),
        std::string("%%MatrixMarket matrix array real symmetric\n2 2\n2 1\n4\n"),
        std::string(
            "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 7\n1 1\n2 2\n2 2\n2 1\n2 2\n1 1\n2 2\n")}) {
    EXPECT_THAT(solution(text, {"lower"}), testing::ElementsAre(0.5, 0.125));
    EXPECT_THAT(solution(text, {"upper"}), testing::ElementsAre(0.375, 0.25));
  }
  for (const char* skew : {"coordinate real skew-symmetric\n2 2 1\n2 1 2\n", "array real skew-symmetric\n2 2\n2\n"})
    EXPECT_THAT(solution(std::string("%%MatrixMarket matrix ") + skew, {"gmres"}),
                testing::Pointwise(testing::DoubleNear(1e-14), {0.5, -0.5}));
  for (const char* method : {"lower", "sgs", "cg", "gmres"})
    EXPECT_THAT(solution(kGeneral + "0 0 0\n", {method}), testing::IsEmpty());

  folder.write("b.mtx", kGeneral + "2 1 1\n2 1 1e-300\n");
  ASSERT_TRUE(folder.run({"gzip", "b.mtx"}).ok());
  EXPECT_NEAR(solution(kGeneral + "2 2 2\n1 1 1\n2 2 4\n", {"cg", "--rhs", "b.mtx.gz"}).at(1) / 0.25e-300, 1, 1e-14);
}

TEST_F(Solve, ConvergesByEveryMethod) {
  const std::string matrix = laplacian(20);
  const std::vector<double> exact = solution(matrix, {"cg", "--tol", "1e-13"});
  const std::pair<Command, int> cases[] = {{{"gs"}, 900},
                                           {{"sgs"}, 450},
                                           {{"sor", "--omega=1.75"}, 90},
                                           {{"cg"}, 40},
                                           {{"cg", "--precond=sgs"}, 26},
                                           {{"cg", "--precond=ic0"}, 22},
                                           {{"gmres", "--restart=9"}, 300},
                                           {{"GMRES", "--precond=ILU0"}, 22}};
  for (const auto& [flags, most] : cases) {
    EXPECT_THAT(solution(matrix, flags), testing::Pointwise(testing::DoubleNear(1e-5), exact)) << flags[0];
    const Json summary = Json::parse(run(matrix, flags).out);
    EXPECT_LE(summary["iterations"], most) << flags[0];
    EXPECT_LE(summary["residual"], 1e-8);
  }
}

TEST_F(Solve, GivesTheSameBitsOnAnyThreads) {
  const auto on = [&, matrix = laplacian(200)](const char* threads) {
    EXPECT_TRUE(run(matrix, {"gmres", "--precond=ilu0", "--tol=1e-2"}, {{"OMP_NUM_THREADS", threads}}).ok());
    return folder.read("x.mtx");
  };
  EXPECT_TRUE(on("1") == on("2"));
}

TEST_F(Solve, RaisesTheDiagonalWhereCholeskyBreaksDown) {
  // Kershaw's matrix.
  const Result result =
      run("%%MatrixMarket matrix coordinate real symmetric\n4 4 8\n1 1 3\n2 2 3\n3 3 3\n4 4 3\n2 1 -2\n3 2 -2\n4 3 "
          "-2\n4 1 2\n",
          {"cg", "--precond=ic0"});
  EXPECT_TRUE(result.ok()) << result;
  EXPECT_THAT(result.err, HasSubstr("diagonal was raised"));
}

TEST_F(Solve, NamesWhatIsWrongAndKeepsTheOldSolution) {
  const std::tuple<std::string, int, const char*> cases[] = {
      {"", 2, "a.mtx:1: this is not a Matrix Market file"},
      {"%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 0\n", 2,
       "a.mtx:1: the header's field is \"complex\""},
      {kGeneral + "2 2 3\n1 1 1\n2 2 1\n", 2, "a.mtx:4: the file ends after 2 of the 3 entries"},
      {kGeneral + "2 2 1\n1 1 1\n\n2 2 1\n", 2, "a.mtx:5: there are more entries than the 1"},
      {kGeneral + "2 2 2\n1 1 1\n2 3 1\n", 2, "a.mtx:4: the column is 3, and must be from 1 to 2"},
      {kGeneral + "2 2 2\n0 0 1\n1 1 1\n", 2, "a.mtx:3: the row is 0"},
      {kGeneral + "2 2 2\n1 1 1\n2 2\n", 2, "a.mtx:4: the value is missing"},
      {kGeneral + "1 1 1\n1 1 1,5\n", 2, "a.mtx:3: the line goes on with \"5\""},
      {kGeneral + "1 1 1\n1 1 nan\n", 2, "a.mtx:3: the value must be a finite number"},
      {kGeneral + "2 3 0\n", 2, "must be square"},
      {kGeneral + "2 2 3\n1 1 1\n2 2 1\n2 2 -1\n", 2, "a.mtx: row 2 has a zero on the diagonal"},
      {kGeneral + "2 2 2\n1 1 1\n2 1 1\n", 2, "a.mtx: row 2 has no entry on the diagonal"},
      {kGeneral + "2000000000 2000000000 1\n1 1 1\n", 2, "a.mtx: row 2 has no entry on the diagonal"},
      {kGeneral + "2000000000 2000000000 900000000000\n1 1 1\n", 2, "ends after 1 of the 900000000000"},
      {"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", 2,
       "a.mtx:4: this entry is also listed above"},
      {laplacian(200) + "1 x 1\n", 2, "a.mtx:119603: the column must be a whole number, not \"x\""},
      {kGeneral + "2 2 4\n1 1 1\n1 2 3\n2 1 3\n2 2 1\n", 1, "the method diverged"}};
  folder.write("x.mtx", "old");
  for (const auto& [text, status, message] : cases) {
    folder.write("a.mtx", text);
    const Result result =
        folder.run({"sh", "-c", "ulimit -v 2000000; exec \"$0\" solve a.mtx --method gs -o x.mtx", swell_command()},
                   {{"OMP_NUM_THREADS", "2"}});
    EXPECT_EQ(result.status, status) << result;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_EQ(run(kGeneral + "2 2 2\n1 1 1\n2 1 2\n", {"gmres"}).status, 1);
  EXPECT_EQ(folder.read("x.mtx"), "old");
}

}  // namespace
}  // namespace swell::test
