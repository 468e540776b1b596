add_library(
  ften_language OBJECT
  advice.c
  builtins.c
  calls.c
  characters.c
  editing.c
  evaluate.c
  halo.c
  indexing.c
  lexer.c
  lower.c
  messages.c
  names.c
  parser.c
  pitfalls.c
  prelude.c
  scope.c
  values.c)
ften_add_objects(ften_language)
ften_embed(prelude.ft ften_prelude_text)
