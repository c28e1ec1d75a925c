"""Merged cells, hidden rows and formulas, in each kind of sheet."""

import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt

from tests.conftest import cells, refusal, results, said

LABELS = ("--actual", "y", "--predicted", "p")
ROWS = [["id", "y", "p"], ["A", 1, 1], ["B", 1, 1], ["C", 1, 0], ["D", 0, 0], ["E", 0, 0], ["F", 0, 1], ["G", 0, 0]]


def xlsx(path, rows, merges=(), hidden=()):
    sheet = (book := openpyxl.Workbook()).active
    for row in rows:
        sheet.append(row)
    for top, bottom, column in merges:
        sheet.merge_cells(start_row=top + 1, end_row=bottom + 1, start_column=column + 1, end_column=column + 1)
    for row in hidden:
        sheet.row_dimensions[row + 1].hidden = True
    book.create_sheet("Empty", 0)
    book.save(path)


def xls(path, rows, merges=(), hidden=()):
    sheet = (book := xlwt.Workbook()).add_sheet("Data", cell_overwrite_ok=True)
    for at, row in enumerate(rows):
        sheet.row(at).hidden = at in hidden
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    for top, bottom, column in merges:
        sheet.write_merge(top, bottom, column, column, rows[top][column])
    book.save(str(path))


def spans(rows, merges):
    """Each cell with the number of rows it spans, which is 0 for one that is covered."""
    heights = {(row, column): 0 for top, bottom, column in merges for row in range(top, bottom + 1)}
    heights |= {(top, column): bottom - top + 1 for top, bottom, column in merges}
    return [[(cell, heights.get((at, column), 1)) for column, cell in enumerate(row)] for at, row in enumerate(rows)]


def web_page(path, rows, merges=(), hidden=()):
    lines = [
        ("<tr style='display: none'>" if at in hidden else "<tr>")
        + "".join(f"<td rowspan={height}><b>{cell}</b>&nbsp;" for cell, height in row if height)
        for at, row in enumerate(spans(rows, merges))
    ]
    path.write_text(f"<html><table><tr><td>Our lab</table><table>{''.join(lines)}</table></html>")


def ods(path, rows, merges=(), hidden=(), below=""):
    def cell(text, height):
        if not height:
            return "<table:covered-table-cell/>"
        start = f'<table:table-cell office:value-type="string" table:number-rows-spanned="{height}">'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    lines = "".join(
        f'<table:table-row table:visibility="{"filter" if at in hidden else "visible"}">'
        f"{''.join(cell(*each) for each in row)}</table:table-row>"
        for at, row in enumerate(spans(rows, merges))
    )
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {names}><office:body><office:spreadsheet><table:table table:name="Data">'
            f"{lines}{below}</table:table></office:spreadsheet></office:body></office:document-content>",
        )


every_kind = pytest.mark.parametrize("save", [xlsx, xls, ods, web_page])


@every_kind
def test_a_merged_cell_holds_for_all_its_rows(tmp_path, save):
    save(path := tmp_path / "merged.xls", ROWS, merges=[(1, 3, 1), (4, 7, 1), (4, 5, 2)])
    found = results(path, *LABELS)
    assert (cells(found), found["rows"]["left_out"]) == ((2, 1, 1, 3), 0)


@every_kind
def test_hidden_rows_are_asked_about(tmp_path, save):
    save(path := tmp_path / "filtered.xls", [*ROWS, ["Total", 2, 2]], hidden=[2, 6])
    assert "(2 in all, from row 3)" in refusal(path, *LABELS)
    skipped, used = (results(path, *LABELS, "--hidden-rows", answer) for answer in ("skip", "use"))
    assert (cells(skipped), skipped["rows"]["excluded"], skipped["rows"]["left_out"]) == ((1, 0, 1, 3), 2, 0)
    assert (cells(used), used["rows"]["excluded"]) == ((2, 1, 1, 3), 0)


def test_hidden_rows_that_are_no_cases_raise_no_question(tmp_path):
    xlsx(path := tmp_path / "d.xlsx", [["Title"], *ROWS, [], ["Total", 3, 3]], hidden=[0, 9, 10])
    assert cells(results(path, *LABELS)) == (2, 1, 1, 3)


def test_a_project_keeps_its_excluded_rows(tmp_path):
    xlsx(path := tmp_path / "d.xlsx", ROWS, hidden=[2, 6])
    results(path, *LABELS, "--hidden-rows", "skip", "--save", project := tmp_path / "p.fourfold")
    assert results(project)["rows"]["excluded"] == 2
    assert "hidden in the sheet" in said(project)


def test_a_typed_table_with_merged_headings(tmp_path):
    rows = [["", "", "Predicted"], ["", "", "Yes", "No"], ["Actual", "Yes", 35, 5], ["", "No", 15, 45]]
    xlsx(path := tmp_path / "d.xlsx", rows, merges=[(2, 3, 0)])
    assert cells(results(path)) == (35, 15, 5, 45)


