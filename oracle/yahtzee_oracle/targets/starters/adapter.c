// Lets yahtzee-spec check your game. Fill in each TODO, then run:
//
//     $COMMAND
//
// `yahtzee-spec rules $RULES` says what each box pays. Print to stderr, not to stdout.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DICE = $COUNT };

// What the dice, in any order, earn in a box of an empty card. Call your own code here.
static int points(int dice[DICE], const char *box<<, int throw_number /* from 1; 0 means the last */>>) {
    (void)dice<<, (void)throw_number>>;
    if (strcmp(box, "$BOX") == 0) return 0; // TODO
    fprintf(stderr, "unknown box %s\n", box);
    exit(1);
}

// To have your dice checked too, fill `dice` with one throw from your own code, and return true.
static bool throw_dice(int dice[DICE]) {
    (void)dice;
    return false;
}

// The rest speaks the protocol, and needs no change.

static char line[4096];

// Where the value of a key starts, after any quote or bracket. The checker's requests are flat.
static char *value(const char *quoted_key) {
    char *at = strstr(line, quoted_key);
    if (!at) return line + strlen(line);
    at += strlen(quoted_key);
    return at + strspn(at, " \"[");
}

static bool op_is(const char *op) {
    return strncmp(value("\"op\":"), op, strlen(op)) == 0;
}

int main(void) {
    int dice[DICE] = {0};
    while (fgets(line, sizeof line, stdin)) {
        if (op_is("hello")) {
            const char *more = throw_dice(dice) ? ",\"dice\"" : "";
            printf("{\"protocol\":1,\"levels\":[\"score\"%s]}\n", more);
        } else if (op_is("score")) {
            char box[256] = "", *at = value("\"dice\":");
            for (int i = 0; i < DICE; i++) dice[i] = (int)strtol(at + (i > 0), &at, 10);
            sscanf(value("\"box\":"), "%255[^\"]", box);
            printf("{\"points\":%d}\n", points(dice, box<<, atoi(value("\"throw\":"))>>));
        } else if (op_is("throw")) {
            throw_dice(dice);
            for (int i = 0; i < DICE; i++) printf("%s%d", i ? "," : "{\"dice\":[", dice[i]);
            puts("]}");
        } else {
            puts("{\"error\":\"unknown op\"}");
        }
        fflush(stdout); // Without this, replies wait in a buffer and the checker waits for them.
    }
    return 0;
}
