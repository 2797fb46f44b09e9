#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "../../layers/detail/numbering.hpp"
#include "sweeps.hpp"

namespace thalweg::mpi::detail {

/// The chosen cells of the rows before each row of a Numbering, and at last of all.
struct ChosenBefore {
  flow::detail::Numbering numbering;
  std::int64_t* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    counts[row] = row == numbering.rows ? *numbering.total : numbering.chosen_before(row * numbering.columns);
  }
};

struct NumberInWhole {
  flow::detail::Numbering numbering;
  std::int64_t const* row_offsets;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator()(int row, int column) const {
    std::int64_t const own = numbering(row, column);
    return own == 0 ? 0 : own + row_offsets[row];
  }
};

/// One layer's call, with the steps that layers are made of. All ranks take the same steps. Its grids and halos last
/// as long as it does, and are not to be touched outside its steps, as a rank that has failed has none.
template <class Exec, class Scratch>
class LayerCall : public Call {
 public:
  static constexpr Mode mode = natural_mode<Exec>;

  /// `region` is the call's name behind "thalweg::".
  LayerCall(char const* region, Exec const& exec, Domain const& domain, Wrap wrap, Workspace<Scratch>& workspace)
      : Call(region + sizeof("thalweg::") - 1, domain),
        region_(region),
        exec_(exec),
        wrap_(wrap),
        workspace_(workspace) {}

  [[nodiscard]] Exec const& exec() const { return exec_; }
  [[nodiscard]] Workspace<Scratch>& workspace() const { return workspace_; }

  template <class T, class Model>
  Grid<T> take(Grid<Model> const& model) {
    return take_with([&](Arena& arena) { return take_grid<T>(arena, model); });
  }

  template <class Result, class Rule>
  void map(char const* label, Grid<Result> const& results, Rule const& rule) {
    locally([&] { map_cells(exec_, label, results, rule); });
  }

  /// The neighbours' `rule(row, column)`, and `beyond` off the grid.
  template <class T, class Rule>
  Halo<T> halo_of(Rule const& rule, T beyond) {
    Neighbours neighbours(*this, Frame{}, wrap_, sizeof(T));
    Rim const rim = neighbours.border().rim();
    T* const values = take_with([&](Arena& arena) { return arena.take<T>(rim.halo_count()); });
    Rims<T> rims;
    locally([&] { rims = {values_on_rim(exec_, rim, rule, values), List<T>(rim.halo_count(), beyond)}; });
    settle();
    neighbours.exchange(rims);
    locally([&] { upload(exec_, values, rims.halo); });
    return {values, rim};
  }

  template <class Direction>
  Bordered<Direction> bordered(Grid<Direction const> const& directions) {
    return {directions, halo_of(directions, Direction{flow::no_data})};
  }

  template <class Direction, class Value, class Combine>
  void upstream(Grid<Direction const> const& directions, Grid<Value const> const& values, Combine const& operation,
                Grid<Value> const& results, Value blank) {
    carry_parts<mode>(*this, exec_, wrap_, directions, values, operation, results, blank, workspace_);
  }

  template <class Store = flow::detail::StoreTotals, class Direction, class Value, class Combine>
  void downstream(Grid<Direction const> const& directions, Grid<Value const> const& values, Combine const& operation,
                  Grid<Value> const& results, Value blank) {
    combine_parts<mode, Value, Store>(*this, exec_, wrap_, directions,
                                      flow::detail::GivenValues<Value>{Frame::suiting(results)(values)}, operation,
                                      results, blank, workspace_);
  }

  /// The count of the cells that a rule of `map_cells` chooses on all ranks.
  template <class Model, class Choice>
  std::int64_t count(Grid<Model> const& model, Choice const& is_chosen) {
    std::int64_t own = 0;
    locally([&] { own = number_own(model, is_chosen).count; });
    settle();
    return sum(own);
  }

