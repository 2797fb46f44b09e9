#include "files/vectors/mapped.hpp"

#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include <algorithm>

#include "base/ranks.hpp"
#include "files/rasters/read.hpp"
#include "files/rasters/resample.hpp"
#include "place/clipping.hpp"
#include "place/seam.hpp"

namespace terrain {
namespace {

bool has_shapes(Dataset const& vectors) {
  if (!vectors) return false;
  for (OGRLayer* const layer : GDALDataset::FromHandle(vectors.get())->GetLayers()) {
    if (layer->GetGeomType() != wkbNone) return true;
  }
  return false;
}

/// GDAL would take a table of three columns for a raster.
bool is_table(std::string const& path) {
  std::string const ending = lower_case(CPLGetExtension(path.c_str()));
  return ending == "csv" || ending == "txt" ||
         GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr) == nullptr;
}

}  // namespace

MappedShapes::MappedShapes(MappedFlag const& flag, std::string const& path, std::optional<std::string> const& layer,
                           Input const& main, Report& report)
    : flag_(flag), name_(text(flag.name, " ", path)), grid_(main.grid()) {
  {
    GdalMessages const unheard;
    vectors_.reset(GDALOpenEx(path.c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr));
  }
  if (has_shapes(vectors_)) {
    layer_ =
        flag.content == Mapped::places
            ? chosen_layer(
                  vectors_.get(), path, layer, flag.layer_flag, "points or polygons",
                  {wkbPoint, wkbMultiPoint, wkbPolygon, wkbMultiPolygon, wkbCurvePolygon, wkbMultiSurface, wkbUnknown})
            : chosen_layer(
                  vectors_.get(), path, layer, flag.layer_flag, "lines",
                  {wkbLineString, wkbMultiLineString, wkbCircularString, wkbCompoundCurve, wkbMultiCurve, wkbUnknown});
    CPLStringList const parts(GDALGetFileList(vectors_.get()));
    files_.assign(parts.List(), parts.List() + parts.size());
  } else if (flag.content == Mapped::places && is_table(path)) {
    table_ = read_points(path, layer, flag.layer_flag, is_on_globe(grid_.crs));
    table_.crs = crs_of(table_, grid_.crs, "Points", report);
    files_ = table_.files;
  } else if (flag.content != Mapped::lines) {
    files_ = mask_.emplace(main.beside(flag.name, path, Role::mask, report)).files();
  } else {
    VSIStatBufL status;
    fail(name_, VSIStatL(path.c_str(), &status) == 0 ? " has no lines that GDAL can read" : " does not exist");
  }
}

std::vector<std::unique_ptr<OGRGeometry>> MappedShapes::parts_on_grid(Grid const& grid, Coverage& coverage) const {
  GdalMessages const messages;
  OGRLayer* const layer = OGRLayer::FromHandle(layer_);
  Clipper clipper(grid, layer != nullptr ? crs_from(layer->GetSpatialRef()) : table_.crs, name_);
  OGREnvelope box;
  Coverage const before = coverage;
  auto const take = [&](OGRGeometry const* shape) {
    if (shape == nullptr || shape->IsEmpty() != 0 || (flag_.content == Mapped::lines && shape->getDimension() != 1))
      return;
    OGREnvelope own;
    shape->getEnvelope(&own);
    box.Merge(own);
    Overlap const overlap = clipper.add(*shape);
    ++(overlap == Overlap::none ? coverage.outside : coverage.on_grid);
    coverage.clipped += overlap == Overlap::part ? 1 : 0;
  };
  for (NamedPoint const& place : table_.points) {
    OGRPoint const point(place.point.x, place.point.y);
    take(&point);
  }
  if (layer != nullptr) {
    for (auto const& feature : *layer) take(feature->GetGeometryRef());
  }
  messages.require(true, "cannot read " + name_);
  if (box.IsInit() == 0) fail(name_, " has no ", flag_.content == Mapped::places ? "points or polygons" : "lines");
  if (coverage.on_grid == before.on_grid) {
    fail(name_, " covers x ", box.MinX, " to ", box.MaxX, " and y ", box.MinY, " to ", box.MaxY, ", and has no ",
         flag_.content == Mapped::places ? "shape" : "line", " on the grid, which covers ", extent_of(grid_), " in ",
         grid_.crs_name());
  }
  return std::move(clipper.parts);
}

Raster<std::uint8_t> MappedShapes::marks(Coverage& coverage, Report& report) const {
  if (mask_) {
    auto marks = read_mask(*mask_, report);
    if (sum_on_ranks(std::count(marks.data(), marks.data() + marks.size(), 1)) == 0) fail(name_, " marks no cell");
    return marks;
  }

  auto parts = parts_on_grid(grid_, coverage);
  Strip const strip = strip_of(grid_.rows);
  Raster<std::uint8_t> marks(strip.rows, grid_.columns);
  if (strip.rows == 0) return marks;
  std::fill_n(marks.data(), marks.size(), 0);
  GdalMessages const messages;
  std::vector<OGRGeometryH> shapes;
  for (auto& part : parts) {
    if (part->getDimension() == 0) {
      Cell const cell = grid_.nearest_cell({part->toPoint()->getX(), part->toPoint()->getY()});
      if (strip.holds(cell.row)) marks(cell.row - strip.top, cell.column) = 1;
      continue;
    }
    if (part->getDimension() == 2) {  // an outline along the sides of cells must not take in those beyond
      std::unique_ptr<OGRGeometry> inner(part->Buffer(-1e-3 * std::min(grid_.cell_width(), grid_.cell_height()), 1));
      if (inner && inner->IsEmpty() == 0) part = std::move(inner);
    }
    shapes.push_back(OGRGeometry::ToHandle(part.get()));
  }
  Dataset const canvas = dataset_on(marks.data(), GDT_Byte, grid_, strip.top, strip.rows);
  int const band = 1;
  std::vector<double> const ones(shapes.size(), 1);
  CPLStringList options;
  options.AddString("ALL_TOUCHED=YES").AddString("OPTIM=RASTER").AddString(text("CHUNKYSIZE=", strip.rows).c_str());
  messages.require(GDALRasterizeGeometries(canvas.get(), 1, &band, static_cast<int>(shapes.size()), shapes.data(),
                                           nullptr, nullptr, ones.data(), options.List(), nullptr, nullptr) == CE_None,
                   "cannot read " + name_);
  GDALFlushCache(canvas.get());
  return marks;
}

void MappedShapes::add_lines(Lines& lines, Wrap wrap, Coverage& coverage) const {
  Grid grid = grid_;
  bool const spans_globe =
      grid.crs && grid.crs->IsGeographic() != 0 && (static_cast<double>(grid.columns) + 0.5) * grid.cell_width() > 360;
  grid.wrap = spans_globe && wraps_across(wrap) ? Wrap::east_west : Wrap::none;
  for (auto const& part : parts_on_grid(grid, coverage)) {
    if (part->getDimension() != 1) continue;
    OGRLineString const& line = *part->toLineString();
    for (int i = 0; i < line.getNumPoints(); ++i)
      lines.vertices.push_back(grid.nearest_cell(wrapped_onto({line.getX(i), line.getY(i)}, grid)));
    lines.ends.push_back(std::ssize(lines.vertices));
  }
}

}  // namespace terrain
