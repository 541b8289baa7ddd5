"""Finds the ankles, toes, heels and pelvis among a file's marker names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from bridge.labfiles.cells import listed, plain
from bridge.labfiles.options import Options
from tripcore import InputError
from tripcore.series import POINTS, seen
from tripcore.walk import Floats

# Names without their side, case or punctuation; the best first. 'a+b' is the mean of two markers.
FOOT_PARTS = {
    "ankle": (
        # The lateral malleolus, then the joint's centre, then the foot segment's origin.
        "ank ankle lm fal lmal anklelat anklelateral latankle lateralankle latank anklat lank "
        "ankleout malleoluslat malleoluslateral lateralmalleolus latmalleolus latmal mallat "
        "malleolus mal mall ml lma ankl anl anklel lankle ajc anklejc anklejoint anklejointcenter "
        "anklecenter tio foot talus"
    ),
    "toe": (
        "toe fm2 mt1+mt5 mt2 toetip toes fm1+fm5 toein+toeout toemed+toelat forefoot2 "
        "meta2 mth2 mth1+mth5 met1+met5 fmh+vmh smh sm fm+vm "
        "2mt 1mt+5mt toebase ball ballfoot bigtoe footindex hallux met foo"
    ),
    "heel": "hee heel fcc cal calc ca heelback heelfoot calcaneus hl",
}
PELVIS = (
    "pelvis phiporigin "
    "lasi+rasi+lpsi+rpsi lasis+rasis+lpsis+rpsis lias+rias+lips+rips lfwt+rfwt+lbwt+rbwt "
    "lwaistfront+rwaistfront+lwaistback+rwaistback waistlfront+waistrfront+waistlback+waistrback "
    "lasi+rasi+sacr+sacr lasis+rasis+sacr+sacr lasis+rasis+sacrum+sacrum "
    "lasis+rasis+vsacral+vsacral waistlfront+waistrfront+waistback+waistback pelo hips hip "
    "midhip lhip+rhip lasi+rasi lasis+rasis lpsi+rpsi lpsis+rpsis sacr sacrum vsacral com "
    "centerofmass centreofmass centerofgravity"
)
_SPELLINGS = ("{0}{2}", "{1}{2}", "{2}{0}", "{2}{1}", "{0}t{2}", "p{1}{2}")  # l, left, the part
_SEPARATOR = re.compile(r"[:_ .\-/]+")
_ENDING = re.compile(r"(marker|study|4x4|positions?)$")  # of OpenCap, Theia3D and Captury
_VIRTUAL = re.compile(r"(^|:)V$")  # Cortex marks computed points, as in V_L.Ankle_JC
_NOT_A_POSITION = re.compile(
    r"(?<![a-z])(vel|velocity|acc|accel|acceleration|force|moment|angle|gyr|gyro|rot|rotation|grf"
    r"|cop)(?![a-z])"
)
Mean = tuple[str, ...]  # labels whose mean is one point
Choices = Mapping[str, list[Mean]]  # for each field of a Walk, the ways to get it, the best first
FAR_MORE = 1.5  # times as often must a worse marker be seen, to take a better one's place
HARDLY = 0.1  # of the best subject's samples: less is a leftover of the labelling, not a person


def _spelled(side: str, part: str) -> list[str]:
    return [form.format(side[0], side, part) for form in _SPELLINGS]


def _known_names() -> dict[str, str]:
    """Every spelling that is understood, and the name that it stands for."""
    parts = {part for names in FOOT_PARTS.values() for part in re.split("[ +]", names)}
    names = {name: name for name in re.split("[ +]", PELVIS)}
    for side in ("left", "right"):
        for part in sorted(parts | {"asi", "psi", "asis", "psis", "ias", "ips", "hip"}):
            names |= dict.fromkeys(_spelled(side, part), side[0] + part)
    return names


def _means(field: str) -> list[Mean]:
    """The known names that give a Walk's field, the best first."""
    side, _, part = field.partition("_")
    prefix, names = (side[0], FOOT_PARTS[part]) if part else ("", PELVIS)
    return [tuple(prefix + name for name in mean.split("+")) for mean in names.split()]


_KNOWN = _known_names()
_MEANS = {field: [(mean, set(mean)) for mean in _means(field)] for field in POINTS}


