#include "commands/depressions/lake_shapes.hpp"

#include "base/backend.hpp"
#include "commands/steps/shapes.hpp"
#include "files/vectors/geopackage.hpp"

namespace terrain {
namespace {

/// By the lakes' numbers.
std::vector<double> volumes_held(LakeTree const& tree, Raster<double> const& water, Ground const& ground) {
  std::vector<double> held(tree.all.size() + 1);
  for (Cell cell; cell.row < water.rows(); ++cell.row) {
    for (cell.column = 0; cell.column < water.columns(); ++cell.column) {
      if (water[cell] > 0)
        held[tree.labels[cell]] += water[cell] * ground.cell_in_row(cell.row).dx * ground.cell_in_row(cell.row).dy;
    }
  }
  for (std::size_t number = 1; number < held.size(); ++number) {
    Lake const& lake = tree.all[number - 1];
    held[lake.parent] += held[number];
    held[number] = std::min(held[number], lake.volume);  // the rest lies above it
  }
  return held;
}

/// A large lake takes in thousands of tiny ones, one by one, and to outline each step would take the square of that.
std::vector<bool> worth_outlining(std::vector<Lake> const& all, double cell_area) {
  constexpr double small_cells = 100;
  constexpr double least_growth = 1.1;
  std::vector<bool> worth(all.size() + 1);
  std::vector<double> outlined_within(all.size() + 1);
  for (std::size_t number = 1; number < worth.size(); ++number) {
    Lake const& lake = all[number - 1];
    worth[number] =
        lake.parent == 0 || lake.area <= small_cells * cell_area || lake.area >= least_growth * outlined_within[number];
    outlined_within[lake.parent] =
        std::max(outlined_within[lake.parent], worth[number] ? lake.area : outlined_within[number]);
  }
  return worth;
}

/// Calls `use(number, outline)` for every lake; it is empty unless `is_wanted(number)`.
template <class IsWanted, class Use>
void trace_lakes(LakeTree const& tree, IsWanted const& is_wanted, Use const& use) {
  std::vector<std::int32_t> owners(tree.all.size() + 1);  // the smallest that is wanted around each
  std::vector<std::int32_t> parents(owners.size());
  for (auto number = static_cast<std::int32_t>(tree.all.size()); number > 0; --number) {
    std::int32_t const outer = owners[tree.all[number - 1].parent];
    owners[number] = is_wanted(number) ? number : outer;
    parents[number] = is_wanted(number) ? outer : 0;
  }
  trace_outlines(Sketch(tabulated<std::int32_t>(tree.labels, [&](Cell cell) { return owners[tree.labels[cell]]; })),
                 Nesting(std::move(parents)), use);
}

}  // namespace

void write_lakes(Outputs const& outputs, LakeTree const& tree, Raster<double> const& water, Heights const& dem,
                 double metres, Grid const& grid, Ground const& ground) {
  std::vector<double> const held = volumes_held(tree, water, ground);
  auto const describe = [&](std::int64_t number) {
    Lake const lake = number > 0 ? tree.all[number - 1] : Lake();
    Point const pit = grid.centre_of({lake.pit.row, lake.pit.column});
    Point const spill = lake.spill.row < 0 ? Point{missing<double>, missing<double>}
                                           : grid.centre_of({lake.spill.row, lake.spill.column});
    Attributes attributes{{"lake", number},
                          {"parent", Reference{lake.parent}},
                          {"spills_into", Reference{lake.spills_into}},
                          {"level", dem.height_of(lake.level)},
                          {"depth", lake.depth * dem.rise_per_value()},
                          {"area_m2", lake.area},
                          {"volume_m3", lake.volume * metres},
                          {"catchment_m2", lake.catchment},
                          {"pit_x", pit.x},
                          {"pit_y", pit.y},
                          {"spill_x", spill.x},
                          {"spill_y", spill.y}};
    if (water.size() > 0) attributes.emplace_back("water_m3", held[number] * metres);
    return attributes;
  };

  GeoPackage package(outputs, "lakes.gpkg", grid);
  auto const add = [&](std::int32_t number, Outline const& outline) {
    package.add(number, outline.empty() ? nullptr : polygons_of(outline, grid), describe(number));
  };
  auto const is_outermost = [&](std::int32_t number) { return tree.all[number - 1].parent == 0; };
  package.begin_layer("lakes", wkbMultiPolygon, describe(0));
  trace_lakes(tree, is_outermost, [&](std::int32_t number, Outline const& outline) {
    if (is_outermost(number)) add(number, outline);
  });
  auto const worth = worth_outlining(tree.all, ground.shape_of({grid.rows / 2, grid.columns / 2}).area);
  package.begin_layer("depressions", wkbMultiPolygon, describe(0));
  trace_lakes(tree, [&](std::int32_t number) { return worth[number]; }, add);
  package.close();
}

}  // namespace terrain
