#include "transport/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/ranks.hpp"
#include "io/xdmf.hpp"

namespace swell::transport {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
std::vector<T> in_file_order(const Problem& problem, std::vector<T> by_group) {
  if (problem.settings.is_adjoint) std::ranges::reverse(by_group);
  return by_group;
}

Json probe(const Problem& problem, const Discretisation& space, Values state, const Point& place) {
  const Field<const double> flux = space.flux_in(state);
  std::vector<ReproducibleSum> sums(problem.groups());
  for (const auto& [point, weight] : space.stencil(place)) {
    for (long g = 0; g < problem.groups(); ++g) sums[g].add(weight * flux(point * space.moments, g));
  }
  return {{"at", std::vector(place.begin(), place.begin() + problem.dimensions())},
          {"flux", in_file_order(problem, space.ranks.sum(sums))}};
}

Json region(const Problem& problem, const RegionTally& tally) {
  Json made = {{"name", tally.name}, {"volume", tally.volume}, {"flux", in_file_order(problem, tally.flux)}};
  if (problem.settings.is_adjoint) return made;
  made["rates"] = {{"collision", tally.rates.collision},
                   {"absorption", tally.rates.absorption},
                   {"fission", tally.rates.fission},
                   {"production", tally.rates.production}};
  return made;
}

std::string columns(const Json& numbers) {
  std::string text;
  for (const Json& number : numbers) text += fmt::format("  {:12.5e}", number.get<double>());
  return text;
}

}  // namespace

Json summarise(const Problem& problem, const Discretisation& space, const Solution& solution) {
  const long angles = std::ssize(problem.angles) << problem.dimensions();
  const Balance& balance = solution.balance;
  Json summary = {{"title", problem.title},
                  {"adjoint", problem.settings.is_adjoint},
                  {"cells", problem.cells()},
                  {"groups", problem.groups()},
                  {"angles", angles},
                  {"legendre_order", problem.settings.legendre_order},
                  {"converged", solution.failure.empty()},
                  {"sweeps", solution.sweeps},
                  {"error", solution.error},
                  {"seconds", solution.seconds},
                  {"sweep_seconds", solution.sweep_seconds}};
  if (!solution.failure.empty()) return summary;
  if (problem.settings.is_eigenvalue) summary["k"] = solution.k;
  summary["balance"] = {{"source", balance.source},   {"production", balance.production},
                        {"inflow", balance.inflow},   {"absorption", balance.absorption},
                        {"leakage", balance.leakage}, {"imbalance", balance.imbalance()}};
  for (const RegionTally& tally : solution.regions) summary["regions"].push_back(region(problem, tally));
  summary["probes"] = Json::array();
  for (const Point& place : problem.probes) summary["probes"].push_back(probe(problem, space, solution.state, place));
  return summary;
}

std::string to_text(const Json& summary) {
  std::string text;
  const auto print = [&]<class... T>(fmt::format_string<T...> format, T&&... values) {
    fmt::format_to(std::back_inserter(text), format, std::forward<T>(values)...);
  };
  const auto whole = [&](const char* key) { return summary[key].get<long>(); };
  const auto real = [&](const char* key) { return summary[key].get<double>(); };
  if (const std::string title = summary["title"]; !title.empty()) print("{}\n", title);
  print("{} cells, {} group(s), {} angles, P{}\n", whole("cells"), whole("groups"), whole("angles"),
        whole("legendre_order"));
  if (!summary["converged"]) return text;
  print("Converged in {} sweeps and {:.3f} s, to an error of about {:.1e}\n", whole("sweeps"), real("seconds"),
        real("error"));
  if (summary.contains("k")) print("\nk = {:.7f}\n", real("k"));

  print("\nBalance, in particles a second\n");
  for (const auto& [name, value] : summary["balance"].items()) print("  {:12}{:13.6e}\n", name, value.get<double>());

  const Json& regions = summary["regions"];
  std::size_t width = 6;
  for (const Json& one : regions) width = std::max(width, one["name"].get<std::string>().size());
  if (regions[0].contains("rates")) {
    print("\nReaction rates\n  {:{}}  {:>12}", "region", width, "volume");
    for (const auto& rate : regions[0]["rates"].items()) print("  {:>12}", rate.key());
    print("\n");
    for (const Json& one : regions)
      print("  {:{}}{}{}\n", one["name"].get<std::string>(), width, columns(one["volume"]), columns(one["rates"]));
  }
  const char* const flux = summary["adjoint"] ? "adjoint flux" : "flux";
  print("\nMean {} of each group\n", flux);
  for (const Json& one : regions) print("  {:{}}{}\n", one["name"].get<std::string>(), width, columns(one["flux"]));
  if (!summary["probes"].empty()) print("\nProbes: {} of each group\n", flux);
  for (const Json& one : summary["probes"])
    print("  {:8g}{}\n", fmt::join(one["at"].get<std::vector<double>>(), " "), columns(one["flux"]));
  return text;
}

void write_flux(const std::string& path, const Problem& problem, const Discretisation& space,
                const Solution& solution) {
  io::Dataset dataset{.planes = problem.planes, .fields = {}, .attributes = {{"adjoint", problem.settings.is_adjoint}}};
  if (problem.settings.is_eigenvalue) dataset.attributes.emplace_back("k", solution.k);
  if (problem.mesh) dataset.nodes = problem.mesh->nodes, dataset.tetrahedra = problem.mesh->file_cells;
  for (long g = 0; g < problem.groups(); ++g) dataset.fields.push_back(fmt::format("flux_{}", g + 1));
  dataset.fields.insert(dataset.fields.end(), {"material", "region"});
  std::optional<io::DatasetWriter> writer;
  app::on_root(space.ranks, [&] { writer.emplace(path, dataset); });

  app::RootStream stream(problem.decomposition, [&](Values values) { writer->append(values); });
  const app::Holding cells = space.cells();
  const long points = problem.mesh ? 4 : 1;
  const Field<const double> flux = space.flux_in<const double>(solution.state);
  for (long g = 0; g < problem.groups(); ++g) {
    const long solved = problem.settings.is_adjoint ? problem.groups() - 1 - g : g;
    stream.send(cells, [&](long cell) {
      double sum = 0;
      for (long k = cell * points; k < (cell + 1) * points; ++k) sum += flux(k * space.moments, solved);
      return sum / static_cast<double>(points);
    });
  }
  stream.send(cells, [&](long cell) { return space.materials[cell * points] + 1; });
  stream.send(cells, [&](long cell) { return space.regions[cell * points] + 1; });
  app::on_root(space.ranks, [&] { writer->commit(); });
}

}  // namespace swell::transport
