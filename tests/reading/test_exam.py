import json

import numpy as np
import pytest
from PIL import Image

import cuspid
from cuspid.dental.conditions import conditions, tasks_for
from cuspid.reading.summary import summarise
from cuspid.vlm.questions import question
from helpers import CEPHALOGRAM, PANORAMIC, run, save_image
from mock_server import Fault, images_of, text_of


@pytest.fixture
def read(server):
    return lambda paths, **o: cuspid.read(
        paths, **{"model": "openai:m", "base_url": server.url} | o
    )


@pytest.fixture
def photo(tmp_path):
    pixels = np.full((400, 600, 3), 90, np.uint8)
    pixels[:, :100] = 250
    return save_image(tmp_path / "Jane Doe.jpg", pixels, comment=b"Jane Doe")


def said(image, task):
    return next(f for f in image.findings if f.task == task and f.source != "builtin")


def test_every_task_has_nine_wordings_in_both_languages():
    assert (
        len({name for c in conditions().values() for name in c.oralgpt}) == 39
    )  # one is listed twice
    for task in (task for task, condition in conditions().items() if condition.views):
        for lang in ("en", "zh"):
            assert len({question(task, lang, n) for n in range(1, 10)}) == 9
    photos = {
        task for view in ("front", "left", "right", "upper", "lower") for task in tasks_for(view)
    }
    assert set(tasks_for("photo")) == photos


def test_a_panoramic_exam(server, read, tmp_path):
    replies = {
        "caries": "Yes\nDecay on 36 <box>[10, 20, 110, 220]</box>. <script>x</script>",
        "eruption": "I cannot help with that.",
        "calculus": "Possibly.",
        "missing tooth": "Yes\nTooth 46 is missing.",
        "How many": "28",
        "midline": "Normal",
    }
    server.respond = lambda b: next(
        (r for k, r in replies.items() if k in text_of(b).split("\n")[-1]), "No"
    )
    report = read(PANORAMIC, history="Pain on chewing", out=tmp_path)
    image, summary = report.images[0], {item.task: item for item in report.summary}
    assert not image.not_assessed and len(server.bodies) == len(tasks_for("panoramic"))
    assert "Pain on chewing" in text_of(server.bodies[0]) and "18, 17, 16" in text_of(
        server.bodies[0]
    )

    caries = said(image, "caries")
    assert (caries.source, caries.validated, caries.regions) == (
        "openai:m",
        False,
        ["lower_left_posterior"],
    )
    assert (caries.sites[0].tooth, caries.sites[1].box) == ("36", (10, 20, 110, 220))
    no_space = "insufficient_space_for_primary_tooth_eruption"
    assert [summary[task].answer for task in ("caries", no_space, "calculus")] == [
        "yes",
        "failed",
        "uncertain",
    ]
    assert summary["missing_tooth"].conflict == {"builtin": "no", "openai:m": "yes 46"}
    assert "numbered 32 teeth" in " ".join(image.warnings)
    page = (tmp_path / "synthetic-panoramic.html").read_text(encoding="utf-8")
    assert "sources disagree" in page and "not validated" in page and "<script>" not in page

    read(PANORAMIC, history="Pain on chewing")
    assert len(server.bodies) == len(tasks_for("panoramic")) + 1  # only the refusal is asked again


def test_grounding_can_be_turned_off_and_chinese_is_asked_in_chinese(server, read):
    server.respond = lambda _: "是\n下牙列的左侧后牙区可见龋坏。"
    report = read(PANORAMIC, lang="zh", tasks=["caries"], grounding=False, wording=2)
    assert text_of(server.bodies[0]).endswith("这张图像是否显示龋坏？")
    assert "18" not in text_of(server.bodies[0])
    assert said(report.images[0], "caries").regions == ["lower_left_posterior"]


@pytest.mark.parametrize(
    ("text", "ending", "answer"),
    [
        ("No caries in the upper arch. In the lower arch, tooth 36", "length", "failed"),
        ("No\nThe enamel of all the", "length", "no"),
        ("No\nActually tooth 36 has deep caries.", "stop", "uncertain"),
        ("Yes\nThere is no caries in this image.", "stop", "uncertain"),
    ],
)
def test_cut_off_and_self_contradicting_replies(server, read, photo, text, ending, answer):
    server.respond = lambda _: {"message": {"content": text}, "finish_reason": ending}
    assert said(read(photo, view="front", tasks=["caries"]).images[0], "caries").answer == answer


