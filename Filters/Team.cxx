#include "Team.h"

#include "Failure.h"

#include <vtkMultiProcessController.h>

#include <unistd.h>

#include <algorithm>
#include <new>
#include <numeric>
#include <optional>

namespace fieldtensor
{

constexpr int MessageTag = 0x4654; // apart from ParaView's own

Team::Team(vtkMultiProcessController* controller)
  : Controller(controller)
{
  if (!controller || controller->GetNumberOfProcesses() < 2)
  {
    return;
  }
  this->Rank = controller->GetLocalProcessId();
  this->Size = controller->GetNumberOfProcesses();
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  const std::vector<std::string> hosts = this->GatherTexts({ host });
  this->NodeRank = static_cast<int>(std::count(hosts.begin(), hosts.begin() + this->Rank, host));
  this->NodeSize = static_cast<int>(std::count(hosts.begin(), hosts.end(), host));
}

void Team::ShareNode(ften_run_options& options) const
{
  options.node_rank = this->NodeRank;
  options.node_rank_count = this->NodeSize;
}

void Team::Together(const std::function<void()>& work) const
{
  std::optional<Failure> failure;
  try
  {
    work();
  }
  catch (const Failure& caught)
  {
    failure = caught;
  }
  catch (const std::bad_alloc&)
  {
    failure = Failure("out of memory", FTEN_NO_MEMORY);
  }
  catch (const std::exception& caught)
  {
    failure = Failure(caught.what(), FTEN_SYSTEM_FAILED);
  }

  const std::vector<ften_status> statuses =
    this->Gather(std::vector<ften_status>{ failure ? failure->Status : FTEN_OK });
  const auto first =
    std::find_if(statuses.begin(), statuses.end(), [](ften_status s) { return s != FTEN_OK; });
  if (first == statuses.end())
  {
    return;
  }
  const std::vector<std::string> messages = this->GatherTexts({ failure ? failure->what() : "" });
  const size_t rank = first - statuses.begin();
  const bool everywhere =
    std::count(messages.begin(), messages.end(), messages[rank]) == this->Size;
  throw Failure(
    (everywhere ? "" : "on rank " + std::to_string(rank) + ": ") + messages[rank], *first);
}

std::vector<std::string> Team::GatherTexts(const std::vector<std::string>& mine) const
{
  if (this->Size == 1)
  {
    return mine;
  }
  std::string joined;
  for (const std::string& text : mine)
  {
    joined.append(text.c_str()).push_back('\0');
  }
  joined = this->GatherBytes(joined.data(), joined.size());
  std::vector<std::string> all;
  for (size_t at = 0; at < joined.size(); at += all.back().size() + 1)
  {
    all.emplace_back(joined.c_str() + at);
  }
  return all;
}

int64_t Team::Max(int64_t mine) const
{
  const std::vector<int64_t> all = this->Gather(std::vector<int64_t>{ mine });
  return *std::max_element(all.begin(), all.end());
}

int64_t Team::Sum(int64_t mine) const
{
  const std::vector<int64_t> all = this->Gather(std::vector<int64_t>{ mine });
  return std::accumulate(all.begin(), all.end(), int64_t{ 0 });
}

int Team::FirstRank(bool condition) const
{
  const int first = static_cast<int>(-this->Max(condition ? -this->Rank : -this->Size));
  return first < this->Size ? first : -1;
}

void Team::MergePartials(
  const std::vector<ften_partial>& partials, std::vector<ften_partial>& totals) const
{
  const std::vector<ften_partial> all = this->Gather(partials);
  for (size_t at = 0; at < all.size(); at += totals.size())
  {
    ften_partials_merge(totals.data(), &all[at], static_cast<int>(totals.size()));
  }
}

void Team::Send(const char* data, int64_t size, int receiver) const
{
  this->Controller->Send(data, size, receiver, MessageTag);
}

void Team::Receive(char* data, int64_t size, int sender) const
{
  this->Controller->Receive(data, size, sender, MessageTag);
}

std::string Team::GatherBytes(const void* data, size_t size) const
{
  const auto mine = static_cast<vtkIdType>(size);
  std::vector<vtkIdType> sizes(this->Size);
  this->Controller->AllGather(&mine, sizes.data(), 1);
  std::vector<vtkIdType> offsets(this->Size);
  std::exclusive_scan(sizes.begin(), sizes.end(), offsets.begin(), vtkIdType{ 0 });
  std::string all(offsets.back() + sizes.back(), '\0');
  if (!all.empty())
  {
    this->Controller->AllGatherV(
      static_cast<const char*>(data), all.data(), mine, sizes.data(), offsets.data());
  }
  return all;
}

}
