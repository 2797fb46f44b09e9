#include "files/formats/patches.hpp"

#include <cpl_minixml.h>
#include <cpl_string.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>

#include "base/text.hpp"
#include "files/formats/mosaics.hpp"

namespace terrain {
namespace {

/// A rectangle of whole cells: x, y, width and height.
using Window = std::array<std::int64_t, 4>;

std::optional<Window> window_in(CPLXMLNode const* source, char const* name) {
  constexpr double negligible = 1e-3;  // of a cell
  CPLXMLNode const* const node = CPLGetXMLNode(source, name);
  Window window{};
  auto* next = window.begin();
  for (char const* const key : {"xOff", "yOff", "xSize", "ySize"}) {
    double const value = CPLAtof(CPLGetXMLValue(node, key, "nan"));
    if (!(std::abs(value - std::round(value)) < negligible && value > -negligible && value < 0x1p31))
      return std::nullopt;
    *next++ = std::llround(value);
  }
  return window;
}

bool has_only(CPLXMLNode const* parent, std::initializer_list<std::string_view> names) {
  for (CPLXMLNode const* child = parent != nullptr ? parent->psChild : nullptr; child != nullptr;
       child = child->psNext) {
    std::string_view const name = EQUAL(child->pszValue, "OOI") ? CPLGetXMLValue(child, "key", "") : child->pszValue;
    if (std::ranges::count(names, name) == 0) return false;
  }
  return true;
}

std::optional<Patch> patch_of(CPLXMLNode* source, GDALDatasetH mosaic, std::map<std::string, TileFacts> const& tiles) {
  bool const is_complex = EQUAL(source->pszValue, "ComplexSource");
  bool const only_copies = (is_complex || EQUAL(source->pszValue, "SimpleSource")) &&
                           has_only(source, {"SourceFilename", "OpenOptions", "SourceBand", "SourceProperties",
                                             "SrcRect", "DstRect", "NODATA"}) &&
                           has_only(CPLGetXMLNode(source, "OpenOptions"), {"@DATATYPE"});
  auto const tile = tiles.find(source_path(CPLGetXMLNode(source, "SourceFilename"), mosaic));
  auto const from = window_in(source, "SrcRect");
  auto const to = window_in(source, "DstRect");
  if (!only_copies || tile == tiles.end() || !from || !to) return std::nullopt;

  TileFacts const& facts = tile->second;
  auto const [left, top, columns, rows] = *from;
  auto const [x, y, width, height] = *to;
  auto const band = static_cast<int>(CPLAtoGIntBig(CPLGetXMLValue(source, "SourceBand", "1")));  // 0 for a mask
  bool const fits = columns == width && rows == height && rows > 0 && columns > 0 &&
                    facts.extent.holds({top + rows - 1, left + columns - 1}) &&
                    x + width <= GDALGetRasterXSize(mosaic) && y + height <= GDALGetRasterYSize(mosaic) && band >= 1 &&
                    band <= facts.bands;
  if (!fits || !facts.reads_in_pieces || facts.type != GDALGetRasterDataType(GDALGetRasterBand(mosaic, 1)))
    return std::nullopt;
  char const* const nodata = is_complex ? CPLGetXMLValue(source, "NODATA", nullptr) : nullptr;
  return Patch{tile->first,
               band,
               facts.block,
               {top, left},
               {y, x},
               {rows, columns},
               nodata != nullptr ? std::optional(CPLAtofM(nodata)) : std::nullopt};
}

std::vector<Patch> patches_of_mosaic(GDALDatasetH mosaic, std::map<std::string, TileFacts> const& tiles) {
  char** const description = format_of(mosaic) == "VRT" ? GDALGetMetadata(mosaic, "xml:VRT") : nullptr;
  if (description == nullptr || GDALGetRasterCount(mosaic) != 1) return {};
  CPLXMLTreeCloser const tree(CPLParseXMLString(description[0]));
  CPLXMLNode const* const band = CPLGetXMLNode(tree.get(), "VRTRasterBand");
  if (band == nullptr || CPLGetXMLNode(band, "subClass") != nullptr ||
      CPLGetXMLNode(band, "HideNoDataValue") != nullptr)
    return {};

  std::vector<Patch> patches;
  double cells = 0;
  for (CPLXMLNode* source = band->psChild; source != nullptr; source = source->psNext) {
    if (!std::string_view(source->pszValue).ends_with("Source")) continue;
    auto const patch = patch_of(source, mosaic, tiles);
    if (!patch) return {};
    cells += static_cast<double>(patches.emplace_back(*patch).extent.size());
  }
  bool const is_a_stack =
      cells > 1.5 * GDALGetRasterXSize(mosaic) * GDALGetRasterYSize(mosaic);  // all would be held at once
  return is_a_stack ? std::vector<Patch>() : patches;
}

}  // namespace

TileFacts TileFacts::of(GDALDatasetH tile) {
  TileFacts facts{.extent = {GDALGetRasterYSize(tile), GDALGetRasterXSize(tile)}, .bands = GDALGetRasterCount(tile)};
  if (facts.bands == 0) return facts;
  GDALRasterBandH const band = GDALGetRasterBand(tile, 1);
  int columns = 0;
  int rows = 0;
  GDALGetBlockSize(band, &columns, &rows);
  facts.block = {rows, columns};
  facts.type = GDALGetRasterDataType(band);
  // GDAL shows one long strip of bytes as a block for each row, and has no place for any but the first.
  std::string const last_block = text("BLOCK_OFFSET_0_", facts.extent.rows() - 1);
  std::error_code unused;
  facts.reads_in_pieces = format_of(tile) == "GTiff" &&
                          std::filesystem::is_regular_file(GDALGetDescription(tile), unused) &&
                          (rows > 1 || GDALGetMetadataItem(band, last_block.c_str(), "TIFF") != nullptr);
  return facts;
}

std::vector<Patch> patches_of(GDALDatasetH raster, std::map<std::string, TileFacts> const& tiles) {
  TileFacts const facts = TileFacts::of(raster);
  if (!facts.reads_in_pieces) return patches_of_mosaic(raster, tiles);
  return {{GDALGetDescription(raster), std::nullopt, facts.block, {}, {}, facts.extent, std::nullopt}};
}

}  // namespace terrain
