/* The `handheld` rules at the levels score, card, game and dice, with only the standard library.
 *
 *     cc -O2 -o yahtzee docs/examples/yahtzee.c && yahtzee-spec check -- ./yahtzee
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ACES, TWOS, THREES, FOURS, FIVES, SIXES, THREE_OF_A_KIND, FOUR_OF_A_KIND, FULL_HOUSE,
    SMALL_STRAIGHT, LARGE_STRAIGHT, CHANCE, YAHTZEE, BOXES
};

static const char *const NAMES[BOXES] = {
    "aces", "twos", "threes", "fours", "fives", "sixes", "three_of_a_kind", "four_of_a_kind",
    "full_house", "small_straight", "large_straight", "chance", "yahtzee",
};

static struct game {
    bool filled[BOXES];
    int score[BOXES], turns, bonuses, throws, dice[5];
} game;

/* What dice earn in a box. A joker qualifies for every lower box. */
static int points(const int dice[5], int box, bool joker) {
    int count[7] = {0}, sum = 0, alike = 0, run = 0, longest = 0;
    bool pair = false;
    for (int i = 0; i < 5; i++) {
        count[dice[i]]++;
        sum += dice[i];
    }
    for (int face = 1; face <= 6; face++) {
        run = count[face] ? run + 1 : 0;
        if (run > longest) longest = run;
        if (count[face] > alike) alike = count[face];
        if (count[face] == 2) pair = true;
    }
    switch (box) {
    case THREE_OF_A_KIND: return alike >= 3 ? sum : 0;
    case FOUR_OF_A_KIND: return alike >= 4 ? sum : 0;
    case FULL_HOUSE: return joker || (alike == 3 && pair) ? 25 : 0;
    case SMALL_STRAIGHT: return joker || longest >= 4 ? 30 : 0;
    case LARGE_STRAIGHT: return joker || longest == 5 ? 40 : 0;
    case CHANCE: return sum;
    case YAHTZEE: return alike == 5 ? 50 : 0;
    default: return (box + 1) * count[box + 1];
    }
}

static void throw_dice(int dice[5]) {
    for (int i = 0; i < 5; i++) dice[i] = 1 + (int)(rand() / (RAND_MAX + 1.0) * 6);
}

/* Each move returns whether it was allowed. */
static bool enter(const int dice[5], int box) {
    if (game.filled[box]) return false;
    int own_box = dice[0] - 1;
    bool repeat = game.score[YAHTZEE] == 50 && points(dice, YAHTZEE, false) == 50;
    bool joker = repeat && game.filled[own_box];
    if (joker && box <= SIXES)
        for (int low = SIXES + 1; low < BOXES; low++)
            if (!game.filled[low]) return false;
    if (repeat && box == own_box && game.bonuses < 3) game.bonuses++;
    game.score[box] = points(dice, box, joker);
    game.filled[box] = true;
    game.turns++;
    return true;
}

static bool roll(const int hold[5], const int faces[5]) {
    if (game.turns == BOXES || game.throws == 3) return false;
    for (int i = 0; i < 5; i++)
        if (hold[i] && game.throws == 0) return false;
    for (int i = 0; i < 5; i++)
        if (!hold[i]) game.dice[i] = faces[i];
    game.throws++;
    return true;
}

static bool choose(int box) {
    if (game.throws == 0 || !enter(game.dice, box)) return false;
    game.throws = 0;
    return true;
}

/* The protocol. The checker's requests are flat and well formed, so searching the line will do. */

static char line[4096];

/* Where the value of a key starts. */
static const char *value(const char *key) {
    char quoted[32];
    int length = snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char *at = strstr(line, quoted);
    return at ? at + length + strspn(at + length, " ") : "";
}

static bool is(const char *text, const char *word) {
    size_t length = strlen(word);
    return text[0] == '"' && strncmp(text + 1, word, length) == 0 && text[length + 1] == '"';
}

static int box(void) {
    const char *name = value("box");
    int found = 0;
    while (found < YAHTZEE && !is(name, NAMES[found])) found++;
    return found;
}

/* Reads a list of five faces, or of five booleans as 0 and 1. */
static const int *five(const char *key, int into[5]) {
    const char *at = value(key);
    for (int i = 0; i < 5 && (at = strpbrk(at, "123456tf")); i++, at++)
        into[i] = *at == 't' ? 1 : *at == 'f' ? 0 : *at - '0';
    return into;
}

static void reply(bool ok, bool with_dice) {
    if (!ok) {
        puts("{\"ok\":false}");
        return;
    }
    int upper = 0, lower = 0, *d = game.dice;
    for (int b = 0; b <= SIXES; b++) upper += game.score[b];
    for (int b = SIXES + 1; b < BOXES; b++) lower += game.score[b];
    int total = upper + (upper >= 63 ? 35 : 0) + lower + 100 * game.bonuses;
    printf("{\"ok\":true,");
    if (with_dice) printf("\"dice\":[%d,%d,%d,%d,%d],", d[0], d[1], d[2], d[3], d[4]);
    printf("\"total\":%d,\"upper_subtotal\":%d,\"bonuses\":%d,\"over\":%s}\n", total, upper,
           game.bonuses, game.turns == BOXES ? "true" : "false");
}

int main(void) {
    int dice[5] = {1, 1, 1, 1, 1}, hold[5] = {0};
    srand((unsigned)time(NULL));
    while (fgets(line, sizeof line, stdin)) {
        const char *op = value("op");
        if (is(op, "hello")) {
            puts("{\"protocol\":1,\"name\":\"yahtzee.c\","
                 "\"levels\":[\"score\",\"card\",\"game\",\"dice\"]}");
        } else if (is(op, "throw")) {
            throw_dice(dice);
            printf("{\"dice\":[%d,%d,%d,%d,%d]}\n", dice[0], dice[1], dice[2], dice[3], dice[4]);
        } else if (is(op, "score")) {
            printf("{\"points\":%d}\n", points(five("dice", dice), box(), false));
        } else if (is(op, "new")) {
            game = (struct game){0};
            reply(true, false);
        } else if (is(op, "enter")) {
            reply(enter(five("dice", dice), box()), false);
        } else if (is(op, "roll")) {
            reply(roll(five("hold", hold), five("faces", dice)), true);
        } else if (is(op, "choose")) {
            reply(choose(box()), false);
        } else {
            puts("{\"error\":\"unknown op\"}");
        }
        fflush(stdout); /* Without this, replies wait in a buffer and the checker waits for them. */
    }
    return 0;
}
