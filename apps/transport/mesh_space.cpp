#include "transport/mesh_space.hpp"

#include "common/placement.hpp"
#include "transport/mesh_diffusion.hpp"

namespace swell::transport {
namespace {

class MeshDiscretisation : public Discretisation {
 public:
  MeshDiscretisation(const Problem& problem, const std::optional<Cuda>& cuda)
      : Discretisation(problem), problem_(problem), mesh_(*problem.mesh), place_(cuda), schedule_(problem, cuda) {
    for (const int cell : schedule_.own_cells) {
      regions.insert(regions.end(), 4, problem.cell_regions[cell]);
      materials.insert(materials.end(), 4, problem.regions[regions.back()].material);
      volumes.insert(volumes.end(), 4, mesh_.volumes[cell] / 4);
    }
    for (const int number : schedule_.own_lagged) {
      const int face = schedule_.lagged[number].face;
      for (int k = 0; k < 3; ++k)
        lagged_places.push_back(4L * (schedule_.slots[face / 4] - 1) + vertex_of(face % 4, k));
    }
    lagged_size = packed_size(packing, std::ssize(lagged_places));
    stacks = {{0, 1, state_size()}};

    for (const Vector3& direction : schedule_.directions) {
      for (const Harmonic harmonic : harmonics(problem.settings.legendre_order, 3))
        harmonics_.push_back(harmonic.l == 0 ? 1 : harmonic(direction));
    }
    total_ = Vector(packed_size(packing, std::ssize(problem.materials)));
    passed_ = Vector(packed_size(packing, 3L * schedule_.passed_count));
    leakage_ = Vector(packed_size(packing, std::ssize(schedule_.open_faces)));
    angular_ = Vector(size_product({schedule_.slot_count, schedule_.sets[0].size, 4, packing.block}));
    for (long g = 0; g < problem.groups(); ++g) {
      for (long k = 0; k < std::ssize(problem.materials); ++k)
        by_group<double>(total_)(k, g) = problem.materials[k].total[g];
      for (long k = 0; k < 3 * std::ssize(problem.surfaces); ++k) by_group<double>(passed_)(k, g) = incident(k / 3, g);
    }
  }

  void sweep(Values source, std::span<double> flux, Currents* currents) override {
    std::ranges::fill(leakage_, 0.0);
    place_.update(source), place_.update(Values(leakage_));
    const Values in(place_(source), source.size());
    const std::span out(place_(flux), flux.size());
    const auto placed = [&](auto& values) { return place_(std::span(values.data(), values.size())); };
    for (long block = 0; block < packing.blocks(); ++block) {
      const auto part = [&]<class T>(T* values, std::size_t size) { return values + size / packing.blocks() * block; };
      MeshSweep data{placed(schedule_.cells),
                     placed(schedule_.slots),
                     placed(schedule_.links),
                     placed(schedule_.directions),
                     placed(schedule_.weights),
                     placed(harmonics_),
                     static_cast<int>(schedule_.directions.size()),
                     0,
                     schedule_.sets[0].size,
                     static_cast<int>(moments),
                     packing.block,
                     part(placed(total_), total_.size()),
                     part(in.data(), flux_size()),
                     part(in.data() + flux_size(), lagged_size),
                     part(out.data(), flux_size()),
                     part(out.data() + flux_size(), lagged_size),
                     part(placed(passed_), passed_.size()),
                     part(placed(leakage_), leakage_.size()),
                     placed(angular_)};
      for (const MeshSchedule::Set& set : schedule_.sets) {
        data.first_direction = set.first;
        std::visit([&](const auto& plan) { run(plan, data); }, set.plan);
      }
    }
    place_.fetch(flux);
    if (currents) *currents = tally();
  }

  std::unique_ptr<Diffusion> diffusion(Values total, Values removal) override {
    if (!diffusion_) diffusion_.emplace(problem_, schedule_);
    return diffusion_->equation(total, removal);
  }

  void lagged_currents(Values state, long group, std::span<double> currents) const override {
    const Field<const double> values = by_group(state.subspan(flux_size()));
    app::assign(currents, [&](long k) {
      const auto [face, direction] = schedule_.lagged[schedule_.own_lagged[k / 3]];
      return inflow(face, direction) / 3 * values(k, group);
    });
  }

