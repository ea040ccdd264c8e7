import numpy as np
import pytest
from scipy import sparse

import qcaliper as qc

ROWS = [
    ("ham", 'see you, "Sam"'),
    ("spam", "win; now, 4 free"),
    ("ham", "ok then"),
    ("spam", "call us"),
]


def read(tmp_path, text, name="a.csv", **options):
    (tmp_path / name).write_bytes(text.encode())
    return qc.read_samples(tmp_path / name, **options)


def quoted(cell):
    return '"' + cell.replace('"', '""') + '"'


@pytest.mark.parametrize(
    "before", ["", "\ufeff", "Messages, 2024, all\n\n", "# a, b; c\n", "Title{s}\n"]
)
@pytest.mark.parametrize("header", ["", "Kind{s}Message\n"])
@pytest.mark.parametrize(("separator", "end"), [(",", "\n"), (";", ";\r\n"), ("\t", "\n\n")])
def test_tables_as_people_save_them(tmp_path, before, header, separator, end):
    body = "".join(f"{label}{separator}{quoted(text)}{end}" for label, text in ROWS)
    samples = read(tmp_path, (before + header).format(s=separator) + body)
    assert list(zip(samples.labels, samples.inputs[:, 0], strict=True)) == ROWS


def test_unbalanced_quotes_between_tabs_join_no_rows(tmp_path):
    samples = read(tmp_path, 'ham\t"so it\nspam\tgo on\nHam\tgoes on"\nspam\ta b\nham\tc d\n')
    assert samples.labels.tolist() == ["ham", "spam", "ham", "spam", "ham"]


def test_identifiers_are_left_out(tmp_path):
    lines = [f"{k},{'EI' if k < 6 else 'N'},  SITE-{k},  ACGTNACG{'AC'[k % 2]}" for k in range(12)]
    lines[3] = lines[3].replace("SITE-", "SITE ")
    assert read(tmp_path, "\n".join(lines)).layout.kinds == ("unused", "label", "unused", "dna")
    chosen = read(tmp_path, "\n".join(lines), label="2", columns=["3", "4"])
    assert chosen.layout.kinds == ("unused", "label", "text", "dna")


@pytest.mark.parametrize(
    "text",
    [
        "a;b;Class\n0,5;-2;1\n1,25;3e2;0\n2;1;1,0\n3,5;7;0\n".replace("1,0", "1.0"),
        "0,1,label\n.5,-2,1\n1.25,300,0\n2,1,1\n3.5,7,0",
        "0.5\t−2\t1\n1.25\t300\t0\n2\t1\t1\n3.5\t7\t0",
    ],
)
def test_numbers(tmp_path, text):
    samples = read(tmp_path, text)
    assert samples.inputs.tolist() == [[0.5, -2], [1.25, 300], [2, 1], [3.5, 7]]
    assert samples.labels.astype(float).tolist() == [1, 0, 1, 0]
    assert len(set(samples.labels)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no samples"),
        ("x,label\n1.5,a\nNA,b\n2.5,a\n4.5,b", "Line 3 .* 'x': 'NA'"),
        ("x,label\n1.5,a\n3.5,\n2.5,a\n4.5,b", "Line 3 .* not a label"),
        ("x;label\n1,500;a\n999;b\n2,250;a\n5;b", "thousands"),
        ("x;z;label\n1.500;0,5;a\n999;1;b\n2;1;a\n5;2;b", "thousands"),
        ('x,label\n"1,201",a\n0.5,b\n2,a\n5,b', "thousands"),
        ("a,b,d\n1,2.5,S\n0,3.5,C\n1,4.5,C\n0,5.5,S", "could be 'a' or 'd'"),
        ("x,label\n1.5,a\n3.5,NA\n2.5,a\n4.5,b", "missing"),
        ("1 1:2 3:4\n0 2:1", "only one column"),
        ("a,hi there\nb,oh, no\na,so so\nb,go on", "Line 2 .* 3 cells"),
        ("a,1.5,x\nb,2.5,y\na,3.5,y\nb,4.5,x", "could be 1 or 3"),
    ],
)
def test_ambiguous_tables_name_the_cause(tmp_path, text, message):
    with pytest.raises(qc.InputError, match=message):
        read(tmp_path, text)


