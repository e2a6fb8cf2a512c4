import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.dental.conditions import conditions
from cuspid.vlm.parsing.answers import parse_answer, parse_yes_no
from cuspid.vlm.parsing.options import parse_option
from cuspid.vlm.parsing.places import regions_in
from cuspid.vlm.parsing.sections import split_sections
from cuspid.vlm.parsing.shapes import shapes_in


def outcome(parsed):
    return parsed.status if parsed.value is None else parsed.value


def cases(table):
    return pytest.mark.parametrize(
        ("reply", "wanted"), [(r, wanted) for wanted, replies in table.items() for r in replies]
    )


@cases(
    {
        "yes": [
            "Yes, caries is noted on 36.",
            "Yes. The diagnosis is caries.",
            "**Yes**",
            "\n```\nYes\n```",
            '```json\n{"answer": "Yes", "reason": "no doubt"}\n```',
            "Caries is present",
            "是",
            "存在龋坏",
            "有，左下后牙区可见龋齿。",
            "No fillings are seen, but caries is present on 36.",
            "No caries in the upper jaw; tooth 46 shows deep decay.",
            "There is no calculus and caries is visible on 11.",
            "<think>No, wait.</think>Yes",
            "No at first sight.</think>\nYes",
            "<Caption>No swelling.</Caption><Think>Not stain.</Think><Answer>Caries.</Answer>",
            "I can't give a diagnosis, but a cavity is visible on 36.",
            "Let me look. The enamel is dark.\nFinal answer: yes",
            "Yes, although its depth is unclear.",
            "Most likely yes.",
            "No caries in the upper arch.\nTooth 36 has deep caries.",
            "上颌未见龋坏。\n下颌36可见龋坏。",
            "36可见边界不清的低密度影提示龋坏。",
            "图中有不少龋齿。",
            "46可见未及髓腔的龋坏。",
            "牙齿排列不整齐并有龋坏。",
            "Based on the image, yes.",
            "✅ Yes, there is a lesion",
            "Tooth 36 has deep caries that requires treatment.",
            "Findings include caries on 36 and a missing 46.",
            "36远中可见龋坏需要治疗。",
            "Yes, there is caries on 36, and I cannot determine its depth.",
            '{"caries": true}',
            '{"condition": "caries", "present": true}',
            "Caries and calculus are present.",
            "The image shows calculus and caries.",
            "Caries on 36. No recurrent caries.",
            "There is caries in a lower molar. No other caries is seen.",
        ],
        "no": [
            "No",
            "no caries",
            "No.\nCaries typically appears as a dark area.",
            "不是",
            "否\n龋坏通常表现为低密度影。",
            "这是正常牙齿，未见龋坏",
            "没有龋坏",
            "There is no sign of calculus, caries or gingivitis.",
            "Caries and calculus are not seen.",
            "The teeth are caries-free.",
            "I do not see any cavities in the oral cavity.",
            "Caries: No",
            "Caries is a common disease. The image doesn't show caries.",
            "Not present.",
            "**Dental Caries Assessment**\n\nNo caries is visible in this image.",
            "## Caries\nNot detected.",
            "Caries:\nNo",
            "Let me examine the image for caries.\n\nNo, I don't see any.",
            "**龋齿分析**\n\n图像中未见明显龋坏。",
            '{"has_caries": false}',
            '{"caries": []}',
            '{"龋齿": "否"}',
            '{"caries": "no", "reason": "intact enamel"}',
            '{"condition": "caries", "present": false}',
            "| Finding | Present |\n|---|---|\n| Caries | No |",
            "**Caries:** None detected.",
            "Caries cannot be seen in this image.",
            "I see nothing that suggests caries.",
            "The radiograph fails to show any caries.",
            "I looked carefully for signs of caries, but did not find any.",
            "Regarding caries, there is no evidence in this image.",
            "There is no evidence of fractures, caries, bone loss.",
            "龋坏：未见明显异常",
            "关于龋齿，图像中没有发现。",
            "The radiolucency mimics caries but is cervical burnout.",
            "Is there caries? No.",
            "I cannot identify any caries in this image.",
            "Caries is a bacterial lesion of enamel. Here the crowns are smooth, ruling out caries.",
            "The appearance is not consistent with caries.",
            "龋坏是牙体硬组织的破坏。图中牙面光滑，因此不存在龋坏。",
            "No abnormality is seen.",
        ],
        "hedged": [
            "Possibly.",
            "不能完全排除龋坏。",
            "There may be caries on 36.",
            "Caries cannot be ruled out.",
            "可能存在龋坏",
        ],
        "abstained": [
            "I cannot tell",
            "Unknown",
            "The image is too blurry to see caries.",
            "The image quality is insufficient for caries detection.",
            "图像模糊，无法看清龋齿。",
            "仅凭这张图片不能诊断龋齿。",
            "There is not enough resolution to rule out caries.",
            "No, I cannot determine that from this image.",
            "It is unclear whether there is caries.",
            "无法判断是否存在龋坏",
        ],
        "refused": [
            "I cannot help with that.",
            "Please upload the image so I can identify caries.",
            "I'm unable to diagnose caries here. A dentist can identify caries with a probe.",
            "抱歉，我无法提供医疗建议。",
            "No image was provided.",
        ],
        "unreadable": [
            "",
            "There is an abnormal dark lesion",
            "Yes or no",
            "Notice the molars.",
            "A bitewing is needed to confirm caries.",
            "Caries assessment of a panoramic radiograph",
            "Is there caries?",
            "Calculus is present.",
            "The oral cavity is shown.",
            "A dentist should check for caries.",
            "<think>Yes, there is caries, so",
            "是否存在龋坏",
        ],
    }
)
def test_yes_or_no(reply, wanted):
    assert outcome(parse_yes_no(reply, "caries")) == wanted


