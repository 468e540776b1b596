// Cutting a box out of an image's arrays.
#ifndef fieldtensor_Crop_h
#define fieldtensor_Crop_h

#include "Box.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

class vtkImageData;

namespace fieldtensor
{

// An interleaved copy of the samples `part` of an array that covers `all`. Bits become bytes.
vtkSmartPointer<vtkDataArray> CopyPart(
  vtkDataArray* array, const Box& all, const Box& part, int64_t& bytesCopied);

// Gives the image the smaller extent `points`, and new arrays to match.
void Crop(vtkImageData* image, const Box& points, int64_t& bytesCopied);

}

#endif
