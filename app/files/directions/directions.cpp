#include "files/directions/directions.hpp"

#include <algorithm>
#include <thalweg/flow/encoding.hpp>

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"
#include "files/directions/esri_dialects.hpp"
#include "files/rasters/read.hpp"
#include "files/rasters/write.hpp"
#include "place/seam.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class T>
auto host_view(Raster<T>& raster) {
  return Kokkos::View<T**, Kokkos::LayoutRight, Kokkos::HostSpace>(raster.data(), raster.rows(), raster.columns());
}

flow::Encoding encoding_named(std::string const& name) {
  auto const found = std::ranges::find(flow::encodings, name, flow::name_of);
  if (found == flow::encodings.end()) fail("there is no encoding named ", name);
  return *found;
}

std::string list_of_names() {
  std::string list;
  for (auto const& name : encoding_names()) list += (list.empty() ? "" : ", ") + name;
  return list;
}

/// The code of each direction, from `no_data` on.
Raster<double> codes_of(flow::Encoding encoding) {
  Directions all(1, 8 - flow::no_data);
  for (int i = 0; i < all.columns(); ++i) all(0, i) = static_cast<std::int8_t>(flow::no_data + i);
  Raster<double> codes(1, all.columns());
  flow::encode(Host(), host_view(all), host_view(codes), encoding);
  return codes;
}

/// For a cell of this process's strip.
[[noreturn]] void refuse_code(Input const& input, double code, Cell cell, std::string const& encoding) {
  cell.row += strip_of(input.grid().rows).top;
  fail(input.name(), " has ", code, " at ", input.grid().place_of(cell), ", which is no ", encoding,
       " code; check --encoding and ", input.source().nodata_flag);
}

Raster<std::int32_t> whole_codes(Input const& input, Values values, std::string const& encoding) {
  if (auto* const whole = std::get_if<Raster<std::int32_t>>(&values)) return std::move(*whole);
  Raster<std::int32_t> codes(strip_of(input.grid().rows).rows, input.grid().columns);
  auto const convert = [&](auto const& reals) {
    for (std::int64_t i = 0; i < reals.size(); ++i) {
      double const code = reals.data()[i];
      if (!is_missing(code) && !can_hold(GDT_Int16, code))
        refuse_code(input, code, {i / codes.columns(), i % codes.columns()}, encoding);
      codes.data()[i] = is_missing(code) ? missing<std::int32_t> : static_cast<std::int32_t>(code);
    }
  };
  std::visit(convert, values);
  return codes;
}

/// Programs add a tag freely, and one that is also a direction would silently cut every path that takes it.
void refuse_tag_that_is_a_direction(Input const& input, Raster<std::int32_t> const& codes, flow::Encoding encoding) {
  auto const tag = input.storage().nodata;
  if (!tag || input.source().nodata) return;
  Raster<double> const known = codes_of(encoding);
  double const code = *tag == -128 && input.storage().is_signed_byte ? 128 : *tag;
  if (std::ranges::count(known.row(0).last(8), code) == 0) return;
  if (sum_on_ranks(std::count(codes.data(), codes.data() + codes.size(), missing<std::int32_t>)) == 0) return;
  char const* const flag = input.source().nodata_flag;
  fail("the nodata value of ", input.name(), ", ", *tag, ", is also a direction of ", flow::name_of(encoding), "; add ",
       flag, " ", *tag, " if those cells have no data, or else ", flag, " ", flow::nodata_code(encoding));
}

/// TauDEM has only nodata for a cell without flow. In our files, a mask tells the two apart. In those that have none,
/// the nodata that water enters is an outlet.
Directions with_outlets(Input const& input, Raster<std::int32_t> const& codes, Directions const& directions) {
  bool const has_mask = !input.masks().empty();
  Surrounded const around(directions);
  auto const is_entered = [&](Cell cell) {
    return std::ranges::any_of(straight_ways_first,
                               [&](int way) { return around[step_from(cell, way)] == (way + 4) % 8; });
  };
  return tabulated<std::int8_t>(directions, [&](Cell cell) {
    bool const is_outlet =
        directions[cell] == no_data_direction && (has_mask ? !is_missing(codes[cell]) : is_entered(cell));
    return is_outlet ? no_flow_direction : directions[cell];
  });
}

