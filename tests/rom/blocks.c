/* A falling-block game for testing the bridge. It draws nothing. It follows the published timing of
 * NES Tetris and keeps its state at the same addresses, and shares no code with it or with the
 * simulator. */

typedef unsigned char u8;

#define AT(address) (*(volatile u8 *)(address))
#define piece_x AT(0x60)
#define piece_y AT(0x61)
#define orientation AT(0x62)
#define level AT(0x64)
#define fall_timer AT(0x65)
#define repeat AT(0x66)
#define start_level AT(0x67)
#define state AT(0x68)
#define frames AT(0xb1)
#define next AT(0xbf)
#define mode AT(0xc0)
#define lines ((u8 *)0x70)
#define score ((u8 *)0x73)
#define field ((u8 *)0x400)

enum { A = 0x80, B = 0x40, START = 0x10, LEFT = 0x02, RIGHT = 0x01 };
enum { CONTROL = 1, LOCKING = 2, GAME_OVER = 10 };
enum { EMPTY = 0xef, BLOCK = 0x7b, NO_PIECE = 19 };

/* Each orientation's four cells, as dx, dy. */
static const signed char CELLS[] = {
    0, -1, -1, 0, 0, 0, 1, 0,    0, -1, 0, 0, 1, 0, 0, 1,    /* T */
    -1, 0, 0, 0, 1, 0, 0, 1,     0, -1, -1, 0, 0, 0, 0, 1,
    0, -1, 0, 0, -1, 1, 0, 1,    -1, -1, -1, 0, 0, 0, 1, 0,  /* J */
    0, -1, 1, -1, 0, 0, 0, 1,    -1, 0, 0, 0, 1, 0, 1, 1,
    -1, 0, 0, 0, 0, 1, 1, 1,     1, -1, 0, 0, 1, 0, 0, 1,    /* Z */
    -1, 0, 0, 0, -1, 1, 0, 1,                                /* O */
    0, 0, 1, 0, -1, 1, 0, 1,     0, -1, 0, 0, 1, 0, 1, 1,    /* S */
    0, -1, 0, 0, 0, 1, 1, 1,     -1, 0, 0, 0, 1, 0, -1, 1,   /* L */
    -1, -1, 0, -1, 0, 0, 0, 1,   1, -1, -1, 0, 0, 0, 1, 0,
    0, -2, 0, -1, 0, 0, 0, 1,    -2, 0, -1, 0, 0, 0, 1, 0,   /* I */
};
static const u8 AFTER_A[] = {1, 2, 3, 0, 5, 6, 7, 4, 9, 8, 10, 12, 11, 14, 15, 16, 13, 18, 17};
static const u8 AFTER_B[] = {3, 0, 1, 2, 7, 4, 5, 6, 9, 8, 10, 12, 11, 16, 13, 14, 15, 18, 17};
static const u8 SPAWN[] = {2, 7, 8, 10, 11, 14, 18};
static const u8 GRAVITY[] = {48, 43, 38, 33, 28, 23, 18, 13, 8, 6, 5, 5, 5, 4, 4,
                             4,  3,  3,  3,  2,  2,  2,  2,  2, 2, 2, 2, 2, 2, 1};
static const unsigned POINTS[] = {0, 40, 100, 300, 1200};

static u8 held, pressed, hang, drawn;
static unsigned noise, line_count, level_up;
static unsigned long points;

static void stir(void) {
    noise = noise >> 1 | ((noise >> 1 ^ noise >> 9) & 1) << 15;
}

static void wait_frame(void) {
    u8 seen = frames, before = held, i;
    while (frames == seen) {}
    AT(0x4016) = 1;
    AT(0x4016) = 0;
    for (i = 0; i < 8; ++i) held = held << 1 | (AT(0x4016) & 1);
    pressed = held & ~before;
    stir();
}

static void wait_frames(u8 count) {
    while (count--) wait_frame();
}

