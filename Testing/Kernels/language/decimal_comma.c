/* Under a locale with a decimal comma, numbers are read and written as under any other. */
#include "fieldtensor/memory.h"
#include "scene.h"

#include <locale.h>
#include <stdio.h>

enum {
    SKIPPED = 77
};

static const char text[] = "(a + 0.5) * 1.25e1 * max(1,6) * 4";

static char *generated_source(void)
{
    ften_program *program;
    char *source = NULL;
    if (scene_compile(text, NULL, &program, NULL) == FTEN_OK) {
        (void)ften_program_source(program, NULL, &source, NULL);
        ften_program_free(program);
    }
    return source;
}

int main(void)
{
    if (!setlocale(LC_ALL, "de_DE") || *localeconv()->decimal_point != ',') {
        puts("the locale de_DE is not available");
        return SKIPPED;
    }
    scene_expect(text, scene_answer(text), "1650");
    /* The prelude is first parsed under this locale too. */
    scene_expect("the prelude", scene_answer("round(1000 * pi)"), "3142");
    char *with_comma = generated_source();
    (void)setlocale(LC_ALL, "C");
    char *with_point = generated_source();
    scene_check("there is source", with_comma && with_point);
    if (with_comma && with_point)
        scene_expect("generated source", with_comma, with_point);
    ften_host_free(with_comma);
    ften_host_free(with_point);
    return scene_finish();
}
