"""The rules of play in words: the table, the start, a turn, jumps, calls, going out and matches."""

from collections.abc import Iterator

from unosim.cards.deck import Card
from unosim.cards.effects import DRAWS, SKIPS, Action
from unosim.errors import join_words
from unosim.reporting.rulebook.cards import describe_deck
from unosim.reporting.rulebook.terms import Term, Terms, only_reverses, plural
from unosim.rules.keys import MatchFormat, NextDealer, Restriction, Rules, StartCard, StartWild4, SumJump
from unosim.strategy.lineup import MAX_PLAYERS, MIN_PLAYERS, why_not_seated
from unosim.wording.phrases import many

FATES = {StartWild4.REINSERT: "shuffle it back into the stock", StartWild4.DISCARD: "leave it on the pile"}


def table(rules: Rules, terms: Terms) -> Iterator[str]:
    yield from describe_deck(rules)
    if terms.deck.has_plain and terms.plain != "number":
        yield f"A plain card is any coloured card without an effect{' of its own' if terms.seven_zero else ''}."
    counts = [str(n) for n in range(MIN_PLAYERS, MAX_PLAYERS + 1) if not why_not_seated(rules, n)]
    if rules.has_teams:
        teams = f"in teams of {rules.teams_size}, with partners evenly spaced round the table"
        yield f"{join_words(counts)} can play, {teams}."
    else:
        yield f"{counts[0]} to {counts[-1]} can play." if len(counts) > 2 else f"{join_words(counts)} can play."


def start(rules: Rules, terms: Terms) -> Iterator[str]:
    yield f"Shuffle, deal {many(rules.deal_cards, 'card')} each, and turn up the top card of the rest, the stock."
    yield "The player on the dealer's left starts, and play goes to the left."
    front = set(rules.deck.sides[0].cards.values())
    if all(card.is_plain for card in front):
        return
    if rules.start_card == StartCard.NUMBER:
        yield f"Until a {terms.plain} shows, turn up further cards on top of it. If the stock has none, deal again."
        return
    for fate, has_penalty in ((rules.start_wild4, True), (rules.start_wild, False)):
        black = {card for card in front if card.black and card.has_penalty == has_penalty}
        if black and fate != StartWild4.PLAY:
            front -= black
            cards = terms.where(black.__contains__, f"black card {'with' if has_penalty else 'without'} a penalty")
            yield f"If the card is {cards.a}, {FATES[fate]} and turn up another."
    yield from _start_card(rules, terms, front)


def _start_card(rules: Rules, terms: Terms, starters: set[Card]) -> Iterator[str]:
    ignored = rules.start_card == StartCard.IGNORE
    if ignored:
        yield "The card that starts has no effect."
    elif any(card.does for card in starters):
        yield "The card that starts counts as played by the dealer, with its usual effect."
    turners = terms.where(lambda card: card in starters and only_reverses(card))
    if turners and rules.start_card == StartCard.OFFICIAL:
        yield f"After {turners.a}, though, the dealer starts, and play goes to the right."
    black = terms.where(
        lambda card: card in starters and card.black and (ignored or Action.ROULETTE not in card.actions), "black card"
    )
    if black and terms.deck.has_coloured:
        namer = "The dealer" if rules.start_card == StartCard.DEALER else "The player on the dealer's left"
        yield f"{namer} names the colour if {black.a} starts."
    if ignored:
        return
    restricted = terms.where(lambda card: card in starters and card.restricted)
    if restricted and rules.wild4_restriction == Restriction.CHALLENGE:
        yield f"{restricted.opening} that starts the game cannot be challenged."
    if any(card.actions & {*DRAWS, Action.DISCARD, Action.GIVE} for card in starters):
        yield "A start card makes nobody draw at once, discard or give cards."
    if any(card.actions & {Action.TAKE, Action.PEEK} for card in starters):
        yield "A start card takes no cards, and shows no hand."
    hand_movers = {Action.SWAP_HANDS, Action.PASS_HANDS, Action.SHUFFLE_HANDS}
    if terms.seven_zero or terms.deck.has_wild_choices or any(card.actions & hand_movers for card in starters):
        yield "A start card never swaps, passes, shuffles or shows hands."


