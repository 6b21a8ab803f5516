#include "transport/checkpoint.hpp"

#include <boost/crc.hpp>
#include <cmath>

#include <fmt/core.h>
#include "common/ranks.hpp"
#include "io/array_file.hpp"
#include "swell/io/error.hpp"

namespace swell::transport {
namespace {

constexpr double kCheckpointVersion = 1;

// Of the system, and not of how it is solved. Single precision hides the last bits, in which machines may differ.
double fingerprint_of(const Problem& problem) {
  boost::crc_32_type crc;
  const auto add = [&](const auto& numbers) {
    for (const auto number : numbers) {
      const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
      for (int shift = 0; shift < 32; shift += 8) crc.process_byte(bits >> shift);
    }
  };
  add(std::array{problem.settings.is_eigenvalue, problem.settings.is_adjoint});
  add(std::array{std::ssize(problem.angles), problem.moments()});
  std::ranges::for_each(problem.planes, add);
  for (const auto& pair : problem.sides) {
    for (const Side& side : pair) add(std::array{side.reflects}), add(side.incident);
  }
  if (problem.mesh)
    std::ranges::for_each(problem.mesh->file_cells, add), std::ranges::for_each(problem.mesh->nodes, add);
  for (const Side& side : problem.surfaces) add(std::array{side.reflects}), add(side.incident);
  for (const Region& region : problem.regions) {
    const Material& material = problem.materials[region.material];
    add(region.first), add(region.end), add(region.source), add(material.total), add(material.production);
    std::ranges::for_each(material.scatter, add);
  }
  return crc.checksum();
}

// Of where on a mesh the regions and the surfaces lie, in the order of its file.
double placing_of(const Problem& problem) {
  if (!problem.mesh) return 0;
  const TetMesh& mesh = *problem.mesh;
  std::vector<std::int32_t> places(5L * mesh.size());
  for (long cell = 0; cell < mesh.size(); ++cell) {
    const auto own = places.begin() + 5L * mesh.file_places[cell];
    *std::copy_n(&mesh.sides[4 * cell], 4, own) = problem.cell_regions[cell];
  }
  boost::crc_32_type crc;
  crc.process_bytes(places.data(), places.size() * sizeof places[0]);
  return crc.checksum();
}

io::ArrayShape shape_of(const StatePart& part) {
  io::ArrayShape shape{part.name, {part.sheets}};
  for (int axis = 0; axis < part.held.axes; ++axis) shape.sizes.push_back(part.held.cells[axis].size());
  return shape;
}

void require_same_problem(const io::ArrayReader& file, const std::string& path, const Problem& problem) {
  if (const double version = file.attribute("checkpoint_version"); version != kCheckpointVersion)
    throw io::InputError(path, 0, fmt::format("the checkpoint has version {}, which needs a later Swell", version));
  if (file.attribute("problem") != fingerprint_of(problem) ||
      (file.has_attribute("placing") && file.attribute("placing") != placing_of(problem)))
    throw io::InputError(path, 0, "the checkpoint is of another problem");
}

}  // namespace

Checkpoints::Checkpoints(const Problem& problem, const Discretisation& space, CheckpointOptions options)
    : problem_(problem), space_(space), options_(std::move(options)) {
  if (options_.path.empty()) return;
  bool exists = false;
  app::on_root(space.ranks, [&] {
    const io::OutputFile trial(options_.path);
    exists = std::filesystem::exists(options_.path);
    // Only a checkpoint of this problem is ever replaced.
    if (exists) require_same_problem({options_.path, "checkpoint"}, options_.path, problem);
  });
  if (space.ranks.any(exists) && options_.restart.empty()) options_.restart = options_.path;
}

std::optional<Progress> Checkpoints::restore(std::span<double> source) const {
  if (options_.restart.empty()) return std::nullopt;
  Progress progress;
  space_.ranks.together([&] {
    const io::ArrayReader file(options_.restart, "checkpoint");
    require_same_problem(file, options_.restart, problem_);
    const auto finite = [&](double value, double least = -HUGE_VAL, double most = HUGE_VAL) {
      if (!(value > least && value < most)) throw io::InputError(options_.restart, 0, "the checkpoint is damaged");
      return value;
    };
    progress = {static_cast<long>(finite(file.attribute("sweeps"), 0, 1e15)), finite(file.attribute("error"))};
    for (const StatePart& part : space_.state_parts()) {
      const auto& [cells, axes, places] = part.held;
      const Spans own = places ? cells : overlap(cells, problem_.decomposition.own());
      std::vector<long> first = {0}, counts = {1};
      for (int axis = 0; axis < axes; ++axis)
        first.push_back(own[axis].begin - cells[axis].begin), counts.push_back(own[axis].size());
      for (; first[0] < part.sheets && cell_count(own) > 0; ++first[0]) {
        const std::vector<double> values = file.read(shape_of(part), first, counts);
        for (long k = 0, offset = part.offset(first[0]); k < (places ? std::ssize(*places) : std::ssize(values)); ++k)
          source[offset + k * part.stride] = finite(values[places ? (*places)[k] : k]);
      }
    }
  });
  return progress;
}

void Checkpoints::offer(const Progress& progress, Values source, bool has_ended) {
  if (options_.path.empty() || !(has_ended || space_.ranks.any(since_saved_.seconds() >= options_.seconds))) return;
  const std::vector<StatePart> parts = space_.state_parts();
  std::optional<io::ArrayWriter> file;
  app::on_root(space_.ranks, [&] {
    std::vector<io::ArrayShape> arrays(parts.size());
    for (std::size_t k = 0; k < parts.size(); ++k) arrays[k] = shape_of(parts[k]);
    file.emplace(options_.path,
                 io::Attributes{{"checkpoint_version", kCheckpointVersion},
                                {"problem", fingerprint_of(problem_)},
                                {"placing", placing_of(problem_)},
                                {"sweeps", progress.sweeps},
                                {"error", progress.error}},
                 arrays);
  });
  app::RootStream stream(problem_.decomposition, [&](Values values) { file->append(values); });
  for (const StatePart& part : parts) {
    for (long sheet = 0; sheet < part.sheets; ++sheet)
      stream.send(part.held, [&, first = part.offset(sheet)](long k) { return source[first + k * part.stride]; });
  }
  app::on_root(space_.ranks, [&] { file->commit(); });
  since_saved_ = {};
}

}  // namespace swell::transport
