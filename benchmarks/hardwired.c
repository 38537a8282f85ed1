/* What one core can do: `tang` with `casual` players and nothing else, counting only turns.
 *
 *   cc -O3 -march=native hardwired.c -o hardwired && ./hardwired PLAYERS GAMES
 *
 * Prints the processor seconds and the mean turns. Needs an x86 with BMI2. Cards are numbered as in unosim/cards.py. */
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SKIP = 10, REVERSE = 11, DRAW2 = 12, WILD = 13, WILD4 = 14, CARDS = 108, NO_CARD = 15 };
static const uint64_t ZEROS = 0x0001000100010001, REDS = 0x1fff, BLACK = 3 << WILD;

static struct Hand {
  uint64_t cards;
  uint8_t copies[64];
} hands[10];
static uint8_t stock[CARDS], discards[CARDS];

/* Kept apart from the arrays, so that it can live in registers. */
struct Piles {
  uint64_t chance;
  unsigned in_stock, discarded;
};

static inline unsigned roll(struct Piles *piles, unsigned sides) {
  uint64_t state = piles->chance += 0x2d358dccaa6c78a5;
  unsigned __int128 wide = (unsigned __int128)state * (state ^ 0x8bb84b93962eacc9);
  return (unsigned __int128)(uint64_t)(wide ^ wide >> 64) * sides >> 64;
}

static inline unsigned any_of(struct Piles *piles, uint64_t options) {
  return __builtin_ctzll(_pdep_u64((uint64_t)1 << roll(piles, __builtin_popcountll(options)), options));
}

static inline unsigned off_stock(struct Piles *piles) {
  if (__builtin_expect(piles->in_stock == 0, 0)) {
    if (piles->discarded < 2) return NO_CARD;
    piles->in_stock = piles->discarded - 1;
    memcpy(stock, discards, CARDS);
    discards[0] = stock[piles->in_stock];
    piles->discarded = 1;
  }
  uint8_t *place = stock + roll(piles, piles->in_stock--), card = *place;
  *place = stock[piles->in_stock];
  return card;
}

static inline void keep(struct Hand *hand, unsigned card) {
  if (card == NO_CARD) return;
  hand->cards |= (uint64_t)1 << card;
  hand->copies[card]++;
}

static inline unsigned name_colour(struct Piles *piles, const struct Hand *hand) {
  const __m128i coloured = _mm_set_epi64x(0xffffffffff, -1);
  int held[4], most = 0, longest = 0;
  for (int colour = 0; colour < 4; colour++) {
    __m128i row = _mm_and_si128(_mm_loadu_si128((const __m128i *)hand->copies + colour), coloured);
    __m128i halves = _mm_sad_epu8(row, _mm_setzero_si128());
    held[colour] = _mm_cvtsi128_si32(halves) + _mm_extract_epi16(halves, 4);
    most = held[colour] > most ? held[colour] : most;
  }
  for (int colour = 0; colour < 4; colour++) longest |= (held[colour] == most) << colour;
  return any_of(piles, longest);
}

static unsigned turns_in_game(uint64_t stream, unsigned players, uint8_t after[2][10][16]) {
  struct Piles piles = {stream, CARDS, 0};
  memset(hands, 0, players * sizeof *hands);
  for (struct Hand *hand = hands; hand < hands + players; hand++)
    for (int dealt = 0; dealt < 7; dealt++) keep(hand, off_stock(&piles));

  unsigned seat = players - 1, backwards = 0, pending = 0, turns = 0, top = off_stock(&piles);
  do {
    struct Hand *player = hands + seat;
    unsigned symbol = top % 16, colour = BLACK >> top & 1 ? name_colour(&piles, player) : top / 16;
    uint64_t same_symbol = ZEROS << symbol, otherwise = BLACK | REDS << 16 * colour;
    discards[piles.discarded++] = top;
    pending += symbol == DRAW2 ? 2 : symbol == WILD4 ? 4 : 0;
    seat = after[backwards][seat][symbol];
    backwards ^= symbol == REVERSE;
    if (player->cards == 0) {
      for (; pending && hands + seat != player; pending--) keep(hands + seat, off_stock(&piles));
      return turns;
    }
    while (turns++, 1) {
      struct Hand *hand = hands + seat;
      uint64_t options = hand->cards & (same_symbol | otherwise);
      if (pending) options &= symbol == WILD4 ? 1 << WILD4 : ZEROS * 7 << SKIP;
      if (options) {
        uint64_t coloured = options & ~BLACK;
        top = any_of(&piles, coloured ? coloured : options);
        hand->cards &= ~((uint64_t)!--hand->copies[top] << top);
        break;
      } else if (pending) {
        do keep(hand, off_stock(&piles));
        while (--pending);
        same_symbol = 0;
      } else {
        top = off_stock(&piles);
        if ((same_symbol | otherwise) >> top & 1) break;
        keep(hand, top);
      }
      seat = after[backwards][seat][0];
    }
  } while (1);
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  unsigned players = atoi(arguments[1]), games = atoi(arguments[2]);
  uint8_t deck[CARDS], *card = deck, after[2][10][16];
  for (int colour = 0; colour < 4; colour++) {
    for (int twice = 1; twice < 2 * WILD; twice++) *card++ = 16 * colour + twice / 2;
    *card++ = WILD;
    *card++ = WILD4;
  }
  for (unsigned backwards = 0; backwards < 2; backwards++)
    for (unsigned seat = 0; seat < players; seat++)
      for (int symbol = 0; symbol < 16; symbol++) {
        int steps = symbol == SKIP ? 2 : symbol == REVERSE ? -1 : 1;
        after[backwards][seat][symbol] = (seat + 2 * players + (backwards ? -steps : steps)) % players;
      }

  double turns = 0;
  clock_t began = clock();
  for (uint64_t game = 1; game <= games; game++) {
    uint64_t stream = game * 0xbf58476d1ce4e5b9;
    memcpy(stock, deck, CARDS);
    turns += turns_in_game((stream ^ stream >> 29) * 0x94d049bb133111eb, players, after);
  }
  printf("%f %f\n", (double)(clock() - began) / CLOCKS_PER_SEC, turns / games);
}
