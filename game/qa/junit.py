"""The results of `skidpad qa` as JUnit XML, which CI servers show."""

from collections.abc import Callable, Sequence
from xml.etree import ElementTree

from game.lab.tables import printable
from game.level.stations import Station
from game.qa.audit import Finding
from game.qa.drive import Outcome


def junit_xml(
    level: str,
    outcomes: Sequence[Outcome],
    findings: Sequence[Finding],
    command_for: Callable[[Station], str],
) -> bytes:
    """A test case for each station, and one for the audit."""
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name=printable(level))

    def case(group: str, name: str, seconds: float = 0.0) -> ElementTree.Element:
        names = {"classname": printable(f"{level}.{group}"), "name": printable(name)}
        return ElementTree.SubElement(suite, "testcase", names, time=f"{seconds:.3f}")

    for outcome in outcomes:
        element = case("stations", outcome.station.name, outcome.seconds)
        if outcome.verdict == "fail":
            _add(element, "failure", [*outcome.failures, f"See it: {command_for(outcome.station)}"])
        elif outcome.verdict == "skip":
            _add(element, "skipped", [outcome.excuse])
        if outcome.checks:
            ElementTree.SubElement(element, "system-out").text = _text(
                list(map(str, outcome.checks))
            )
    geometry = case("audit", "geometry")
    if findings:
        _add(geometry, "failure", list(map(str, findings)))
    counts = {
        "tests": "testcase",
        "failures": "*/failure",
        "errors": "*/error",
        "skipped": "*/skipped",
    }
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
    suite.set("time", f"{sum(each.seconds for each in outcomes):.3f}")
    ElementTree.indent(suites)
    return bytes(ElementTree.tostring(suites, "utf-8", xml_declaration=True)) + b"\n"


def _add(case: ElementTree.Element, tag: str, lines: list[str]) -> None:
    ElementTree.SubElement(case, tag, message=printable(lines[0])).text = _text(lines)


def _text(lines: list[str]) -> str:
    """XML cannot hold control characters, even escaped."""
    return "\n".join(map(printable, lines))
