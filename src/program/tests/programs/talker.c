/* Both sides of a dialogue. The interactor's file names a habit for each, and it tells the solution. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define IS(name) (strcmp(habit, name) == 0)
#define SAY(...) (printf(__VA_ARGS__), fflush(stdout))
char habit[32];
int turns;

void *idle(void *nothing) { return nothing; }

int interact(char **files) {
    if (fscanf(fopen(files[1], "r"), "%31s", habit) != 1) return 3;
    if (signal(SIGPIPE, SIG_IGN) != SIG_DFL) return 4;
    SAY("%s\n", habit);
    for (int reply; turns < 5; turns++) {
        SAY("%d\n", turns);
        if (scanf("%d", &reply) != 1 || reply != 2 * turns) return fputs("wrong\n", stderr), 1;
    }
    fprintf(fopen(files[2], "w"), "%d turns", turns);
    if (IS("silence") || IS("hang-up")) return getchar() == '\n' && getchar() == EOF ? 0 : 1;
    if (IS("judge-crash")) *(volatile int *)0 = 1;
    return 0;
}

int solve(void) {
    struct stat status;
    pthread_t thread;
    if (scanf("%31s", habit) != 1) return 3;
    if (IS("pipe") && (fstat(0, &status) || !S_ISFIFO(status.st_mode) || lseek(1, 0, SEEK_CUR) != -1)) return 4;
    if (IS("thread")) pthread_create(&thread, NULL, idle, NULL), pthread_join(thread, NULL);
    for (int asked; turns < 5 && scanf("%d", &asked) == 1; turns++) {
        if (turns == 3 && IS("crash")) *(volatile int *)0 = 1;
        if (turns == 3 && IS("abort")) abort();
        if (turns == 3 && IS("early")) return 0;
        while (turns == 3 && IS("babble")) SAY("-1\n");
        printf("%d\n", 2 * asked + (IS("wrong") && turns == 4));
        if (!IS("unflushed")) fflush(stdout);
    }
    if (IS("hang-up")) fclose(stdout), getchar(), getchar();
    while (IS("flood")) puts("more and more");
    while (IS("spin")) __asm__ volatile("");
    return IS("status");
}

int main(int count, char **words) { return count > 1 ? interact(words) : solve(); }
