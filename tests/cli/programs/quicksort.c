// Prints the median. The pivot is random, but all keys equal to it go to one side.
#include <stdio.h>
#include <stdlib.h>

int a[200000];

void swap(int i, int j) {
    int kept = a[i];
    a[i] = a[j];
    a[j] = kept;
}

void sort(int low, int high) {
    if (high - low < 2) return;
    swap(low + rand() % (high - low), high - 1);
    int split = low;
    for (int i = low; i < high - 1; i++)
        if (a[i] < a[high - 1]) swap(i, split++);
    swap(split, high - 1);
    sort(low, split);
    sort(split + 1, high);
}

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &a[i]) != 1) return 1;
    sort(0, n);
    printf("%d\n", a[n / 2]);
}