def test_a_heading_merged_over_two_rows_of_headers(tmp_path):
    xlsx(path := tmp_path / "d.xlsx", [["id", "y", "Model"], ["", "", "p"], *ROWS[1:]], merges=[(0, 1, 0), (0, 1, 1)])
    assert cells(results(path, *LABELS)) == (2, 1, 1, 3)


def with_formulas(path, calculated):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(ROWS):
            sheet.write_row(at, 0, row)
            sheet.write(at, 3, *((f"=C{at + 1}", None, row[2] if calculated else 0) if at else ("copy",)))
        sheet.write_row(len(ROWS), 0, ["Total", "=SUM(B2:B8)"])


def test_a_formula_never_calculated_is_not_a_value(tmp_path):
    with_formulas(zeros := tmp_path / "zeros.xlsx", calculated=False)
    xlsx(blanks := tmp_path / "blanks.xlsx", [[*ROWS[0], "copy"], *([*row, "=C2"] for row in ROWS[1:])])
    for path in (zeros, blanks):
        assert "formulas in column “copy”" in refusal(path, "--actual", "y", "--predicted", "copy")
        assert "formulas in column “copy”" in refusal(path, "--actual", "y", "--score", "copy")
        assert cells(results(path, *LABELS)) == (2, 1, 1, 3)
    with_formulas(path := tmp_path / "values.xlsx", calculated=True)
    assert cells(results(path, "--actual", "y", "--predicted", "copy")) == (2, 1, 1, 3)


def test_a_typed_table_of_formulas_never_calculated(tmp_path):
    xlsx(path := tmp_path / "d.xlsx", [["Actual \\ Predicted", "Yes", "No"], ["Yes", "=1+1", "=2"], ["No", "=3", 4]])
    assert "formulas in the table" in refusal(path)


def test_a_stray_far_cell_in_an_opendocument_sheet(tmp_path):
    void = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    ods(path := tmp_path / "d.ods", ROWS, below=void)
    assert cells(results(path, *LABELS)) == (2, 1, 1, 3)
    stray = '<table:table-cell table:number-columns-repeated="25"/><table:table-cell office:value-type="string"/>'
    ods(path, ROWS, below=f"{void}<table:table-row>{stray}</table:table-row>")
    assert "reaches row 1,048,009 and column 26" in refusal(path, *LABELS)


def test_a_stray_far_cell_in_a_workbook_that_does_not_state_its_size(tmp_path):
    sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
    for row in [*ROWS, *[[]] * 12_000, [None] * 9999 + [" "]]:
        sheet.append(row)
    book.save(path := tmp_path / "d.xlsx")
    assert cells(results(path, *LABELS)) == (2, 1, 1, 3)


def test_a_web_table_that_breaks_off(write):
    assert "breaks off" in refusal(write("<table><tr><td>y<td>p<tr><td>1<td>1<tr><td>0<td>0"), *LABELS)


@pytest.mark.parametrize("shown_as", ["0.00%", "0.0%"])
def test_a_percentage_typed_among_plain_numbers_is_read_as_it_is_shown(tmp_path, shown_as):
    book = openpyxl.Workbook()
    for row in [("truth", "HbA1c"), (0, 5.2), (1, 0.068), (1, 7.1), (0, 6.1)]:
        book.active.append(row)
    book.active["B3"].number_format = shown_as
    book.save(path := tmp_path / "data.xlsx")
    assert cells(results(path, "--actual", "truth", "--score", "HbA1c", "--threshold", 6.5)) == (2, 0, 0, 2)


def test_so_it_is_in_the_other_kinds_of_workbook(tmp_path):
    rows = [("truth", "HbA1c"), (0, 5.2), (1, 7.1), (0, 6.1)]
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for at, (truth, value) in enumerate([*rows, (1, 0.068)]):
        sheet.write(at, 0, truth)
        sheet.write(at, 1, value, xlwt.easyxf(num_format_str="0.0%" if value == 0.068 else "General"))
    book.save(str(tmp_path / "data.xls"))

    def row(*typed):
        written = (f'<table:table-cell office:value-type="{kind}" office:value="{value}"/>' for kind, value in typed)
        return f"<table:table-row>{''.join(written)}</table:table-row>"

    plain = "".join(row(("float", truth), ("float", value)) for truth, value in rows[1:])
    ods(tmp_path / "data.ods", rows[:1], below=plain + row(("float", 1), ("percentage", 0.068)))
    for name in ("data.xls", "data.ods"):
        found = results(tmp_path / name, "--actual", "truth", "--score", "HbA1c", "--threshold", 6.5)
        assert cells(found) == (2, 0, 0, 2), name
