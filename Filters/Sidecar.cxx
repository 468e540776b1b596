#include "Sidecar.h"

#include "Messages.h"
#include "StoredJSON.h"

#include <vtkDataObject.h>

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace fieldtensor
{
namespace
{

namespace fs = std::filesystem;

constexpr const char* Format = "fieldtensor-npy";
constexpr int Version = 1;

void CheckSystem(bool succeeded)
{
  if (!succeeded)
  {
    throw Failure(std::strerror(errno), FTEN_SYSTEM_FAILED);
  }
}

// Refuses what is there but is no regular file.
bool Exists(const fs::path& path)
{
  std::error_code unread;
  const fs::file_status status = fs::status(path, unread);
  if (fs::exists(status) && !fs::is_regular_file(status))
  {
    throw Failure("it is not a regular file", FTEN_BAD_FILE);
  }
  return fs::exists(status);
}

std::string ShapeText(const std::vector<int64_t>& shape)
{
  std::string text;
  for (const int64_t extent : shape)
  {
    text += (text.empty() ? "(" : ", ") + std::to_string(extent);
  }
  return text + ")";
}

ImagePlace ReadPlace(const StoredObject& object)
{
  const std::string association = object.Text("association");
  if (association != "point" && association != "cell")
  {
    throw Failure(R"("association" must be "point" or "cell")");
  }
  return { association == "cell" ? vtkDataObject::CELL : vtkDataObject::POINT,
    Box::From(object.Integers("extent", 6).data()), object.Numbers("origin", 3),
    object.Numbers("spacing", 3), object.Numbers("direction", 9) };
}

void CheckSamples(const ImagePlace& place, const int64_t* sizes)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    const int64_t points = place.Extent.Length(axis);
    const bool cells = place.Association == vtkDataObject::CELL && points > 1;
    if (points - cells != sizes[axis])
    {
      throw Failure("\"extent\" has " + std::to_string(points - cells) + " samples along " +
        "xyz"[axis] + ", but the tensor has " + std::to_string(sizes[axis]));
    }
  }
}

Sidecar FromJSON(const Json::Value& json, const ften_npy_header& header)
{
  const StoredObject object(json);
  object.CheckFormat(Format, Version);
  Sidecar sidecar;
  sidecar.Shape = object.Integers("shape", object.List("shape").size());
  sidecar.Type = object.RealType("dtype");
  const std::vector<int64_t> shape(header.shape.extents, header.shape.extents + header.shape.rank);
  if (sidecar.Shape != shape || ften_dtype_real(header.dtype) != header.dtype)
  {
    throw Failure(std::string("it describes ") + ften_dtype_name(sidecar.Type) + " of shape " +
      ShapeText(sidecar.Shape) + ", but the tensor is " + ften_dtype_name(header.dtype) +
      " of shape " + ShapeText(shape) + "; remove it if it is left over from another tensor");
  }

  ften_axes axes;
  Call(ften_axes_parse, object.Text("axes").c_str(), &axes);
  sidecar.Axes = axes.letters;
  Call(ften_axes_resolve, sidecar.Axes.c_str(), &header.shape, &axes);
  int64_t sizes[FTEN_AXIS_COUNT];
  std::transform(axes.positions, axes.positions + FTEN_AXIS_COUNT, sizes,
    [&](int position) { return position < 0 ? 1 : shape[position]; });
  sidecar.Place = ReadPlace(object);
  CheckSamples(sidecar.Place, sizes);

  if (object.Find("time_values"))
  {
    sidecar.Times = object.Numbers("time_values", sizes[FTEN_AXIS_N]);
  }
  const Json::Value& records = object.List("records");
  if (records.size() != 1 && records.size() != sizes[FTEN_AXIS_N])
  {
    throw Failure("\"records\" must hold one record, or one for each time step");
  }
  for (const Json::Value& entry : records)
  {
    Explain("record " + std::to_string(sidecar.Records.size()),
      [&] { sidecar.Records.push_back(ChannelRecord::FromJSON(entry)); });
    if (const int channels = sidecar.Records.back().GetChannels(); channels != sizes[FTEN_AXIS_C])
    {
      throw Failure("its record describes " + std::to_string(channels) +
        " channels, but the tensor has " + std::to_string(sizes[FTEN_AXIS_C]));
    }
  }
  return sidecar;
}

Json::Value FiniteList(const char* what, const std::vector<double>& numbers)
{
  if (!std::all_of(numbers.begin(), numbers.end(), [](double x) { return std::isfinite(x); }))
  {
    throw Failure(std::string("the image's ") + what + " is not finite");
  }
  return JSONList(numbers.begin(), numbers.end());
}

