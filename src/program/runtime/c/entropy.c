/* Linked into generators: the clock and entropy that they see derive from the case seed.
 *
 * These definitions take the place of the C library's. They are weak so that a generator may have
 * a global named `time` or `clock`. Its headers are left out, as their prototypes vary. */
#include <stddef.h>
#include <stdint.h>

#define REPLACEMENT __attribute__((weak))

char *getenv(const char *);
unsigned long long strtoull(const char *, char **, int);

/* Never srand by that name: a generator may define its own, and testlib's ends the program. */
#ifdef __GLIBC__
/* With a static link this is NULL unless the generator uses rand(), and seeding takes time. */
__attribute__((weak)) void srandom(unsigned);
#define library_srand srandom
#else
void *dlsym(void *, const char *);
#define NEXT_LIBRARY ((void *)-1)
#define library_srand ((void (*)(unsigned))dlsym(NEXT_LIBRARY, "srand"))
#endif

static uint64_t entropy, nanoseconds, processor_ticks, process_id;
static int is_seeded;

/* SplitMix64 */
static uint64_t draw(void) {
    uint64_t bits = entropy += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void gainsay_reseed(uint64_t seed) {
    const uint64_t second = 1000000000;
    is_seeded = 1;
    entropy = seed;
    nanoseconds = second * second + draw() % (second * second); /* from 2001 to 2033 */
    processor_ticks = draw() % second;
    process_id = 2 + draw() % 4000000;
    if (library_srand) library_srand(draw() >> 33);
}

/* Before the generator's global initialisers. A server has already given the seed. */
__attribute__((constructor(101))) static void seed_from_environment(void) {
    if (is_seeded) return;
    const char *seed = getenv("GAINSAY_SEED");
    gainsay_reseed(seed ? strtoull(seed, NULL, 10) : 0);
}

/* Time passes at each look, so that a loop that waits for it ends. */
unsigned long long gainsay_ticks(void) { return nanoseconds += 10000 + draw() % 10000; }

REPLACEMENT long clock(void) { return processor_ticks += 10 + draw() % 10; }

REPLACEMENT int getpid(void) { return process_id; }

REPLACEMENT long time(long *copy) {
    long seconds = gainsay_ticks() / 1000000000;
    if (copy) *copy = seconds;
    return seconds;
}

REPLACEMENT int clock_gettime(int which, long now[2]) {
    (void)which;
    uint64_t ticks = gainsay_ticks();
    now[0] = ticks / 1000000000;
    now[1] = ticks % 1000000000;
    return 0;
}

REPLACEMENT int gettimeofday(long now[2], void *zone) {
    (void)zone;
    uint64_t ticks = gainsay_ticks();
    if (!now) return 0;
    now[0] = ticks / 1000000000;
    now[1] = ticks % 1000000000 / 1000;
    return 0;
}

REPLACEMENT long getrandom(void *into, size_t size, unsigned flags) {
    (void)flags;
    for (size_t at = 0; at < size; at++) ((unsigned char *)into)[at] = draw();
    return size;
}

REPLACEMENT int getentropy(void *into, size_t size) { return getrandom(into, size, 0) < 0; }

/* std::random_device, which would ask the processor. */
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device) {
    (void)device;
    return draw() >> 32;
}

/* Opening the device asks what the processor can do, which is very slow in a virtual machine. */
void __wrap__ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE(
    void *device[3], const void *token) {
    (void)token;
    device[0] = device[1] = device[2] = NULL;
}
