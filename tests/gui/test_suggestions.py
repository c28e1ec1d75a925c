"""The import dialog suggests only what is safe, asks about the rest, and reads its decisions back."""

import numpy as np
import pytest

from core.sections.steps import Step
from tests.data_tab import DataTab
from tests.lookalikes import counted, cycles, risks, two_probabilities, winning_label

BY_MOUSE_AND_KEYS = pytest.mark.parametrize("window", ["mouse", "keyboard"], indirect=True)


def test_only_a_whole_word_sets_rows_aside_and_they_are_read_back(window, write):
    truth = ["card", "pending_transfer", "invalid_pin", "card", "Unknown"] * 2
    dialog = window.open(write(truth=truth, predicted=["card", "pending_transfer"] + truth[:4] * 2), confirm=False)
    assert "one of 3 classes" in dialog.sentence.plain_text
    assert "set aside as equivocal: 2 in “truth” (“Unknown”)." in dialog.sentence.plain_text


@BY_MOUSE_AND_KEYS
def test_the_verdict_is_suggested_and_its_confidence_questioned(window, write):
    dialog, (truth, risk) = window.open(write(**winning_label()), confirm=False), risks()
    assert "the labels in “verdict”" in dialog.sentence.plain_text
    window.choose(dialog.choices.rows[0].column, "confidence")
    assert ("whichever label" in dialog.message.plain_text, dialog.action.isEnabled()) == (True, False)
    window.click("Use “verdict”")
    window.click("Open")
    assert window.cells == counted(truth, risk >= 0.5)


def test_a_score_that_was_vouched_for_is_not_questioned_again(window, write):
    dialog = window.open(write(**winning_label()), confirm=False)
    window.choose(dialog.choices.rows[0].column, "confidence")
    window.click("Keep “confidence” as it is")
    window.click("Open")
    window.menu("reload")
    assert (window.dialog, window.document.project.model.column) == (None, "confidence")


def test_the_score_is_the_positive_classs_own_column(window, write):
    path, (truth, risk) = write(**two_probabilities()), risks()
    window.open(path)
    assert window.cells == counted(truth, risk >= 0.5)
    window.go("Data", "Rows")
    (data := DataTab(window)).change(Step.TRUTH)
    for label in data.editor.form.ticks.texts:
        data.pick(data.editor.form.ticks, label)
    data.apply()
    assert window.cells == counted(truth, risk >= 0.5)
    window.click("Use “.pred_healthy”")
    assert window.cells == counted(~truth, risk <= 0.5)


@pytest.mark.parametrize("answer", ["Negative", "A real measurement"])
def test_a_heap_of_zeros_is_asked_about_once(window, write, answer):
    dialog = window.open(write(**(columns := cycles(labels=(1, 0)))), confirm=False)
    assert ("“0” in column “Ct”" in dialog.message.plain_text, dialog.action.isEnabled()) == (True, False)
    window.choose(dialog.roles.boxes["Ct", "0"], answer)
    window.click("Open")
    window.type(window.sidebar.threshold.box, "35")
    window.menu("reload")
    flagged = (columns["Ct"] <= 35) & ((columns["Ct"] > 0) | (answer != "Negative"))
    assert (window.dialog, window.cells) == (None, counted(columns["reference"] == 1, flagged))


def test_many_not_detected_do_not_hide_a_backward_rule(window, write):
    dialog = window.open(write(**(columns := cycles("N gene", size=400))), confirm=False)
    window.choose(dialog.roles.boxes["N gene", "0"], "Negative")
    assert not dialog.action.isEnabled()
    window.click("Take its low values as positive")
    window.click("Open")
    window.type(window.sidebar.threshold.box, "35")
    assert window.cells == counted(columns["reference"] == "POS", (columns["N gene"] > 0) & (columns["N gene"] <= 35))


def test_a_tidy_file_of_probabilities_is_read_back_in_one_sentence(window, write):
    truth, risk = risks()
    dialog = window.open(write(y=truth.astype(int), risk=risk), confirm=False)
    assert dialog.sentence.plain_text == "The truth is “y” (positive when “1”), predicted by high values of “risk”."


