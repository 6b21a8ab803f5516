// Lennard-Jones atoms in a periodic box, by velocity Verlet on a grid of bins. After miniMD, in reduced units.
//
//     mpirun -n 4 dynamics [lattice cells on a side, at least 5] [steps]
#include <cmath>
#include <cstdio>
#include <swell/mpi.hpp>

namespace {

using Place = swell::Place<3>;
using Vector = std::array<double, 3>;

constexpr double kCutoff = 2.5, kDensity = 0.8442, kTimeStep = 0.005;

// A place is from the corner of the atom's bin, so a periodic image needs no shift.
struct Atom {
  Vector place, velocity, force;
  double energy;
};

struct Bin {
  int count;
  std::array<Atom, 64> room;

  std::span<Atom> atoms() { return std::span(room).first(count); }
  void add(const Atom& atom) { room.at(count++) = atom; }
};

using Bins = swell::Distributed<Bin, 3>;

// Calls `visit(atom, place, way to its bin)` for the atoms in and around a bin, with their places from its corner.
void for_each_near(Bins& bins, const Place& at, double width, const auto& visit) {
  constexpr swell::Share<3> kAround{{-1, -1, -1}, {3, 3, 3}};
  for (long k = 0; k < kAround.cells(); ++k) {
    const Place way = kAround.place_of(k);
    for (const Atom& atom : bins[0](at[0] + way[0], at[1] + way[1], at[2] + way[2]).atoms()) {
      Vector place = atom.place;
      for (int axis = 0; axis < 3; ++axis) place[axis] += width * static_cast<double>(way[axis]);
      visit(atom, place, way);
    }
  }
}

// The potential is shifted to be 0 at the cutoff.
void interact(Atom& atom, const Vector& other) {
  const Vector away = {atom.place[0] - other[0], atom.place[1] - other[1], atom.place[2] - other[2]};
  const double square = away[0] * away[0] + away[1] * away[1] + away[2] * away[2];
  if (square == 0 || square >= kCutoff * kCutoff) return;
  const auto potential = [](double sixth) { return 4 * sixth * (sixth - 1); };
  const double sixth = 1 / (square * square * square);
  for (int axis = 0; axis < 3; ++axis) atom.force[axis] += 48 * sixth * (sixth - 0.5) / square * away[axis];
  atom.energy += (potential(sixth) - potential(std::pow(kCutoff, -6))) / 2;
}

// A face-centred lattice, with velocities that depend on an atom's number alone.
void fill(Bins& bins, long cells, double spacing, double width) {
  const swell::Share<3> halves{{}, {2 * cells, 2 * cells, 2 * cells}};
  for (long k = 0; k < halves.cells(); ++k) {
    const Place half = halves.place_of(k);
    Atom atom{};
    Place at{};
    for (int axis = 0; axis < 3; ++axis) {
      const double place = (static_cast<double>(half[axis]) + 0.5) * spacing / 2;
      at[axis] = static_cast<long>(place / width), atom.place[axis] = place - width * static_cast<double>(at[axis]);
      atom.velocity[axis] = 1.7 * std::sin(static_cast<double>((3 * k + axis) * (3 * k + axis) % 10007));
    }
    if ((half[0] + half[1] + half[2]) % 2 == 0 && bins.share().contains(at)) bins[0](at).add(atom);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const swell::World world;
  const swell::Communicator& ranks = world.ranks();
  const long cells = argc > 1 ? std::stol(argv[1]) : 10, steps = argc > 2 ? std::stol(argv[2]) : 100;
  const double spacing = std::cbrt(4 / kDensity), length = spacing * static_cast<double>(cells);
  const long side = std::max(static_cast<long>(length / kCutoff), 1L);
  const double width = length / static_cast<double>(side);
  const swell::Partition<3> partition(ranks, {side, side, side});
  Bins bins(partition, 1, 1, 0b111), next(partition, 1, 1, 0b111);
  fill(bins, cells, spacing, width);

  // Makes each bin anew from those around it, while the halo travels.
  const auto update = [&](const auto& make) {
    bins.step(swell::Exchange::kOverlapped, [&](int /*variable*/, const swell::Share<3>& box) {
      for_each_cell(ranks, box, [&](const Place& at) { make(at, next[0](at)); });
    });
    std::swap(bins, next);
  };
  const auto find_forces = [&](const Place& at, Bin& bin) {
    bin = bins[0](at);
    for (Atom& atom : bin.atoms()) atom.force = {}, atom.energy = 0;
    for_each_near(bins, at, width, [&](const Atom& /*other*/, const Vector& place, const Place& /*way*/) {
      for (Atom& atom : bin.atoms()) interact(atom, place);
    });
  };
  const auto take_arrivals = [&](const Place& at, Bin& bin) {
    bin.count = 0;
    for_each_near(bins, at, width, [&](Atom atom, const Vector& place, const Place& way) {
      for (int axis = 0; axis < 3; ++axis) {
        if (static_cast<long>(std::floor(atom.place[axis] / width)) != -way[axis]) return;
      }
      atom.place = place, bin.add(atom);
    });
  };
  const auto for_each_atom = [&](const auto& visit) {
    for (long k = 0; k < bins.share().cells(); ++k)
      std::ranges::for_each(bins[0](bins.share().place_of(k)).atoms(), visit);
  };
  const auto push = [&](double drift) {
    for_each_atom([&](Atom& atom) {
      for (int axis = 0; axis < 3; ++axis)
        atom.velocity[axis] += kTimeStep / 2 * atom.force[axis], atom.place[axis] += drift * atom.velocity[axis];
    });
  };
  const auto mean_energy = [&] {
    swell::ReproducibleSum sum;
    for_each_atom([&](const Atom& atom) {
      sum.add(atom.energy);
      for (const double speed : atom.velocity) sum.add(speed * speed / 2);
    });
    return ranks.sum(sum) / static_cast<double>(4 * cells * cells * cells);
  };

  update(find_forces);
  const double first = mean_energy();
  for (long step = 0; step < steps; ++step) push(kTimeStep), update(take_arrivals), update(find_forces), push(0);
  const double last = mean_energy();
  if (ranks.rank() == 0) std::printf("energy of an atom: %.12f at first, %.12f at last\n", first, last);
  return std::abs(last / first - 1) < 1e-3 ? 0 : 1;
}