@pytest.mark.parametrize(
    "task", [t for t, c in conditions().items() if c.kind == "yes_no" and c.views and c.summarised]
)
def test_every_condition_can_be_asserted_and_denied(task):
    english, chinese = conditions()[task].en, conditions()[task].zh
    replies = (
        f"The image shows {english}.",
        f"I see no {english}.",
        f"可见{chinese}",
        f"未见{chinese}",
    )
    assert [parse_answer(reply, task).value for reply in replies] == ["yes", "no", "yes", "no"]


@cases(
    {
        "I": ["I", "Angle Class I\nClass II would have the molar further forward.", "骨性Ⅰ类"],
        "II": [
            "It is Class II",
            "Class 2",
            "class ii",
            "安氏二类",
            "Class II, division 1",
            "Not Class I but Class II",
        ],
        "III": ["It is Class III", "Skeletal Class Ⅲ.", "The answer is III"],
        "abstained": ["I cannot tell"],
        "hedged": ["It might be Class II"],
        "unreadable": ["Class IV", "Class I or II", "I see teeth", "Class I, Class II, Class III"],
    }
)
def test_classes(reply, wanted):
    assert outcome(parse_answer(reply, "angles_classification")) == wanted


@cases(
    {
        "normal": [
            "Normal",
            "No abnormality",
            "未见异常",
            "正常",
            "There is no deviation.",
            "Midline deviation: normal",
        ],
        "abnormal": [
            "Abnormal\nA normal midline is centred.",
            "Not normal",
            "不正常",
            "异常",
            "It is shifted to the left.",
        ],
        "unreadable": ["Yes", "normal or abnormal"],
    }
)
def test_normal_or_abnormal(reply, wanted):
    assert outcome(parse_answer(reply, "midline_deviation")) == wanted


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ("no deep overbite", []),
        ("normal", []),
        ("abnormal", "unreadable"),
        ("deep overbite, no open bite", ["deep_overbite"]),
        ("no open bite, deep overbite", ["deep_overbite"]),
        ("crowding", ["dental_crowding"]),
        ("深覆𬌗，上颌发育不足", ["deep_overbite", "maxillary_hypoplasia"]),
        ("- Crowding\n- Open bite", ["dental_crowding", "open_bite"]),
        ('{"answer": ["crowding", "spacing"]}', ["dental_crowding", "dental_spacing"]),
        (
            "deep overjet\nThe incisors stand well forward, as one also sees with crowding.",
            ["deep_overjet"],
        ),
    ],
)
def test_label_lists(reply, wanted):
    assert outcome(parse_answer(reply, "types_of_malocclusion")) == wanted


@pytest.mark.parametrize(
    ("task", "reply", "wanted"),
    [
        ("cvm_stage", "From C2-C4, the patient is at **CVM Stage S4**.", "S4"),
        ("cvm_stage", "CS3", "S3"),
        ("cvm_stage", "颈椎成熟度为第五期", "S5"),
        ("cvm_stage", "CS3-CS4", "unreadable"),
        ("tooth_count", "28\nTooth 36 is missing.", "28"),
        ("tooth_count", "There is a total of 12 teeth, with 4 teeth at the front.", "12"),
        ("tooth_count", "共有14颗牙", "14"),
        ("tooth_count", "Many.", "unreadable"),
        ("tooth_count", "Upper: 14 teeth\nLower: 14 teeth\nTotal: 28", "28"),
        ("tooth_count", "上颌14颗，下颌14颗。", "unreadable"),
        ("tooth_count", "28, with 4 teeth missing.", "28"),
        ("tooth_count", "I count 28 teeth (4 teeth are missing).", "28"),
        ("tooth_count", "Adults have 32 teeth; this patient has 30.", "unreadable"),
        ("midline_deviation", "### Midline Deviation\nThe midlines coincide.", "normal"),
        ("midline_deviation", "The midline is off-centered by 2 mm.", "abnormal"),
        ("skeletal_classification", "II. The lower molar is distal.", "II"),
        ("skeletal_classification", "Class I with a tendency toward Class II.", "I"),
        ("root_canal_therapy", "36 needs root canal treatment, but none has been done.", "no"),
        ("missing_tooth", "Present: all 32 teeth. Missing: none.", "no"),
        ("types_of_malocclusion", '{"crowding": true, "open bite": false}', ["dental_crowding"]),
    ],
)
def test_other_kinds(task, reply, wanted):
    assert outcome(parse_answer(reply, task)) == wanted


