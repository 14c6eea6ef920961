// Has a costly set-up. The input names a part of its state; this checks that part, and then spoils it.
#include <sys/mman.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>
using namespace std;

enum { SIZE = 3000000, PIECES = 40, PIECE = 100000, ROWS = 3000 };
int table[SIZE];
vector<vector<long>> rows(ROWS, vector<long>(3));

__attribute__((noinline)) int descend(int depth) {
    volatile char frame[100] = {};
    return depth == 0 ? 0 : descend(depth - 1) + 1 + frame[depth % 100];
}

template <class Item> bool spoil(Item *items, long count, int expected) {
    volatile Item *each = items;
    for (long at = 0; at < count; at += 3001) {
        if (each[at]++ != expected) return false;
    }
    return true;
}

int main(int count, char **arguments) {
    printf("%s ", count > 1 ? arguments[1] : "flushed"), fflush(stdout), printf("buffered ");
    fesetround(FE_UPWARD);
    char local[200000], *pieces[PIECES];
    memset(local, 3, sizeof local);
    for (int &item : table) item = 7;
    for (char *&piece : pieces) piece = (char *)memset(malloc(PIECE), 5, PIECE);
    // The first lies among the blocks that the rewinder keeps, and the second beyond them.
    char *volatile block = (char *)memset(malloc(SIZE), 9, SIZE);
    vector<char> huge(50 << 20, 1);

    char word[20] = "";
    scanf("%19s", word);
    string part = word;
    bool is_clean = fegetround() == FE_UPWARD && !fesetround(FE_DOWNWARD);
    is_clean &= spoil(local, sizeof local, 3) && spoil(pieces[PIECES - 1], PIECE, 5) && spoil(block, 9000, 9);
    if (part == "table") is_clean &= spoil(table, SIZE, 7);
    if (part == "huge") is_clean &= spoil(huge.data(), 9 << 20, 1);
    if (part == "deep") is_clean &= descend(20000) == 20000;
    if (part == "grow") block = (char *)realloc(block, 2 * SIZE), is_clean &= spoil(block + 1, SIZE - 1, 9);
    if (part == "free" || part == "dangle") free(block);
    if (part == "dangle") is_clean &= spoil(block, 1, 9);
    if (part == "trim") {
        for (char *piece : pieces) free(piece);
        for (int at = 0; at < PIECES; at++) is_clean &= spoil((char *)calloc(PIECE, 1), PIECE, 0);
    }
    for (int at = 0; part == "many" && at < 1100; at++) {
        char *more = (char *)mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        munmap(more, 4096), is_clean &= sbrk(8192) != (void *)-1 && sbrk(-8192) != (void *)-1;
    }
    if (part == "map") is_clean &= *(char *)mmap(0, 1, PROT_READ, MAP_PRIVATE, 0, 0) == 'm';
    if (part == "signals") is_clean &= signal(SIGUSR1, SIG_IGN) == SIG_DFL && spoil(huge.data(), 1, 1);
    if (part == "hog") is_clean &= spoil((char *)calloc(40 << 20, 1), 40 << 20, 0);
    if (part == "overrun") rows[ROWS / 2].data()[-1] = 1;
    if (part == "abort") abort();
    if (part == "status") exit(3);
    while (part == "loop") spoil(table, 1, 0);
    puts(is_clean ? "clean" : "spoiled");
}
