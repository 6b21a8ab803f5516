#include "transport/mesh_diffusion.hpp"

#include <cmath>

#include "swell/sparse/preconditioner.hpp"

namespace swell::transport {

MeshDiffusion::MeshDiffusion(const Problem& problem, const MeshSchedule& schedule)
    : problem_(problem), mesh_(*problem.mesh), schedule_(schedule), areas_(4L * mesh_.size()) {
  // Nodes are numbered as the cells come to them, which keeps neighbours close.
  std::vector<int> row_of(mesh_.nodes.size(), -1);
  std::vector<std::vector<int>> lists;
  for (const std::array<int, 4>& cell : mesh_.cells) {
    for (const int node : cell) {
      if (row_of[node] < 0) row_of[node] = static_cast<int>(lists.size()), lists.emplace_back();
      rows_.push_back(row_of[node]);
    }
    for (const int node : cell) lists[row_of[node]].insert(lists[row_of[node]].end(), rows_.end() - 4, rows_.end());
  }
  for (std::vector<int>& list : lists) {
    std::ranges::sort(list);
    pattern_.columns.insert(pattern_.columns.end(), list.begin(), std::ranges::unique(list).begin());
    pattern_.starts.push_back(static_cast<int>(pattern_.columns.size()));
  }
  for (int point = 0; point < 4 * mesh_.size(); ++point) {
    const std::span<const int> row = pattern_.csr().pattern.row(rows_[point]);
    for (int other = point / 4 * 4; other < point / 4 * 4 + 4; ++other) {
      entries_.push_back(static_cast<int>(&*std::ranges::lower_bound(row, rows_[other]) - pattern_.columns.data()));
      if (other != point) areas_[point] += mesh_.area(other) / 3;
    }
  }
  for (const MeshSchedule::Lagged& lagged : schedule.lagged) {
    for (const int node : mesh_.nodes_of(lagged.face)) rows_.push_back(row_of[node]);
  }
}

void MeshDiffusion::for_each_own(const auto& visit) const {
  const long points = 4 * std::ssize(schedule_.own_cells);
  app::for_each_index(points, 1, [&](long k) { visit(k, 4L * schedule_.own_cells[k / 4] + k % 4); });
  app::for_each_index(3 * std::ssize(schedule_.own_lagged), 1,
                      [&](long k) { visit(points + k, 4L * mesh_.size() + 3L * schedule_.own_lagged[k / 3] + k % 3); });
}

class MeshDiffusion::Equation : public Diffusion {
 public:
  Equation(const MeshDiffusion& shared, Values total, Values removal)
      : shared_(shared),
        mesh_(shared.mesh_),
        media_(media_of(shared.problem_, total, removal)),
        values_(shared.pattern_.columns.size()) {
    for (int point = 0; point < 4 * mesh_.size(); ++point) {
      const int cell = point / 4;
      const double volume = mesh_.volumes[cell];
      for (int k = 0; k < 4; ++k) {
        values_[shared.entries_[4L * point + k]] +=
            medium(cell).diffusion * dot(mesh_.normals[point], mesh_.normals[4 * cell + k]) / (9 * volume) +
            medium(cell).removal * volume / (k == point % 4 ? 10 : 20);
        const int face = 4 * cell + k, side = mesh_.sides[face];
        if (face != point && mesh_.twins[face] < 0 && !(side >= 0 && shared.problem_.surfaces[side].reflects))
          values_[shared.entries_[4L * point + point % 4]] += kMarshak * mesh_.area(face) / 3;
      }
    }
    factors_ = Preconditioner(matrix(), Factors::kCholesky);
  }

  void solve(Values source, std::span<double> flux) override {
    // The outer iteration corrects what is left.
    constexpr double kReduction = 0.01;
    constexpr long kMostSteps = 300;
    const std::vector<int>& rows = shared_.rows_;
    const Vector whole(shared_.problem_.ranks().size() > 1 ? std::ssize(rows) : 0), residual(matrix().pattern.rows()),
        smooth(std::ssize(residual));
    if (!whole.empty()) {
      shared_.for_each_own([&](long own, long place) { whole[place] = source[own]; });
      shared_.problem_.ranks().fold(std::span<double>(whole), std::plus());
      source = whole;
    }
    const long points = 4L * mesh_.size();
    for (long point = 0; point < points; ++point)
      residual[rows[point]] += tested(point, [&](long k) { return source[k]; });
    for (long k = points; k < std::ssize(rows); ++k) residual[rows[k]] += source[k];
    app::conjugate_gradients(
        matrix(), [&](Values r, std::span<double> z) { factors_(r, z); }, residual, smooth,
        kReduction * std::sqrt(app::dot(residual, residual)), kMostSteps);
    shared_.for_each_own([&](long own, long place) {
      flux[own] = smooth[rows[place]];
      if (place >= points) return;
      const auto [diffusion, removal] = medium(place / 4);
      const double volume = mesh_.volumes[place / 4], area = shared_.areas_[place];
      flux[own] += tested(place, [&](long k) { return source[k] - removal * smooth[rows[k]]; }) /
                   (removal * volume / 4 + area * (kMarshak / 2 + diffusion * area / volume));
    });
  }

 private:
  [[nodiscard]] Csr matrix() const { return {shared_.pattern_.csr().pattern, values_}; }
  [[nodiscard]] const Medium& medium(long cell) const {
    return media_[shared_.problem_.regions[shared_.problem_.cell_regions[cell]].material];
  }

  // The integral of a linear function times that of one vertex.
  [[nodiscard]] double tested(long point, const auto& value) const {
    const long first = point / 4 * 4;
    return mesh_.volumes[point / 4] / 20 *
           (value(point) + value(first) + value(first + 1) + value(first + 2) + value(first + 3));
  }

  const MeshDiffusion& shared_;
  const TetMesh& mesh_;
  std::vector<Medium> media_;
  std::vector<double> values_;
  Preconditioner factors_;
};

std::unique_ptr<Diffusion> MeshDiffusion::equation(Values total, Values removal) {
  return std::make_unique<Equation>(*this, total, removal);
}

}  // namespace swell::transport
