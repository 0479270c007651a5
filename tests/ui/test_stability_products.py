import numpy as np
import pytest
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from driving import CTRL, Key, choose, click, drag, open_and_check, opened, press, settled, type_into
from model_files import named_solids
from pixels import is_colour, pixels
from shapes import box
from topple.ui.theme import theme


@pytest.fixture
def dresser(qtbot, tab, tmp_path):
    parts = {"Case": box((400, 600, 1000)), "Drawer": box((400, 500, 200), (10, 50, 700))}
    (tmp_path / "dresser.stl").write_bytes(named_solids(parts))
    return open_and_check(qtbot, tab, tmp_path / "dresser.stl")


def select_drawer(tab):
    section = opened(tab, tab.panel.model)
    click(section.parts.viewport(), section.parts.visualItemRect(section.parts.rows["Drawer"]).center())
    return section.part


def test_known_masses_are_typed_with_their_units_and_listed(qtbot, tab, dresser):
    type_into(select_drawer(tab).mass, "7.5 kg")
    settled(qtbot, tab)
    type_into(opened(tab, tab.panel.material).mass, "27.5kg")
    assert settled(qtbot, tab).mass_g == pytest.approx(27_500)
    table = opened(tab, tab.panel.inertia).parts
    assert [table.topLevelItem(1).text(column) for column in range(3)] == ["Drawer", "7.5 kg", "40 litres"]
    type_into(opened(tab, tab.panel.material).mass, "0")
    assert settled(qtbot, tab).mass_g > 200_000


def test_a_drawer_is_opened_by_typing_and_by_dragging(qtbot, tab, dresser):
    part, viewport = select_drawer(tab), tab.view.viewport
    type_into(part.shift[0], "200")
    typed = settled(qtbot, tab)
    assert (typed.size[0], typed.tip_angle_deg < dresser.tip_angle_deg) == (pytest.approx(610), True)
    viewport.look_from("Front")
    click(tab.view.selection.move_button)
    start, end = viewport.project(np.array([[x - typed.center_of_mass[0], -250, 800] for x in (550, 700)]))
    drag(viewport, start, end + QPointF(0, 5))
    settled(qtbot, tab)
    assert dict(tab.controller.settings.moves)["Drawer"] == pytest.approx((350, 0, 0), abs=25)
    press(Key.Key_Z, CTRL)
    assert settled(qtbot, tab).size[0] == pytest.approx(610)


def test_tests_are_added_changed_and_drawn(qtbot, tab, dresser):
    section, viewport = opened(tab, tab.panel.tilt).tests, tab.view.viewport
    section.add.menu().actions()[1].trigger()
    assert [each["test"] for each in settled(qtbot, tab).tests] == ["tilt=10"]
    assert np.degrees(np.arccos(viewport.item.stage.tilt[2, 2])) == pytest.approx(10)
    section.add.menu().actions()[3].trigger()
    assert settled(qtbot, tab).passes
    passing = is_colour(pixels(viewport.grab().toImage()), theme().tips, 20).sum()
    type_into(section.force, "30")
    assert not settled(qtbot, tab).passes
    assert is_colour(pixels(viewport.grab().toImage()), theme().tips, 20).sum() > passing + 300
    assert tab.panel.verdict.tests.text() == "It fails 1 of 2 tests."
    choose(section.unit, "newtons")
    assert settled(qtbot, tab).tests[1]["test"] == "push=30N"
    click(section.remove)
    assert len(settled(qtbot, tab).tests) == 1


def test_a_clicked_weight_takes_kilograms_and_rides_on_the_drawer(qtbot, tab, dresser):
    type_into(select_drawer(tab).shift[0], "20 cm")
    centre, viewport = settled(qtbot, tab).center_of_mass, tab.view.viewport
    section = opened(tab, tab.panel.weights)
    viewport.look_from("Front")
    click(section.place)
    click(viewport, viewport.project(np.array([[550 - centre[0], -250, 800]]))[0])
    settled(qtbot, tab)
    type_into(section.grams, "27.2 kg")
    settled(qtbot, tab)
    assert section.list.item(0).text().startswith("27.2 kg on Drawer")
    assert tab.controller.state.body.weights == ((27200, pytest.approx((550, 50, 800), abs=10)),)
    type_into(select_drawer(tab).shift[0], "100")
    settled(qtbot, tab)
    assert tab.controller.state.body.weights[0].position[0] == pytest.approx(450, abs=10)
    choose(opened(tab, section).part, "Nothing")
    settled(qtbot, tab)
    assert tab.controller.settings.weights[0].position[0] == pytest.approx(450, abs=10)
    assert (section.list.count(), tab.controller.settings.part_weights) == (1, ())