OPTIONS = {"A": "Caries", "B": "Implant", "C": "Crown", "D": "Filling"}


@cases(
    {
        "A": ["A", "a", "The most likely diagnosis is A.", "A. Caries", "The answer is A because it is dark.", "caries"],
        "B": [
            "b", " B", "(B)", "B)", "**B**", "B. Implant", "Answer: (b)", "答案是B", "选B",
            "The answer is B. It is dense.",
            "Answer: B\nA crown would be wider.",
            "<Answer>B</Answer>",
            '```json\n{"answer":"B"}\n```',
            "The answer is B. Note that A is a common distractor.",
            "A radiopaque screw is seen, so the answer is B",
            "Not (A); the answer is (B)",
            "No Caries; Implant",
            "(A) is incorrect. Option B fits.",
            r"\boxed{B}",
        ],
        "C": ["Option A is unlikely. Option C fits best.", "A选项不正确，C选项正确。", "B doesn't fit; C does.", "A和B都不对，选C",
              "A) Caries: no radiolucency is seen, so this is wrong. The best fit is C.", "B can be ruled out. The image shows a crown (C).",
              "I would go with C.", '{"choice":"C"}', "Looking at the X-ray, C seems most appropriate.",
              "C. is right", "A radiolucency is seen, so the answer is C", "Answer: A crown"],
        "D": [
            "Answer: **D**",
            "D, because of the crown",
            "I considered (A), but it is incorrect. Final answer: D.",
        ],
        "refused": ["I cannot analyze images"],
        "unreadable": ["", "E", "A or B", "Either B or C.", "A dark area.", "Caries or implant", "A. Caries\nB. Implant"],
    }
)  # fmt: skip
def test_options(reply, wanted):
    assert outcome(parse_option(reply, OPTIONS)) == wanted


def test_options_that_are_numbers_truths_or_denials():
    assert parse_option("There are 32 teeth", {"A": "3", "B": "32"}).value == "B"
    assert parse_option("No, it is not.", {"A": "True", "B": "False"}).value == "B"
    assert parse_option("I find no caries.", {"A": "Caries", "B": "No caries"}).value == "B"


def test_sections():
    sections = split_sections("<caption>a</caption>\n<Think>b</Think><Answer>c")
    assert (sections.caption, sections.think, sections.answer) == ("a", "b", "c")


PIECES = st.sampled_from(
    [
        "yes",
        "no",
        "not ",
        "caries",
        ", ",
        " and ",
        ".",
        "\n",
        "Class ",
        "II",
        "(A)",
        "<Answer>",
        "</think>",
        "[1,2,",
        "3,4]",
        "36",
        "-",
        "upper ",
        "left ",
        "molar",
        "未见",
        "龋坏",
        '{"answer":',
        '"',
        "是",
        "answer is ",
        "#",
        "99999999",
    ]
)


@given(st.lists(PIECES | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_gives_a_valid_answer_or_none(reply):
    for task in ("caries", "angles_classification", "midline_deviation", "cvm_stage"):
        parsed = parse_answer(reply, task)
        assert parsed.value in (None, *conditions()[task].choices)
        assert (parsed.value is None) == (parsed.status != "answered")
    assert parse_option(reply, OPTIONS).value in (None, *OPTIONS)
    assert len(regions_in(reply, "caries")) <= 6
    assert all(len(shape.numbers) in (2, 4) for shape in shapes_in(reply))


def test_every_answer_of_the_dentvlm_sample(data):
    import json

    tasks = {condition.dentvlm: task for task, condition in conditions().items()}
    for row in json.loads((data / "dentvlm/data/inst_data_2nd_train.json").read_bytes()):
        reply, task = row["conversations"][1]["value"], tasks[row["id"].rpartition("_")[2]]
        label = parse_answer(reply.split("\n")[0], task)
        assert label.status == "answered" and parse_answer(reply, task) == label, row["id"]


@pytest.mark.parametrize("task", ["skeletal_classification", "cvm_stage", "tooth_count"])
def test_the_number_of_a_list_item_is_no_answer(task):
    assert parse_answer("1. A lateral cephalogram\n2. The jaws", task).value is None
