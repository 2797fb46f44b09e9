#pragma once

#include <cpl_vsi.h>
#include <gdal.h>

#include <memory>
#include <string>

namespace terrain {

/// Registers the drivers, and gives GDAL the host's threads and a small cache unless the user has set those.
void start_gdal();

/// Makes the cache small whatever the user has set.
void limit_gdal_cache();

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using Dataset = std::unique_ptr<void, CloseDataset>;

struct CloseFile {
  void operator()(VSILFILE* file) const { VSIFCloseL(file); }
};
/// Also one inside an archive.
using File = std::unique_ptr<VSILFILE, CloseFile>;

/// GDAL's short name of a dataset's format.
inline std::string format_of(GDALDatasetH dataset) { return GDALGetDriverShortName(GDALGetDatasetDriver(dataset)); }

/// An item of a dataset's or a band's metadata, or nothing.
inline std::string item_of(GDALMajorObjectH object, std::string const& key, char const* domain = nullptr) {
  char const* const value = GDALGetMetadataItem(object, key.c_str(), domain);
  return value != nullptr ? value : "";
}

/// While it lives, keeps what GDAL would print on this thread. GDAL reports some failures, such as a full disk
/// or a mosaic's missing tile, in no other way.
class GdalMessages {
 public:
  GdalMessages();
  GdalMessages(GdalMessages const&) = delete;
  GdalMessages& operator=(GdalMessages const&) = delete;
  ~GdalMessages();

  /// Fails with "<what>: <GDAL's reason>" if a call has not `succeeded` or GDAL has reported a failure.
  void require(bool succeeded, std::string const& what) const;

  [[nodiscard]] std::string const& first_warning() const { return warning_; }

 private:
  static void CPL_STDCALL keep(CPLErr severity, CPLErrorNum number, char const* message);

  std::string failure_;
  std::string warning_;
};

}  // namespace terrain
