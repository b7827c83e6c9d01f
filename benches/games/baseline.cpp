// The plain loops that a contestant would write for the game files beside this one.
// usage: baseline GAME SIZE      prints the number of rows and the sum of sg (or score)
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

struct Mex {
    vector<int> seen = vector<int>(1 << 20, 0);
    int stamp = 1;
    void add(int value) { seen[value] = stamp; }
    int take() {
        int value = 0;
        while (seen[value] == stamp) value++;
        stamp++;
        return value;
    }
} mex;

long long rows, total;
int record(int value) { rows++, total += value; return value; }

template <class Moves> void one_pile(int size, Moves moves) {
    vector<int> g(size + 1);
    for (int n = 0; n <= size; n++) moves(n, g), g[n] = record(mex.take());
}

template <class Moves> void two_piles(int size, Moves moves) {
    vector<vector<int>> g(size + 1, vector<int>(size + 1));
    for (int sum = 0; sum <= 2 * size; sum++)
        for (int a = max(0, sum - size); a <= min(sum, size); a++)
            moves(a, sum - a, g), g[a][sum - a] = record(mex.take());
}

void wythoff(int size) {
    vector<vector<int>> g(size + 1, vector<int>(size + 1));
    for (int a = 0; a <= size; a++)
        for (int b = 0; b <= size; b++) {
            for (int k = 1; k <= a; k++) mex.add(g[a - k][b]);
            for (int k = 1; k <= b; k++) mex.add(g[a][b - k]);
            for (int k = 1; k <= min(a, b); k++) mex.add(g[a - k][b - k]);
            g[a][b] = record(mex.take());
        }
}

void chomp(int size) {
    unordered_map<string, int> g;
    string board(size, 0);
    function<void(int, int)> fill = [&](int row, int widest) {
        if (row < size) {
            for (int w = row == 0; w <= widest; w++) board[row] = w, fill(row + 1, w);
            return;
        }
        for (int r = 0; r < size; r++)
            for (int c = r == 0; c < board[r]; c++) {
                string next = board;
                for (int i = r; i < size; i++) next[i] = min<int>(next[i], c);
                mex.add(g.at(next));
            }
        g[board] = record(mex.take());
    };
    fill(0, size);
}

void palindrome(int size) {
    unordered_map<string, int> memo[2];
    function<int(const string&, bool)> score = [&](const string& s, bool just_reversed) {
        if (s.find('0') == string::npos) return 0;
        if (auto hit = memo[just_reversed].find(s); hit != memo[just_reversed].end()) return hit->second;
        int best = -1000;
        for (size_t i = 0; i < s.size(); i++)
            if (s[i] == '0') {
                string next = s;
                next[i] = '1';
                best = max(best, -1 - score(next, false));
            }
        string mirror(s.rbegin(), s.rend());
        if (!just_reversed && mirror != s) best = max(best, -score(mirror, true));
        return memo[just_reversed][s] = best;
    };
    for (int n = 1; n <= size; n++)
        for (int bits = 0; bits < (1 << n) - 1; bits++) {
            string s(n, '0');
            for (int i = 0; i < n; i++) s[i] += bits >> i & 1;
            record(score(s, false));
        }
}

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    int size = atoi(argv[2]);
    map<string, function<void()>> games = {
        {"box", [&] { one_pile(size, [](int n, auto& g) { for (int k = 1; k <= n / 2; k++) mex.add(g[n - k]); }); }},
        {"squares", [&] { one_pile(size, [](int n, auto& g) { for (int k = 1; k * k <= n; k++) mex.add(g[n - k * k]); }); }},
        {"grundy", [&] { one_pile(size, [](int n, auto& g) { for (int k = 1; 2 * k < n; k++) mex.add(g[k] ^ g[n - k]); }); }},
        {"officers", [&] { one_pile(size, [](int n, auto& g) {
            if (n >= 2) mex.add(g[n - 1]);
            for (int k = 1; 2 * k < n; k++) mex.add(g[k] ^ g[n - 1 - k]);
        }); }},
        {"treblecross", [&] { one_pile(size, [](int n, auto& g) {
            for (int k = 0; 2 * k <= n - 3; k++) mex.add(g[k] ^ g[n - 3 - k]);
        }); }},
        {"irregular", [&] { two_piles(size, [](int a, int b, auto& g) {
            for (int k = 1; k <= a; k++) if (!(k & b)) mex.add(g[a - k][b + k / 2 < a - k ? b + k / 2 : b]);
            for (int k = 1; k <= b; k++) if (!(k & a)) mex.add(g[a + k / 2 < b - k ? a + k / 2 : a][b - k]);
        }); }},
        {"wythoff", [&] { wythoff(size); }},
        {"chomp", [&] { chomp(size); }},
        {"palindrome", [&] { palindrome(size); }},
    };
    games.at(argv[1])();
    printf("%lld %lld\n", rows, total);
}
