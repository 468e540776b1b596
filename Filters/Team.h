// The ranks that run a filter together. Without MPI it is a team of one, and every call is local.
//
// All ranks must make the same collective calls in the same order, so between two of them nothing
// may throw on some ranks only: put such work inside Together.
#ifndef fieldtensor_Team_h
#define fieldtensor_Team_h

#include <fieldtensor/run.h>

#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

class vtkMultiProcessController;

namespace fieldtensor
{

class Team
{
public:
  // Collective. The controller may be null.
  explicit Team(vtkMultiProcessController* controller);

  vtkMultiProcessController* GetController() const { return this->Controller; }
  int GetRank() const { return this->Rank; }
  int GetSize() const { return this->Size; }

  // Tells the library which ranks share this machine's cores and GPUs.
  void ShareNode(ften_run_options& options) const;

  // Collective: does `work`, and if it fails on any rank, throws that Failure on every rank.
  void Together(const std::function<void()>& work) const;

  // Collective: every rank's values, joined in the order of the ranks.
  template <typename T>
  std::vector<T> Gather(const std::vector<T>& mine) const
  {
    static_assert(std::is_trivially_copyable_v<T>);
    if (this->Size == 1)
    {
      return mine;
    }
    const std::string bytes = this->GatherBytes(mine.data(), mine.size() * sizeof(T));
    std::vector<T> all(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(all.data()), bytes.size());
    return all;
  }
  std::vector<std::string> GatherTexts(const std::vector<std::string>& mine) const;

  // Collective. FirstRank is the lowest rank on which `condition` holds, or -1.
  int64_t Max(int64_t mine) const;
  int64_t Sum(int64_t mine) const;
  int FirstRank(bool condition) const;

  // Collective: merges every rank's `partials` into `totals`, with the same bits on every rank.
  void MergePartials(
    const std::vector<ften_partial>& partials, std::vector<ften_partial>& totals) const;

  // Between two ranks. Each may wait for the other.
  void Send(const char* data, int64_t size, int receiver) const;
  void Receive(char* data, int64_t size, int sender) const;

private:
  std::string GatherBytes(const void* data, size_t size) const;

  vtkMultiProcessController* Controller;
  int Rank = 0;
  int Size = 1;
  int NodeRank = 0;
  int NodeSize = 0;
};

}

#endif
