#include "WholeImage.h"

#include "Execution.h"
#include "Layout.h"
#include "Messages.h"
#include "Splitting.h"

#include <fieldtensor/channels.h>

#include <vtkDataObject.h>
#include <vtkMultiProcessController.h>

#include <map>
#include <set>

namespace fieldtensor
{
namespace
{

using Piece = Layout::Piece;
constexpr int PieceTag = 48151;

ImagePlace FindPlace(const Layout& layout, int association)
{
  std::set<size_t> domains;
  for (const Piece& piece : layout.GetPieces())
  {
    if (piece.IsActive && !piece.IsImage)
    {
      throw Failure("only image data can be written as a tensor; apply Resample To Image first");
    }
    if (piece.IsActive)
    {
      domains.insert(piece.Domain);
    }
  }
  if (domains.size() != 1)
  {
    throw Failure(domains.empty() ? "the input is empty"
                                  : "the input holds " + std::to_string(domains.size()) +
          " separate images; apply Extract Block or Resample To Image first");
  }
  const Layout::Domain& domain = layout.GetDomains()[*domains.begin()];
  const Piece& first = layout.GetPieces()[domain.Pieces[0]];
  return { association, domain.Whole, { first.Origin, first.Origin + 3 },
    { first.Spacing, first.Spacing + 3 }, { first.Direction, first.Direction + 9 } };
}

// The samples that a piece gives to the image, in the image's indices. Ghosts may be out of date.
Box ShareOf(const Piece& piece, const ImagePlace& place)
{
  const bool cells = place.Association == vtkDataObject::CELL;
  const Box core = piece.Core.Moved(piece.Shift);
  return !piece.IsActive ? Box() : cells ? core.Cells(place.Extent).Meet(place.GetSamples()) : core;
}

void CheckCovered(const Box& whole, const std::vector<Box>& shares)
{
  std::vector<Box> holes = { whole };
  for (const Box& share : shares)
  {
    std::vector<Box> remaining;
    for (Box hole : holes)
    {
      const Box cut = hole.Meet(share);
      for (int axis = 0; axis < 3 && !cut.IsEmpty(); ++axis)
      {
        Box before = hole;
        Box after = hole;
        before.Last[axis] = cut.First[axis] - 1;
        after.First[axis] = cut.Last[axis] + 1;
        remaining.insert(remaining.end(), { before, after });
        hole.First[axis] = cut.First[axis];
        hole.Last[axis] = cut.Last[axis];
      }
      remaining.push_back(cut.IsEmpty() ? hole : Box());
    }
    holes.clear();
    std::copy_if(remaining.begin(), remaining.end(), std::back_inserter(holes),
      [](const Box& box) { return !box.IsEmpty(); });
  }
  if (!holes.empty())
  {
    throw Failure("no piece of the image has values for the samples " + holes[0].ToText());
  }
}

// Collective.
ChannelRecord CommonRecord(const Execution& execution, const Selection& selection)
{
  std::vector<std::string> texts;
  execution.Ranks.Together(
    [&]
    {
      for (const Selection::Part& part : selection.Parts)
      {
        if (part.Samples > 0)
        {
          texts.push_back(selection.Describe(execution, part).ToText());
        }
      }
    });
  texts = execution.Ranks.GatherTexts(texts);
  if (texts != std::vector<std::string>(texts.size(), texts[0]))
  {
    throw Failure("the pieces of the image differ in the types, component names or channel "
                  "records of their arrays");
  }
  return ChannelRecord::FromText(texts[0]);
}

// The samples `part` of a channel that covers `all`, as (z, y, x).
ften_view Window(ften_view channel, const Box& all, const Box& part)
{
  const int64_t stride = channel.shape.strides[0];
  channel.data = static_cast<char*>(channel.data) +
    all.Offset(part.First[0], part.First[1], part.First[2]) * stride *
      static_cast<int64_t>(ften_dtype_size(channel.dtype));
  channel.shape = { 3, { part.Length(2), part.Length(1), part.Length(0) },
    { stride * all.Length(0) * all.Length(1), stride * all.Length(0), stride } };
  return channel;
}

NewArray Pack(const Execution& execution, std::vector<ften_view> channels, const Box& all,
  const Box& share, ften_dtype dtype)
{
  for (ften_view& channel : channels)
  {
    channel = Window(channel, all, share);
  }
  const int count = static_cast<int>(channels.size());
  NewArray packed(nullptr, dtype, count, share.Count());
  const ften_view tuples = TuplesOf(packed, dtype);
  Call(ften_channels_stack, channels.data(), count, nullptr, &tuples, 1, &execution.Options,
    &execution.Result.Run);
  WarnOfRounding(execution.Result);
  return packed;
}

}

WholeImage::WholeImage(const Execution& execution, const Selection& selection)
  : Type(CommonChannels(execution, selection).GetAutomaticType(false))
{
  const Layout layout(execution, selection.GetActiveBlocks(execution));
  this->Place = FindPlace(layout, selection.Association);
  this->Record = CommonRecord(execution, selection);
  std::vector<Box> shares;
  for (const Piece& piece : layout.GetPieces())
  {
    shares.push_back(ShareOf(piece, this->Place));
  }
  CheckCovered(this->Place.GetSamples(), shares);
  // Only packing tells whether wide integers are rounded.
  const auto mayRound = [&](const RecordedArray& array)
  { return array.Type != this->Type && (array.Type == FTEN_INT64 || array.Type == FTEN_UINT64); };
  if (execution.Ranks.GetSize() == 1 && selection.Parts.size() == 1 &&
    std::none_of(this->Record.Arrays.begin(), this->Record.Arrays.end(), mayRound))
  {
    this->Channels = selection.Parts[0].Channels;
  }
  else
  {
    this->Collect(execution, selection, layout, shares);
  }
}

void WholeImage::Collect(const Execution& execution, const Selection& selection,
  const Layout& layout, const std::vector<Box>& shares)
{
  const Team& team = execution.Ranks;
  const bool isRoot = team.GetRank() == 0;
  const std::vector<int> ranks =
    team.Gather(std::vector<int>(execution.Blocks.size(), team.GetRank()));
  const Box whole = this->Place.GetSamples();
  const int count = this->Record.GetChannels();
  const auto tupleBytes = static_cast<int64_t>(count * ften_dtype_size(this->Type));

  // All that can fail comes first, so that no rank waits for a message that is never sent.
  std::map<size_t, NewArray> packed;
  std::vector<char> received;
  team.Together(
    [&]
    {
      for (const Selection::Part& part : selection.Parts)
      {
        const Piece& piece = layout.GetPiece(part.Block);
        const Box all =
          Layout::GetSamples(piece, piece.Extent, selection.Association).Moved(piece.Shift);
        if (const size_t i = layout.GetPieceIndex(part.Block); !shares[i].IsEmpty())
        {
          packed.emplace(i, Pack(execution, part.Channels, all, shares[i], this->Type));
        }
      }
      if (!isRoot)
      {
        return;
      }
      const ften_view tuples =
        TuplesOf(this->Tuples.emplace(nullptr, this->Type, count, whole.Count()), this->Type);
      for (int c = 0; c < count; ++c)
      {
        Call(ften_view_column, &tuples, c, &this->Channels.emplace_back());
      }
      for (size_t i = packed.empty() ? 0 : packed.rbegin()->first + 1; i < shares.size(); ++i)
      {
        received.resize(std::max<size_t>(received.size(), shares[i].Count() * tupleBytes));
      }
    });

  for (size_t i = 0; i < shares.size(); ++i)
  {
    const Box& share = shares[i];
    const vtkIdType bytes = share.Count() * tupleBytes;
    const auto mine = packed.find(i);
    const char* from =
      mine == packed.end() ? received.data() : static_cast<const char*>(mine->second.Data);
    if (!isRoot && mine != packed.end())
    {
      team.GetController()->Send(from, bytes, 0, PieceTag);
    }
    else if (isRoot && bytes > 0)
    {
      if (ranks[i] != 0)
      {
        team.GetController()->Receive(received.data(), bytes, ranks[i], PieceTag);
      }
      share.ForEachRow(
        [&](int64_t j, int64_t k)
        {
          std::copy_n(from + share.Offset(share.First[0], j, k) * tupleBytes,
            share.Length(0) * tupleBytes,
            static_cast<char*>(this->Tuples->Data) +
              whole.Offset(share.First[0], j, k) * tupleBytes);
        });
    }
    packed.erase(i);
  }
}

}