def test_new_samples_follow_the_old_columns(tmp_path):
    old = read(tmp_path, "id,size,note,label\n7,1.5,a b,x\n9,2.5,c d,y\n4,3.5,e f,x\n1,4.5,g h,y")
    for text in ["Note;other;SIZE\nq r;0;9,5", "3,9.5,q r,x", "3,9.5,q r", "9.5\tq r"]:
        assert read(tmp_path, text, like=old.layout).inputs.tolist() == [[9.5, "q r"]]
    with pytest.raises(qc.InputError, match="does not have the columns"):
        read(tmp_path, "weight,note\n9.5,q r", like=old.layout)
    texts = read(tmp_path, "".join(f"{label}\t{text}\n" for label, text in ROWS))
    for lines in [["well, hello", "bye"], ["well, hello", "oh, bye"]]:
        assert read(tmp_path, "\n".join(lines), like=texts.layout).inputs[:, 0].tolist() == lines


def test_fasta(tmp_path):
    samples = read(tmp_path, ">s1 [Class=far up] more\nACGT\nacgt\n\n>s2|down\nTTN\n", "a.FASTA")
    assert (samples.inputs[:, 0].tolist(), samples.labels.tolist()) == (
        ["ACGTACGT", "TTN"],
        ["far up", "down"],
    )
    (tmp_path / "y.txt").write_text("label\np\nq\n")
    assert read(tmp_path, ">a\nAC\n>b\nGT", "a.fa", labels=tmp_path / "y.txt").labels.tolist() == [
        "p",
        "q",
    ]


def test_matrices(tmp_path):
    samples = read(tmp_path, "+1 1:2 3:0.5\n-1 2:1 # note\n", "a.svm")
    assert samples.inputs.toarray().tolist() == [[0, 2, 0, 0.5], [0, 0, 1, 0]]
    assert samples.labels.tolist() == ["1", "-1"]
    sparse.save_npz(tmp_path / "a.npz", samples.inputs.tocsc())
    assert qc.read_samples(tmp_path / "a.npz").labels is None
    members = dict(np.load(tmp_path / "a.npz"))
    np.savez(tmp_path / "a.npz", **members, y=[3, 4])
    assert qc.read_samples(tmp_path / "a.npz").labels.tolist() == ["3", "4"]
    for change in [{"y": np.array([{}, {}])}, {"indices": members["indices"] + 9}, {"y": [1]}]:
        np.savez(tmp_path / "a.npz", **members | change)
        with pytest.raises(qc.InputError):
            qc.read_samples(tmp_path / "a.npz")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("SampleID", "{half}"),
        ("patient_id", "{half}"),
        ("n", "10{k:02}"),
        ("who", "case {k}"),
        ("code", "{odd}"),
    ],
)
def test_columns_that_give_the_label_away(tmp_path, name, cell):
    lines = [
        f"{cell.format(k=k, half=k // 2, odd=k % 2)},{k % 7}.5,{'ab'[k % 2]}" for k in range(20)
    ]
    assert read(tmp_path, "\n".join([f"{name},x,label", *lines])).layout.used == ["number"]


def test_new_samples_are_not_read_from_the_wrong_columns(tmp_path):
    old = read(tmp_path, "".join(f"{k},{k * 7 % 11}.5,{k * 5 % 13}.5,{k % 2}\n" for k in range(20)))
    texts = read(tmp_path, "kind,message\n" + "".join(f"{a},{quoted(b)}\n" for a, b in ROWS))
    for text, like in [
        ("0.5,0.7,1", old),
        ("hi there\tham\nwin it\tspam", texts),
        ("id,text\n1,a b", texts),
    ]:
        with pytest.raises(qc.InputError, match="does not have the columns"):
            read(tmp_path, text, like=like.layout)
    assert read(tmp_path, "text\nhi there", like=texts.layout).inputs.tolist() == [["hi there"]]


def test_labels_from_another_file_leave_every_column_a_feature(tmp_path):
    (tmp_path / "y.txt").write_text("p\nq\nq\np\n")
    samples = read(tmp_path, "a;smoker\n2,141;y\n3,5;n\n1;y\n7;n", labels=tmp_path / "y.txt")
    assert samples.inputs.tolist() == [[2.141, "y"], [3.5, "n"], [1, "y"], [7, "n"]]
