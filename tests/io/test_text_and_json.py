import json

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import qcaliper as qc
from qcaliper.io.written_numbers import parse_number

RHO = qc.random_state(4, seed=3).round(4)
QUBIT = np.array([[0.75, 0.1 - 0.0012j], [0.1 + 0.0012j, 0.25]])
LABELS = ["00", "01", "10", "11"]


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="rho.txt", reader=qc.read_state):
        (tmp_path / name).write_bytes(text.encode())
        return reader(tmp_path / name)

    return read_text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((text, 0.5 + 0.1j) for text in ["0.5+0.1j", "(0.5+0.1j)", "0.5 + 0.1i", "0.5 + 0.1*I"]),
        *((text, 0.5 - 0.1j) for text in ["0.5+-0.1j", "(0.5,-0.1)", "-I*0.1 + .5", "1/2 − I/10"]),
        ("1.2*^-3", 0.0012),
        ("0.5`16. + 1.*^-2 I", 0.5 + 0.01j),
        ("0.5 + 0.1im", 0.5 + 0.1j),
        ("-i", -1j),
        *((text, None) for text in ["HH", "1+2", "0.5 0.5", "1/0", "1/Sqrt[2]", "", "1e", "ii"]),
    ],
)
def test_numbers(text, value):
    assert parse_number(text) == (value if value is None else pytest.approx(value))


STYLES = [
    "{:.4f}{:+.4f}j",
    "({:.4f}{:+.4f}j)",
    "{:.4f} {:+.4f}i",
    "{:.4f} {:+.4f}*I",
    "{:.3e}{:+.3e}i",
]


@given(
    st.sampled_from(STYLES),
    st.sampled_from([",", ", ", ";", "\t", " ", "   "]),
    st.booleans(),
    st.sampled_from(["", "\ufeff", "# rho, run 3\n", "State after 20 ms; run 3\n\n", "% a\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from(
        [None, LABELS, ["HH", "HV", "VH", "VV"], ["|00>", "|01>", "|10>", "|11>"], "0123"]
    ),
    st.sampled_from(["top", "side", "both"]),
)
def test_text_as_people_save_it(
    tmp_path_factory, style, separator, commas, title, end, labels, where
):
    def cell(z):
        text = style.format(z.real, z.imag).replace(" +", " + ").replace(" -", " - ")
        return text.replace(".", ",") if commas and separator in ";\t" else text

    rows = [list(map(cell, row)) for row in RHO]
    if labels and where != "top":
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    if labels and where != "side":
        rows.insert(0, [""] * (where == "both") + list(labels))
    path = tmp_path_factory.mktemp("text") / "rho.csv"
    path.write_bytes((title + "".join(separator.join(row) + end for row in rows)).encode())
    assert qc.read_state(path) == pytest.approx(RHO, abs=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "{{0.75, 0.1 - 1.2*^-3*I}, \n {0.1 + \n 1.2*^-3 I, 1/4}}",
        "(* rho *)\n{0.75, 0.1 - 0.0012*I}\n{0.1 + 0.0012*I, 0.25}",
        "rho = [0.75 0.1-0.0012i; 0.1+0.0012i 0.25];",
        "rho =\n\n  0.7500 + 0.0000i   0.1000 - 0.0012i\n  0.1000 + 0.0012i   0.2500 + 0.0000i\n",
        str(QUBIT),
        "0 0.75+0j +0.1-0.0012j\n1 +0.1+0.0012j 0.25+0j",
        repr(QUBIT),
        "(0.75,0) (0.1,-0.0012)\n(0.1,0.0012) (0.25,0)",
        '"0,75","0,1-0,0012i"\n"0,1+0,0012i","0,25"',
        "0,75 0,1-0,0012i\n0,1+0,0012i 0,25",
        "Run [3];;\n;;\n;0,75;0,1-0,0012i;\n;0,1+0,0012i;0,25;",
        "Re0,Im0,Re1,Im1\n0.75,0,0.1,-0.0012\n0.1,0.0012,0.25,0",
        "0.75 0.1 0 -0.0012\n0.1 0.25 0.0012 0",
        "Real part\n0.75 0.1\n0.1 0.25\nImaginary part\n0 -0.0012\n0.0012 0",
        ",V,H\nV,0.25,0.1+0.0012j\nH,0.1-0.0012j,0.75",
    ],
)
def test_other_programs(read, text):
    assert read(text) == pytest.approx(QUBIT, abs=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "0.6\n0.8j\n0\n0",
        "0.6, 0.8j, 0, 0",
        "re im\n0.6 0\n0 0.8\n0 0\n0 0",
        "01 0.8j\n00 0.6\n10 0\n11 0",
        "{0.6, 0.8*I, 0, 0}",
        "# MLE result from 5000 counts\n{3/5, (4*I)/5, 0, 0}",
        "state,im,re\n00,0,0.6\n01,0.8,0\n10,0,0\n11,0,0",
        ",0\n0,(0.6+0j)\n1,0.8j\n2,0j\n3,0j",
    ],
)
def test_kets(read, text):
    assert read(text) == pytest.approx([0.6, 0.8j, 0, 0])


