/* The file `habit` names a way to use files. This prints all that it learns by it. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void show(FILE *file) {
    if (!file) printf("error %d", errno);
    for (int byte; file && (byte = getc(file)) != EOF;) putchar(byte);
    putchar('\n');
}

void put(const char *name, const char *mode, const char *text) {
    FILE *file = fopen(name, mode);
    printf("%d ", file ? fputs(text, file) >= 0 && fclose(file) == 0 : -errno);
}

void describe(const char *name) {
    struct stat status;
    int result = stat(name, &status);
    printf("%ld ", result ? -1L : S_ISDIR(status.st_mode) ? -2L : (long)status.st_size);
}

int main(void) {
    char habit[32], word[32] = "";
    FILE *named = fopen("habit", "r"), *answer = fopen("answer", "rb");
    if (fscanf(named, "%31s", habit) != 1) return 3;
    fprintf(stderr, "judging %s\n", habit);
#define IS(name) (strcmp(habit, name) == 0)
    if (IS("seek")) fseek(answer, -2, SEEK_END), printf("%ld ", ftell(answer));
    if (IS("write")) put("notes//new", "w", "one"), put("notes/old", "w", "two"), put("other", "w", "");
    if (IS("append")) put("notes/old", "a", " more"), put("notes/new", "a", "first");
    if (IS("again")) {
        put("notes/new", "a", "lost"), put("notes/new", "w", "one"), put("notes/new", "a", "two");
        describe("notes/new"), printf("%ld ", ftell(fopen("notes/new", "a")));
    }
    if (IS("unclosed")) fputs("kept", fopen("notes/new", "w"));
    if (IS("describe")) describe("notes"), describe("notes/"), describe("answer");
    if (IS("close")) fclose(named), printf("%d ", open("answer", O_RDONLY) < fileno(answer)), fclose(stdin);
    if (IS("chatter")) for (int line = 0; line < 300; line++) fputs("and so on\n", stderr);

    /* These need real files. */
    if (IS("reread")) put("notes/new", "w", "back"), show(fopen("notes/new", "r"));
    if (IS("twice")) fputs("late", fopen("notes/new", "a")), put("notes/new", "w", "early");
    if (IS("missing")) show(fopen("other", "r")), put("nowhere/new", "w", ""), put("notes", "w", "");
    if (IS("overwrite")) put("answer", "w", "another");
    if (IS("map")) printf("%.3s ", (char *)mmap(0, 3, PROT_READ, MAP_PRIVATE, fileno(answer), 0));
    if (IS("remove")) printf("%d ", unlink("notes/old"));
    if (IS("reuse")) close(0), printf("%d ", open("answer", O_RDONLY)), show(stdin);
    if (IS("many")) for (int count = 0; count < 20; count++) show(fopen("answer", "r"));
    if (IS("halfway")) {
        int file = open("notes/new", O_WRONLY | O_CREAT | O_TRUNC, 0666);
        printf("%ld ", (long)write(file, "before ", 7) + read(fileno(answer), word, 2));
        fclose(named), show(fopen("/dev/null", "r"));
        printf("%ld ", (long)write(file, "after", 5));
    }
    if (IS("flood")) {
        FILE *file = fopen("notes/new", "w");
        for (int line = 0; line < 600000; line++) fprintf(file, "%9d\n", line);
    }
    if (IS("abort")) put("notes/new", "w", "so far"), abort();
    show(answer);
    fputs("done\n", stderr);
    return IS("seek");
}
