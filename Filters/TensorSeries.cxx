#include "TensorSeries.h"

#include "Failure.h"
#include "Report.h"
#include "Splitting.h"

#include <vtkImageData.h>
#include <vtkInformation.h>

#include <cmath>
#include <filesystem>

namespace fieldtensor
{
namespace
{

// The file's name; for a series, the name without its number.
std::string ArrayName(const std::vector<std::string>& paths)
{
  const std::string stem = std::filesystem::path(paths[0]).stem();
  const size_t last = stem.find_last_not_of("0123456789_-. ");
  return paths.size() == 1 ? stem : last == std::string::npos ? "Tensor" : stem.substr(0, last + 1);
}

// What a JSON file would say of a tensor that has none.
Sidecar Describe(const ften_npy_image& image, const std::string& name, const ImagePlace& place)
{
  if (*std::max_element(image.sizes, image.sizes + FTEN_AXIS_COUNT) >= VTK_INT_MAX)
  {
    throw Failure("an axis is longer than VTK's images allow", FTEN_TOO_LARGE);
  }
  Sidecar description;
  description.Type = image.header.dtype;
  description.Place = place;
  description.Place.Extent = Box();
  for (int axis = 0; axis < 3; ++axis)
  {
    const bool cells = place.Association == vtkDataObject::CELL && image.axes.positions[axis] >= 0;
    description.Place.Extent.Last[axis] = image.sizes[axis] - 1 + cells;
  }
  const size_t channels = image.sizes[FTEN_AXIS_C];
  const ften_dtype real = ften_dtype_real(image.header.dtype);
  RecordedArray array = { name, real, std::vector<std::string>(channels) };
  for (size_t c = 0; real != image.header.dtype && c < channels; ++c)
  {
    array.ComponentNames[c] =
      (c % 2 ? "imag" : "real") + (channels > 2 ? "_" + std::to_string(c / 2) : "");
  }
  description.Records = { { { array }, std::vector<ften_affine>(channels, { 1, 0, 0 }) } };
  return description;
}

std::string Quoted(const std::string& path)
{
  return "\"" + path + "\"";
}

// The samples of the points `extent`, counted from the tensor's first. A flat extent in a deeper
// image has one layer of cells.
Box SamplesOf(const Box& extent, const ImagePlace& place)
{
  Box samples = extent;
  if (place.Association == vtkDataObject::CELL)
  {
    samples = extent.Cells(extent);
    for (int axis = 0; axis < 3; ++axis)
    {
      samples.Last[axis] = std::min(samples.Last[axis], place.GetSamples().Last[axis]);
      samples.First[axis] = std::min(samples.First[axis], samples.Last[axis]);
    }
  }
  return samples.Moved(place.Extent.First, -1);
}

}

TensorSeries::TensorSeries(const std::vector<std::string>& paths, const std::string& axes,
  const ImagePlace& place, Report& report)
{
  if (paths.empty())
  {
    throw Failure("no file name is given");
  }
  for (const std::string& path : paths)
  {
    ften_npy_header header;
    Call(ften_npy_read_header, path.c_str(), &header);
    File file = { path, Sidecar::ReadText(path), {}, {} };
    std::optional<Sidecar> sidecar;
    if (file.SidecarText)
    {
      sidecar = Sidecar::FromText(*file.SidecarText, path, header);
    }
    Call(
      ften_npy_describe_image, path.c_str(), (sidecar ? sidecar->Axes : axes).c_str(), &file.Image);
    file.Description = sidecar ? *sidecar : Describe(file.Image, ArrayName(paths), place);

    const std::string letters = file.Image.axes.letters;
    ften_axes given = {};
    if (sidecar && axes.find_first_not_of(" \t\r\n") != std::string::npos &&
      (ften_axes_parse(axes.c_str(), &given, nullptr) != FTEN_OK || letters != given.letters))
    {
      report.Warn("Axes is ignored, because the JSON file beside the tensor says " + letters);
    }
    if (file.Image.axes.guessed_channels)
    {
      report.Warn(
        "the short axis is taken as channels, as with Axes " + letters + "; set Axes to decide");
    }
    if (file.Description.Type != header.dtype)
    {
      report.Warn(std::string("the tensor holds ") + ften_dtype_name(header.dtype) +
        ", but its JSON file was written for " + ften_dtype_name(file.Description.Type) +
        "; the arrays take the tensor's type");
    }

    const File& first = this->Files.empty() ? file : this->Files[0];
    const ImagePlace& firstPlace = first.Description.Place;
    if (file.Description.Place.Extent != firstPlace.Extent ||
      file.Description.Place.Association != firstPlace.Association ||
      file.Description.Records[0].GetChannelNames() !=
        first.Description.Records[0].GetChannelNames())
    {
      throw Failure(Quoted(path) + " differs from " + Quoted(first.Path) +
          " in its extent, association or channels, so they are not one series",
        FTEN_BAD_FILE);
    }
    this->Files.push_back(std::move(file));
  }
  this->OrderSteps(report);
}

// Stored times count only if every step has one of its own.
void TensorSeries::OrderSteps(Report& report)
{
  size_t timed = 0;
  for (size_t i = 0; i < this->Files.size(); ++i)
  {
    const std::vector<double>& times = this->Files[i].Description.Times;
    timed += times.size();
    for (int64_t n = 0; n < this->Files[i].Image.sizes[FTEN_AXIS_N]; ++n)
    {
      this->Steps.push_back({ times.empty() ? 0 : times[n], i, n });
    }
  }
  this->HasTimes = timed > 0 || this->Steps.size() > 1;
  std::vector<Step> sorted = this->Steps;
  std::sort(sorted.begin(), sorted.end(), [](Step a, Step b) { return a.Time < b.Time; });
  if (timed == sorted.size() &&
    std::adjacent_find(sorted.begin(), sorted.end(),
      [](Step a, Step b) { return a.Time == b.Time; }) == sorted.end())
  {
    this->Steps = sorted;
    return;
  }
  if (timed > 0)
  {
    report.Warn("the stored times are incomplete or repeat, so the steps are numbered from 0");
  }
  for (size_t i = 0; i < this->Steps.size(); ++i)
  {
    this->Steps[i].Time = static_cast<double>(i);
  }
}

std::vector<double> TensorSeries::GetTimes() const
{
  std::vector<double> times;
  for (size_t i = 0; this->HasTimes && i < this->Steps.size(); ++i)
  {
    times.push_back(this->Steps[i].Time);
  }
  return times;
}

void TensorSeries::Read(double time, const Box& extent, vtkImageData* output, Report& report) const
{
  // A time that has been through a state file may have lost its last digits.
  const Step& step = *std::prev(std::upper_bound(this->Steps.begin() + 1, this->Steps.end(), time,
    [](double t, const Step& next) { return t < next.Time - 1e-15 * std::abs(next.Time); }));
  const File& file = this->Files[step.File];
  // A tensor that was saved again may keep its shape, but not its axes or its normalisation.
  if (Sidecar::ReadText(file.Path) != file.SidecarText)
  {
    throw Failure(
      Quoted(Sidecar::PathBeside(file.Path)) + " has changed since it was opened; use Reload Files",
      FTEN_BAD_FILE);
  }
  const ImagePlace& place = file.Description.Place;
  int bounds[6];
  extent.To(bounds);
  output->SetExtent(bounds);
  output->SetOrigin(place.Origin.data());
  output->SetSpacing(place.Spacing.data());
  output->SetDirectionMatrix(place.Direction.data());
  if (this->HasTimes)
  {
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), step.Time);
  }
  if (extent.IsEmpty())
  {
    return;
  }

  const std::vector<ChannelRecord>& records = file.Description.Records;
  const ChannelRecord& record = records[records.size() > 1 ? step.Index : 0];
  const ften_dtype type = ften_dtype_real(file.Image.header.dtype);
  const RecordedArray tensor = { "", type, std::vector<std::string>(record.GetChannels()) };
  const Splitting splitting =
    Splitting::Recorded(tensor, record, true, file.Description.Type == file.Image.header.dtype);
  const RecordedArray& only = splitting.Cuts[0].Array;
  const bool isTensorItself = splitting.Cuts.size() == 1 && only.Type == type &&
    only.VTKType != VTK_BIT && !record.Normalizes();

  const Box samples = SamplesOf(extent, place);
  const NewArray array = (isTensorItself ? only : tensor).Allocate(samples.Count());
  const ften_extent part = samples.ToExtent();
  Call(ften_npy_read_image, file.Path.c_str(), &file.Image, step.Index, &part, array.Data,
    ElementType(array.Array));
  if (isTensorItself)
  {
    Attach(output->GetAttributes(place.Association), array.Array, true);
    StoreRecord(output, place.Association, only.Name, only.Record.get());
    CountOutput(array.Array, place.Association, report);
  }
  else
  {
    const BorrowedArray channels(array.Array, report.BytesCopied);
    splitting.Run(channels.GetComponents(), output, place.Association, nullptr, report);
  }
}

}