Json::Value ToJSON(const Sidecar& sidecar)
{
  const ImagePlace& place = sidecar.Place;
  int extent[6];
  place.Extent.To(extent);
  const std::vector<Json::Int64> shape(sidecar.Shape.begin(), sidecar.Shape.end());
  Json::Value json;
  json["format"] = Format;
  json["version"] = Version;
  json["axes"] = sidecar.Axes;
  json["shape"] = JSONList(shape.begin(), shape.end());
  json["dtype"] = ften_dtype_name(sidecar.Type);
  json["association"] = place.Association == vtkDataObject::CELL ? "cell" : "point";
  json["extent"] = JSONList(extent, extent + 6);
  json["origin"] = FiniteList("origin", place.Origin);
  json["spacing"] = FiniteList("spacing", place.Spacing);
  json["direction"] = FiniteList("direction", place.Direction);
  if (!sidecar.Times.empty())
  {
    json["time_values"] = FiniteList("time", sidecar.Times);
  }
  for (const ChannelRecord& record : sidecar.Records)
  {
    json["records"].append(record.ToJSON());
  }
  return json;
}

// Replaces a file, and puts the old one back unless told to keep the new.
class Replacement
{
public:
  ~Replacement()
  {
    if (this->HasBackup)
    {
      this->IsKept ? std::remove(this->Backup.c_str())
                   : std::rename(this->Backup.c_str(), this->Target.c_str());
    }
    else if (this->IsInPlace && !this->IsKept)
    {
      std::remove(this->Target.c_str());
    }
    if (this->HasDraft && !this->IsInPlace)
    {
      std::remove(this->Draft.c_str());
    }
  }

  // An existing file keeps its permissions, and a link to it stays a link.
  void Put(const std::string& path, const std::string& text)
  {
    static std::atomic<int> serial;
    const bool exists = Exists(path);
    CheckSystem(!exists || access(path.c_str(), W_OK) == 0);
    this->Target = exists ? fs::canonical(path) : fs::path(path);
    this->Draft = this->Target.parent_path() /
      (".fieldtensor-" + std::to_string(getpid()) + "-" + std::to_string(serial++) + ".json.tmp");
    this->Backup = fs::path(this->Draft).replace_extension("old");
    this->WriteDraft(text);
    if (exists)
    {
      std::error_code unread; // some file systems have no modes
      fs::permissions(this->Draft, fs::status(this->Target).permissions(), unread);
      CheckSystem(std::rename(this->Target.c_str(), this->Backup.c_str()) == 0);
      this->HasBackup = true;
    }
    CheckSystem(std::rename(this->Draft.c_str(), this->Target.c_str()) == 0);
    this->IsInPlace = true;
  }

  void Keep() { this->IsKept = true; }

private:
  void WriteDraft(const std::string& text)
  {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(
      std::fopen(this->Draft.c_str(), "wxe"), std::fclose);
    this->HasDraft = file != nullptr;
    CheckSystem(file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
      std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0);
  }

  fs::path Target;
  fs::path Draft;
  fs::path Backup;
  bool HasDraft = false;
  bool HasBackup = false;
  bool IsInPlace = false;
  bool IsKept = false;
};

}

Box ImagePlace::GetSamples() const
{
  return this->Association == vtkDataObject::CELL ? this->Extent.Cells(this->Extent) : this->Extent;
}

bool ImagePlace::operator==(const ImagePlace& other) const
{
  return this->Association == other.Association && this->Extent == other.Extent &&
    this->Origin == other.Origin && this->Spacing == other.Spacing &&
    this->Direction == other.Direction;
}

std::optional<std::string> Sidecar::ReadText(const std::string& tensorPath)
{
  const std::string path = PathBeside(tensorPath);
  std::optional<std::string> text;
  Explain("cannot use \"" + path + "\"",
    [&]
    {
      if (Exists(path))
      {
        const std::ifstream file(path, std::ios::binary);
        CheckSystem(file.is_open());
        std::ostringstream bytes;
        bytes << file.rdbuf();
        text = bytes.str();
      }
    });
  return text;
}

Sidecar Sidecar::FromText(
  const std::string& text, const std::string& tensorPath, const ften_npy_header& header)
{
  Sidecar sidecar;
  Explain("cannot use \"" + PathBeside(tensorPath) + "\"",
    [&] { sidecar = FromJSON(ParseJSON(text), header); });
  return sidecar;
}

void Sidecar::Write(const std::string& tensorPath, const std::function<void()>& commitTensor) const
{
  const std::string path = PathBeside(tensorPath);
  Replacement replacement;
  Explain("cannot write \"" + path + "\"",
    [&] { replacement.Put(path, PrintJSON(ToJSON(*this), true) + "\n"); });
  commitTensor();
  replacement.Keep();
}

std::array<int64_t, FTEN_AXIS_COUNT> Sidecar::GetSizes(int64_t steps) const
{
  const Box samples = this->Place.GetSamples();
  return { samples.Length(0), samples.Length(1), samples.Length(2), this->Records[0].GetChannels(),
    steps };
}

}