static u8 draw(void) {
    u8 roll = ((noise >> 8) + ++drawn) & 7;
    if (roll == 7 || SPAWN[roll] == next) {
        stir();
        roll = ((noise >> 8 & 7) + next) % 7;
    }
    return SPAWN[roll];
}

static u8 fits(u8 id, u8 at_x, u8 at_y) {
    u8 cell = id * 8, end = cell + 8, x, y;
    for (; cell < end; cell += 2) {
        x = at_x + CELLS[cell];
        y = at_y + CELLS[cell + 1];
        if (x >= 10) return 0;
        if (y >= 254) continue; /* the two rows above the field are free */
        if (y >= 20 || field[y * 10 + x] != EMPTY) return 0;
    }
    return 1;
}

static void shift(void) {
    u8 keys = pressed & (LEFT | RIGHT), x;
    if (keys) {
        repeat = 0;
    } else {
        keys = held & (LEFT | RIGHT);
        if (!keys || ++repeat < 16) return;
        repeat = 10;
    }
    x = keys & RIGHT ? piece_x + 1 : piece_x - 1;
    if (fits(orientation, x, piece_y)) piece_x = x;
    else repeat = 16;
}

static void turn(void) {
    u8 id = pressed & A ? AFTER_A[orientation] : AFTER_B[orientation];
    if (pressed & (A | B) && fits(id, piece_x, piece_y)) orientation = id;
}

static void fall(void) {
    ++fall_timer;
    if (hang && hang--) return;
    if (fall_timer < GRAVITY[level < 29 ? level : 29]) return;
    fall_timer = 0;
    if (fits(orientation, piece_x, piece_y + 1)) ++piece_y;
    else state = LOCKING;
}

static void write_decimal(u8 *bytes, u8 count, unsigned long value) {
    for (; count--; value /= 100) *bytes++ = (u8)(value % 100 / 10) << 4 | (u8)(value % 10);
}

static void lock(void) {
    u8 cell = orientation * 8, end = cell + 8, row, x, y, cleared = 0;
    for (; cell < end; cell += 2) {
        y = piece_y + CELLS[cell + 1];
        if (y < 20) field[y * 10 + (u8)(piece_x + CELLS[cell])] = BLOCK;
    }
    orientation = NO_PIECE;
    for (row = 0; row < 200; row += 10) {
        for (x = 0; x < 10 && field[row + x] != EMPTY; ++x) {}
        if (x < 10) continue;
        for (cell = row + 10; cell--;) field[cell] = cell < 10 ? EMPTY : field[cell - 10];
        ++cleared;
    }
    if (!cleared) return;
    line_count += cleared;
    if (line_count >= level_up) {
        ++level;
        level_up += 10;
    }
    points += (unsigned long)POINTS[cleared] * (level + 1);
    write_decimal(lines, 1, line_count);
    lines[1] = line_count / 100; /* the hundreds are binary */
    write_decimal(score, 3, points < 999999 ? points : 999999);
}

static void spawn(void) {
    orientation = next;
    next = draw();
    piece_x = 5;
    piece_y = 0;
    fall_timer = 0;
    state = CONTROL;
}

static void menus(void) {
    wait_frames(100);
    while (mode < 4) {
        wait_frame();
        if (mode == 3 && pressed & RIGHT && start_level < 9) ++start_level;
        if (pressed & START) {
            if (++mode == 4 && held & A) start_level += 10;
            wait_frames(3);
        }
    }
}

void main(void) {
    u8 cell;
    noise = 0x8988;
    menus();
    for (cell = 0; cell < 200; ++cell) field[cell] = EMPTY;
    level = start_level;
    level_up = level < 10 ? 10 * level + 10 : level < 16 ? 100 : 10 * level - 50;
    hang = 96;
    next = draw();
    for (;;) {
        wait_frames(10);
        spawn();
        while (state == CONTROL) {
            wait_frame();
            shift();
            turn();
            fall();
        }
        if (!fits(orientation, piece_x, piece_y)) break;
        lock();
    }
    state = GAME_OVER;
    for (;;) {}
}
