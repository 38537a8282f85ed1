"""A learner's asker: it scores each option, and takes the best or, in practice, one at random by its score."""

from unosim.engine.compiler.bits import first, rarely, rest, select
from unosim.engine.compiler.blocks import add, add_first, dot, zeros_like
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.learning.features import describe_card, describe_colour, describe_seat, describe_situation, follower
from unosim.engine.learning.layout import FEATURES, PASSING, Learner, Moment, Option, Step, Subject
from unosim.engine.learning.practice import explore
from unosim.engine.table.layout import Freedom, Table
from unosim.engine.table.pieces import side_in_play, side_number
from unosim.engine.table.rng import random_below
from unosim.engine.table.seats import beside, by_hand_size, next_seat, opponents
from unosim.engine.table.side import ROULETTE
from unosim.engine.table.sizes import NO_CARD, Card
from unosim.strategy.language import Decision
from unosim.strategy.policy import CLASSES

# A table that stalls, or whose best moves go round in a circle, might never finish. So after this many turns it plays
# whenever it can, and makes one choice in so many at random.
PATIENCE, ONE_AT_RANDOM_IN = 1000, 4


def decide(table: Table, learner: Learner) -> int:
    step = learner.steps[learner.step_count]
    step.seat, step.subject = table.question.seat, _subject(table)
    step.class_count = CLASSES if step.subject == Subject.EFFECT else learner.class_count
    leaders = by_hand_size(table, opponents(table, step.seat), False)
    step.leader = beside(leaders, step.seat, table.backwards) if leaders else step.seat
    moment = _moment(table) if step.subject == Subject.CARD else _class_of(table, learner, table.top)
    describe_situation(table, learner, step, moment)
    _list_options(table, learner, step)
    _score_options(learner, step)
    if learner.practises:
        explore(table, learner, step)
    elif rarely(table.counts.turns > PATIENCE):
        if random_below(table, ONE_AT_RANDOM_IN) == 0:
            step.chosen = step.first_option + random_below(table, step.end_option - step.first_option)
    elif rarely(learner.counts_habits) and step.subject == Subject.CARD and moment == Moment.TURN:
        _count_habits(table, learner, step)
    return learner.options[step.chosen].member


@kernel
def _subject(table: Table) -> int:
    decision = table.question.decision
    if decision == Decision.NAME_COLOUR:
        return Subject.ROULETTE_COLOUR if table.pending == ROULETTE else Subject.COLOUR
    if decision <= Decision.JUMP:
        return Subject.CARD
    if decision == Decision.GIVE:
        return Subject.GIFT
    if decision == Decision.TARGET:
        return Subject.TARGET
    return Subject.ACCUSED if decision == Decision.CHALLENGE else Subject.EFFECT


@kernel
def _moment(table: Table) -> int:
    """The first four moments are the decisions of the same number."""
    decision, freedom = table.question.decision, table.question.freedom
    if freedom == Freedom.TAKES_ALL:
        return Moment.RUN if decision == Decision.PLAY else Moment.SUM
    return Moment.END_OF_RUN if decision == Decision.PLAY and freedom == Freedom.MUST_CHOOSE else decision


@kernel
def _class_of(table: Table, learner: Learner, card: Card) -> int:
    return learner.class_of[side_number(table)][card]


@kernel
def _new_option(learner: Learner, step: Step, member: int, of_class: int) -> Option:
    option = learner.options[step.end_option]
    step.end_option += 1
    for feature in range(FEATURES):  # after `clear`, LLVM would read the table afresh
        option.features[feature] = 0
    option.member, option.of_class = member, of_class
    return option


@kernel
def _list_options(table: Table, learner: Learner, step: Step) -> None:
    members = table.question.options
    step.first_option = step.end_option = learner.option_count
    while members:
        _add_option(table, learner, step, first(members))
        members = rest(members)
    is_draw = table.question.decision <= Decision.PLAY_DRAWN and table.question.freedom != Freedom.TAKES_ALL
    if table.question.may_pass and not (rarely(table.counts.turns > PATIENCE) and is_draw):
        option = _new_option(learner, step, NO_CARD, PASSING)
        if table.colours and not table.pending:  # the colour stays as it is
            colour = side_in_play(table).colour_number[first(table.colours)]
            describe_colour(table, step, option, colour, 0, next_seat(table, step.seat))


@kernel
def _add_option(table: Table, learner: Learner, step: Step, member: int) -> None:
    subject, top_class = step.subject, _class_of(table, learner, table.top)
    if subject <= Subject.GIFT:
        option = _new_option(learner, step, member, _class_of(table, learner, member))
        describe_card(table, step, option, member)
    elif subject <= Subject.ROULETTE_COLOUR:
        option, colour = _new_option(learner, step, member, top_class), side_in_play(table).colour_number[member]
        is_own = subject == Subject.COLOUR
        following = follower(table, step.seat, table.top, True) if is_own else next_seat(table, step.seat)
        describe_colour(table, step, option, colour, 0, following)
    elif subject <= Subject.ACCUSED:
        option = _new_option(learner, step, member, top_class)
        describe_seat(table, step, option, member)
    elif table.question.decision == Decision.WILD:
        _new_option(learner, step, member, member)
    else:
        classes = learner.effect_classes[side_number(table)][table.top][table.question.effect]
        _new_option(learner, step, member, classes[member])


@kernel
def _score_options(learner: Learner, step: Step) -> None:
    """Leave the best in `step.chosen`."""
    scoring = learner.weights.scorings[step.subject]
    by_class, by_feature = zeros_like(scoring.classes_by_row[0]), zeros_like(scoring.features_by_row[0])
    for place in range(step.row_count):
        add_first(by_class, scoring.classes_by_row[step.rows[place]], step.class_count)
        add(by_feature, scoring.features_by_row[step.rows[place]])
    best, highest = 0, -(1 << 62)
    for number in range(step.first_option, step.end_option):
        option = learner.options[number]
        weights = zeros_like(by_feature)
        add(weights, by_feature)
        add(weights, scoring.features_by_class[option.of_class])
        option.score = score = by_class[option.of_class] + dot(weights, option.features)
        best, highest = select(score > highest, number, best), max(score, highest)
    step.chosen = best


@cold_kernel
def _count_habits(table: Table, learner: Learner, step: Step) -> None:
    if table.hands[step.seat].size == 1 or step.end_option - step.first_option == 1:  # there is nothing to think about
        return
    offered = zeros_like(learner.offered[0])
    for number in range(step.first_option, step.end_option):
        offered[learner.options[number].of_class] = 1
    for place in range(step.row_count):
        row = step.rows[place]
        add(learner.offered[row], offered)
        learner.laid[row][learner.options[step.chosen].of_class] += 1
