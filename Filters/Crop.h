// Cutting a box out of an image's arrays.
#ifndef fieldtensor_Crop_h
#define fieldtensor_Crop_h

#include "Arrays.h"
#include "Box.h"

class vtkImageData;

namespace fieldtensor
{

// With the name, type and components of `array`. Bits become bytes.
NewArray NewArrayLike(vtkDataArray* array, int64_t tuples);

// Copies the samples `part` of an array that covers `all` to interleaved memory that covers
// `target`.
void CopyRows(
  const BorrowedArray& array, const Box& all, const Box& part, void* data, const Box& target);

// Gives the image the smaller extent `points`, and new arrays to match.
void Crop(vtkImageData* image, const Box& points, int64_t& bytesCopied);

}

#endif