/// How the codes must be mirrored to follow the compass.
Turn mirroring_of(Input const& input, std::optional<std::string> const& codes_follow) {
  Turn const turn = input.turn_of_array();
  if (!turn.is_south_up && !turn.is_east_first) return {};
  if (!input.metadata(encoding_key).empty()) {
    if (codes_follow == "array") fail("--codes-follow is array, but thalweg wrote ", input.name(), " by the compass");
    return {};
  }
  if (!codes_follow) {
    fail(input.name(), " is stored ", turn.is_south_up ? "south up" : "from the east",
         ", and programs differ on what its codes then mean; add --codes-follow compass, or --codes-follow array if"
         " north means the row before, as in pyflwdir and pysheds");
  }
  return codes_follow == "array" ? turn : Turn{};
}

void mirror(Directions& directions, Turn turn) {
  if (!turn.is_south_up && !turn.is_east_first) return;
  in_parallel(directions.rows(), [&](std::int64_t row) {
    for (std::int8_t& direction : directions.row(row)) {
      if (direction >= 0 && turn.is_south_up) direction = static_cast<std::int8_t>((8 - direction) % 8);
      if (direction >= 0 && turn.is_east_first) direction = static_cast<std::int8_t>((12 - direction) % 8);
    }
  });
}

}  // namespace

std::vector<std::string> encoding_names() {
  std::vector<std::string> names(flow::encodings.size());
  std::ranges::transform(flow::encodings, names.begin(), flow::name_of);
  return names;
}

std::string encoding_of(Input const& input, std::optional<std::string> const& declared) {
  std::string const recorded = input.metadata(encoding_key);
  if (!declared && recorded.empty()) {
    fail(input.name(), " does not record its encoding, and its values cannot tell; add --encoding with one of ",
         list_of_names());
  }
  if (declared && !recorded.empty() && *declared != recorded) {
    fail("--encoding is ", *declared, ", but ", input.name(), " records ", recorded, " in its ", encoding_key, " item");
  }
  return declared.value_or(recorded);
}

Directions read_directions(Input const& input, std::string const& encoding,
                           std::optional<std::string> const& codes_follow, Report& report) {
  flow::Encoding const known = encoding_named(encoding);
  Turn const mirroring = mirroring_of(input, codes_follow);
  bool const is_ours = !input.metadata(encoding_key).empty();
  bool const hides_outlets = is_ours && known == flow::Encoding::taudem;
  std::vector<double> tags = input.tags();
  if (hides_outlets && !input.masks().empty()) std::erase(tags, flow::nodata_code(known));
  Raster<std::int32_t> codes = whole_codes(input, read_stored(input, tags, report).values, encoding);
  refuse_tag_that_is_a_direction(input, codes, known);
  if (known == flow::Encoding::esri && !is_ours) settle_esri_sinks(input, codes);

  Directions directions(codes.rows(), codes.columns());
  try {
    flow::decode(Host(), host_view(codes), host_view(directions), known, {.nodata = missing<std::int32_t>});
  } catch (flow::DirectionError const& error) {
    Cell const cell{error.cell.row, error.cell.column};
    refuse_code(input, codes[cell], cell, encoding);
  }
  directions.wrap = input.grid().wrap;
  if (hides_outlets) directions = with_outlets(input, codes, directions);
  mirror(directions, mirroring);
  return directions;
}

void write_directions(Outputs const& outputs, Grid const& grid, Directions const& directions,
                      std::string const& encoding, Report& report) {
  auto const codes = codes_of(encoding_named(encoding));
  Rows const rows = [&](std::int64_t row, std::span<double> values) {
    std::ranges::transform(directions.line(row), values.begin(), [&](int direction) {
      return direction == flow::no_data ? missing<double> : codes(0, direction - flow::no_data);
    });
  };
  int const nodata = flow::nodata_code(encoding_named(encoding));
  Format format;
  format.storage.type = nodata < 0 ? GDT_Int16 : GDT_Byte;
  format.storage.nodata = nodata;
  format.has_mask = codes(0, flow::no_flow - flow::no_data) == nodata;
  format.metadata[encoding_key] = encoding;
  if (grid.wrap != Wrap::none) format.metadata[wrap_key] = wrap_names[static_cast<std::size_t>(grid.wrap)];
  format.description = text("D8 flow directions, in the codes of ", encoding);
  format.holds_codes = true;
  // The colours go round with the compass.
  constexpr GDALColorEntry compass[] = {{68, 119, 170, 255}, {102, 204, 238, 255}, {34, 136, 51, 255},
                                        {153, 187, 68, 255}, {238, 204, 68, 255},  {238, 136, 51, 255},
                                        {204, 68, 85, 255},  {153, 68, 153, 255}};
  for (int way = 0; way < 8 && nodata >= 0; ++way)
    format.colours[static_cast<int>(codes(0, way - flow::no_data))] = compass[way];
  write_raster(outputs, "directions.tif", grid, format, rows, report);
}

}  // namespace terrain
