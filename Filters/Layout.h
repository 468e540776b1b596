// Where the blocks of all ranks lie, and which of them are pieces of one grid.
#ifndef fieldtensor_Layout_h
#define fieldtensor_Layout_h

#include "Box.h"

#include <optional>
#include <vector>

namespace fieldtensor
{

struct Execution;

class Layout
{
public:
  struct Piece
  {
    int Rank;
    uint64_t Group;
    int Level;
    bool IsActive;     // takes part in the computation
    bool IsStructured; // its indices can be compared with those of other pieces
    bool IsImage;
    bool HasPoints;
    Box Extent; // points, in the piece's own indices
    Box Core;   // the same without ghost layers
    double Origin[3];
    double Spacing[3];
    double Direction[9];
    size_t Domain;
    Box::Index Shift; // from the piece's indices to its domain's
  };

  // Pieces that make one dataset: the partitions and ranks of an image, or a lone block.
  struct Domain
  {
    std::vector<size_t> Pieces;
    Box Whole;
    Box Core; // around the cores of its pieces
  };

  // Collective. `active` says, for each of execution.Blocks, whether it takes part.
  Layout(const Execution& execution, const std::vector<bool>& active);

  // Pieces stand in the order of the ranks, and every rank has the same lists.
  const std::vector<Piece>& GetPieces() const { return this->Pieces; }
  const std::vector<Domain>& GetDomains() const { return this->Domains; }
  size_t GetPieceIndex(size_t block) const { return this->FirstLocal + block; }
  const Piece& GetPiece(size_t block) const { return this->Pieces[this->FirstLocal + block]; }

  // The points of the piece's whole domain, in the piece's indices.
  Box GetWhole(const Piece& piece) const;

  // The piece's points or cells that these points stand for. `association` is vtkDataObject::POINT
  // or CELL.
  static Box GetSamples(const Piece& piece, const Box& points, int association);

  // Nothing for a piece that is not an image.
  std::optional<ften_grid> GetGrid(const Piece& piece, int association) const;

private:
  void FindDomains();

  std::vector<Piece> Pieces;
  std::vector<Domain> Domains;
  size_t FirstLocal = 0;
};

}

#endif
