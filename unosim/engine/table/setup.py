"""Setting the table: rules and scripts become the numbers that kernels read. Only checked values get here."""

from collections.abc import Mapping

from unosim.cards.effects import Action
from unosim.engine.compiler.blocks import copy_record
from unosim.engine.compiler.records import Build, blank, build_of, struct_of
from unosim.engine.scripts.encoding import encode_script
from unosim.engine.table.deck_setup import build_for, encode_effects, encode_side, pieces_of
from unosim.engine.table.layout import CERTAIN, FOLLOW_UPS, STUDIED, Table
from unosim.engine.table.sizes import NO_HAND
from unosim.rules.keys import Restriction, Rules
from unosim.strategy.language import EVERYTHING, Decision, Line, Look, Slip, Verb
from unosim.strategy.lineup import Lineup, Seating
from unosim.strategy.relevance import Given
from unosim.strategy.script import Strategy, lines_of, rate_of


def set_table(
    rules: Rules,
    lineup: Lineup,
    seed: int,
    matches: bool = False,
    drama: bool = False,
    worth: Mapping[str, str] | None = None,
) -> Table:
    table = blank(Table, build_for(rules.deck))
    table.seed, table.plays_matches = seed, matches
    _set_seats(table, rules, lineup)
    _set_rules(table, rules)
    _set_deck(table, rules)
    _set_scripts(table, rules, lineup)
    table.challenges = rules.wild4_restriction == Restriction.CHALLENGE and any(map(_challenges, lineup.strategies))
    table.breaks_down = rules.play_to_last_place or lineup.seating == Seating.ROTATE
    table.counts_drama = drama
    if worth:
        _set_worth_groups(table, rules, worth)
    table.counts_rare_metrics = drama or rules.deck.is_two_sided or rules.knockout_cards > 0
    if table.extras or _needs_follow_ups(table, rules):
        table.extras |= FOLLOW_UPS
    table.extras |= STUDIED if drama or worth else 0
    return table


def _needs_follow_ups(table: Table, rules: Rules) -> bool:
    """Say whether the plain copy of the game lacks anything that these rules have."""
    front = table.sides[0]
    return any(
        (
            rules.deck.is_two_sided,
            front.special or front.act_when_drawn or min(front.penalty) < 0,
            front.always_guilty or front.guilty_if_matching,
            rules.has_jumps or rules.play_same_number or rules.play_seven_zero or rules.wild_choices,
            rules.knockout_cards or rules.draw_limit or rules.stack_rising or rules.stack_limit,
        )
    )


def _set_seats(table: Table, rules: Rules, lineup: Lineup) -> None:
    players = len(lineup.strategies)
    teams = players // rules.teams_size
    table.players, table.teams, table.seating = players, teams, lineup.seating
    table.player_at[:players] = range(players)
    table.partners[:players] = [
        sum(1 << other for other in range(seat % teams, players, teams) if other != seat) for seat in range(players)
    ]
    table.handicap[: len(lineup.handicap)], table.has_handicap = lineup.handicap, any(lineup.handicap)


def _set_rules(table: Table, rules: Rules) -> None:
    for name in struct_of(Rules, Build.SMALL).FIELDS:
        setattr(table.rules, name, getattr(rules, name))
    table.turn_limit, table.jumps = rules.limits_turns, rules.has_jumps
    table.knockout_at = rules.knockout_cards or NO_HAND
    table.traces_chains = rules.stack_rising or Action.REFLECT in rules.deck.actions
    table.fines[:] = [_fine_for(rules, slip) for slip in Slip]
    all_may_finish = all(card.may_finish for card in rules.deck.cards.values()) and not rules.play_finish_on_number
    table.restricts_cards = not all_may_finish or rules.wild4_restriction == Restriction.ENFORCED


def _fine_for(rules: Rules, slip: Slip) -> int:
    """Overlooking a missed call has no fine of its own, and is in force when that one is."""
    return int(getattr(rules, "fines_missed_uno" if slip == Slip.OVERLOOK_UNO else f"fines_{slip.name.lower()}"))


def _set_worth_groups(table: Table, rules: Rules, groups: Mapping[str, str]) -> None:
    """Say in which group each card id is counted."""
    in_order = list(dict.fromkeys(groups.values()))
    table.card_ids = len(in_order)
    for tables, side in zip(table.sides, rules.deck.sides, strict=True):
        tables.card_id[: len(side.kinds)] = [in_order.index(groups[kind.card.id]) for kind in side.kinds]


def _set_deck(table: Table, rules: Rules) -> None:
    deck, (fronts, backs) = rules.deck, pieces_of(rules.deck)
    for number, side in enumerate(deck.sides):
        table.sides[number] = encode_side(rules, number)
        for symbol, effects in encode_effects(side, build_of(table)).items():
            table.card_effects[number][symbol] = effects
    table.deck_size, table.printed_pairs = deck.size, len(deck.pairs)
    table.deck[: deck.size] = range(deck.size) if deck.is_two_sided else fronts
    if deck.is_two_sided:
        table.faces[0][: deck.size] = fronts
        table.faces[1][: deck.size] = table.backs[: deck.size] = backs


def _challenges(strategy: Strategy) -> bool:
    return lines_of(strategy, Decision.CHALLENGE)[:1] != (Line(Verb.HOLD, "any"),)


def _set_scripts(table: Table, rules: Rules, lineup: Lineup) -> None:
    given, first_line = Given.of(rules, (len(lineup.strategies),)), 0
    for strategy in dict.fromkeys(lineup.strategies):
        players = [table.lineup[player] for player, other in enumerate(lineup.strategies) if other == strategy]
        for side in range(len(rules.deck.sides)):
            script = encode_script(strategy, given, rules.deck, side, build_of(table), first_line)
            table.lines[first_line : first_line + len(script.lines)] = script.lines
            first_line += len(script.lines)
            table.remembers |= script.remembers
            table.guesses_colours |= Look.NEXT_UNLIKELY in script.looks
            table.weighs_jumps |= table.restricts_cards or script.decisions[Decision.JUMP].end != 0
            for player in players:
                player.decisions[side][:] = script.decisions
        rates = [round(rate_of(strategy, slip) * CERTAIN) if table.fines[slip] else 0 for slip in Slip]
        table.extras |= sum(1 << slip for slip in Slip if rates[slip])
        for player in players:
            player.slip_rates[:] = rates
    copy_record(table.script_at, table.lineup)  # with `=`, the table would refer to itself, and be freed late


def seat_asker(table: Table, player: int, decision: Decision, address: int, argument: int) -> None:
    """Give one of a player's decisions to an asker. It may know and do all that any script could."""
    table.askers[player][decision].address, table.askers[player][decision].argument = address, argument
    for decisions in table.lineup[player].decisions:
        lines = decisions[decision]
        lines.opening, lines.holdable, lines.end = EVERYTHING, EVERYTHING, 1
        lines.only_ranks, lines.is_asked, lines.decision = False, True, decision
    copy_record(table.script_at[player], table.lineup[player])
    table.remembers = table.guesses_colours = True
    table.weighs_jumps |= decision == Decision.JUMP
    table.challenges |= decision == Decision.CHALLENGE and table.rules.wild4_restriction == Restriction.CHALLENGE