  void add_isotropic(Values flux, long group, std::span<double> state) const override {
    const Field<double> values = by_group(state.subspan(flux_size()));
    app::for_each_index(std::ssize(lagged_places), 1, [&](long k) { values(k, group) += flux[k]; });
  }

  [[nodiscard]] std::vector<std::pair<long, double>> stencil(const Point& place) const override {
    std::vector<std::pair<long, double>> own;
    for (const auto& [point, weight] : mesh_.stencil(place)) {
      if (schedule_.owners[point / 4] == ranks.rank())
        own.emplace_back(4L * (schedule_.slots[point / 4] - 1) + point % 4, weight);
    }
    return own;
  }

  [[nodiscard]] app::Holding cells() const override {
    return holding(mesh_.size(), schedule_.own_cells, 1, &mesh_.file_places);
  }

  [[nodiscard]] std::vector<StatePart> state_parts() const override {
    const auto lagged = [this, field = packed<Per::kGroup, double>(packing, std::ssize(lagged_places), nullptr)](
                            long group) { return flux_size() + field.offset(0, group, 0); };
    std::vector<StatePart> parts = {source_part(holding(mesh_.size(), schedule_.own_cells, 4, &mesh_.file_places))};
    if (!schedule_.lagged.empty())
      parts.push_back({"lagged", holding(std::ssize(schedule_.lagged), schedule_.own_lagged, 3, nullptr), faces.groups,
                       lagged, packing.block});
    return parts;
  }

 private:
  // So many values for each of some things, which files may list in another order.
  static app::Holding holding(long count, std::span<const int> own, int values, const std::vector<int>* file_places) {
    app::Holding made{{{{0, count * values}, {0, 1}, {0, 1}, {0, 1}}}, 1, std::vector<long>()};
    for (const long thing : own) {
      for (int k = 0; k < values; ++k)
        made.places->push_back((file_places ? (*file_places)[thing] : thing) * values + k);
    }
    return made;
  }

  template <class T>
  [[nodiscard]] Field<T> by_group(std::span<T> values) const {
    return packed(packing, std::ssize(values) / packed_size(packing, 1), values.data());
  }

  [[nodiscard]] double incident(long side, long group) const {
    return side < 0 || problem_.surfaces[side].incident.empty() ? 0 : problem_.surfaces[side].incident[group];
  }

  // For a unit of angular flux.
  [[nodiscard]] double inflow(int face, long direction) const {
    return schedule_.weights[direction] * std::max(-dot(schedule_.directions[direction], mesh_.normals[face]), 0.0);
  }

  void run(const ResidentPlan& plan, const MeshSweep& data) const { sweep_mesh_device(*place_.cuda(), plan, data); }
  void run(const auto& plan, const MeshSweep& data) const {
    app::with_machine_width([&](auto bytes) { sweep_mesh_variant<bytes>(plan, data); });
  }

  [[nodiscard]] Currents tally() {
    place_.fetch(std::span<double>(leakage_));
    ReproducibleSum in, out;
    out.add(leakage_);
    for (const int face : schedule_.open_faces) {
      double flux = 0, current = 0;
      for (long g = 0; g < faces.groups; ++g) flux += incident(mesh_.sides[face], g);
      for (long k = 0; k < std::ssize(schedule_.directions) && flux > 0; ++k) current += flux * inflow(face, k);
      in.add(current);
    }
    return {ranks.sum(in), ranks.sum(out)};
  }

  const Problem& problem_;
  const TetMesh& mesh_;
  app::Placement place_;
  MeshSchedule schedule_;
  std::vector<double> harmonics_;
  Vector total_, passed_, leakage_, angular_;
  std::optional<MeshDiffusion> diffusion_;
};

}  // namespace

std::unique_ptr<Discretisation> discretise_mesh(const Problem& problem, const std::optional<Cuda>& cuda) {
  std::unique_ptr<Discretisation> made;
  problem.ranks().together([&] { made = std::make_unique<MeshDiscretisation>(problem, cuda); });
  return made;
}

}  // namespace swell::transport
