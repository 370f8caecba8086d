"""Bytes to clean text, in any common encoding."""

import codecs
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from klondike.formats.text import clean_pasted_text, clean_up, decode

TEXT = "seed é\n42\n"


@pytest.mark.parametrize(
    "data",
    [
        *map(TEXT.encode, ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        *(TEXT.replace("\n", end).encode() for end in ["\r\n", "\r", "\r\r\n"]),
        "seed\xa0é\n4\u200b2\n\x1a".encode(),
    ],
)
def test_text_is_the_same_however_it_was_saved(data):
    assert decode(data) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["", "d", "♠", "A♠", "A♠\n", "🂠 8♠", "|•5♦•|", "# Пасьянс\n42"])
def test_a_short_text_with_signs_comes_out_right(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["é", "“a”", "Pile 1 \u2013 AS\n", "# Zoë\u2019s\nd d\n"])
def test_a_short_text_from_windows_comes_out_right(text):
    assert decode(text.encode("cp1252")) == text


@given(st.sampled_from([b"", codecs.BOM_UTF16_LE, codecs.BOM_UTF32_BE]), st.binary())
def test_any_bytes_give_text_with_plain_line_ends(mark, data):
    assert "\r" not in decode(mark + data)


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
def test_valid_utf_8_always_comes_out_right(text):
    assert decode(text.encode()) == clean_up(text)


@pytest.mark.parametrize(
    "declaration", ['<?xml version="1.0" encoding="koi8-r"?>', '<meta charset="windows-1252">']
)
def test_a_declared_encoding_does_not_change_utf_8(declaration):
    assert decode(f"{declaration}« K♥ »".encode()) == f"{declaration}« K♥ »"


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF32_LE, b"\x81\xff\xfe"])
def test_decoding_logs_nothing(data, caplog):
    decode(data)
    assert not caplog.records


def test_a_command_that_reads_no_text_does_not_import_the_decoder():
    command = [sys.executable, "-X", "importtime", "-m", "klondike", "deal", "42"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "klondike.formats.text" in imports
    assert "bs4" not in imports


def test_quoting_and_colour_are_taken_off_and_lines_keep_their_numbers():
    assert clean_pasted_text("```json\n> > \x1b[31m\uff21S\x1b[0m <2D>\n```") == "\nAS <2D>\n"
