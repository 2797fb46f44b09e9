#include "base/gdal.hpp"

#include <cpl_conv.h>

#include <algorithm>

#include "base/backend.hpp"
#include "base/text.hpp"

namespace terrain {

namespace {

constexpr GIntBig cache_mebibytes = 32;  // each block is used once, so more would only copy the grid

}  // namespace

void start_gdal() {
  auto const set_default = [](char const* option, std::string const& value) {
    if (CPLGetConfigOption(option, nullptr) == nullptr) CPLSetConfigOption(option, value.c_str());
  };
  set_default("GDAL_NUM_THREADS", text(host_threads()));
  set_default("GDAL_CACHEMAX", text(cache_mebibytes));
  set_default("GTIFF_DIRECT_IO", "YES");  // uncompressed rows go straight to the grid
  CPLSetErrorHandler(CPLQuietErrorHandler);
  GDALAllRegister();
}

void limit_gdal_cache() { GDALSetCacheMax64(std::min(GDALGetCacheMax64(), cache_mebibytes << 20)); }

GdalMessages::GdalMessages() { CPLPushErrorHandlerEx(keep, this); }

GdalMessages::~GdalMessages() { CPLPopErrorHandler(); }

void GdalMessages::require(bool succeeded, std::string const& what) const {
  if (!failure_.empty()) fail(what, ": ", failure_);
  if (!succeeded) fail(what, warning_.empty() ? "" : ": ", warning_);
}

void CPL_STDCALL GdalMessages::keep(CPLErr severity, CPLErrorNum /*number*/, char const* message) {
  if (severity < CE_Warning) return;
  auto& self = *static_cast<GdalMessages*>(CPLGetErrorHandlerUserData());
  std::string& first = severity == CE_Warning ? self.warning_ : self.failure_;
  if (first.empty()) first = message;
}

}  // namespace terrain
