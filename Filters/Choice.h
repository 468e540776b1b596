// The properties that choose arrays, as the library takes them.
#ifndef fieldtensor_Choice_h
#define fieldtensor_Choice_h

#include <fieldtensor/scaling.h>

#include <string>
#include <vector>

namespace fieldtensor
{

// It borrows the texts.
struct Texts : std::vector<const char*>
{
  explicit Texts(const std::vector<std::string>& texts)
  {
    for (const std::string& text : texts)
    {
      this->push_back(text.c_str());
    }
  }

  int Count() const { return static_cast<int>(this->size()); }
};

// `attributeType` is as in vtkFieldTensorFilter.
inline ften_association_choice AssociationChoice(int attributeType)
{
  return static_cast<ften_association_choice>(attributeType + 1);
}

}

#endif
