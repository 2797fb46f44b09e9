#pragma once

#include <string_view>

namespace terrain {

/// One result of `thalweg layers`, whose files have its name.
struct LayerKind {
  std::string_view name;
  bool needs_heights;
  bool needs_streams;
  std::string_view endings[2];
};

inline constexpr LayerKind layer_kinds[] = {{"slope", true, false, {".tif", ".png"}},
                                            {"wetness", true, false, {".tif", ".png"}},
                                            {"flow_angle", true, false, {".tif"}},
                                            {"area", false, false, {".tif"}},
                                            {"basins", false, false, {".tif", ".png"}},
                                            {"hand", true, true, {".tif", ".png"}},
                                            {"links", false, true, {".tif"}},
                                            {"strahler", false, true, {".tif"}},
                                            {"shreve", false, true, {".tif"}},
                                            {"length_to_outlet", false, false, {".tif", ".png"}},
                                            {"longest_path", false, false, {".tif", ".png"}},
                                            {"chi", false, false, {".tif", ".png"}},
                                            {"ksn", true, true, {".tif", ".png"}},
                                            {"subcatchments", false, true, {".tif", ".png"}},
                                            {"streams", false, true, {".gpkg", ".png"}},
                                            {"profiles", true, true, {".csv", ".png"}}};

}  // namespace terrain
