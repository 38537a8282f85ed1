"""The rules of ending a game in words: knockouts, going out, the scores and matches."""

from collections.abc import Iterator

from unosim.cards.effects import DRAWS, Action
from unosim.reporting.rulebook.terms import Term, Terms
from unosim.rules.keys import MatchFormat, NextDealer, Rules
from unosim.wording.phrases import many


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
        yield (
            "It still flips, so the other side is counted." if rules.play_last_card_flips else "It turns nothing over."
        )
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
    if not at_face_value:
        return values
    if any(card.name.isdigit() for card in others):
        return [*values, "other numbers at face value"]
    return ["numbers at face value", *values]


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