def test_a_ct_scans_score_is_no_cycle_threshold(window, write):
    truth, risk = risks()
    dialog = window.open(write(y=truth, CT=(25 * risk).round()), confirm=False)
    assert "high values of “CT”" in dialog.sentence.plain_text


@BY_MOUSE_AND_KEYS
def test_a_value_within_0_to_1_is_read_back_and_can_be_corrected(window, write):
    truth, risk = risks()
    dialog = window.open(write(y=truth, x=risk), confirm=False)
    assert "“x” is read as a probability, starting from a threshold of 0.5." in dialog.sentence.plain_text
    window.click("Read it as a measurement")
    window.click("Open")
    assert not window.document.evaluation.is_probability


def test_a_lab_value_is_not_taken_for_a_probability(window, write):
    truth, risk = risks()
    dialog = window.open(write(y=truth, **{"cTnI (ng/mL)": risk}), confirm=False)
    assert "is read as a measurement" in dialog.sentence.plain_text
    window.click("Open")
    assert not window.document.evaluation.is_probability


@pytest.mark.parametrize("scale", [("1", "2", "3", "4"), ("0", "1", "2", "3"), ("F1", "F2", "F3", "F4")])
def test_this_grade_and_above(window, write, scale):
    grade, marker = np.tile([0, 1, 2, 3, 1], 4), ["ND", *(f"{at}.5" for at in range(1, 20))]
    dialog = window.open(write(diagnosis=np.array(scale)[grade], marker=marker), confirm=False)
    assert (dialog.roles.chosen, dialog.action.isEnabled(), dialog.roles.positive.hasFocus()) == ((), False, True)
    window.choose(dialog.roles.boxes["marker", "nd"], "Negative")
    window.choose(dialog.roles.positive, f"{scale[1]} and above")
    window.choose(dialog.roles.positive, f"{scale[2]} and above")
    window.click("Open")
    window.type(window.sidebar.threshold.box, "10")
    window.menu("reload")
    assert window.cells == counted(grade >= 2, np.arange(20) >= 10)
    assert window.document.project.words.positive == f"{scale[2]} or {scale[3]}"


def test_a_yes_or_no_of_1_and_0_is_about_all_the_positive_grades(window, write):
    dialog = window.open(write(diagnosis=[0, 1, 2, 3, 1, 3], predicted=[0, 1, 1, 1, 0, 0]), confirm=False)
    window.choose(dialog.roles.positive, "2 and above")
    window.click("Open")
    assert window.cells == (2, 1, 1, 2)


def test_two_classes_set_to_positive_are_both_named(window, write):
    dialog = window.open(write(truth=["flu", "covid", "well", "well"] * 2, score=range(10, 90, 10)), confirm=False)
    window.choose(dialog.roles.positive, "flu")
    window.choose(dialog.roles.boxes["truth", "covid"], "Positive")
    assert dialog.roles.positive.currentText() == "covid or flu"
    window.click("Open")
    assert "“covid or flu”" in window.text()


@BY_MOUSE_AND_KEYS
def test_truth_and_prediction_are_exchanged_in_one_click(window, write):
    window.open(write(a=["yes"] * 4 + ["no"] * 2, b=["yes"] + ["no"] * 5), confirm=False)
    window.click("Exchange truth and prediction")
    window.click("Open")
    assert (window.document.project.source.actual, window.cells) == ("b", (1, 3, 0, 2))


@BY_MOUSE_AND_KEYS
def test_a_second_score_is_one_click_away(window, write):
    truth, risk = risks()
    noise = np.random.default_rng(1).normal(size=(2, len(truth)))
    columns = {"age": (40 + 20 * truth + 5 * noise[0]).round(), "height": (170 + 9 * noise[0]).round(1)}
    dialog = window.open(write(y=truth, **columns, risk=risk, CEA=(5 + 2 * truth + noise[1]).round(2)), confirm=False)
    assert dialog.sentence.plain_text.endswith("“CEA” looks like a score too. Compare it as well")
    window.click("Compare it as well")
    assert "too" not in dialog.sentence.plain_text
    window.click("Open")
    assert [model.column for model in window.document.project.models] == ["risk", "CEA"]


