#pragma once

#include <thalweg/flow.hpp>

#include "rivers.hpp"
#include "support/host_teams.hpp"

namespace thalweg::test {

/// Like `difference`, but allows a relative error, of the largest value.
template <class A>
std::string difference_beyond(double tolerance, Table<A> const& found, Table<double> const& expected) {
  double largest = 0;
  for (double const value : expected.cells) largest = std::fmax(largest, std::abs(value));
  auto const rounded = tabulate<double>(found.rows, found.columns, [&](int r, int c) -> double {
    return std::abs(found(r, c) - expected(r, c)) <= tolerance * largest ? expected(r, c) : found(r, c);
  });
  return difference(rounded, expected);
}

/// In quarters, so that equal distances are exactly equal.
template <class Exec>
Sizes choose_sizes(Dice& dice, int rows, flow::Options<Exec>& options) {
  auto const size = [&] { return std::pair(0.25 * (1 + dice.below(8)), 0.25 * (1 + dice.below(8))); };
  Sizes sizes(rows, size());
  options.cell_size = {sizes[0].first, sizes[0].second};
  if (dice.one_in(2)) {
    std::ranges::generate(sizes, size);
    for (auto const& [dx, dy] : sizes) options.row_cell_sizes.push_back({dx, dy});
  }
  return sizes;
}

/// The layers of some directions as plain tables. Each grid gets a random layout, and each output starts as rubbish.
template <class Exec>
struct Layers {
  using Cells = Kokkos::View<flow::Cell*, typename Exec::memory_space>;

  Dice dice;
  Codes codes;
  Placed<std::int8_t, Exec> placed;
  Exec exec{};
  flow::Options<Exec> options{};
  Workspace<Exec> workspace{};
  Workspace<Exec> for_links{};
  std::int64_t count = 0;  ///< what the last call returned

  explicit Layers(Codes const& directions, int seed = 0) : dice(seed), codes(directions), placed(place(directions)) {
    options.wrap = directions.wrap;
  }

  template <class T>
  Placed<T, Exec> place(Table<T> const& table) {
    return Placed<T, Exec>(table, dice.arrangement());
  }

  template <class T, class Call>
  Table<T> result_of(Call const& call) {
    auto const output = place(Table<T>(codes.rows, codes.columns, 77));
    call(output.view());
    return output.table();
  }

  static Cells upload(std::vector<RowAndColumn> const& points) {
    Cells const cells("points", points.size());
    auto const host = Kokkos::create_mirror_view(cells);
    for (std::size_t i = 0; i < points.size(); ++i) host(i) = {points[i].first, points[i].second};
    Kokkos::deep_copy(cells, host);
    return cells;
  }

  static std::vector<RowAndColumn> download(Cells const& cells) {
    auto const host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), cells);
    std::vector<RowAndColumn> points(host.size());
    for (std::size_t i = 0; i < host.size(); ++i) points[i] = RowAndColumn(host(i).row, host(i).column);
    return points;
  }

  template <class Label = int>
  Table<Label> basins() {
    return result_of<Label>(
        [&](auto const& out) { count = flow::basins(exec, placed.view(), out, options, workspace); });
  }

  template <class Label = int>
  Table<Label> watersheds(std::vector<RowAndColumn> const& points) {
    return result_of<Label>(
        [&](auto const& out) { flow::watersheds(exec, placed.view(), upload(points), out, options, workspace); });
  }

  Marks streams(Table<double> const& totals, double least) {
    return result_of<std::uint8_t>([&](auto const& out) { flow::streams(exec, place(totals).view(), least, out); });
  }

  PlainNetwork network(Marks const& marks) {
    auto const mask = place(marks);
    auto const directions = placed.view();
    return {result_of<int>(
                [&](auto const& out) { count = flow::links(exec, directions, mask.view(), out, options, workspace); }),
            strahler(marks), result_of<int>([&](auto const& out) {
              flow::shreve_order(exec, directions, mask.view(), out, options, workspace);
            })};
  }

  /// With the GPU's algorithm, on a host too.
  Table<int> strahler_by_links(Marks const& marks) {
    return result_of<int>([&](auto const& out) {
      flow::detail::find_strahler_orders<flow::detail::Mode::team>("flow::strahler_order", exec, placed.view(),
                                                                   place(marks).view(), out, options, for_links);
    });
  }

  Table<int> strahler(Marks const& marks) {
    return result_of<int>([&](auto const& out) {
      flow::strahler_order(exec, placed.view(), place(marks).view(), out, options, workspace);
    });
  }

  std::pair<Table<double>, Table<double>> lengths() {
    return {
        result_of<double>(
            [&](auto const& out) { flow::length_to_outlet(exec, placed.view(), out, options, workspace); }),
        result_of<double>([&](auto const& out) { flow::longest_path(exec, placed.view(), out, options, workspace); })};
  }

  Table<float> hand(Marks const& marks, Table<float> const& heights) {
    return result_of<float>([&](auto const& out) {
      flow::height_above_stream(exec, placed.view(), place(marks).view(), place(heights).view(), out, options,
                                workspace);
    });
  }

  Table<double> slope(Table<float> const& heights) {
    return result_of<double>(
        [&](auto const& out) { flow::slope(exec, place(heights).view(), out, options, workspace); });
  }

  Table<double> areas() {
    return result_of<double>(
        [&](auto const& out) { flow::drainage_area(exec, placed.view(), out, options, workspace); });
  }

  Table<double> wetness(Table<double> const& drained, Table<double> const& slopes, double least_slope) {
    auto const both = place(slopes);
    flow::wetness_index(exec, place(drained).view(), both.view(), least_slope, both.view(), options, workspace);
    return both.table();
  }

  std::vector<RowAndColumn> snap(Table<double> const& totals, std::vector<RowAndColumn> const& points, int radius) {
    Cells const snapped("snapped", points.size());
    flow::snap_to_largest(exec, place(totals).view(), upload(points), radius, snapped, options, workspace);
    return download(snapped);
  }

  std::vector<RowAndColumn> snap(Marks const& marks, std::vector<RowAndColumn> const& points, int radius) {
    Cells const cells = upload(points);
    flow::snap_to_stream(exec, place(marks).view(), cells, radius, cells, options, workspace);
    return download(cells);
  }
};

}  // namespace thalweg::test
