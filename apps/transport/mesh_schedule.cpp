#include "transport/mesh_schedule.hpp"

#include <cmath>

namespace swell::transport {
namespace {

bool is_mirror(const Problem& problem, int face) {
  const int side = problem.mesh->sides[face];
  return side >= 0 && problem.surfaces[side].reflects;
}

void in_parallel(std::size_t count, const auto& work) {
  std::vector<std::exception_ptr> failures(count);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t k = 0; k < count; ++k) {
    try {
      work(k);
    } catch (...) {
      failures[k] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace

MeshSchedule::MeshSchedule(const Problem& problem, const std::optional<Cuda>& cuda)
    : passed_count(static_cast<int>(problem.surfaces.size())) {
  set_directions(problem);
  make_plans(problem, cuda);
  set_cells(problem);
  link_faces(problem);
}

// Bit k of an octant is the problem's axis k. An axis is first crossed towards its mirrors, if they are on one side.
void MeshSchedule::set_directions(const Problem& problem) {
  const TetMesh& mesh = *problem.mesh;
  unsigned low = 0, high = 0;
  for (int face = 0; face < 4 * mesh.size(); ++face) {
    if (is_mirror(problem, face)) (mesh.normals[face][mesh.axis_of(face)] < 0 ? low : high) |= 1U << mesh.axis_of(face);
  }
  octants_ = all_directions(3, high & ~low);
  const long angles = std::ssize(problem.angles), parts = divide_up(angles, kMostInSet);
  for (const Direction octant : octants_) {
    for (long part = 0; part < parts; ++part) {
      const Span own = part_of({0, angles}, part, parts);
      sets.push_back({static_cast<int>(std::ssize(directions) + own.begin), static_cast<int>(own.size()), {}});
    }
    for (const Angle& angle : problem.angles) {
      directions.push_back(
          {octant.step(0) * angle.cosines[0], octant.step(1) * angle.cosines[1], octant.step(2) * angle.cosines[2]});
      weights.push_back(angle.weight / 8);
    }
  }
}

int MeshSchedule::mirrored(int direction, int axis) const {
  const auto angles = static_cast<int>(directions.size() / 8);
  const auto other = std::ranges::find(octants_, Direction{octants_[direction / angles].descending ^ 1U << axis});
  return static_cast<int>(other - octants_.begin()) * angles + direction % angles;
}

// The graphs, and so the faces that are lagged, do not depend on the ranks.
void MeshSchedule::make_plans(const Problem& problem, const std::optional<Cuda>& cuda) {
  const TetMesh& mesh = *problem.mesh;
  const Communicator& ranks = problem.ranks();
  std::vector<std::vector<int>> visits(8);
  const std::size_t octant_sets = sets.size() / 8;
  in_parallel(8, [&](std::size_t k) { visits[k] = mesh.order_towards(directions[sets[k * octant_sets].first]); });
  const auto graph_of = [&](std::size_t k) {
    return Graph(mesh.faces(), std::span(directions).subspan(sets[k].first, sets[k].size), Cycles::kLag,
                 visits[k / octant_sets]);
  };
  GraphOptions options{.node_cycles = 60 + 16 * static_cast<int>(problem.moments()),
                       .entry_cycles = 0,
                       .task_cycles = 128'000,
                       .lanes = 4};
  if (cuda) options = options_for(*cuda, options);

  std::vector<std::vector<Lagged>> cuts(sets.size());
  in_parallel(sets.size(), [&](std::size_t k) {
    const Graph graph = graph_of(k);
    for (const Edge& edge : graph.lagged()) {
      int face = edge.to / graph.graphs() * 4;
      while (mesh.neighbours[face] != edge.from / graph.graphs()) ++face;
      cuts[k].push_back({face, sets[k].first + edge.to % graph.graphs()});
    }
    if (ranks.size() == 1) sets[k].plan = make_plan(graph, options);
  });
  std::vector<std::pair<int, int>> pairs;
  for (const std::vector<Lagged>& cut : cuts) {
    for (const Lagged& one : cut) lagged.push_back(one), pairs.emplace_back(one.face / 4, mesh.neighbours[one.face]);
  }
  options.owners = owners = partition_cells(mesh, ranks.size(), pairs);
  if (ranks.size() > 1)
    in_parallel(sets.size(), [&](std::size_t k) { sets[k].plan = RankPlan(ranks, graph_of(k), options); });
  for (Set& set : sets) {
    if (cuda) set.plan = ResidentPlan(*cuda, get<GraphPlan>(set.plan));
  }
}

void MeshSchedule::set_cells(const Problem& problem) {
  const TetMesh& mesh = *problem.mesh;
  slots.resize(mesh.size());
  for (int cell = 0; cell < mesh.size(); ++cell) {
    if (owners[cell] == problem.ranks().rank()) own_cells.push_back(cell), slots[cell] = slot_count++;
  }
  for (const int cell : own_cells) {
    Tet& tet = cells.emplace_back(
        Tet{{}, mesh.volumes[cell] / 20, 0, {}, {}, problem.regions[problem.cell_regions[cell]].material, -1});
    for (int k = 0, face = 4 * cell; k < 4; ++k, ++face) {
      for (int axis = 0; axis < 3; ++axis) tet.normals[k][axis] = mesh.normals[face][axis] / 12;
      tet.grazing = std::max(tet.grazing, 1e-12 * mesh.area(face) / 12);
      if (mesh.neighbours[face] < 0) continue;
      int& slot = slots[mesh.neighbours[face]];
      if (slot == 0) slot = slot_count++;
      tet.neighbours[k] = slot, tet.twins[k] = mesh.twins[face] % 4;
    }
  }
}

Link& MeshSchedule::link(int face, int direction) {
  int& place = cells[slots[face / 4] - 1].links;
  if (place < 0)
    place = static_cast<int>(links.size() / directions.size() / 4), links.resize(links.size() + 4 * directions.size());
  return links[4 * (place * directions.size() + direction) + face % 4];
}

void MeshSchedule::link_faces(const Problem& problem) {
  const TetMesh& mesh = *problem.mesh;
  const auto is_own = [&](int face) { return owners[face / 4] == problem.ranks().rank(); };
  const auto to = [](Link::Kind kind, std::size_t place) {
    if (place >= 1U << 29) throw std::runtime_error("there are too many directions for the faces on the boundary");
    return Link{kind, static_cast<unsigned>(place)};
  };
  for (int face = 0; face < 4 * mesh.size(); ++face) {
    if (mesh.twins[face] >= 0) continue;
    if (is_own(face) && !is_mirror(problem, face)) open_faces.push_back(face);
    for (int direction = 0; direction < std::ssize(directions); ++direction) {
      const bool enters = dot(directions[direction], mesh.normals[face]) < 0;
      if (!is_mirror(problem, face)) {
        if (is_own(face) && !enters) link(face, direction) = to(Link::kLeaks, open_faces.size() - 1);
        if (is_own(face) && enters && mesh.sides[face] >= 0)
          link(face, direction) = to(Link::kPassedIn, mesh.sides[face]);
      } else if (const int image = mirrored(direction, mesh.axis_of(face)); enters && image > direction) {
        lagged.push_back({face, direction});
      } else if (enters && is_own(face)) {
        link(face, image) = to(Link::kPassedOut, passed_count),
                   link(face, direction) = to(Link::kPassedIn, passed_count++);
      }
    }
  }
  for (int k = 0; k < std::ssize(lagged); ++k) {
    const auto [face, direction] = lagged[k];
    if (!is_own(face)) continue;
    const bool is_cut = mesh.twins[face] >= 0;
    link(face, direction) = to(Link::kLaggedIn, own_lagged.size());
    link(is_cut ? mesh.twins[face] : face, is_cut ? direction : mirrored(direction, mesh.axis_of(face))) =
        to(Link::kLaggedOut, own_lagged.size());
    own_lagged.push_back(k);
  }
}

}  // namespace swell::transport
