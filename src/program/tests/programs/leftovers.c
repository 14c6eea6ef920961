/* The input names a kind of state. This checks that it is as new, and then spoils it. */
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int zeroed, initialised = 7, huge[100000000], table[100000] = {1};
__thread int local = 3;

int globals(void) {
    static int calls;
    return !zeroed++ && initialised++ == 7 && local++ == 3 && !calls++ && !table[77777]++;
}

int huge_array(void) {
    for (int at = 0; at < 100000000; at += 999983) {
        if (huge[at]++) return 0;
    }
    return 1;
}

/* Leaks blocks from the heap and from mappings. Memory that is new to a process is all zeros. */
int heap(void) {
    for (long size = 20000; size < 100000000; size *= 4) {
        volatile char *block = malloc(size);
        if (block[size / 2]++) return 0;
    }
    return 1;
}

__attribute__((noinline)) int stack(void) {
    volatile char frame[1 << 20];
    __asm__ volatile("" : : "r"(frame) : "memory");
    return !frame[1000]++ && !frame[900000]++;
}

int mappings(void) {
    char *wanted = (char *)0x200000000000;
    char *got = mmap(wanted, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return got == wanted && !got[0]++;
}

int descriptors(void) {
    int is_clean = fcntl(50, F_GETFD) < 0 && fcntl(0, F_GETFD) >= 0;
    dup2(open("/dev/null", O_RDONLY), 50);
    close(0);
    return is_clean;
}

int unseeded_rand(void) {
    int first = rand();
    srand(1);
    return first == rand();
}

int processor_clock(void) {
    long allowance = CLOCKS_PER_SEC / 20, at_start = clock();
    while (clock() < allowance) continue;
    return at_start < allowance;
}

void *count(void *unused) { return zeroed++, unused; }

int threads(void) {
    pthread_t thread;
    return !pthread_create(&thread, NULL, count, NULL) && !pthread_join(thread, NULL) && zeroed == 1;
}

/* Leaves a child that would write into a later execution's output. */
int forks(void) {
    if (fork() != 0) return 1;
    for (sleep(5);;) puts("late");
}

int main(void) {
    char kind[20];
    if (scanf("%19s", kind) != 1) return 1;
#define CHECK(name, is_clean) if (!strcmp(kind, name)) puts(is_clean ? "clean" : "spoiled")
    CHECK("globals", globals());
    CHECK("huge", huge_array());
    CHECK("heap", heap());
    CHECK("stack", stack());
    CHECK("mappings", mappings());
    CHECK("descriptors", descriptors());
    CHECK("rand", unseeded_rand());
    CHECK("files", open("scratch", O_WRONLY | O_CREAT | O_EXCL, 0600) >= 0);
    CHECK("rounding", fegetround() == FE_TONEAREST && !fesetround(FE_UPWARD));
    CHECK("environment", !getenv("SPOILED") && !setenv("SPOILED", "1", 1));
    CHECK("clock", processor_clock());
    CHECK("signals", signal(SIGUSR1, SIG_IGN) == SIG_DFL);
    CHECK("threads", threads());
    CHECK("fork", forks());
}
