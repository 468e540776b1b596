/* Stand-in only. Fails each call of the driver and of NVRTC in turn, each time in a fresh process.
 * The run must fail with a message or be right, the next must be right, and nothing may leak. */
#include "harness.h"

#include "fieldtensor/tensor.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NO_CALL_LEFT = 3
};

static corpus_data *data;
static ften_program *program;
static outcome expected;

/* These return whether they claim success, having checked the claim. */
static bool run_program(ften_device_cache *cache)
{
    outcome got = run_piece(program, data->piece,
                            (ften_run_options){.device = "cuda", .device_cache = cache});
    CHECK(got.status == FTEN_OK ? agree(program, &expected, &got, 0) : got.error.message[0] != 0);
    release_outcome(&got);
    return got.status == FTEN_OK;
}

static bool run_in_slabs(ften_device_cache *cache)
{
    setenv("FTEN_STANDIN_MEMORY", "44000", 1);
    return run_program(cache);
}

static bool move_tensor(ften_device_cache *cache)
{
    (void)cache;
    const ften_view *view = &data->views[5][1];
    ften_tensor *tensor = NULL;
    ften_error error = {0};
    ften_status status = ften_tensor_from_view(view, FTEN_FLOAT64, "cuda", &tensor, &error);
    if (status == FTEN_OK)
        status = ften_tensor_move(tensor, "cpu", &error);
    for (int64_t i = 0; status == FTEN_OK && i < data->samples; i++)
        REQUIRE(((double *)ften_tensor_view(tensor)->data)[i] == ((float *)view->data)[3 * i]);
    CHECK(status == FTEN_OK || error.message[0]);
    ften_tensor_free(tensor);
    return status == FTEN_OK;
}

typedef bool scenario(ften_device_cache *cache);

static int suffer(scenario *act, const char *plan)
{
    ften_device_cache *cache;
    REQUIRE(ften_device_cache_create(1 << 20, &cache, NULL) == FTEN_OK);
    setenv("FTEN_STANDIN_FAIL", plan, 1);
    bool succeeded = act(cache);
    unsetenv("FTEN_STANDIN_FAIL");
    if (!counted(STANDIN_INJECTED_FAILURES)) {
        ften_device_cache_free(cache);
        return succeeded && !failures ? NO_CALL_LEFT : 1;
    }
    CHECK(!counted(STANDIN_PUSHED_CONTEXTS) && !counted(STANDIN_QUEUED));
    CHECK(act(cache));
    ften_device_cache_free(cache);
    /* Only a transfer queue stays. */
    CHECK(counted(STANDIN_PINNED_BUFFERS) == 1 && counted(STANDIN_STREAMS) == 2);
    CHECK(counted(STANDIN_EVENTS) == 8 && counted(STANDIN_ALLOCATIONS) == 0);
    CHECK(counted(STANDIN_MODULES) <= 3 && !counted(STANDIN_PROGRAMS));
    return failures != 0;
}

static void fail_each_call(const char *name, scenario *act, const char *for_good)
{
    for (int call = 1;; call++) {
        char plan[32];
        snprintf(plan, sizeof plan, "*:%d%s", call, for_good);
        fflush(stdout);
        pid_t child = fork();
        if (child == 0)
            exit(suffer(act, plan));
        int status;
        REQUIRE(waitpid(child, &status, 0) == child);
        if (WIFEXITED(status) && WEXITSTATUS(status) == NO_CALL_LEFT) {
            printf("%s: failed each of %d calls\n", name, call - 1);
            CHECK(call > 30);
            return;
        }
        if (status != 0) {
            printf("FAIL %s with FTEN_STANDIN_FAIL=%s\n", name, plan);
            exit(1);
        }
    }
}

int main(void)
{
    REQUIRE(is_on_standin());
    data = corpus_data_create(FTEN_FLOAT32, 16, 8, 12);
    data->fields[0].identity = 1;
    program = compile("read(a * a, n) + ddz(U) - field_max(a)", data, NULL);
    expected = interpret(program, data->piece);
    fail_each_call("a program", run_program, "");
    fail_each_call("a program on a lost device", run_program, "+");
    fail_each_call("a tensor", move_tensor, "");
    release_outcome(&expected);
    ften_program_free(program);

    program = compile("ddz(U) * von_mises(S)", data, NULL);
    expected = interpret(program, data->piece);
    fail_each_call("slabs", run_in_slabs, "");
    release_outcome(&expected);
    ften_program_free(program);
    corpus_data_free(data);
    return failures != 0;
}
