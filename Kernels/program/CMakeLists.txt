add_library(ften_program OBJECT compile.c device_choice.c piece.c queries.c run.c stage.c uniforms.c
                                variants.c)
ften_add_objects(ften_program)