@dataclass(frozen=True)
class Selection:
    """What a file's names offer. Its numbers then decide: what is seldom seen gives way."""

    subjects: Mapping[str, Choices]
    given: frozenset[str]  # the fields whose markers the user named

    @property
    def labels(self) -> list[str]:
        means = (mean for each in self.subjects.values() for ways in each.values() for mean in ways)
        return list(dict.fromkeys(label for mean in means for label in mean))

    def points(
        self, markers: Mapping[str, Floats]
    ) -> tuple[dict[str, Floats], dict[str, str], str]:
        """The walker's points, the markers that each came from, and those markers' prefix."""
        bodies = {name: self._body(choices, markers) for name, choices in self.subjects.items()}
        most = max(feet for *_, feet in bodies.values())
        present = [name for name, (*_, feet) in bodies.items() if feet >= HARDLY * most]
        if len(present) > 1 and "" not in present:
            raise InputError(
                f"there are several subjects: {listed(present)}; choose with --map subject=NAME"
            )
        return *bodies[min(present)][:2], min(present)

    def _body(
        self, choices: Choices, markers: Mapping[str, Floats]
    ) -> tuple[dict[str, Floats], dict[str, str], int]:
        """Points, their sources, and in how many samples the foot that is seen less is seen."""
        points, sources, counts = {}, {}, dict.fromkeys(POINTS, 0)
        for name, means in choices.items():
            for mean in means:
                parts = [markers[label] for label in mean]
                point = parts[0] if len(parts) == 1 else np.asarray(sum(parts)) / len(parts)
                count = int(np.count_nonzero(seen(point)))
                if count > FAR_MORE * counts[name]:
                    points[name], counts[name] = point, count
                    sources[name] = "+".join(dict.fromkeys(mean))
                if FAR_MORE * counts[name] > len(point):
                    break
        for side in ("left", "right"):
            ankle, shoe = f"{side}_ankle", min(counts[f"{side}_heel"], counts[f"{side}_toe"])
            if shoe > FAR_MORE * counts[ankle] and not (ankle in self.given and counts[ankle]):
                counts[ankle] = shoe  # it will be estimated from those two
                points.pop(ankle, None)
                sources.pop(ankle, None)
        return points, sources, min(counts["left_ankle"], counts["right_ankle"])


def select_markers(labels: list[str], options: Options) -> Selection:
    given = {name: _given(name, text, labels, options) for name, text in options.points.items()}
    subjects = {name: _choices(known) | given for name, known in _by_subject(labels).items()}
    if options.subject is not None:
        if plain(options.subject) not in map(plain, subjects):
            raise InputError(
                f"there is no subject '{options.subject}'; found: {listed(list(subjects))}"
            )
        subjects = {
            name: c for name, c in subjects.items() if plain(name) == plain(options.subject)
        }
    elif given.get("left_ankle"):
        owner = _subject_of(given["left_ankle"][0][0], list(subjects))
        subjects = {owner: subjects.get(owner, given)}
    walkers = {name: choices for name, choices in subjects.items() if _has_feet(choices)}
    if not walkers and _has_feet(given):
        return Selection({"": given}, frozenset(given))
    if not walkers:
        raise InputError(
            "found no left and right ankle; name them with --map left_ankle=NAME "
            f"--map right_ankle=NAME. The markers are: {listed(labels)}"
        )
    return Selection(walkers, frozenset(given))


def _has_feet(choices: Choices) -> bool:
    return all(
        choices.get(f"{side}_ankle") or (choices.get(f"{side}_toe") and choices.get(f"{side}_heel"))
        for side in ("left", "right")
    )


def _splits(label: str) -> Iterator[tuple[str, str]]:
    """Each way to read a label as a subject's prefix and a name, the shortest prefix first."""
    yield "", plain(label)
    for gap in _SEPARATOR.finditer(label[:200]):
        yield label[: gap.start()], plain(label[gap.end() :])


def _by_subject(labels: list[str]) -> dict[str, dict[str, str]]:
    subjects: dict[str, dict[str, str]] = defaultdict(dict)
    for label in labels:
        for prefix, name in _splits(label):
            known = _KNOWN.get(_ENDING.sub("", name))
            if known and not _NOT_A_POSITION.search(prefix.lower()):
                subjects[_VIRTUAL.sub("", prefix)].setdefault(known, label)
                break
    return subjects


def _subject_of(label: str, subjects: list[str]) -> str:
    return next((prefix for prefix, _ in _splits(label) if prefix and prefix in subjects), "")


def _choices(known: Mapping[str, str]) -> dict[str, list[Mean]]:
    have = set(known)
    return {
        field: [tuple(known[name] for name in mean) for mean, needs in means if needs <= have]
        for field, means in _MEANS.items()
    }


def _given(field: str, text: str, labels: list[str], options: Options) -> list[Mean]:
    if plain(text) == "none":
        return []
    mean = []
    for name in [text] if text in labels else [name.strip() for name in text.split("+")]:
        matches = [name] if name in labels else [
            label for label in labels for prefix, rest in _splits(label)
            if rest == plain(name) and plain(options.subject or prefix) == plain(prefix)
        ]  # fmt: skip
        if len(matches) != 1:
            count = "several markers" if matches else "no marker"
            raise InputError(
                f"{field}={name} names {count}. The markers are: {listed(matches or labels)}"
            )
        mean.append(matches[0])
    return [tuple(mean)]
