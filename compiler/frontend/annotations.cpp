#include "frontend/annotations.hpp"

#include <clang/AST/StmtOpenMP.h>

#include "frontend/batches.hpp"
#include "frontend/finder.hpp"
#include "frontend/instances.hpp"
#include "frontend/lowering.hpp"
#include "frontend/programs.hpp"
#include "frontend/sites.hpp"
#include "frontend/structure.hpp"

namespace swell::frontend {
namespace {

using ir::Reason;
using ir::Refusal;

// A lambda is constexpr whenever it can be, so only what it stands in counts.
bool may_run_when_compiling(const clang::FunctionDecl& function) {
  const auto* outer =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(const_cast<clang::FunctionDecl&>(function).getNonClosureAncestor());
  return function.isConsteval() || (outer && outer->isConstexpr());
}

// OpenMP allows no parallel region within these, or no call to the runtime.
bool forbids_a_team(const clang::Stmt* statement) {
  const auto* directive = llvm::dyn_cast<clang::OMPExecutableDirective>(statement);
  if (!directive) return false;
  const clang::OpenMPDirectiveKind kind = directive->getDirectiveKind();
  return clang::isOpenMPSimdDirective(kind) || clang::isOpenMPTargetExecutionDirective(kind);
}

std::optional<Refusal> error_in(const Compilation& compilation, const ir::Directive& directive, const Found& found) {
  const int depth = found.statement && found.function ? loop_depth(found.statement) : 0;
  if (depth == 0) return Refusal{Reason::kNoLoop, directive.site};
  if (depth < directive.depth) {
    ir::Site site = directive.site;
    site.text = std::to_string(directive.depth);
    return Refusal{Reason::kTooFewLoops, site, std::to_string(depth)};
  }
  for (const ir::Directive::Variable& listed : directive.variables) {
    if (!mentions(found.statement, listed.site.text) && !is_declared(compilation, *found.function, listed.site.text)) {
      return Refusal{Reason::kUnknownVariable, listed.site};
    }
  }
  return std::nullopt;
}

// The nest in one function that is not a template. With marks, it gets a program.
ir::Nest read_nest(const Compilation& compilation, const ir::Directive& directive, const Found& found,
                   const VectorMarks* marks) {
  const clang::ASTContext& context = compilation.context;
  if (llvm::any_of(found.around, forbids_a_team)) throw Refusal{Reason::kOtherPragma, directive.site};
  if (found.in_field || may_run_when_compiling(*found.function)) throw Refusal{Reason::kInConstexpr, directive.site};
  if (file_range(context, found.statement).isInvalid()) throw Refusal{Reason::kInMacro, directive.site};
  const std::vector<Level> levels = find_levels(context, found.statement, directive.depth);
  const Surroundings surroundings(compilation, *found.function, found.outermost_body, found.statement);
  ir::Nest nest = lower_nest(surroundings, directive, levels);
  try {
    if (marks)
      nest.program =
          std::make_shared<std::variant<ir::Program, Refusal>>(make_program(surroundings, nest, levels, *marks));
  } catch (const Refusal& refusal) {
    nest.program = std::make_shared<std::variant<ir::Program, Refusal>>(refusal);
  }
  nest.may_use_statics = context.getLangOpts().CPlusPlus || !found.function->isInlined() ||
                         found.function->getStorageClass() == clang::SC_Static;
  return nest;
}

// What a statement of a template has become in its instantiations, and the function that was instantiated for each.
std::vector<std::pair<Found, const clang::FunctionDecl*>> instantiations_of(const Compilation& compilation,
                                                                            const Found& pattern) {
  const clang::SourceManager& sources = compilation.context.getSourceManager();
  const clang::SourceLocation begin = pattern.statement->getBeginLoc();
  std::vector<std::pair<Found, const clang::FunctionDecl*>> all;
  for (const clang::FunctionDecl* function : compilation.instantiations) {
    const clang::CharSourceRange body = sources.getExpansionRange(function->getBody()->getSourceRange());
    if (body.isInvalid() || !sources.isPointWithin(sources.getExpansionLoc(begin), body.getBegin(), body.getEnd()))
      continue;
    Wanted wanted = {{begin, {}}};
    find_statements(function, wanted);
    const Found& found = wanted[begin];
    const auto is_known = [&](const auto& entry) { return entry.first.function == found.function; };
    if (found.statement && !found.function->isDependentContext() && llvm::none_of(all, is_known))
      all.emplace_back(found, function);
  }
  return all;
}

std::vector<ir::Instance> read_instances(const Compilation& compilation, const ir::Directive& directive,
                                         const Found& found, const VectorMarks* marks = nullptr) {
  constexpr std::size_t kMostInstances = 32;
  const auto attempt = [&](const Found& where) -> std::variant<ir::Nest, Refusal> {
    try {
      return read_nest(compilation, directive, where, marks);
    } catch (const Refusal& refusal) {
      return refusal;
    }
  };
  if (!found.function->isDependentContext()) return {{{}, {}, attempt(found)}};
  const auto all = instantiations_of(compilation, found);
  if (all.size() > kMostInstances) throw Refusal{Reason::kTooLarge, directive.site};
  std::vector<const clang::FunctionDecl*> functions;
  functions.reserve(all.size());
  for (const auto& [where, function] : all) functions.push_back(where.function);
  const auto conditions =
      conditions_for(*found.function, functions,
                     compilation.context.getSourceManager().getExpansionLoc(found.statement->getBeginLoc()));
  std::vector<ir::Instance> instances;
  for (const auto& [entry, condition] : llvm::zip(all, conditions)) {
    std::string name;
    llvm::raw_string_ostream stream(name);
    entry.second->getNameForDiagnostic(stream, compilation.context.getPrintingPolicy(), true);
    instances.push_back({name, condition.value_or(""), Refusal{Reason::kInTemplate, directive.site}});
    if (condition) instances.back().nest = attempt(entry.first);
  }
  return instances;
}

// Sets where the annotation's text lies. Throws ir::Refusal if that text cannot be rewritten.
void locate(const Compilation& compilation, Recording& recording, const Pragma& pragma, const Found& found,
            ir::Annotation& annotation) {
  const clang::SourceManager& sources = compilation.context.getSourceManager();
  const ir::Site& site = pragma.directive.site;
  if (pragma.obstacle) throw Refusal{*pragma.obstacle, site};
  if (llvm::isa<clang::AttributedStmt, clang::CapturedStmt, clang::OMPExecutableDirective>(found.around.back()) &&
      !llvm::isa<clang::CompoundStmt>(found.statement)) {
    throw Refusal{Reason::kOtherPragma, site};
  }
  if (recording.obstacle) throw Refusal(*recording.obstacle);
  const clang::CharSourceRange whole = file_range(compilation.context, found.statement);
  const auto file = recording.file_of.find(sources.getFileID(pragma.end));
  if (whole.isInvalid() || file == recording.file_of.end() || sources.getFileID(whole.getBegin()) != file->first)
    throw Refusal{Reason::kInMacro, site};
  for (const clang::SourceLocation counter : recording.counters) {
    if (sources.isPointWithin(counter, whole.getBegin(), whole.getEnd()))
      throw Refusal{Reason::kCannotCopy, site_at(sources, counter, "__COUNTER__")};
  }
  const auto is_offloaded = [&](const clang::Stmt* outer) {
    return recording.offloaded.contains(outer->getBeginLoc());
  };
  if (is_offloaded(found.statement) || llvm::any_of(found.around, is_offloaded))
    throw Refusal{Reason::kOffloaded, site};
  require_plain_lines(compilation.context, pragma.end, whole.getEnd());
  annotation.file = file->second;
  annotation.begin = sources.getFileOffset(pragma.end);
  annotation.end = sources.getFileOffset(whole.getEnd());
  annotation.at_begin = site_at(sources, pragma.end);
  annotation.at_end = site_at(sources, whole.getEnd());
  for (const clang::CharSourceRange line : recording.acc_loops) {
    if (sources.isPointWithin(line.getBegin(), pragma.end, whole.getEnd())) recording.blank(sources, line);
  }
}

void add_data_region(const Compilation& compilation, Recording& recording, const PlacedMark& placed, const Found& found,
                     bool has_host_code) {
  const clang::SourceManager& sources = compilation.context.getSourceManager();
  const ir::Directive& directive = placed.mark.directive;
  const bool is_update = placed.mark.kind == Mark::kUpdate;
  const clang::SourceLocation end = is_update ? placed.end
                                    : found.statement && found.function
                                        ? file_range(compilation.context, found.statement).getEnd()
                                        : clang::SourceLocation();
  const auto file = recording.file_of.find(sources.getFileID(placed.end));
  if (end.isInvalid() || file == recording.file_of.end() || sources.getFileID(end) != file->first) {
    return recording.unit.errors.push_back({Reason::kNoStatement, directive.site});
  }
  recording.unit.data_regions.push_back({file->second, sources.getFileOffset(placed.end), sources.getFileOffset(end),
                                         site_at(sources, placed.end), site_at(sources, end), directive.site,
                                         directive.sections, is_update, has_host_code});
}

}  // namespace

void read_annotations(const Compilation& compilation, Recording& recording) {
  if (!plan_pasting(recording.headers, recording.unit.files) && !recording.obstacle) {
    recording.obstacle = Refusal{Reason::kFixedHeader, {}};
  }
  Wanted statements;
  for (const Pragma& pragma : recording.pragmas) {
    if (pragma.next_token.isValid()) statements[pragma.next_token];
  }
  VectorMarks marks;
  for (const auto& [mark, end, next_token] : recording.marks) {
    if (mark.kind == Mark::kVector) marks[next_token] = mark;
    if (recording.has_atomics && marks.contains(next_token)) marks[next_token].directive.promise.reset();
    if (mark.kind == Mark::kData && next_token.isValid()) statements[next_token];
  }
  find_statements(compilation.context.getTranslationUnitDecl(), statements);
  // Only the outermost of Trellis's parallel loops is shared out.
  const std::vector<Pragma> all = recording.pragmas;
  const auto is_annotated = [&](const clang::Stmt* statement) {
    return llvm::any_of(all,
                        [&](const Pragma& pragma) { return statements[pragma.next_token].statement == statement; });
  };
  std::erase_if(recording.pragmas, [&](const Pragma& pragma) {
    return pragma.is_trellis && llvm::any_of(statements[pragma.next_token].around, is_annotated);
  });
  for (const PlacedMark& mark : recording.marks) {
    const Found& found = statements[mark.next_token];
    if (mark.mark.kind == Mark::kVector || recording.hides_compute || llvm::any_of(found.around, is_annotated))
      continue;
    const auto* const block = llvm::dyn_cast_or_null<clang::CompoundStmt>(found.statement);
    const bool has_only_nests = block ? llvm::all_of(block->body(), is_annotated) : is_annotated(found.statement);
    add_data_region(compilation, recording, mark, found, mark.mark.is_compute && !has_only_nests);
  }
  std::vector<Found> nests;
  for (const Pragma& pragma : recording.pragmas) {
    const Found& found = statements[pragma.next_token];
    if (const std::optional<Refusal> error = error_in(compilation, pragma.directive, found)) {
      recording.unit.errors.push_back(*error);
      continue;
    }
    ir::Annotation& annotation = recording.unit.annotations.emplace_back();
    annotation.site = pragma.directive.site;
    annotation.is_async = pragma.directive.is_async;
    nests.push_back(found);
    try {
      locate(compilation, recording, pragma, found, annotation);
      const VectorMarks none;
      annotation.instances = read_instances(compilation, pragma.directive, found,
                                            recording.wants_programs      ? &marks
                                            : pragma.directive.depth == 1 ? &none
                                                                          : nullptr);
    } catch (const Refusal& refusal) {
      annotation.instances = {{{}, {}, refusal}};
    }
  }
  recording.unit.batches = find_batches(compilation, recording, nests);
}

void read_candidates(const Compilation& compilation, Recording& recording) {
  const clang::SourceManager& sources = compilation.context.getSourceManager();
  const auto is_annotated = [&](const clang::Stmt* statement) {
    return llvm::any_of(recording.pragmas, [&](const Pragma& p) { return p.next_token == statement->getBeginLoc(); });
  };
  for (const Found& found : find_loops(compilation.context.getTranslationUnitDecl())) {
    if (!found.function || is_annotated(found.statement) || llvm::any_of(found.around, is_annotated)) continue;
    std::vector<ir::Nest>& nests = recording.unit.candidates.emplace_back();
    ir::Directive directive{.site = site_at(sources, found.statement->getBeginLoc()), .promise = {}, .variables = {}};
    for (directive.depth = std::min(loop_depth(found.statement), ir::kMostLoops); directive.depth > 1;
         --directive.depth) {
      try {
        for (ir::Instance& instance : read_instances(compilation, directive, found)) {
          if (auto* nest = std::get_if<ir::Nest>(&instance.nest)) nests.push_back(std::move(*nest));
        }
      } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): there is nothing to suggest.
      }
    }
  }
}

}  // namespace swell::frontend