def test_boxes_take_units_or_refuse_them(qtbot, tab, dresser):
    section = opened(tab, tab.panel.tilt).tests
    section.add.menu().actions()[4].trigger()
    settled(qtbot, tab)
    type_into(section.force, "10 lbf")
    settled(qtbot, tab)
    type_into(section.push_height, "30 in")
    assert settled(qtbot, tab).tests[0]["test"] == "push=44.482N@762"
    for nonsense in ("3 kg", "1,5", "5 ft 3", "-4", "5 mmm"):
        type_into(section.push_height, nonsense)
        assert settled(qtbot, tab).tests[0]["test"] == "push=44.482N@762"
        assert (section.push_height.text(), section.push_height.property("role")) == ("762 mm", "refused")
    type_into(section.push_height, "2 cm mm")
    assert (settled(qtbot, tab).tests[0]["height_mm"], section.push_height.refusal) == (20, "")


def test_tests_make_the_headline_and_stay_with_their_file(qtbot, tab, dresser, tmp_path):
    for test, word in (("tilt=1", "Passed"), ("tilt=60", "Failed")):
        tab.controller.edit(tests=[test])
        assert settled(qtbot, tab).stands
        assert tab.panel.verdict.headline.text() == word
    tab.outputs.may_discard = lambda: True
    (tmp_path / "other.stl").write_bytes(named_solids({"Box": box((40, 40, 40))}))
    assert open_and_check(qtbot, tab, tmp_path / "other.stl").tests == []
    assert tab.panel.verdict.headline.text() == "Stands"


def test_a_test_gets_a_side_and_the_view_comes_back(qtbot, tab, dresser):
    before = tab.view.viewport.opts["distance"]
    section = opened(tab, tab.panel.tilt)
    section.tests.add.menu().actions()[1].trigger()
    settled(qtbot, tab)
    choose(section.tests.side, "The back")
    assert settled(qtbot, tab).tests[0]["achieved"] == pytest.approx(np.degrees(np.arctan(0.6)), abs=0.1)
    section.slider.setValue(400)
    assert tab.view.viewport.opts["distance"] > 1.05 * before
    click(section.header)
    assert tab.view.viewport.opts["distance"] == pytest.approx(before, rel=0.01)


def test_the_limit_of_a_weight_is_found_and_undone(qtbot, tab, dresser):
    tab.controller.edit(weights=[(50, (900, 300, 900))])
    settled(qtbot, tab)
    section = opened(tab, tab.panel.weights)
    click(section.find_limit)
    result = settled(qtbot, tab)
    assert result.tip_angle_deg == pytest.approx(result.min_angle_deg, abs=0.01)
    assert tab.controller.settings.weights[0].grams == section.grams.value() == result.mass_range_g[1]
    assert "at most" in section.limit.text()
    press(Key.Key_Z, CTRL)
    settled(qtbot, tab)
    assert (section.grams.value(), section.limit.isVisible()) == (50, False)


def test_a_first_weight_suits_the_model_and_its_limit_passes_overall(qtbot, tab, dresser):
    tab.controller.edit(mass_g="100kg", tests=["tilt=2"])
    settled(qtbot, tab)
    section = opened(tab, tab.panel.weights)
    click(section.add)
    assert settled(qtbot, tab).mass_g == pytest.approx(110_000)
    type_into(section.position[0], "900")
    settled(qtbot, tab)
    click(section.find_limit)
    result = settled(qtbot, tab)
    assert (result.passes, result.tip_angle_deg) == (True, pytest.approx(result.min_angle_deg, abs=0.01))
    assert "governs; the tests alone would allow at most" in section.limit.text()


def test_load_cases_share_a_table_and_edits_go_to_the_one_on_show(qtbot, tab, dresser):
    table = tab.panel.cases
    assert not table.isVisible()
    click(opened(tab, tab.panel.tilt).tests.add_case)
    settled(qtbot, tab)
    type_into(table.name, "Drawer out")
    tab.controller.edit(moves={"Drawer": (300, 0, 0)}, tests=["tilt=21"])
    assert not settled(qtbot, tab).passes
    assert (table.summary.text(), list(table.list.rows)) == ("It fails 1 of 2 load cases.", ["Case 1", "Drawer out"])
    click(table.list.viewport(), table.list.visualItemRect(table.list.rows["Case 1"]).center())
    assert settled(qtbot, tab).tip_angle_deg == dresser.tip_angle_deg
    assert tab.panel.name.text() == "dresser.stl: Case 1"
    tab.panel.show_page(tab.panel.fix_page)
    assert ("Remove the cases" in tab.panel.fix.details.text(), tab.panel.fix.apply.isVisible()) == (True, False)
    tab.panel.show_page(tab.panel.result_page)
    for _ in range(2):
        click(table.remove)
        settled(qtbot, tab)
    assert (table.isVisible(), tab.controller.settings.tests) == (False, ("tilt=21",))


def test_the_study_keeps_the_reports_title_and_author(qtbot, tab, dresser):
    def answer():
        dialog = QApplication.activeModalWidget()
        for line, text in zip(dialog.findChildren(QLineEdit), ("Dresser B", "Test lab"), strict=True):
            qtbot.keyClicks(line, text)
        qtbot.keyClick(line, Key.Key_Return)

    QTimer.singleShot(0, answer)
    tab.outputs.name_report()
    settled(qtbot, tab)
    assert (tab.controller.state.study.title, tab.controller.state.study.author) == ("Dresser B", "Test lab")
