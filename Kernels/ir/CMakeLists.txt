add_library(
  ften_ir OBJECT
  build.c geometry.c graph.c job.c operations.c plan.c report.c schedule.c simplify.c specialise.c stencil.c
  survey.c tally.c)
ften_add_objects(ften_ir)