def test_gates_in_parts_are_told_apart_by_unitarity(read):
    gate = qc.random_unitary(4, seed=0)
    for table in [gate.view(float), np.hstack([gate.real, gate.imag])]:
        text = "\n".join(" ".join(map(str, row)) for row in table)
        assert read(text, reader=qc.read_channel) == pytest.approx(gate)
    assert read("0,1\n1,0", reader=qc.read_channel).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("0.5 0 0\n0 0.5\n0 0 0", "Line 2 .* 2 cells"),
        ("0.5,0,0\n0,O.5,0\n0,0,0", "Line 2 .* 'O.5'"),
        ("0.5,,0\n0,0.5,0\n0,0,0", "Line 1 .* '' is not"),
        ("0.5 0\nsee note\n0 0.5", "Line 2 .* not a row"),
        ("0.5,(0.1)\n(0.1),0.5", "Line 1 .* may be negative"),
        ("0.5 nan\n0 0.5", "NaN"),
        ("1 2 3 4\n5 6 7 9", "neither reading is Hermitian"),
        ("setting,outcome,count\nX,0,5", "holds counts"),
        ("{1/Sqrt[2], -1/Sqrt[2]}", "exact expressions"),
        ("psi = [0.6 0.8i]';", "expression around"),
        ("psi = [3 4]/5;", "expression around"),
        (str(np.array([QUBIT, QUBIT])), "holds a stack"),
        ("0\n0.6\n0.8", "starts with 0"),
        ("|00>,0.7071\n|11>,0.7071", "2 of its 4"),
        ("001,0.577\n010,0.577\n100,0.577", "3 of its 8"),
        ("1 0\n0 0\n0 0\n0 0", "ket or a matrix"),
        ("0 " * 9000, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_messages(read, text, message):
    with pytest.raises(qc.InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "matrix",
    [RHO, QUBIT, np.array([RHO, RHO.T, RHO]), qc.random_ket(4, seed=0)],
    ids=lambda m: str(m.shape),
)
def test_json(read, matrix):
    real, imaginary = matrix.real.tolist(), matrix.imag.tolist()
    documents = [
        np.stack([real, imaginary], axis=-1).tolist(),
        {"real": real, "imag": imaginary, "shots": 100},
        {"run": {"note": "a", "rho": {"Re": real, "Im": imaginary}}},
        {"rho_re": real, "rho_im": imaginary},
        [{"rho": matrix.astype(str).tolist()}],
        np.vectorize(lambda z: {"re": z.real, "im": z.imag})(matrix).tolist(),
    ]
    for document in documents:
        assert read(json.dumps(document), "a.json") == pytest.approx(matrix)


def test_json_with_several_or_broken_arrays(read):
    assert read(json.dumps([[[1, 0], [0, 0]], [[0, 0], [0, 1]]]), "a.json").shape == (2, 2, 2)
    assert read(json.dumps([RHO.real.tolist(), RHO.imag.tolist()]), "a.json") == pytest.approx(RHO)
    for text, message in [
        ('{"a": [1, 0], "b": [0, 1]}', "several arrays"),
        ('{"rho": [[1, 0], [0]]}', "different lengths"),
        ('{"rho": [[1, null], [0, 0.0]]}', "not numbers"),
        ('{"re": [0.6, 0.8], "im": [0.1, null]}', "not numbers"),
        ('{"re": [0.6, 0.8], "im": [0.1]}', "different shapes"),
        ("[" * 100_000, "cannot be read"),
    ]:
        with pytest.raises(qc.InputError, match=message):
            read(text, "a.json")


def test_parts_in_separate_variables(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"rhoReal": RHO.real, "rhoImag": RHO.imag})
    assert qc.read_state(tmp_path / "a.mat") == pytest.approx(RHO)


def test_qutip_files_are_refused_with_the_mend(read):
    with pytest.raises(qc.InputError, match=r"pickled.*np\.save"):
        read("anything", "rho.qu")