def turn(rules: Rules, terms: Terms) -> Iterator[str]:
    fits = "anything" if rules.play_black_on_black else f"anything but {terms.black.a}, unless it answers a penalty"
    black = f" {terms.black.opening} fits on {fits}." if terms.black else ""
    if terms.deck.has_coloured:
        yield f"Play one card that has the current colour, or the number or symbol of the top card.{black}"
    else:
        yield f"Play one card.{black}"
    if rules.play_same_number and terms.deck.has_plain:
        alike = "number" if terms.plain == "number" else "number or symbol"
        yield (
            f"After a {terms.plain} you may lay more cards of that {alike}, in any colours, but not after drawing or "
            "when jumping in. Only the last one counts as the top card."
        )
    when = "If you cannot play, or would rather not," if rules.draw_voluntary else "You must play if you can. If not,"
    at_most = f", but no more than {many(rules.draw_limit, 'card')}" if rules.draw_limit else ""
    yield f"{when} draw {f'until you get a card that fits{at_most}' if rules.draw_until_playable else 'one card'}."
    if rules.draw_voluntary:
        yield "With nothing left to draw, you must play if you can."


def jumps(rules: Rules, terms: Terms) -> Iterator[str]:
    if not terms.deck.has_coloured:
        return
    if rules.jump_identical:
        whose = "even on your own card" if rules.jump_pairs else "unless you played that card"
        yield f"If you hold a coloured card identical to the top card, you may play it out of turn, {whose}."
    if rules.jump_pairs:
        yield (
            "When you lay a single coloured card and hold its twin, you may lay that too, as a jump on your own card, "
            "before anyone else. The dealer makes no pair with the start card."
        )
        if terms.seven_zero:
            yield f"A pair of {join_words([plural(card.name) for card in terms.seven_zero.cards])} takes effect once."
    if rules.jump_identical or rules.jump_pairs:
        yield from _cards_jumped_on(rules, terms)
    has_sums = rules.jump_sum != SumJump.OFF and terms.deck.has_numbers
    if has_sums:
        colours = "all of its colour" if rules.jump_sum == SumJump.SAME_COLOUR else "of any colours"
        only = ", but only if they are your whole hand" if rules.jump_sum_only_to_win else ""
        yield (
            "When another player lays one number card, you may jump in with two or more numbers that add up to it, "
            f"zeros allowed, {colours}{only}."
        )
        if not rules.jump_sum_only_to_win:
            quiet = f", and {terms.seven_zero.a} in it does nothing" if terms.seven_zero else ""
            yield f"Each card of a sum counts as the top card. Nobody may sum on a sum{quiet}."
        if terms.plain != "number":
            numbers = terms.where(lambda card: card.number is not None).cards
            counted = [card.name if card.name == card.id else f"{card.name} (as {card.id})" for card in numbers]
            yield f"For sums, the numbers are {join_words(counted, 'and')}."
        yield f"You can go out with a sum without calling {terms.call}."
    if rules.jump_identical or has_sums:
        yield "The quickest player jumps, and play goes on from there. You may jump on the start card too."
        if terms.seven_zero:
            yield f"{terms.seven_zero.opening} moves the hands before anyone may jump in."
    if rules.has_jumps and rules.deck.is_two_sided and terms.doing([Action.FLIP]):
        yield "Nobody may jump in or lay a pair straight after a flip."


def _cards_jumped_on(rules: Rules, terms: Terms) -> Iterator[str]:
    if skips := terms.where(lambda card: not card.black and card.actions & SKIPS, "card that skips"):
        yield f"{skips.opening} that is jumped on skips nobody: only the last one counts."
    if reverses := terms.where(lambda card: not card.black and Action.REVERSE in card.actions, "card that reverses"):
        yield f"Every {reverses} changes the direction, so two of them keep it."
    if terms.coloured_penalty:
        effect = "adds to the penalty" if rules.stack_draw2 else "leaves the penalty as it is"
        yield f"{terms.coloured_penalty.opening} that jumps in {effect}."
        if terms.deck.has_deflections:
            yield "A jump on a card that deflected a penalty carries the penalty on."


def calls(rules: Rules, terms: Terms) -> Iterator[str]:
    if rules.fines_missed_uno:
        yield (
            f"Call {terms.call} when you play down to one card. If you forget and an opponent notices, "
            f"draw {many(rules.fines_missed_uno, 'card')}."
        )
        if rules.jump_pairs and terms.deck.has_coloured:
            yield "Call it also when you play down to two identical coloured cards, or you cannot lay them as a pair."
    else:
        yield f"There is no fine for not calling {terms.call}."


