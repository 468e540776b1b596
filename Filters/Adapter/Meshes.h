// The geometry and cells of VTK's datasets, as the library's structs.
#ifndef fieldtensor_Adapter_Meshes_h
#define fieldtensor_Adapter_Meshes_h

#include "Arrays.h"

class vtkDataSet;

namespace fieldtensor
{

ften_mesh DescribeMesh(vtkDataSet* dataset);
void LendPositions(vtkDataSet* dataset, Lender& lender, ften_loan& loan);
void LendCells(vtkDataSet* dataset, Lender& lender, ften_cells& cells);

// Gives a structured dataset a smaller extent, and new arrays to match.
void Crop(vtkDataSet* dataset, const ften_extent& points);

// Gives an image another extent, origin and spacing, and no point or cell data.
void ReplaceImage(vtkDataSet* dataset, const ften_mesh& mesh);

}

#endif
