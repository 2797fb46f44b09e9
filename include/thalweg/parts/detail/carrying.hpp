#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "../../flow/detail/forest/upstream.hpp"
#include "border.hpp"
#include "part_grids.hpp"
#include "rim_paths.hpp"

namespace thalweg::parts {

/// Joins the paths that have stopped at the halo with its results.
template <class Slots>
struct JoinHalo {
  Slots slots;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    auto& path = slots.latest[slot];
    if (path.next != Slots::finished) path.value = slots.operation(path.value, slots.latest[path.next].value);
  }
};

/// The steps of one part's `carry_upstream`. The halo cells that it flows into are its nodes of the RimPaths.
template <Mode M, class Direction, class Value, class Combine>
class Carrying {
 public:
  /// From a cell on the rim to the halo cell, if any, at which its path goes on.
  struct Path {
    Node to{};
    Value value{};
  };

  Rims<Direction> directions;
  Rims<Path> paths;

  /// Then the `directions` are exchanged. The grids are in the border's frame.
  template <class Exec, class Scratch>
  void begin(char const* call, Exec const& exec, Border const& border, Grid<Direction const> const& given,
             Grid<Value const> const& values, Combine const& operation, Workspace<Scratch>& workspace) {
    call_ = call;
    border_ = &border;
    part_ = std::make_unique<Local>(carve(exec, workspace, [&](Arena& arena) {
      typename Sweep::Tiles const tiling{given.rows, given.columns, true};
      auto [slots, slabs] = flow::detail::take_upstream_scratch<Sweep>(exec, arena, tiling, operation);
      slots.first_end = static_cast<std::uint32_t>(tiling.first_halo_slot());
      auto* const halo = arena.take<Direction>(tiling.rim().halo_count());
      return Local{{given, border.frame(), tiling, values, slots, halo}, slabs, halo};
    }));
    directions = {values_on_rim(exec, border.rim(), given, part_->halo),
                  List<Direction>(border.rim().halo_count(), flow::no_data)};
  }

  /// Then the `paths` are exchanged.
  template <class Exec>
  void trace(Exec const& exec) {
    Sweep& sweep = part_->sweep;
    upload(exec, part_->halo, directions.halo);
    flow::detail::trace_slots<M>(exec, sweep, part_->slabs);
    throw_faults(exec);
    note_paths(download(exec, sweep.slots.latest + sweep.tiling.inner_slots(), border_->rim().own_count()));
  }

  /// A path that ends in the next part needs no record, unless another part's leads to it.
  [[nodiscard, gnu::cold]] List<RimPath<Value>> list_records() const {
    List<RimPath<Value>> records;
    for (std::int64_t number = 0; number < std::ssize(exits_); ++number) {
      Path const& path = paths.halo[number];
      if (Exit const exit = exits_[number]; exit.is_relay || (exit.is_used && path.to != Node()))
        records.push_back({node_of(number, exit.reach), path.to, path.value});
    }
    return records;
  }

  template <class Exec>
  void admit(Exec const& exec, List<RimPath<Value>> const& answers) {
    Rim const upright = border_->partition().rim_of(border_->seat());
    for (auto const& answer : answers) {
      paths.halo[border_->rim().halo_number(border_->turned(upright.halo_cell(answer.from.number())))].value =
          answer.value;
    }
    auto const& slots = part_->sweep.slots;
    upload_table(exec, slots.latest + slots.first_end, paths.halo.size(),
                 [&](std::size_t i) { return typename Slots::Stretch{paths.halo[i].value, Slots::finished}; });
    launch(exec, "thalweg::parts::upstream::join_halo", part_->sweep.tiling.inner_slots(), JoinHalo<Slots>{slots});
  }

  /// Only this finds a loop that lies within one tile.
  template <class Exec>
  void write(Exec const& exec, Grid<Value> const& results, Value blank) const {
    flow::detail::write_paths<M>(exec, part_->sweep, part_->slabs, results, blank);
    throw_faults(exec);
  }

 private:
  using Sweep = flow::detail::UpstreamSweep<M, Direction, Value, Combine>;
  using Slots = typename Sweep::Slots;

  struct Local {
    Sweep sweep;
    Slabs slabs;
    Direction* halo;
  };

  /// What flows from this part into a halo cell.
  struct Exit {
    bool is_used = false;
    bool is_relay = false;  ///< whether some of it has come from the halo
    int reach = 0;
  };

  template <class Exec>
  void throw_faults(Exec const& exec) const {
    read_back(exec, part_->sweep.slots.tally)
        .faults.throw_if_any(call_, border_->partition().origin_of(border_->seat()));
  }

  [[nodiscard]] Node node_of(std::int64_t halo_number, int reach = 0) const {
    LocalCell const cell = border_->turned(border_->rim().halo_cell(halo_number));
    return {border_->seat(), border_->partition().rim_of(border_->seat()).halo_number(cell), reach};
  }

  [[gnu::cold]] void note_paths(List<typename Slots::Stretch> const& from_rim) {
    Rim const rim = border_->rim();
    Frame const frame = border_->frame();
    std::uint32_t const first_halo = part_->sweep.slots.first_end;
    paths = {List<Path>(rim.own_count()), List<Path>(rim.halo_count())};
    exits_.resize(rim.halo_count());
    for (std::int64_t number = 0; number < rim.own_count(); ++number) {
      auto const& [value, next] = from_rim[number];
      paths.own[number] = {next == Slots::finished ? Node() : node_of(next - first_halo), value};
      if (next != Slots::finished) exits_[next - first_halo] = {true, false, border_->level_of(next - first_halo)};
    }
    for (std::int64_t donor = 0; donor < rim.halo_count(); ++donor) {
      if (directions.halo[donor] < 0 || directions.halo[donor] > 7) continue;
      auto const way = static_cast<int>(directions.halo[donor]);
      LocalCell const entry{rim.halo_cell(donor).row + frame.down(way),
                            rim.halo_cell(donor).column + frame.across(way)};
      if (!rim.contains(entry) || from_rim[rim.own_number(entry)].next == Slots::finished) continue;
      Exit& exit = exits_[from_rim[rim.own_number(entry)].next - first_halo];
      exit = {true, true, std::max(exit.reach, border_->level_of(donor))};
    }
  }

  char const* call_ = nullptr;
  Border const* border_ = nullptr;
  std::unique_ptr<Local> part_;  // an operation need have no default
  List<Exit> exits_;
};

}  // namespace thalweg::parts
