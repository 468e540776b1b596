// fieldtensor/language.h in Qt's types.
#ifndef fieldtensor_Language_h
#define fieldtensor_Language_h

#include <fieldtensor/language.h>

#include <QString>

#include <vector>

namespace fieldtensor
{

// Counted in QString's units.
struct Token
{
  int Start;
  int End;
  ften_span_kind Kind;
};

inline std::vector<Token> Tokens(const QString& text)
{
  const QByteArray bytes = text.toUtf8();
  std::vector<Token> tokens;
  size_t byte = 0;
  int position = 0;
  const auto advanceTo = [&](size_t next)
  {
    position += QString::fromUtf8(bytes.data() + byte, static_cast<int>(next - byte)).size();
    byte = next;
    return position;
  };
  for (ften_span span = {}; ften_text_next_span(bytes.data(), &span);)
  {
    tokens.push_back({ advanceTo(span.start), advanceTo(span.start + span.length), span.kind });
  }
  return tokens;
}

inline std::vector<ften_word> Words()
{
  const ften_word* words = nullptr;
  int count = 0;
  ften_language_words(&words, &count, nullptr);
  return { words, words + count };
}

// A name as a program must spell it.
inline QString Spelling(const QString& name)
{
  const QByteArray bytes = name.toUtf8();
  std::vector<char> spelling(ften_quote_name(bytes.data(), nullptr, 0) + 1);
  ften_quote_name(bytes.data(), spelling.data(), spelling.size());
  return QString::fromUtf8(spelling.data());
}

}

#endif
