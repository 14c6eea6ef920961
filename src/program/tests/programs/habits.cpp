// The first word of the input picks one of the habits that contest programs have.
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#define int long long
using namespace std;

string habit = [] {
    ios::sync_with_stdio(false);
    string word;
    cin >> word;
    return word;
}();

struct Farewell {
    ~Farewell() { cout << "bye\n"; }
} farewell;

int descend(int depth) {
    volatile char frame[100] = {};
    return depth == 0 ? 0 : descend(depth - 1) + 1 + frame[depth % 100];
}

signed main() {
    int a, b;
    cin >> a >> b;
    if (habit == "exit") cout << a + b << '\n', exit(0);
    if (habit == "status") return a;
    if (habit == "abort") abort();
    if (habit == "null") cout << "before" << endl, *(volatile int *)a = 1;
    if (habit == "divide") cout << a / b;
    if (habit == "deep") cout << descend(a) << '\n';
    if (habit == "close") printf("%lld\n", a + b), fclose(stdout);
    if (habit == "noisy") cerr << string(3 << 20, '!');
    if (habit == "plain" || habit == "noisy") cout << a + b << '\n';
    if (habit == "seek") cin.clear(), cin.seekg(0), cin >> habit, cout << habit << '\n';
    if (habit == "device") ifstream("/dev/stdin") >> habit, cout << habit << '\n';
    if (habit == "map") {
        struct stat status;
        fstat(0, &status);
        cout << status.st_size << ' ' << (char *)mmap(0, status.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
    }
    try {
        if (habit == "throw") throw runtime_error("caught\n");
    } catch (const exception &error) {
        cout << error.what();
    }
#if defined(ONLINE_JUDGE) && !defined(LOCAL)
    if (habit == "judge") cout << "online\n";
#endif
}
