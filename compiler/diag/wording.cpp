#include "diag/wording.hpp"

#include <fmt/format.h>

namespace swell::diag {
namespace {

using ir::Reason;

#define SWELL_PROMISE "if a cell needs only cells at or before it on every axis, add 'depend(upwind)'"

// {0} is what stands at the site, and {1} the refusal's detail.
Wording pattern_of(Reason reason) {
  switch (reason) {
    case Reason::kUnknownDirective:
      return {"unknown directive '{0}'; write 'acc wavefront(N)' or 'swell wavefront(N)'"};
    case Reason::kExpectedToken: return {"expected {1} in the directive"};
    case Reason::kBadDepth: return {"the number of loops in 'wavefront(N)' must be 1, 2, 3 or 4"};
    case Reason::kUnknownClause:
      return {"unknown clause '{0}'; the clauses are 'depend', 'private', 'reduction', 'async' and the data clauses"};
    case Reason::kBadDistance:
      return {"a distance must lead to an earlier cell: its first nonzero part must be positive"};
    case Reason::kWrongDistanceLength: return {"a distance must have one part for each of the {1} loops"};
    case Reason::kUnknownOperator:
      return {"unknown reduction operator '{0}'; the operators are + * min max & | ^ && ||"};
    case Reason::kUnknownVariable: return {"no variable named '{0}' is declared here"};
    case Reason::kListedTwice: return {"'{0}' is listed twice"};
    case Reason::kNoLoop: return {"the directive must be followed by a 'for' loop"};
    case Reason::kTooFewLoops: return {"'wavefront({0})' needs {0} nested loops, but there are only {1}"};

    case Reason::kUnknownTrellis:
      return {
          "unknown directive '{0}'; Trellis has 'data', 'compute', 'parallel', 'vector', 'sequential' and "
          "'threadSynchronize'"};
    case Reason::kUnknownTrellisClause:
      return {
          "unknown clause '{0}'; the clauses are 'independent', 'shared', 'private', 'reduction', 'cache', 'local', "
          "'copy', 'copyin' and 'copyout'"};
    case Reason::kNoStatement: return {"a data region must be a statement in a function, outside any macro"};

    case Reason::kCannotParse:
      return {"Clang, which Swell reads source with, rejects this: {1}",
              "move the nest to a file that Clang can compile"};
    case Reason::kInMacro:
      return {"the nest begins or ends within a macro, or is in a header that Swell cannot rewrite",
              "write the directive and its loops in a source file or an ordinary header"};
    case Reason::kFixedHeader:
      return {
          "a header would have to be rewritten, but uses #include_next, __has_include or system_header, or is included "
          "by a system header or a flag",
          "move the directive, and any OpenMP pragma, out of that header"};
    case Reason::kInTemplate:
      return {"its instantiations differ only in template arguments that cannot be named here",
              "declare those types before the template, at namespace scope"};
    case Reason::kInConstexpr:
      return {"the nest is in a constexpr function or a default member initialiser", "move it to an ordinary function"};
    case Reason::kInOtherNest: return {"the nest is within the cell of another", "remove one of the two directives"};
    case Reason::kOtherPragma: return {"another pragma also applies to the loop", "remove that pragma"};
    case Reason::kOffloaded:
      return {"the nest is in an OpenACC compute construct, whose data may be on a device",
              "compile this file without -fopenacc"};
    case Reason::kDormantOpenMp:
      return {"Swell's threads would switch on this OpenMP pragma",
              "compile with -fopenmp, or put the pragma under '#ifdef _OPENMP'"};
    case Reason::kPreprocessorLine: return {"this preprocessor line is within the nest", "move it above the directive"};
    case Reason::kImperfectNest:
      return {"Swell cannot follow '{0}' where it stands, between the loops",
              "move it into the innermost loop or out of the nest, or lower N"};
    case Reason::kOuterEffect:
      return {"'{0}' writes memory, or reads what the nest writes, outside the two innermost loops or in a header",
              "put the directive above the loop that follows it, with a lower N"};
    case Reason::kRowVariable:
      return {
          "'{0}' cannot be kept for each row: it is a type, a class or a large or variable-length array, points to "
          "one, or shares its name",
          "declare it within the body or before the nest, or rename it"};
    case Reason::kLoopForm:
      return {"this loop does not count an integer towards a bound in steps that are constant, 1 or -1",
              "write it like 'for (i = first; i < end; i++)'"};
    case Reason::kBoundVaries:
      return {"the bounds of the loop on '{0}' may change within the nest",
              "compute them before the nest, and test any other limit in the body"};
    case Reason::kIndexAssigned: return {"the index '{0}' is assigned within its loop", "assign a copy of it"};
    case Reason::kLeavesNest:
      return {"'{0}' leaves the nest, so later cells must not run",
              "record the event in a flag, and act on it after the nest"};
    case Reason::kCannotCopy: return {"'{0}' cannot be run by several threads", "move it out of the nest"};
    case Reason::kThreadLocal:
      return {"'{0}' is different in each thread", "copy it to a local variable before the nest"};
    case Reason::kCannotShare:
      return {"'{0}' is a structured binding or a register struct, which threads cannot share",
              "copy it to a local variable before the nest"};
    case Reason::kHostLayout:
      return {"'{0}' changes the layout of structs", "move the nest to a file that is compiled without it"};
    case Reason::kMayThrow:
      return {"'{0}' may throw, which plain OpenMP cannot pass on",
              "declare what it calls 'noexcept', or use --swell-target=cpu"};
    case Reason::kTooLarge:
      return {"the body is beyond the limits of the analysis",
              "move the body to a function in another file, and " SWELL_PROMISE};
    case Reason::kHiddenCall: return {"Swell cannot see what '{0}' reads and writes", SWELL_PROMISE};
    case Reason::kHiddenConstruct: return {"Swell cannot follow what '{0}' does", SWELL_PROMISE};
    case Reason::kUnknownAddress:
      return {"which element '{0}' touches is not known before the nest runs", SWELL_PROMISE};
    case Reason::kUnknownExtent:
      return {"'{0}' may read what '{1}' writes, as its index is not known before the nest runs",
              "if the arrays never overlap, declare both pointers 'restrict'"};
    case Reason::kSameElement:
      return {"every cell may write the same '{0}'",
              "gather a result in a local variable; declare scratch within the body, or list it in 'private'"};
    case Reason::kChain:
      return {"through '{0}' and the write to '{1}', a cell may need a far later column of an earlier row",
              "check the indices, or reorder the loops; if the real distances are short, list them in 'depend(...)'"};
    case Reason::kEveryCellDepends:
      return {"through '{0}' and the write to '{1}', each iteration of the one loop may need an earlier one",
              "a wavefront needs two loops or more; raise N if the body has another"};
    case Reason::kCarriedScalar:
      return {"each cell needs the '{0}' that the cell before it left",
              "if every cell assigns it before reading it, list it in 'private({0})'; if it only gathers a result, use "
              "'reduction'"};
    case Reason::kRealReduction:
      return {"gathering '{0}' in another order could change its value",
              "if that is acceptable, add 'reduction({1}: {0})'"};
    case Reason::kConditionalScalar:
      return {"only some cells assign '{0}', and it is read after the nest",
              "if its last value is not needed, declare it within the body"};
    case Reason::kNotTheReduction:
      return {"the cells do not update '{0}' as its 'reduction' clause says", "make the clause and the body agree"};
    case Reason::kReadBeforeWritten:
      return {"'{0}' is private, but a cell reads it before writing it", "assign it at the top of the body"};
    case Reason::kReachedOtherwise:
      return {"each thread needs its own '{0}', but other code may reach the original",
              "declare it within the nest, or work on a local copy"};
    case Reason::kSharedResult:
      return {"this call may write '{0}', which all cells share",
              "if it is scratch, list it in 'private({0})'; if it is only read, pass it as const"};
    case Reason::kPrivatePointer:
      return {"'{0}' cannot be copied for each thread: it is a pointer to shared memory, a class or over 1 MiB",
              "declare the scratch as an array within the body"};
    case Reason::kNeedsRuntime:
      return {
          "row pointers, index arrays, alternating buffers, sums in serial order and --swell-check need Swell's "
          "runtime",
          "use --swell-target=cpu"};
    case Reason::kNoHyperplane: return {"no hyperplane holds independent cells", "use --swell-target=cpu"};

    case Reason::kNoDataClause:
      return {"'{0}' is reached through a pointer that no data clause can name",
              "copy that pointer to a local variable before the nest"};

    case Reason::kNoDeviceForm:
      return {"'{0}' has no form on a device",
              "a device needs visible functions without recursion, plain structs, and no pointers stored in memory"};
    case Reason::kDeviceHeader:
      return {"a device needs an integer index that the condition names", "count with an integer"};
    case Reason::kDeviceScalar:
      return {"a device cannot keep '{0}' from row to row, or for afterwards",
              "work it out within the row, or gather a result in a local variable"};
    case Reason::kPromisedPointer:
      return {"the nest rests on a promise, and reads a pointer that may lead outside the data regions",
              "copy such pointers to local variables before the nest"};
    case Reason::kUnknownTransfer:
      return {"how far '{0}' reaches is not known, so it cannot be copied",
              "name the array in a data clause, and add a 'depend' clause"};

    case Reason::kNoLaneForm: return {"this has no form on lanes"};
    case Reason::kAssertion: return {"lanes cannot make this test; -DNDEBUG removes an assertion"};
    case Reason::kPromised: return {"Swell cannot see all that this touches"};
    case Reason::kNoRowRecurrence:
      return {"no cell needs an earlier one in its row, so the host compiler can vectorise the rows"};
    case Reason::kRowsDepend: return {"a row needs all of the row above"};
    case Reason::kLaneByLane: return {"too much would run one lane at a time, such as this"};
    case Reason::kTooManyWindows: return {"the cell touches too many arrays"};
    case Reason::kHostArithmetic: return {"the flags ask for arithmetic that lanes do not have"};
    case Reason::kOtherTarget: return {"the target is not the CPU"};

    case Reason::kBetweenSweeps: return {"not every thread can repeat '{0}'"};
    case Reason::kLoneSweep: return {"no other 'async' nest follows it directly"};
    case Reason::kBatchInTemplate: return {"it stands in a template"};
    case Reason::kSerialSweep: return {"a nest of the batch is kept serial"};
    case Reason::kSweepResult: return {"the value of '{0}' may be needed afterwards"};
    case Reason::kUnknownFootprint:
      return {"what a nest touches is hidden, or found through row pointers or row lengths in memory"};
  }
  return {};
}

}  // namespace

Wording wording_of(const ir::Refusal& refusal) {
  const Wording pattern = pattern_of(refusal.reason);
  const auto filled = [&](const std::string& text) {
    return fmt::format(fmt::runtime(text), refusal.site.text, refusal.detail);
  };
  return {filled(pattern.cause), filled(pattern.remedy)};
}

}  // namespace swell::diag
