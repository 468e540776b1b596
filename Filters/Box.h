// Arithmetic on boxes of structured indices.
#ifndef fieldtensor_Box_h
#define fieldtensor_Box_h

#include <fieldtensor/program.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace fieldtensor
{

// Both ends belong to it. It is empty by default.
struct Box
{
  using Index = std::array<int64_t, 3>;
  Index First = { 0, 0, 0 };
  Index Last = { -1, -1, -1 };

  template <typename Integer>
  static Box From(const Integer* bounds)
  {
    return { { bounds[0], bounds[2], bounds[4] }, { bounds[1], bounds[3], bounds[5] } };
  }

  template <typename Integer>
  void To(Integer* bounds) const
  {
    for (size_t axis = 0; axis < 3; ++axis)
    {
      bounds[2 * axis] = static_cast<Integer>(this->First[axis]);
      bounds[2 * axis + 1] = static_cast<Integer>(this->Last[axis]);
    }
  }

  ften_extent ToExtent() const
  {
    ften_extent extent;
    this->To(extent.bounds);
    return extent;
  }

  std::string ToText() const
  {
    std::string text;
    for (int axis = 0; axis < 3; ++axis)
    {
      text += (axis ? ", " : "(") + std::to_string(this->First[axis]) + ".." +
        std::to_string(this->Last[axis]);
    }
    return text + ")";
  }

  int64_t Length(int axis) const
  {
    return std::max<int64_t>(this->Last[axis] - this->First[axis] + 1, 0);
  }
  int64_t Count() const { return this->Length(0) * this->Length(1) * this->Length(2); }
  bool IsEmpty() const { return this->Count() == 0; }

  // The place of a sample in an array that covers the box.
  int64_t Offset(int64_t i, int64_t j, int64_t k) const
  {
    return ((k - this->First[2]) * this->Length(1) + j - this->First[1]) * this->Length(0) + i -
      this->First[0];
  }

  bool operator==(const Box& other) const
  {
    return this->First == other.First && this->Last == other.Last;
  }
  bool operator!=(const Box& other) const { return !(*this == other); }
  bool Contains(const Box& other) const { return other.IsEmpty() || this->Meet(other) == other; }

  // The samples that are in both.
  Box Meet(Box other) const
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      other.First[axis] = std::max(this->First[axis], other.First[axis]);
      other.Last[axis] = std::min(this->Last[axis], other.Last[axis]);
    }
    return other.IsEmpty() ? Box() : other;
  }

  // The smallest box around both.
  Box Join(Box other) const
  {
    if (this->IsEmpty() || other.IsEmpty())
    {
      return other.IsEmpty() ? *this : other;
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      other.First[axis] = std::min(this->First[axis], other.First[axis]);
      other.Last[axis] = std::max(this->Last[axis], other.Last[axis]);
    }
    return other;
  }

  // Appends boxes that hold each sample outside `cut` once.
  void AppendPartsOutside(const Box& cut, std::vector<Box>& parts) const
  {
    const Box common = this->Meet(cut);
    if (common.IsEmpty())
    {
      parts.push_back(*this);
      return;
    }
    Box rest = *this;
    for (int axis = 2; axis >= 0; --axis)
    {
      Box below = rest;
      Box above = rest;
      below.Last[axis] = (rest.First[axis] = common.First[axis]) - 1;
      above.First[axis] = (rest.Last[axis] = common.Last[axis]) + 1;
      for (const Box& part : { below, above })
      {
        if (!part.IsEmpty())
        {
          parts.push_back(part);
        }
      }
    }
  }

  Box Grown(int64_t layers) const
  {
    Box box = *this;
    for (int axis = 0; axis < 3 && !this->IsEmpty(); ++axis)
    {
      box.First[axis] -= layers;
      box.Last[axis] += layers;
    }
    return box;
  }

  Box Moved(const Index& by, int sign = 1) const
  {
    Box box = *this;
    for (int axis = 0; axis < 3; ++axis)
    {
      box.First[axis] += sign * by[axis];
      box.Last[axis] += sign * by[axis];
    }
    return box;
  }

  // The cells between these points of `grid`, and the reverse. Along an axis on which the grid has
  // one point it has one cell.
  Box Cells(const Box& grid) const { return this->Extended(grid, -1); }
  Box Points(const Box& grid) const { return this->Extended(grid, 1); }

  // Calls visit(j, k) for each row.
  template <typename Visit>
  void ForEachRow(Visit visit) const
  {
    for (int64_t k = this->First[2]; k <= this->Last[2] && !this->IsEmpty(); ++k)
    {
      for (int64_t j = this->First[1]; j <= this->Last[1]; ++j)
      {
        visit(j, k);
      }
    }
  }

private:
  Box Extended(const Box& grid, int by) const
  {
    Box box = *this;
    for (int axis = 0; axis < 3 && !this->IsEmpty(); ++axis)
    {
      box.Last[axis] += grid.Length(axis) > 1 ? by : 0;
    }
    return box;
  }
};

}

#endif
