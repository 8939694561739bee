"""Telling a file's format by its first bytes."""

import re
from typing import Literal

from auditor.errors import InputError

Format = Literal["gzip", "zip", "xls", "parquet", "feather", "stata", "spss", "portable", "sas", "transport", "text"]

_READ: dict[Format, bytes] = {
    "gzip": rb"\x1f\x8b",
    "zip": rb"PK\x03\x04",
    "xls": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1",
    "feather": rb"ARROW1\0|FEA1",
    "stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "spss": rb"\$FL[23]",
    "portable": rb".{0,600}SPSSPORT",
    "sas": rb"\0{12}\xc2\xea\x81\x60",
    "transport": rb"HEADER RECORD\*{7}LIB",
}
_EXPORT, _UNPACK = "Export the table as CSV or Parquet", "Unpack it first, or pack it with gzip or zip"
_REFUSED = {
    "a Weka ARFF file": (rb"(\s*%[^\n]*\n)*\s*(?i:@relation)\s", _EXPORT),
    "a SAS format catalog": (rb"\0{12}\xc2\xea\x81\x63", "Name the .sas7bdat file beside it"),
    "a SAS CPORT file": (rb"\*\*COMPRESSED\*\*", "Save it as sas7bdat or XPORT"),
    "an R data file": (rb"RD[AX][23]\n|X\n\0\0\0[\x02\x03]", _EXPORT),
    "a Python pickle": (rb"\x80[\x02-\x05]", _EXPORT),
    "a NumPy array": (rb"\x93NUMPY", _EXPORT),
    "a MATLAB file": (rb"MATLAB \d\.\d MAT-file", _EXPORT),
    "an HDF5 file": (rb"\x89HDF", _EXPORT),
    "an ORC file": (rb"ORC[\0-\x1f]", _EXPORT),
    "an Avro file": (rb"Obj\x01", _EXPORT),
    "an Arrow stream": (rb"\xff{4}..\0\0", "Save it as Feather or Parquet"),
    "an SQLite database": (rb"SQLite format 3\0", _EXPORT),
    "a DuckDB database": (rb".{8}DUCK.\0", _EXPORT),
    "an Access database": (rb"\0\x01\0\0Standard (Jet|ACE) DB", _EXPORT),
    "an HTML or XML document": (rb"(\xef\xbb\xbf)?\s*<(?i:\?xml|!doctype|html|table[ >])", _EXPORT),
    "a PDF document": (rb"%PDF-\d", "Name the data file"),
    "an RTF document": (rb"\{\\rtf", "Name the data file"),
    "a picture": (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "Name the data file"),
    "packed with bzip2": (rb"BZh[1-9]1AY&SY", _UNPACK),
    "packed with xz": (rb"\xfd7zXZ", _UNPACK),
    "packed with Zstandard": (rb"\x28\xb5\x2f\xfd", _UNPACK),
    "a 7-Zip archive": (rb"7z\xbc\xaf", _UNPACK),
    "a RAR archive": (rb"Rar!\x1a", _UNPACK),
    "a tar archive": (rb".{257}ustar[\0 ]", _UNPACK),
}
_LOOKED_AT = 2**16


def format_of(content: bytes) -> Format:
    """Raises for a format that is known and not read. Whatever is not known is taken for text."""
    start = content[:_LOOKED_AT]
    if known := next((name for name, pattern in _READ.items() if re.match(pattern, start, re.DOTALL)), None):
        return known
    for name, (pattern, fix) in _REFUSED.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"The file is {name}, which auditor does not read. {fix}.")
    return "text"
