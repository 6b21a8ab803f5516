#include "emit/scans.hpp"

#include "emit/variables.hpp"

namespace swell::emit {
namespace {

constexpr int kBatch = 128, kAhead = 4 * kBatch;

// Each loop touches only some of the arrays, which would leave the others' misses to be waited for in turn.
// Past the end of its piece of a row, the block goes on in the next row.
void print_prefetches(Printer& printer, const Rewrite& rewrite) {
  if (rewrite.schedule.streams.empty()) return;
  const int row_axis = rewrite.rank() - 2;
  printer.line("const long swell_wraps = swell_at + {} >= swell_end_at;", kAhead);
  printer.line("const long swell_later = swell_at + {} - swell_wraps * (swell_end_at - swell_begin_at);", kAhead);
  Invariants values = rewrite.values_at(printer, {}, {});
  for (const ir::Stream& stream : rewrite.schedule.streams) {
    const std::vector<ir::Value>& parts = stream.bytes.strides;
    std::string address = values(stream.bytes.origin);
    for (int axis = 0; axis + 1 < rewrite.rank(); ++axis)
      address +=
          fmt::format(" + (swell_x{}{}) * {}", axis, axis == row_axis ? " + swell_wraps" : "", values(parts[axis]));
    const long size = parts[rewrite.rank() - 1]->integer;
    printer.line(
        "for (swell_cell = 0; swell_cell < {}; swell_cell += 64) __builtin_prefetch((const char*)({} + swell_later "
        "* {}) + swell_cell, {:d});",
        kBatch * size, address, size, stream.written);
  }
}

void open_lanes(Printer& printer) {
  printer.line("#pragma omp simd");
  printer.open("for (swell_cell = 0; swell_cell < swell_count; swell_cell++)");
}

void print_sums(Printer& printer, const Rewrite& rewrite, const ir::Scan& scan, const std::string& index) {
  const ir::Scalar& scalar = rewrite.nest.scalars[scan.scalar];
  const std::string& name = scalar.name;
  const long bits = 8 * scalar.type.bytes;
  printer.line("swell_u{} swell_sums_{}[{}] __attribute__((aligned(64))), swell_total = (swell_u{}){};", bits, name,
               kBatch + 16, bits, name);
  printer.line("typedef swell_u{} swell_terms __attribute__((vector_size({})));", bits, rewrite.vector_bytes);
  printer.line("typedef swell_i{} swell_places __attribute__((vector_size({})));", bits, rewrite.vector_bytes);
  open_lanes(printer);
  rewrite.values_at(printer, {scan.term}, index).define("swell_term", scan.term);
  printer.line("swell_sums_{}[swell_cell] = (swell_u{})swell_term;", name, bits);
  printer.close();
  printer.line("SWELL_SCAN(swell_terms, swell_places, swell_sums_{}, swell_count, swell_total);", name);
  printer.line("{0} = (swell_type_{0})swell_total;", name);
}

}  // namespace

void print_scanned_columns(Printer& printer, const Rewrite& rewrite, const std::function<void()>& print_body) {
  const ir::Loop& loop = rewrite.nest.loops.back();
  const std::string index = fmt::format("({})(swell_leader + swell_cell * {})", loop.type_name, loop.step());
  printer.line("long swell_at;");
  printer.open("for (swell_at = swell_begin_at; swell_at < swell_end_at; swell_at += {})", kBatch);
  printer.line("const int swell_count = swell_end_at - swell_at < {0} ? (int)(swell_end_at - swell_at) : {0};", kBatch);
  printer.line("const {} swell_leader = {};", loop.type_name, rewrite.index_at(rewrite.rank() - 1, "swell_at"));
  printer.line("int swell_cell;");
  print_prefetches(printer, rewrite);
  for (const ir::Scan& scan : rewrite.schedule.scans) {
    printer.open("");
    print_sums(printer, rewrite, scan, index);
  }
  open_lanes(printer);
  printer.line("{} {} = {};", loop.type_name, loop.site.text, index);
  for_each_scalar(rewrite, [&](const ir::Scalar& scalar, const std::string& name, const ir::Role& role) {
    if (role.recurs) printer.line("swell_type_{0} {0} = (swell_type_{0})swell_sums_{0}[swell_cell];", name);
    if (!role.recurs && scalar.in_cell().head) printer.line("__typeof__({0}) {0};", name);
  });
  print_body();
  for (std::size_t k = 0; k < rewrite.schedule.scans.size() + 2; ++k) printer.close();
}

}  // namespace swell::emit
