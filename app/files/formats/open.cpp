#include "files/formats/open.hpp"

#include <cpl_string.h>

#include "files/formats/lengths.hpp"
#include "files/formats/mosaics.hpp"
#include "files/formats/text_grids.hpp"

namespace terrain {
namespace {

/// GDAL would round a text grid to float. With "@", drivers that lack the option pass over it.
constexpr char const* options[] = {"@DATATYPE=Float64", nullptr};

Dataset open_as(std::string const& name, std::string const& path, std::string* warning = nullptr) {
  GdalMessages const messages;
  Dataset dataset(GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr, options, nullptr));
  messages.require(dataset != nullptr, "cannot open " + path);
  if (warning != nullptr) *warning = messages.first_warning();
  return dataset;
}

void require_bands(GDALDatasetH dataset, std::string const& path) {
  if (GDALGetRasterCount(dataset) > 0) return;
  constexpr int most_listed = 20;
  CPLStringList const parts(CSLDuplicate(GDALGetMetadata(dataset, "SUBDATASETS")));
  std::string names;
  for (int number = 1; number <= most_listed; ++number) {
    char const* const name = parts.FetchNameValue(text("SUBDATASET_", number, "_NAME").c_str());
    if (name != nullptr) names += text(names.empty() ? "'" : ", '", name, "'");
  }
  if (names.empty()) fail(path, " has no bands");
  fail(path, " holds several rasters; name one of ", names,
       parts.size() > 2 * most_listed ? " and more, which gdalinfo lists" : "");
}

/// Checks the files of one dataset, adds them to `files`, and returns the main one.
std::string take_files(GDALDatasetH dataset, std::vector<std::string>& files) {
  CPLStringList const list(GDALGetFileList(dataset));
  files.insert(files.end(), list.List(), list.List() + list.size());
  std::string path = list.empty() ? GDALGetDescription(dataset) : list[0];
  require_full_length(dataset, path);
  check_other_text_grid(dataset, path);
  return path;
}

/// Leaves the rows running from the north. By itself GDAL turns every file whose axes it does not understand.
void read_axes(Opened& opened, std::string const& path, std::string const& file) {
  Axes const& axes = opened.axes.emplace(axes_of(opened.dataset.get(), file));
  if (!axes.give_a_grid() && !item_of(opened.dataset.get(), "NC_GLOBAL#GDAL").empty()) return;
  CPLConfigOptionSetter const order("GDAL_NETCDF_BOTTOMUP", axes.y.step > 0 ? "YES" : "NO", false);
  opened.dataset.reset();
  opened.dataset = open_as(path, path);
}

}  // namespace

Opened open_raster(std::string const& path, Report& report) {
  std::string warning;
  Opened opened{open_as(PlainName(path).get(), path, &warning), nullptr, {}, {path}};
  require_bands(opened.dataset.get(), path);
  std::string const file = take_files(opened.dataset.get(), opened.files);
  if (format_of(opened.dataset.get()) == "netCDF") read_axes(opened, path, file);
  if (!warning.empty() && !(opened.axes && opened.axes->give_a_grid())) report.warn(path, ": ", warning);
  std::map<std::string, TileFacts> tiles;
  for_each_part(opened.dataset.get(), [&](GDALDatasetH part) {
    check_text_tile(part, take_files(part, opened.files));
    TileFacts const& facts = tiles[GDALGetDescription(part)] = TileFacts::of(part);
    opened.tallest_block = std::max(opened.tallest_block, static_cast<int>(facts.block.rows()));
  });
  opened.patches = patches_of(opened.dataset.get(), tiles);
  if (opened.patches.empty()) opened.coverage = coverage_of(opened.dataset.get());
  return opened;
}

}  // namespace terrain
