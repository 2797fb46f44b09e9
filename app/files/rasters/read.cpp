#include "files/rasters/read.hpp"

#include <algorithm>
#include <vector>

#include "base/backend.hpp"
#include "base/ranks.hpp"
#include "files/rasters/batches.hpp"
#include "files/rasters/markers.hpp"

namespace terrain {
namespace {

/// Marks what a file says is missing in one of its rows.
template <class T>
void mark_missing(std::span<T> values, Storage const& storage, std::vector<double> const& tags) {
  if (storage.is_signed_byte) {
    for (T& value : values) value = value > 127 ? value - 256 : value;
  }
  for (double const tag : tags) {
    NodataTest const is_nodata(storage, tag);
    for (T& value : values) value = is_nodata(value) ? missing<T> : value;
  }
}

template <class T>
class StripReader {
 public:
  StripReader(Input const& input, std::vector<double> const& tags) : input_(input), tags_(tags), patches_(input) {}

  std::vector<Census> of_row;
  std::string warning;

  Raster<T> read(Progress& progress) {
    Grid const& grid = input_.grid();
    Strip const strip = strip_of(grid.rows);
    auto const turned = [&](Strip rows) {
      return grid.is_south_up() ? Strip{grid.rows - rows.end(), rows.rows} : rows;
    };
    Strip const in_file = turned(strip);
    auto raster = Raster<T>::stored(strip.rows, grid.columns);
    for (Strip batch{in_file.top, 0}; batch.end() < in_file.end();) {
      batch.top = batch.end();
      batch.rows = std::min(rows_a_batch(input_) - (input_.offset().row + batch.top) % input_.block_rows(),
                            in_file.end() - batch.top);
      raster.write(Strip{turned(batch).top - strip.top, batch.rows}, [&](std::span<T> values) { read(batch, values); });
      progress.advance(static_cast<double>(batch.end() - in_file.top) / static_cast<double>(strip.rows));
    }
    return raster;
  }

 private:
  /// Some of the file's rows, which it leaves north up and west first.
  void read(Strip batch, std::span<T> values) {
    Grid const& grid = input_.grid();
    Cell const first{input_.offset().row + batch.top, input_.offset().column};
    Extent const extent(batch.rows, grid.columns);
    std::string const what =
        text(input_.name(), " is truncated or damaged within rows ", batch.top, " to ", batch.end() - 1);
    auto const note = [&](std::string const& words) { warning = warning.empty() ? words : warning; };
    note(input_.patches().empty() ? read_window(input_.band(), first, extent, values.data(), what)
                                  : patches_.read(first, extent, values.data(), what));
    std::vector<Raster<std::uint8_t>> masks;
    for (GDALRasterBandH const mask : input_.masks())
      note(read_window(mask, first, extent, masks.emplace_back(batch.rows, grid.columns).data(), what));

    auto const row_of = [&](std::int64_t row) { return values.subspan(row * grid.columns, grid.columns); };
    std::int64_t const counted = std::ssize(of_row);
    of_row.resize(counted + batch.rows);
    in_parallel(batch.rows, [&](std::int64_t row) {
      mark_missing(row_of(row), input_.storage(), tags_);
      for (auto const& mask : masks) {
        std::ranges::transform(row_of(row), mask.row(row), row_of(row).begin(),
                               [](T value, int shown) { return shown != 0 ? value : missing<T>; });
      }
      if (grid.is_east_first()) std::ranges::reverse(row_of(row));
      of_row[counted + row] = census_of(row_of(row));
    });
    if (grid.is_south_up())
      in_parallel(batch.rows / 2,
                  [&](std::int64_t row) { std::ranges::swap_ranges(row_of(row), row_of(batch.rows - 1 - row)); });
  }

  Input const& input_;
  std::vector<double> const& tags_;
  PatchReader<T> patches_;
};

/// In the whole grid.
template <class T, class Test>
std::optional<Cell> first_cell(Grid const& grid, Raster<T> const& raster, Test const& test) {
  std::optional<Cell> own;
  for (std::int64_t row = 0; row < raster.rows() && !own; ++row) {
    auto const line = raster.line(row);
    if (auto const found = std::ranges::find_if(line, test); found != line.end())
      own = Cell{strip_of(grid.rows).top + row, found - line.begin()};
  }
  for (auto const& cell : gathered(own)) {
    if (cell) return cell;
  }
  return std::nullopt;
}

template <class T>
void check_values(Input const& input, Raster<T> const& raster, Census const& census) {
  if (census.valid_cells == 0) fail(input.name(), " has no values: every cell is nodata");
  bool const holds_integers = GDALDataTypeIsInteger(input.storage().type) != 0;
  double const limit = holds_integers ? largest_exact_integer : std::numeric_limits<double>::max();
  if (census.lowest < -limit || census.highest > limit) {
    auto const cell = first_cell(input.grid(), raster, [&](double value) { return std::abs(value) > limit; });
    fail(input.name(), holds_integers ? " has an integer beyond 2^52 at " : " has an infinite value at ",
         input.grid().place_of(cell.value_or(Cell{})));
  }
}

template <class T>
Layer read_as(Input const& input, std::vector<double> const& tags, Report& report) {
  StripReader<T> reader(input, tags);
  auto raster = reader.read(report.progress());
  if (auto const warning = first_text(reader.warning); !warning.empty()) report.warn(input.name(), ": ", warning);
  Census const census = total_on_ranks(reader.of_row);
  check_values(input, raster, census);
  Layer layer{std::move(raster), census};
  refuse_untagged_markers(input, rows_of(layer.values), census);
  return layer;
}

bool holds_short_integers(Input const& input) {
  return GDALDataTypeIsInteger(input.storage().type) != 0 && GDALGetDataTypeSizeBits(input.storage().type) <= 16;
}

}  // namespace

Layer read_stored(Input const& input, std::vector<double> const& tags, Report& report) {
  if (holds_short_integers(input)) return read_as<std::int32_t>(input, tags, report);
  return input.storage().type == GDT_Float32 ? read_as<float>(input, tags, report)
                                             : read_as<double>(input, tags, report);
}

int bytes_per_value(Input const& input) {
  return holds_short_integers(input) || input.storage().type == GDT_Float32 ? 4 : 8;
}

double reading_bytes(Input const& input) {
  // A batch, its blocks in GDAL's hands or a mosaic's pieces, and its masks.
  double const per_cell = 4 * (input.role() == Role::quantities ? 8 : bytes_per_value(input)) + 2;
  return per_cell * static_cast<double>(std::min(rows_a_batch(input), input.grid().rows) * input.grid().columns);
}

Raster<double> read_quantities(Input const& input, Report& report) {
  auto raster = std::get<Raster<double>>(read_as<double>(input, input.tags(), report).values);
  double const scale = input.storage().scale;
  double const offset = input.storage().offset;
  if (scale != 1 || offset != 0) change_each(raster, [=](double value) { return value * scale + offset; });
  return raster;
}

Raster<std::uint8_t> read_mask(Input const& input, Report& report) {
  auto mask = Raster<std::uint8_t>::stored(strip_of(input.grid().rows).rows, input.grid().columns);
  auto const mark = [&](auto const& raster) {
    write_rows(mask, [&](std::int64_t row, std::span<std::uint8_t> marks) {
      std::ranges::transform(raster.line(row), marks.begin(),
                             [](auto value) { return !is_missing(value) && value != 0; });
    });
  };
  std::visit(mark, read_stored(input, input.tags(), report).values);
  return mask;
}

}  // namespace terrain