def test_the_other_classs_probability_is_no_second_score(window, write):
    assert "too" not in window.open(write(**two_probabilities()), confirm=False).sentence.plain_text


@BY_MOUSE_AND_KEYS
@pytest.mark.parametrize("answer", ["Make “no” positive", "Take low values as positive", "Keep it as it is"])
def test_a_score_that_runs_backwards_is_put_right_in_one_click(window, write, answer):
    truth, risk = risks()
    dialog = window.open(write(renewed=np.where(truth, "no", "yes"), churn=(100 * risk).round()), confirm=False)
    assert "High values of “churn” go with the negative class" in dialog.message.plain_text
    assert not dialog.action.isEnabled()
    window.click(answer)
    window.click("Open")
    assert ("Clearly better than guessing" in window.text()) == (answer != "Keep it as it is")


def test_a_class_with_several_spellings_is_one_choice(window, write):
    truth, risk = risks()
    renewed = np.where(np.arange(len(truth)) % 3, np.where(truth, "No", "Yes"), np.where(truth, "N", "Y"))
    dialog = window.open(write(renewed=renewed, churn=(100 * risk).round()), confirm=False)
    box = dialog.roles.positive
    assert sorted(map(box.itemText, range(box.count()))) == ["No", "None: keep all the classes", "Yes"]
    window.click("Make “No” positive")
    window.click("Open")
    assert window.document.evaluation.counts.positives == truth.sum()


@pytest.mark.parametrize("other", ["Result", "Status", "Monthly fee"])
def test_a_file_of_results_alone_says_that_its_truth_is_a_guess(window, write, other):
    _, risk = risks()
    columns = {
        "Result": np.where(risk > 0.5, "Positive", "Negative"),
        "Status": np.where(np.arange(len(risk)) % 15, "Test", "QC"),
        "Monthly fee": (20 + 90 * risk).round(2),
    }
    dialog = window.open(write(risk=risk, **{other: columns[other]}, ward=["A"] * len(risk)), confirm=False)
    assert "they are only a guess. Are the truth and the results in different files?" in window.text(dialog)


@pytest.mark.parametrize(("name", "sign"), [("Order value", ""), ("Basket", "€")])
def test_money_is_no_second_score(window, write, name, sign):
    truth, risk = risks()
    dialog = window.open(
        write(y=truth, risk=risk, **{name: [f"{sign}{300 * each:.2f}" for each in risk]}), confirm=False
    )
    assert dialog.sentence.plain_text.endswith("predicted by high values of “risk”.")


def test_raters_are_read_back_together_and_their_gaps_by_row(window, write):
    ratings = {"A": ["yes", "", "", "no"], "B": ["yes", "no", "", ""], "C": ["no", "no", "", "no"]}
    path = write(**{f"Rater {name}": each * 5 for name, each in ratings.items()}, predicted=["yes", "no"] * 10)
    dialog = window.open(path, confirm=False)
    assert dialog.choices.actual.currentText() == "The majority of “Rater A”, “Rater B” and “Rater C”"
    assert "cannot be judged: 5 that no rater gave a class." in dialog.sentence.plain_text
    window.choose(dialog.choices.actual, "Rater A")
    assert "cannot be judged: 10 in “Rater A”." in dialog.sentence.plain_text


def test_the_preview_gives_a_long_text_the_room_that_there_is(window, write):
    text = "The parcel arrived late and the box had been opened by somebody on the way"
    preview = window.open(write(y=[1, 0] * 6, p=[1, 0] * 6, remark=[text, "Fine"] * 6), confirm=False).preview
    assert preview.item(0, 2).text() == text
    assert preview.columnWidth(2) > preview.fontMetrics().horizontalAdvance(text)


def test_money_is_offered_first_as_the_amount_and_an_id_never(window, write):
    truth, risk = risks()
    number = np.arange(len(risk))
    window.open(write(**{"Txn ID": 5000 + number}, age=20 + number % 50, y=truth, risk=risk, Amount=number % 90 + 0.5))
    window.set_costs(cost_action="15")
    window.click("Take each amount from a column…")
    box = window.page.stakes.amount.box
    assert [box.itemText(at) for at in range(1, box.count())] == ["From the column “Amount”", "From the column “age”"]
