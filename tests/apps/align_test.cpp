#include <parasail.h>

#include <random>

#include "io/sequences.hpp"
#include "transport_fixture.hpp"

namespace swell::test {
namespace {

using testing::HasSubstr;

class AlignCommand : public testing::Test {
 protected:
  [[nodiscard]] Result run(Command flags, const Environment& environment = {}) const {
    flags.insert(flags.begin(), {swell_command(), "align"});
    return folder.run(flags, environment);
  }

  [[nodiscard]] Result run(const std::string& queries, const std::string& targets, Command flags = {}) const {
    folder.write("q.fa", queries), folder.write("t.fa", targets);
    flags.insert(flags.end(), {"q.fa", "t.fa"});
    return run(flags);
  }

  static std::vector<io::Sequence> read(const std::string& path) {
    std::vector<io::Sequence> all;
    for (io::SequenceReader reader(path); auto record = reader.next();) all.push_back(*record);
    return all;
  }

  // Parasail's opening cost includes a gap's first letter.
  void expect_parasail(const std::string& queries, const std::string& targets, Command flags,
                       const parasail_matrix_t* matrix, int open, int extend) const {
    flags.insert(flags.end(), {queries, targets, "--gap-open", std::to_string(open), "--gap-extend",
                               std::to_string(extend), "--mode", ""});
    const std::vector<io::Sequence> all_targets = read(targets);
    for (const auto& [mode, routine] : {std::pair<const char*, parasail_function_t*>("local", parasail_sw),
                                        {"global", parasail_nw},
                                        {"semi-global", parasail_sg_dx}}) {
      std::string expected;
      for (const io::Sequence& query : read(queries)) {
        for (const io::Sequence& target : all_targets) {
          parasail_result_t* const result =
              routine(query.letters.data(), static_cast<int>(query.letters.size()), target.letters.data(),
                      static_cast<int>(target.letters.size()), open + extend, extend, matrix);
          expected += fmt::format("{}\t{}\t{}\n", query.name, target.name, parasail_result_get_score(result));
          parasail_result_free(result);
        }
      }
      flags.back() = mode;
      for (const char* bytes : {"64", "32", "16"})
        EXPECT_TRUE(run(flags, {{"SWELL_VECTOR_BYTES", bytes}}).out == expected) << mode << bytes;
    }
  }

