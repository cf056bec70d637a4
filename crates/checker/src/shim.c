/* Most of lean.h is `static inline` and depends on how the toolchain was configured, so Lean's
 * objects are handled here and never from Rust. */
#include <lean/lean.h>
#include <string.h>

void lean_initialize_runtime_module(void);
void lean_initialize_thread(void);
void lean_finalize_thread(void);
lean_object *initialize_limbsmith_Linked(uint8_t builtin); /* initialize_<package>_<module> */
lean_object *limbsmith_serve(lean_object *request);

/* These replace the runtime's event loop, which a pure checker has no use for. Any other use of
 * libuv then fails at link time. */
void initialize_libuv(void) {}
const char *uv_strerror(int error) { return strerror(-error); }

/* Call once in a process. Returns 0 on success. */
int limbsmith_lean_start(void) {
  lean_initialize_runtime_module();
  lean_set_exit_on_panic(true); /* by default a panic prints, and goes on with a default value */
  lean_object *result = initialize_limbsmith_Linked(1);
  int ok = lean_io_result_is_ok(result);
  if (!ok) lean_io_result_show_error(result);
  lean_dec(result);
  lean_io_mark_end_initialization();
  return !ok;
}

/* Every thread that calls the checker does so between these two. */
void limbsmith_lean_enter_thread(void) { lean_initialize_thread(); }
void limbsmith_lean_leave_thread(void) { lean_finalize_thread(); }

/* Passes the reply to `sink`. It is valid only during that call. */
void limbsmith_lean_call(const uint8_t *request, size_t len,
                         void (*sink)(void *, const uint8_t *, size_t), void *context) {
  lean_object *array = lean_alloc_sarray(1, len, len);
  if (len) memcpy(lean_sarray_cptr(array), request, len);
  lean_object *reply = limbsmith_serve(array);
  sink(context, lean_sarray_cptr(reply), lean_sarray_size(reply));
  lean_dec(reply);
}
