"""Tells a column of people's names and contact details, which must never become buttons."""

import re

_PEOPLE = (
    "farmers?|growers?|owners?|patient|client|respondent|officer|adviser|father|husband|person"
    "|petani|peternak|pembudidaya|pemilik|responden|petugas|penyuluh|pelapor"
    "|किसान|कृषक|पशुपालक|मालिक|पिता|पति"
)
_NAME = "names?|nama|naam|नाम"
_NUMBER = "no|nr|number|nomor|nomer|नंबर|नम्बर|नं|संख्या"
_FILLER = "s|full|first|last|home|lengkap|का|के|की|पूरा"
_CONTACT = (
    "phone|telephone|whatsapp|e ?mail|address|surname|aadhaa?r"
    "|alamat|telp|telepon|handphone|ponsel|nik|ktp|मोबाइल|मोबाईल|फोन"
)
_MAYBE_CONTACT = "mobile|mob|tel|hp|wa|पता|आधार"  # with other words, these may describe a sign
_PLAIN = f"(?:(?:{_PEOPLE}|{_NUMBER}|{_FILLER}) )*"
_HEADING = re.compile(
    rf"(.* )?({_CONTACT}) .*"
    rf"|(?=(.* )?({_PEOPLE}) )(.* )?({_NAME}) .*"
    rf"|{_PLAIN}({_NAME}|{_PEOPLE}|{_MAYBE_CONTACT}) {_PLAIN}"
    rf"|(.* )?(contact|kontak|संपर्क|mobile) ({_NUMBER}|person|details) |({_NUMBER}) kontak "
)
_CELL = re.compile(
    r"(\+ ?|\(?0)\d([ ()./-]{0,3}\d){7,13}|\d{10,16}|\d{5} \d{5}|\d{3,4}([ -]\d{3,4}){2,3}"
    r"|[^\s@]+@[^\s@]+\.\w+"
)


def is_personal(words: str, levels: list[str]) -> bool:
    """By the folded words of the column's name, or by its values.

    >>> is_personal("name of farmer", ["sri"]), is_personal("variety name", ["ir64"])
    (True, False)
    """
    if _HEADING.fullmatch(words.replace("\u093c", "") + " "):  # writers differ on this dot
        return True
    return 2 * sum(bool(_CELL.fullmatch(level)) for level in levels) > len(levels)
