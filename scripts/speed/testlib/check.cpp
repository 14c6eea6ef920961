#include "testlib.h"

int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    int n = inf.readInt();
    for (int i = 1; i <= n; i++) {
        int right = ans.readInt(), given = ouf.readInt();
        if (given != right) quitf(_wa, "number %d differs", i);
    }
    quitf(_ok, "%d numbers", n);
}