  /// Numbers the chosen cells of the whole grid row by row, and gives each cell the number of the first on its path.
  /// Returns their count, and refuses one that a `Label` cannot hold.
  template <class Label, class Direction, class Unsigned, class Choice>
  std::int64_t label_upstream(Grid<Direction const> const& directions, Choice const& is_chosen, char const* things,
                              Grid<Unsigned> const& labels) {
    Numbered own{};
    List<std::int64_t> before;
    locally([&] {
      own = number_own(labels, is_chosen);
      launch(exec_, "thalweg::mpi::number::rows", labels.rows + 1, ChosenBefore{own.numbering, own.of_row});
      before = download(exec_, own.of_row, labels.rows + 1);
    });
    std::int64_t const all = turn_into_offsets(before);
    attempt([&] { flow::detail::require_room<Label>(name(), all, things, "labels"); });
    locally([&] { upload(exec_, own.of_row, before); });
    settle();
    map("thalweg::mpi::number::write", labels, NumberInWhole{own.numbering, own.of_row});
    upstream(directions, labels.read_only(), flow::detail::FirstLabel{}, labels, Unsigned{0});
    return all;
  }

 private:
  struct Numbered {
    flow::detail::Numbering numbering;
    std::int64_t* of_row;
    Arena steps;
    std::int64_t count = 0;
  };

  template <class LayOut>
  auto take_with(LayOut const& lay_out) {
    Arena none;
    auto taken = lay_out(none);
    locally([&] { taken = carve(exec_, memory_.emplace_back(), lay_out); });
    return taken;
  }

  /// In the workspace.
  template <class Model, class Choice>
  Numbered number_own(Grid<Model> const& model, Choice const& is_chosen) {
    Numbered own = carve(exec_, workspace_, [&](Arena& arena) {
      return Numbered{flow::detail::Numbering::take(arena, model), arena.take<std::int64_t>(model.rows + 1),
                      arena.take_arena(measure_scratch([&](Arena& marks) { take_grid<char>(marks, model); }))};
    });
    own.count = flow::detail::number_cells(exec_, own.steps, own.numbering, model, is_chosen);
    return own;
  }

  /// From the ChosenBefore, makes the other ranks' count before each of this one's rows. Returns the count of all.
  [[gnu::cold]] std::int64_t turn_into_offsets(List<std::int64_t>& before) {
    List<int> counts;
    List<int> starts;
    List<std::int64_t> all;
    attempt([&] {
      counts = starts = List<int>(ranks());
      std::int64_t size = 0;
      for (Part const& part : partition().parts) {
        starts[part.holder] = static_cast<int>(size);
        size += counts[part.holder] = static_cast<int>(part.rectangle.rows) + 1;
      }
      if (size > std::numeric_limits<int>::max()) refuse(name(), "the rectangles have too many rows to be numbered");
      all.resize(size);
    });
    settle();
    gather(before, all, counts, starts);

    Rectangle const own = rectangle();
    std::fill(before.begin(), before.end(), 0);
    std::int64_t total = 0;
    std::int64_t above = 0;
    for (Part const& part : partition().parts) {
      Rectangle const& other = part.rectangle;
      auto const chosen_before = [&](std::int64_t row) {
        return all[starts[part.holder] + std::clamp<std::int64_t>(row - other.top, 0, other.rows)];
      };
      total += chosen_before(other.top + other.rows);
      if (part.holder == rank() || other.top >= own.top + own.rows) continue;
      if (other.top + other.rows <= own.top) {
        above += chosen_before(own.top);
      } else {
        for (std::size_t i = 0; i < before.size(); ++i)
          before[i] += chosen_before(own.top + static_cast<std::int64_t>(i) + (other.left < own.left ? 1 : 0));
      }
    }
    for (std::int64_t& offset : before) offset += above;
    return total;
  }

  ProfilingRegion region_;
  Exec const& exec_;
  Wrap wrap_;
  Workspace<Scratch>& workspace_;
  std::vector<Workspace<Scratch>> memory_;
};

template <class Real, class Heights, class Space>
flow::detail::Surface<ValueOf<Heights>, Real> surface_of(Heights const& heights, flow::Options<Space> const& options) {
  return {input_grid_of(heights), flow::detail::Nodata<ValueOf<Heights>>::from(options.nodata)};
}

/// The terms of a call whose ranks must agree on these element types.
template <class... Views>
std::string types_of() {
  std::string words = "elements";
  ((words += concatenate(", ", type_in_words<ValueOf<Views>>())), ...);
  return words;
}

}  // namespace thalweg::mpi::detail
