#include "Exchange.h"

#include "Arrays.h"
#include "Binding.h"
#include "Crop.h"
#include "Execution.h"
#include "Failure.h"
#include "Layout.h"

#include <vtkDataObject.h>

#include <cstring>
#include <set>

namespace fieldtensor
{
namespace
{

using Piece = Layout::Piece;

// Boxes here are samples, in the indices of the pieces' domain.
struct Transfer
{
  size_t From;
  size_t To;
  Box Samples;
};

Box SamplesOf(const Piece& piece, const Box& points, int association)
{
  return Layout::GetSamples(piece, points, association).Moved(piece.Shift);
}

// The cells of a piece that is only a face are not those of its neighbours.
bool CanSupply(const Piece& from, const Piece& to, int association)
{
  bool can = from.IsActive;
  for (int axis = 0; axis < 3 && association == vtkDataObject::CELL; ++axis)
  {
    can = can && (from.Extent.Length(axis) == 1) == (to.Extent.Length(axis) == 1);
  }
  return can;
}

// Finds a source for each sample that a piece needs, and lists what has none yet.
struct Sourcing
{
  Sourcing(const Layout& layout, size_t index, const Box& points, int association)
    : To(index)
  {
    const Piece& piece = layout.GetPieces()[index];
    this->Missing = { SamplesOf(piece, points, association) };
    this->Take(index, SamplesOf(piece, piece.Core, association));
    for (const size_t i : layout.GetDomains()[piece.Domain].Pieces)
    {
      const Piece& other = layout.GetPieces()[i];
      if (!this->Missing.empty() && CanSupply(other, piece, association))
      {
        this->Take(i, SamplesOf(other, other.Core, association));
      }
    }
  }

  void Take(size_t from, const Box& held)
  {
    std::vector<Box> rest;
    for (const Box& box : this->Missing)
    {
      if (const Box common = box.Meet(held); !common.IsEmpty())
      {
        this->Transfers.push_back({ from, this->To, common });
      }
      box.AppendPartsOutside(held, rest);
    }
    this->Missing = std::move(rest);
  }

  size_t To;
  std::vector<Transfer> Transfers;
  std::vector<Box> Missing;
};

// A piece of this rank that sends or receives.
struct Party
{
  struct Array
  {
    vtkSmartPointer<vtkDataArray> Original;
    BorrowedArray Own;
    vtkSmartPointer<vtkDataArray> Filled;
    void* FilledData;
  };
  std::map<std::string, Array> Arrays; // by name, so that all pieces have one order
  Box Held;
  Box Needed;
};

class Exchanger
{
public:
  Exchanger(const Execution& execution, const Binding& binding, const Layout& layout)
    : Ranks(execution.Ranks)
    , BytesCopied(execution.Result.BytesCopied)
    , Bound(binding)
    , Pieces(layout)
  {
  }

  std::vector<ArraysByName> Run(const std::vector<Shortage>& mine, const std::vector<Shortage>& all,
    const std::function<Holding(size_t)>& holdingOf)
  {
    std::set<size_t> domains;
    this->Ranks.Together(
      [&]
      {
        for (const Shortage& shortage : all)
        {
          this->Plan(shortage);
          domains.insert(this->At(shortage.Piece).Domain);
        }
        this->Enrol(domains, holdingOf);
        this->Allocate(mine);
      });
    for (const size_t domain : domains)
    {
      this->CheckTypes(domain);
    }
    // All ranks keep to one order, so each send finds its receiver. Nothing here can throw.
    for (const Transfer& transfer : this->Transfers)
    {
      this->Perform(transfer);
    }
    std::vector<ArraysByName> results(mine.size());
    for (size_t i = 0; i < mine.size(); ++i)
    {
      for (const auto& [name, array] : this->Parties.at(mine[i].Piece).Arrays)
      {
        results[i][name] = array.Filled;
      }
    }
    return results;
  }

private:
  const Piece& At(size_t index) const { return this->Pieces.GetPieces()[index]; }

  Box Samples(const Piece& piece, const Box& points) const
  {
    return SamplesOf(piece, points, this->Bound.Association);
  }

  void Plan(const Shortage& shortage)
  {
    const Piece& piece = this->At(shortage.Piece);
    Sourcing sourcing(this->Pieces, shortage.Piece, shortage.Needed, this->Bound.Association);
    // Its own ghosts come last: they are only copies.
    sourcing.Take(shortage.Piece, this->Samples(piece, piece.Extent));
    if (!sourcing.Missing.empty())
    {
      throw Failure("cannot get the neighbouring samples of the piece " + piece.Core.ToText() +
        ": no piece with the program's arrays holds " +
        sourcing.Missing[0].Moved(piece.Shift, -1).ToText());
    }
    std::copy_if(sourcing.Transfers.begin(), sourcing.Transfers.end(),
      std::back_inserter(this->Transfers),
      [&](const Transfer& transfer)
      { return !shortage.IsInPlace || transfer.From != transfer.To; });
  }