def test_the_dentvlm_preset_asks_the_bare_question(server, read):
    read(PANORAMIC, model="openai:ZJU-AI4H/DentVLM", tasks=["caries"], grounding=False)
    assert text_of(server.bodies[0]) == "[image]Is there any sign of caries?"


def test_landmarks_stage_and_a_conflict_over_the_class(server, read, demo):
    x, y = demo.images[1].landmarks["Sella"]
    points = (
        f"<points x='{x}' y='{y}' alt='Sella'></points><points x='9' y='9' alt='Nasion'></points>"
    )
    server.respond = lambda b: points if "<points" in text_of(b) else "Class III, CVM Stage S4"
    report = read(
        CEPHALOGRAM, tasks=["cephalometric_landmarks", "cvm_stage", "skeletal_classification"]
    )
    image = report.images[0]
    assert [site.label for site in said(image, "cephalometric_landmarks").sites] == [
        "Sella",
        "Nasion",
    ]
    assert image.warnings[-1].endswith("built-in ones: Nasion.")
    summary = {item.task: (item.answer, bool(item.conflict)) for item in report.summary}
    assert summary["skeletal_classification"] == ("uncertain", True)
    assert summary["cvm_stage"] == ("S4", False)


def test_voting_and_the_angle_class_per_side(server, read, data):
    folder = data / "dentvlm/data/imgs/item2982"

    def respond(body):
        left = "left buccal" in text_of(body)
        return (
            ("Class II" if left else "Class I")
            if "Angle" in text_of(body)
            else "Yes"
            if left
            else "No"
        )

    server.respond = respond
    report = read(folder, tasks=["caries", "angles_classification"], grounding=False)
    for image in report.images:
        image.findings = [finding for finding in image.findings if finding.is_vlm]
    rows = [(item.task, item.side, item.answer) for item in summarise(report.images)]
    assert rows == [
        ("caries", None, "yes"),
        ("angles_classification", "left", "II"),
        ("angles_classification", "right", "I"),
    ]
    assert [(v.majority, v.matching) for v in report.voting] == [
        ("no", ["no", "yes"]),
        (None, ["II", "I"]),
    ]


def test_sides_of_a_possible_mirror_shot_are_withheld(server, read, photo):
    server.respond = lambda _: (
        "Yes\nCaries on 16 and the upper anterior teeth <box>[0, 0, 100, 50]</box>"
    )
    options = {"view": "upper", "tasks": ["caries"]}
    unknown = read(photo, **options).images[0]
    assert (
        said(unknown, "caries").regions == ["upper_anterior"]
        and "--mirrored" in unknown.warnings[-1]
    )
    mirrored = said(read(photo, mirrored=True, **options).images[0], "caries")
    assert [(s.tooth, s.box) for s in mirrored.sites] == [("16", None), (None, (500, 0, 600, 50))]
    assert images_of(server.bodies[-1])[0].getpixel((590, 9))[0] > 200


def test_only_masked_pixels_leave_the_machine(server, read, photo, tmp_path):
    read(photo, view="front", tasks=["caries"], masks=[(0, 0, 1, 0.25)])
    (sent,) = images_of(server.bodies[0])
    assert np.array(sent)[:90].max() < 5 and "comment" not in sent.info
    assert "Jane" not in json.dumps(server.bodies)
    Image.new("L", (200, 200), 128).save(tmp_path / "blank.png")
    assert not read(tmp_path / "blank.png").images[0].findings and len(server.bodies) == 1


def test_exit_codes(server, tmp_path):
    command = ("read", PANORAMIC, "--model", "openai:m", "--base-url", server.url, "--json")
    server.respond = lambda _: Fault(401)
    done = run(*command, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("Error:")) == (2, 1)
    server.respond = lambda _: Fault(500)
    done = run(*command, cwd=tmp_path)
    answers = {
        f["answer"] for f in json.loads(done.stdout)["images"][0]["findings"] if not f["validated"]
    }
    assert (done.returncode, answers) == (1, {"failed"}) and "burned-in" in done.stderr


def test_a_user_adds_a_condition_without_python(server, tmp_path, monkeypatch):
    path = tmp_path / "mine.yaml"
    path.write_text("odontoma: {en: odontoma, zh: 牙瘤, views: [panoramic]}", encoding="utf-8")
    monkeypatch.setenv("CUSPID_CONDITIONS", str(path))
    server.respond = lambda _: "An odontoma lies above 21."
    model = ("--model", "openai:m", "--base-url", server.url)
    done = run("read", PANORAMIC, *model, "--tasks", "odontoma", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["summary"][-1]["teeth"] == ["21"]
