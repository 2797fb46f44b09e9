#include "files/formats/mosaics.hpp"

#include <cpl_minixml.h>
#include <cpl_string.h>

#include <initializer_list>
#include <set>

#include "base/text.hpp"

namespace terrain {
namespace {

constexpr char const* only_mosaics[] = {"VRT", nullptr};
constexpr int deepest_nesting = 16;

void visit_parts(GDALDatasetH dataset, std::function<void(GDALDatasetH)> const& visit, std::set<std::string>& seen) {
  if (format_of(dataset) != "VRT") return;
  CPLStringList const paths(GDALGetFileList(dataset));
  for (int i = 0; i < paths.size(); ++i) {
    if (!seen.insert(paths[i]).second) continue;
    if (Dataset const part{GDALOpenEx(paths[i], GDAL_OF_RASTER, nullptr, nullptr, nullptr)}) {
      visit(part.get());
      visit_parts(part.get(), visit, seen);
    }
  }
}

void erase(CPLXMLNode* parent, std::initializer_list<char const*> names) {
  for (char const* const name : names) {
    while (CPLXMLNode* const child = CPLGetXMLNode(parent, name)) {
      CPLRemoveXMLChild(parent, child);
      CPLDestroyXMLNode(child);
    }
  }
}

/// The path in a SourceFilename or SourceDataset, which is then no longer relative to the mosaic's `folder`.
std::string resolve(CPLXMLNode* name, std::string const& folder) {
  std::string path = CPLGetXMLValue(name, "", "");
  if (CPLTestBool(CPLGetXMLValue(name, "relativeToVRT", "0"))) {
    std::size_t const quote = path.find(":\"");  // as in NETCDF:"tile.nc":height
    std::size_t const start = quote == std::string::npos ? 0 : quote + 2;
    path = path.substr(0, start) + CPLProjectRelativeFilename(folder.c_str(), path.substr(start).c_str());
  }
  erase(name, {"relativeToVRT"});
  CPLSetXMLValue(name, "", path.c_str());
  return path;
}

std::string folder_of(GDALDatasetH mosaic) {
  std::string const path = GDALGetDescription(mosaic);
  return path.starts_with('<') || path.starts_with("vrt://") ? "" : CPLGetPath(path.c_str());
}

std::string coverage_text(GDALDatasetH mosaic, int depth);

/// Makes a source paint 1 wherever it would paint a value. With a ratio of 0, GDAL does not even read it.
void paint_ones(CPLXMLNode* source, std::string const& folder, bool band_has_nodata, int depth) {
  CPLFree(source->pszValue);
  source->pszValue = CPLStrdup("ComplexSource");
  erase(source, {"resampling", "LUT", "Exponent", "ColorTableComponent"});
  if (band_has_nodata) erase(source, {"NODATA", "UseMaskBand"});  // what it skips is then nodata already
  CPLSetXMLValue(source, "ScaleOffset", "1");
  CPLSetXMLValue(source, "ScaleRatio", "0");
  CPLXMLNode* const name = CPLGetXMLNode(source, "SourceFilename");
  Dataset const inner(GDALOpenEx(resolve(name, folder).c_str(), GDAL_OF_RASTER, only_mosaics, nullptr, nullptr));
  if (!inner || CPLGetXMLNode(source, "NODATA") != nullptr) return;
  CPLSetXMLValue(name, "", coverage_text(inner.get(), depth + 1).c_str());
  CPLSetXMLValue(source, "NODATA", "0");
}

/// Makes a warped raster warp its source's coverage.
void warp_ones(CPLXMLNode* options, std::string const& folder, int depth) {
  CPLXMLNode* const name = CPLGetXMLNode(options, "SourceDataset");
  Dataset const source(GDALOpenEx(resolve(name, folder).c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr));
  if (!source) fail("cannot open ", CPLGetXMLValue(name, "", ""));
  Dataset const wrapped(GDALCreateCopy(GDALGetDriverByName("VRT"), "", source.get(), 0, nullptr, nullptr, nullptr));
  CPLSetXMLValue(name, "",
                 coverage_text(format_of(source.get()) == "VRT" ? source.get() : wrapped.get(), depth + 1).c_str());
  CPLSetXMLValue(options, "ResampleAlg", "NearestNeighbour");
  erase(options, {"Option", "OpenOptions", "SrcAlphaBand", "DstAlphaBand"});
  CPLAddXMLAttributeAndValue(CPLCreateXMLElementAndValue(options, "Option", "0"), "name", "INIT_DEST");
  for (CPLXMLNode* band = CPLGetXMLNode(options, "BandList.BandMapping"); band != nullptr; band = band->psNext) {
    erase(band, {"SrcNoDataReal", "SrcNoDataImag", "DstNoDataReal", "DstNoDataImag"});
  }
}

/// The mosaic's own description, rewritten to give its coverage.
std::string coverage_text(GDALDatasetH mosaic, int depth) {
  std::string const path = GDALGetDescription(mosaic);
  char** const description = GDALGetMetadata(mosaic, "xml:VRT");
  if (depth > deepest_nesting || description == nullptr) fail("the mosaic ", path, " contains itself or is damaged");
  CPLXMLTreeCloser const tree(CPLParseXMLString(description[0]));
  std::string const folder = folder_of(mosaic);
  erase(tree.get(), {"MaskBand", "OverviewList"});
  if (CPLXMLNode* const options = CPLGetXMLNode(tree.get(), "GDALWarpOptions")) warp_ones(options, folder, depth);
  for (CPLXMLNode* band = tree->psChild; band != nullptr; band = band->psNext) {
    if (!EQUAL(band->pszValue, "VRTRasterBand")) continue;
    bool const has_nodata =
        CPLGetXMLNode(band, "NoDataValue") != nullptr && CPLGetXMLNode(band, "HideNoDataValue") == nullptr;
    erase(band, {"NoDataValue", "MaskBand", "Overview"});
    if (CPLGetXMLNode(band, "SourceFilename") != nullptr) {  // a raw file, which has no gaps
      erase(band, {"SourceFilename"});
      CPLSetXMLValue(band, "NoDataValue", "1");
    }
    if (!EQUAL(CPLGetXMLValue(band, "subClass", ""), "VRTWarpedRasterBand")) erase(band, {"subClass"});
    for (CPLXMLNode* source = band->psChild; source != nullptr; source = source->psNext) {
      if (CPLGetXMLNode(source, "SourceFilename") != nullptr) paint_ones(source, folder, has_nodata, depth);
    }
  }
  std::unique_ptr<char, decltype(&VSIFree)> const rewritten(CPLSerializeXMLTree(tree.get()), VSIFree);
  return rewritten.get();
}

}  // namespace

void for_each_part(GDALDatasetH dataset, std::function<void(GDALDatasetH)> const& visit) {
  std::set<std::string> seen{GDALGetDescription(dataset)};
  visit_parts(dataset, visit, seen);
}

std::string source_path(CPLXMLNode* name, GDALDatasetH mosaic) {
  return name != nullptr ? resolve(name, folder_of(mosaic)) : "";
}

Dataset coverage_of(GDALDatasetH dataset) {
  if (format_of(dataset) != "VRT") return nullptr;
  Dataset coverage(GDALOpenEx(coverage_text(dataset, 0).c_str(), GDAL_OF_RASTER, only_mosaics, nullptr, nullptr));
  if (!coverage) fail("cannot tell the gaps of ", GDALGetDescription(dataset), "; gdal_translate can make it one file");
  return coverage;
}

}  // namespace terrain