  void Enrol(const std::set<size_t>& domains, const std::function<Holding(size_t)>& holdingOf)
  {
    for (size_t job = 0; job < this->Bound.Jobs.size(); ++job)
    {
      const size_t index = this->Pieces.GetPieceIndex(this->Bound.Jobs[job].Block);
      if (!this->At(index).IsActive || !domains.count(this->At(index).Domain))
      {
        continue;
      }
      const Holding holding = holdingOf(job);
      Party& party = this->Parties[index];
      party.Held = this->Samples(this->At(index), holding.Points);
      for (const auto& [name, array] : holding.Arrays)
      {
        party.Arrays.emplace(name, Party::Array{ array, { array, this->BytesCopied }, {}, {} });
      }
    }
  }

  void Allocate(const std::vector<Shortage>& mine)
  {
    for (const Shortage& shortage : mine)
    {
      Party& party = this->Parties.at(shortage.Piece);
      party.Needed = this->Samples(this->At(shortage.Piece), shortage.Needed);
      for (auto& [name, array] : party.Arrays)
      {
        if (shortage.IsInPlace)
        {
          array.Filled = array.Original;
          array.FilledData = array.Own.GetComponents()[0].data;
          continue;
        }
        const NewArray widened = NewArrayLike(array.Original, party.Needed.Count());
        array.Filled = widened.Array;
        array.FilledData = widened.Data;
        this->BytesCopied += party.Needed.Count() * array.Own.GetTupleBytes();
      }
    }
    for (const Transfer& transfer : this->Transfers)
    {
      Party* from = this->Local(transfer.From);
      Party* to = this->Local(transfer.To);
      if (!from == !to)
      {
        continue;
      }
      for (const auto& [name, array] : (from ? from : to)->Arrays)
      {
        this->Message.resize(std::max<size_t>(
          this->Message.size(), transfer.Samples.Count() * array.Own.GetTupleBytes()));
      }
    }
  }

  void CheckTypes(size_t domain) const
  {
    std::vector<std::string> descriptions;
    for (const auto& [index, party] : this->Parties)
    {
      if (this->At(index).Domain != domain)
      {
        continue;
      }
      std::string& text = descriptions.emplace_back();
      for (const auto& [name, array] : party.Arrays)
      {
        text += (text.empty() ? "\"" : ", \"") + name + "\" (" +
          std::to_string(array.Original->GetNumberOfComponents()) + " x " +
          array.Original->GetDataTypeAsString() + ")";
      }
    }
    descriptions = this->Ranks.GatherTexts(descriptions);
    for (const std::string& description : descriptions)
    {
      if (description != descriptions[0])
      {
        throw Failure("the pieces of this image cannot exchange ghost layers: one has " +
          descriptions[0] + " and another " + description);
      }
    }
  }

  Party* Local(size_t piece)
  {
    const auto found = this->Parties.find(piece);
    return found == this->Parties.end() ? nullptr : &found->second;
  }

  void Perform(const Transfer& transfer)
  {
    const Party* from = this->Local(transfer.From);
    const Party* to = this->Local(transfer.To);
    if (!from && !to)
    {
      return;
    }
    const Box& box = transfer.Samples;
    char* message = this->Message.data();
    for (const auto& [name, array] : (from ? from : to)->Arrays)
    {
      const int64_t tuple = array.Own.GetTupleBytes();
      if (from && to)
      {
        CopyRows(array.Own, from->Held, box, to->Arrays.at(name).FilledData, to->Needed);
      }
      else if (from)
      {
        CopyRows(array.Own, from->Held, box, message, box);
        this->Ranks.Send(message, box.Count() * tuple, this->At(transfer.To).Rank);
      }
      else
      {
        this->Ranks.Receive(message, box.Count() * tuple, this->At(transfer.From).Rank);
        char* filled = static_cast<char*>(array.FilledData);
        box.ForEachRow(
          [&](int64_t j, int64_t k)
          {
            std::memcpy(filled + to->Needed.Offset(box.First[0], j, k) * tuple,
              message + box.Offset(box.First[0], j, k) * tuple, box.Length(0) * tuple);
          });
      }
    }
  }

  const Team& Ranks;
  int64_t& BytesCopied;
  const Binding& Bound;
  const Layout& Pieces;
  std::vector<Transfer> Transfers; // the same on every rank
  std::map<size_t, Party> Parties; // by index in the layout
  std::vector<char> Message;
};

}

bool CanFillGhosts(const Layout& layout, size_t piece, int association)
{
  return Sourcing(layout, piece, layout.GetPieces()[piece].Extent, association).Missing.empty();
}

std::vector<ArraysByName> Exchange(const Execution& execution, const Binding& binding,
  const Layout& layout, const std::vector<Shortage>& shortages,
  const std::function<Holding(size_t)>& holdingOf)
{
  const std::vector<Shortage> all = execution.Ranks.Gather(shortages);
  return all.empty() ? std::vector<ArraysByName>()
                     : Exchanger(execution, binding, layout).Run(shortages, all, holdingOf);
}

}