  TempFolder folder;
};

const std::string kTarget = ">t the target\nTTTTACGTACGGATCCATGCAAGCTTAAAA\n", kQuery = ">q\nCCACGTACGGATCATGCATGCTT\n";

TEST_F(AlignCommand, GlobinsScoreAsInParasail) {
  expect_parasail("/usr/share/EMBOSS/test/data/globins.fasta", "/usr/share/EMBOSS/test/data/hmm/globins630.fa",
                  {"--matrix", "BLOSUM62"}, parasail_matrix_lookup("blosum62"), 11, 1);
}

TEST_F(AlignCommand, MitochondriaScoreAsInParasail) {
  const std::string data = "/usr/share/doc/minimap2/test/";
  if (!std::filesystem::exists(data)) GTEST_SKIP() << "this system installs packages without their documents";
  parasail_matrix_t* const bases = parasail_matrix_create("ACGT", 2, -3);
  expect_parasail(data + "MT-human.fa.gz", data + "MT-orang.fa.gz", {}, bases, 5, 2);
  parasail_matrix_free(bases);
}

TEST_F(AlignCommand, ADeviceGivesTheSameScores) {
  std::mt19937 random(1);
  std::string records, letters(900, ' ');
  std::ranges::generate(letters, [&] { return "ACGTN"[random() % 5]; });
  for (const int size : {0, 1, 7, 8, 63, 64, 65, 300, 700})
    records += fmt::format(">{}\n{}\n", size,
                           letters.substr(random() % 200, size).replace(size / 2, size / 40, size / 40, 'w'));
  for (const char* mode : {"local", "global", "semi-global"}) {
    for (const Command& scores :
         {Command{"--gap-open=0"}, {"--matrix=pam30"}, {"--match=1000000", "--gap-extend=900000"}}) {
      Command command = {SWELL_EMULATED, "align", "--device=cuda", "q.fa", "t.fa"}, flags = scores;
      flags.insert(flags.end(), {"--mode", mode}), command.insert(command.end(), flags.begin(), flags.end());
      const std::string expected = run(records, records, flags).out;
      const Result result = folder.run(command, {{"SWELL_VERBOSE", "1"}});
      EXPECT_THAT(result.err, HasSubstr("kernel"));
      EXPECT_EQ(result.out, expected) << mode << scores[0];
    }
  }
}

TEST_F(AlignCommand, Formats) {
  const auto in = [&](const char* format) { return run(kQuery, kTarget, {"--format", format}).out; };
  EXPECT_EQ(in("score"), "q\tt\t30\n");
  EXPECT_EQ(in("paf"), "q\t23\t2\t23\t+\tt\t30\t4\t26\t20\t22\t255\tAS:i:30\tNM:i:2\tcg:Z:10=1D6=1X4=\n");
  EXPECT_EQ(in("blast"), "q\tt\t90.909\t22\t1\t1\t3\t23\t5\t26\t2.04e-06\t28.3\n");
  EXPECT_THAT(in("sam"),
              HasSubstr("@SQ\tSN:t\tLN:30\n@PG\tID:swell\tPN:swell\nq\t0\tt\t5\t255\t2S10=1D6=1X4=\t*\t0\t0\tCCACG"));
  EXPECT_THAT(in("pretty"), HasSubstr("query          3 ACGTACGGAT-CATGCATGCTT 23\n"
                                      "                 |||||||||| ||||||.||||\n"
                                      "target         5 ACGTACGGATCCATGCAAGCTT 26\n"));
}

TEST_F(AlignCommand, TheOtherStrand) {
  const auto in = [&](const char* format) {
    return run("@r\nAAGCATGCATGATCCGTACGTGG\n+\nABCDEFGHIJKLMNOPQRSTUVW\n", kTarget,
               {"--both-strands", "--format", format})
        .out;
  };
  EXPECT_THAT(in("paf"), HasSubstr("r\t23\t0\t21\t-\tt\t30\t4\t26\t"));
  EXPECT_THAT(in("blast"), HasSubstr("\t1\t21\t26\t5\t"));
  EXPECT_THAT(in("sam"), HasSubstr("r\t16\tt\t5\t255\t2S10=1D6=1X4=\t*\t0\t0\tCCACGTACGGATCATGCATGCTT\tWVUT"));
}

TEST_F(AlignCommand, Chooses) {
  const std::string targets = ">a\nAC\n>b\nACGT\n>c\nACG\n>d\nACGT\n", queries = ">q\nACGT\n>r\nAC\n";
  EXPECT_EQ(run(queries, targets, {"--top", "3", "--min-score", "5"}).out, "q\tb\t8\nq\td\t8\nq\tc\t6\n");
  EXPECT_EQ(run(targets, targets, {"--paired"}).out, "a\ta\t4\nb\tb\t8\nc\tc\t6\nd\td\t8\n");
  EXPECT_EQ(run(">q\nAACCGGTT\n", ">t\nCCGGTTAA\n", {"--band", "1"}).out, "q\tt\t2\n");
}

TEST_F(AlignCommand, SamtoolsTakesEveryKindOfRecord) {
  const std::string records = kTarget + kQuery + ">empty\n>one\nA\n>unknown\nNNRY*N\n";
  for (const char* mode : {"local", "global", "semi-global"}) {
    const Result result = run(records, records, {"--format", "sam", "--mode", mode});
    folder.write("a.sam", result.out);
    const Result primary = folder.run({"samtools", "view", "-c", "-F", "256", "a.sam"});
    EXPECT_EQ(primary.out + primary.err, "5\n") << result;
  }
}

TEST_F(AlignCommand, ManyChunksKeepTheirOrder) {
  std::string records, expected;
  for (int k = 0; k < 40'000; ++k)
    records += fmt::format(">{}\n{}\n", k, std::string(k % 23, 'A')),
        expected += fmt::format("{0}\t{0}\t{1}\n", k, k % 23 * 2);
  EXPECT_TRUE(run(records, records, {"--paired"}).out == expected);
}

TEST_F(AlignCommand, ReadsFilesAsPeopleSaveThem) {
  for (const char* text : {"\xEF\xBB\xBF>q x\r\nCCACGTACGGAT\r\n\r\nCATGCATGCTT\r\n", "\n> q\rccacguacgg aucaugcaugcuu",
                           "@q\nCCACGTACGGAT\nCATGCATGCTT\n+q\n@IIIIIIIIIII\n+IIIIIIIIII\n"})
    EXPECT_EQ(run(text, kTarget).out, "q\tt\t30\n") << text;
  EXPECT_EQ(folder.run({"sh", "-c", R"(gzip <q.fa | "$0" align - t.fa)", swell_command()}).out, "q\tt\t30\n");
  folder.write("m", "# bases\r\n a c\r\nC -1 3\r\nA 7 -2\r\n");
  EXPECT_EQ(run(">q\nAAC\n", ">t\nACC\n", {"--matrix", "m"}).out, "q\tt\t10\n");
}

TEST_F(AlignCommand, NamesMistakes) {
  folder.write("m", "A C\nA 1 2\nC 1 x\n");
  for (const auto& [queries, flags, message] : std::vector<std::tuple<std::string, Command, std::string>>{
           {"ACGT\n", {}, "q.fa:1: not FASTA or FASTQ"},
           {">a\nAC\n>b\nAC\nA1C\n", {}, R"(q.fa:5: record "b": "1" is not a letter)"},
           {"@a\nACG\n+\nII\n", {}, R"(q.fa:1: record "a": its qualities)"},
           {"@a\nACG\n", {}, "ends before its + line"},
           {kQuery + kQuery, {"--paired"}, "q.fa:3: record \"q\": --paired, but the targets have ended"},
           {"", {"--paired"}, "t.fa:1: record \"t\": --paired, but the queries have ended"},
           {">p\nMEEP\n", {"--both-strands"}, "needs nucleotides"},
           {kQuery, {"--matrix", "blosum63"}, "neither a file"},
           {kQuery, {"--matrix", "m"}, "m:3: "},
           {kQuery, {"--matrix", "blosum62", "--format", "blast"}, "try --gap-open 11 --gap-extend 1"}}) {
    const Result result = run(queries, kTarget, flags);
    EXPECT_EQ(result.status, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  const Result cut = folder.run({"sh", "-c", R"(gzip <t.fa | head -c 40 | "$0" align - t.fa)", swell_command()});
  EXPECT_EQ(cut.status, 2) << cut;
}

}  // namespace
}  // namespace swell::test
