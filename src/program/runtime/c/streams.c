/* In a build for debugging, the standard streams stay where they are. The program's freopen of
 * one, under #ifdef LOCAL, would read a stale input or hide what it prints. */
#include <stdio.h>

FILE *__real_freopen(const char *path, const char *mode, FILE *stream);

FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream) {
    if (stream == stdin || stream == stdout || stream == stderr) return stream;
    return __real_freopen(path, mode, stream);
}
