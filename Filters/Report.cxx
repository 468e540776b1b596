#include "Report.h"

#include "Team.h"

#include <vtkDataObject.h>
#include <vtk_jsoncpp.h>

#include <algorithm>
#include <cstdio>
#include <set>

namespace fieldtensor
{
namespace
{

// The part of a report that can be sent as bytes.
struct Figures
{
  ften_report Run;
  ften_dtype Precision;
  int Stages;
  int64_t BytesCopied;
  char InstructionSet[32]; // in place of the pointer in Run
};

struct OutputKind
{
  int Association;
  int Components;
};

// A lasting copy of a short text, for where the library has static text.
const char* Intern(const std::string& text)
{
  thread_local std::set<std::string> texts;
  return texts.insert(text).first->c_str();
}

Json::Value TextOrNull(const char* text)
{
  return text && *text ? Json::Value(text) : Json::Value();
}

const char* AssociationName(int association)
{
  return association == vtkDataObject::POINT ? "point"
    : association == vtkDataObject::CELL     ? "cell"
                                             : "field";
}

}

void Report::Warn(const std::string& text)
{
  if (std::find(this->Warnings.begin(), this->Warnings.end(), text) == this->Warnings.end())
  {
    this->Warnings.push_back(text);
  }
}

void Report::Merge(const Team& team)
{
  if (team.GetSize() == 1)
  {
    return;
  }
  Figures mine = { this->Run, this->Precision, this->Stages, this->BytesCopied, {} };
  std::snprintf(mine.InstructionSet, sizeof mine.InstructionSet, "%s",
    this->Run.instruction_set ? this->Run.instruction_set : "");
  ften_report& run = this->Run;
  run = {};
  this->BytesCopied = 0;
  for (const Figures& rank : team.Gather(std::vector<Figures>{ mine }))
  {
    if (run.engine == FTEN_ENGINE_AUTO)
    {
      run.engine = rank.Run.engine;
      run.device = rank.Run.device;
      run.instruction_set = Intern(rank.InstructionSet);
    }
    if (!run.fallback[0])
    {
      std::copy_n(rank.Run.fallback, sizeof run.fallback, run.fallback);
    }
    run.threads = std::max(run.threads, rank.Run.threads);
    run.bytes_to_device += rank.Run.bytes_to_device;
    run.bytes_from_device += rank.Run.bytes_from_device;
    this->BytesCopied += rank.BytesCopied;
    this->Precision = std::max(this->Precision, rank.Precision);
    this->Stages = std::max(this->Stages, rank.Stages);
  }

  const std::vector<std::string> warnings = team.GatherTexts(this->Warnings);
  this->Warnings.clear();
  for (const std::string& warning : warnings)
  {
    this->Warn(warning);
  }

  // Ranks that made any outputs made the same ones.
  const int maker = team.FirstRank(!this->Outputs.empty());
  std::vector<std::string> names;
  std::vector<OutputKind> kinds;
  for (size_t i = 0; team.GetRank() == maker && i < this->Outputs.size(); ++i)
  {
    names.push_back(this->Outputs[i].Name);
    kinds.push_back({ this->Outputs[i].Association, this->Outputs[i].Components });
  }
  names = team.GatherTexts(names);
  kinds = team.Gather(kinds);
  this->Outputs.clear();
  for (size_t i = 0; i < names.size(); ++i)
  {
    this->Outputs.push_back({ names[i], kinds[i].Association, kinds[i].Components });
  }
}

std::string Report::ToJSON() const
{
  const ften_report& run = this->Run;
  Json::Value json;
  json["error"] = this->Error ? Json::Value(*this->Error) : Json::Value();
  json["device"] =
    run.device.kind == FTEN_CUDA ? "cuda:" + std::to_string(run.device.index) : std::string("cpu");
  json["engine"] =
    TextOrNull(run.engine == FTEN_ENGINE_AUTO ? nullptr : ften_engine_name(run.engine));
  json["instruction_set"] = TextOrNull(run.instruction_set);
  json["threads"] = run.threads;
  json["precision"] =
    TextOrNull(this->Precision == FTEN_NO_DTYPE ? nullptr : ften_dtype_name(this->Precision));
  json["fallback"] = TextOrNull(run.fallback);
  json["stages"] = this->Stages;
  json["bytes_copied"] = Json::Int64(this->BytesCopied);
  json["bytes_to_device"] = Json::Int64(run.bytes_to_device);
  json["bytes_from_device"] = Json::Int64(run.bytes_from_device);
  json["seconds"] = this->Seconds;
  json["warnings"] = Json::arrayValue;
  for (const std::string& warning : this->Warnings)
  {
    json["warnings"].append(warning);
  }
  json["outputs"] = Json::arrayValue;
  for (const Output& output : this->Outputs)
  {
    Json::Value entry;
    entry["name"] = output.Name;
    entry["association"] = AssociationName(output.Association);
    entry["components"] = output.Components;
    json["outputs"].append(entry);
  }
  Json::StreamWriterBuilder style;
  style["indentation"] = "";
  style["precision"] = 6;
  return Json::writeString(style, json);
}

}