def knockouts(rules: Rules, terms: Terms) -> Iterator[str]:
    if not rules.knockout_cards:
        return
    yield (
        f"If you take a card and then hold {rules.knockout_cards} or more, you are out of the game at once. Your hand "
        "is set aside, and joins the discards at the next reshuffle."
    )
    if_first = ", if nobody has gone out" if rules.play_to_last_place else ""
    winner = "team" if rules.has_teams else "player"
    yield f"The last {winner} at the table wins{if_first}, and their own cards count nothing."
    yield f"A hand that was knocked out counts {many(rules.score_knockout, 'point')}."


def going_out(rules: Rules, terms: Terms) -> Iterator[str]:
    yield f"The first player with no cards wins{' for their team' if rules.has_teams else ''}."
    if rules.play_finish_on_number:
        yield f"Your last card must be a {terms.plain}: any other card cannot be played while it is your only one."
    if terms.deck.has_shedding:
        yield "You can go out by discarding or giving away your last cards too, whatever they are."
    yield "A last card moves no hands, and nobody may answer it, challenge it or jump on it."
    if terms.doing([Action.TAKE, Action.PEEK]):
        yield "It takes no cards, and shows no hand."
    if terms.where(lambda card: card.actions & {*DRAWS, Action.REFLECT}):
        yield "It still makes the others draw, but not you."
    if terms.doing([Action.FLIP]) and rules.deck.is_two_sided:
        flips = rules.play_last_card_flips
        yield "It still flips, so the other side is counted." if flips else "It turns nothing over."
    if terms.deck.penalty_sizes:
        yield "If it leaves a penalty, whoever would face that draws it all before hands are counted, unless it is you."
    yield f"Count the hands that are left: {'; '.join(_values(terms))}."
    if rules.play_to_last_place:
        yield (
            "The others then play on for their places until one is left, but only the first count is scored. If that "
            "play cannot be finished, those still in share the next place."
        )


def _values(terms: Terms) -> list[str]:
    at_face_value = [card for card in terms.cards if card.name == str(card.points)]
    others = [card for card in terms.cards if card not in at_face_value]
    values = [
        f"{Term(tuple(card for card in others if card.points == points)).a} at {many(points, 'point')}"
        for points in sorted({card.points for card in others})
    ]
    if at_face_value and any(card.name.isdigit() for card in others):
        return [*values, "other numbers at face value"]
    return ["numbers at face value", *values] if at_face_value else values


def match(rules: Rules, terms: Terms) -> Iterator[str]:
    target = many(rules.match_target, "point")
    yield {
        MatchFormat.POINTS: f"After each game the winner scores the losers' hands. The first to reach {target} wins.",
        MatchFormat.PENALTY: (
            f"After each game every loser scores their own hand. When someone reaches {target}, the lowest total wins."
        ),
        MatchFormat.CHIPS: (
            "After each game every loser pays the value of their hand to the winner, going into debt if need be. After "
            f"{many(rules.match_games, 'won game')}, the highest balance wins."
        ),
    }[rules.match_format]
    if rules.match_format != MatchFormat.POINTS:
        yield "Tied winners share the win."
    if rules.has_teams:
        partners = "like any loser's" if rules.score_partner_hands else "0"
        yield f"Partners add up their scores. The hands of the winner's partners count {partners}."
    next_dealer = {
        NextDealer.WINNER: "Whoever goes out deals the next game.",
        NextDealer.ROTATE: "After each game the deal passes to the left.",
        NextDealer.RANDOM: "Cut again before every game.",
    }[rules.match_dealer]
    yield f"Cut for the first deal: the highest card deals. {next_dealer}"
    yield "A game that nobody wins scores nothing, and the same dealer deals again."
    if rules.match_reseat_every:
        games = "won game" if rules.match_reseat_every == 1 else many(rules.match_reseat_every, "won game")
        yield f"Draw for new seats after every {games}{', keeping partners evenly spaced' if rules.has_teams else ''}."


def simulation(rules: Rules, terms: Terms) -> Iterator[str]:
    yield f"A game is given up after {many(rules.limits_turns, 'turn')}."
    yield (
        f"Playing time assumes {many(rules.pace_deal, 'second')} to deal, {rules.pace_turn} for a turn, "
        f"{rules.pace_draw} for each card drawn and {rules.pace_reshuffle} for a reshuffle."
    )
